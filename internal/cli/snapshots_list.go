package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"gitvow/git"
	"gitvow/internal/printable"
	"gitvow/internal/snapshot"
)

// SnapshotsList is the snapshots list command.
type SnapshotsList struct {
	Paths   []string `arg:"" optional:"" name:"path" help:"Only steps that changed these files or directories."`
	Session string   `placeholder:"ID" help:"Only this session's steps."`
	Limit   int      `short:"n" placeholder:"N" help:"At most this many steps."`
	All     bool     `help:"Also the steps that changed nothing, and every file of each."`
	JSON    bool     `help:"Print JSON."`
}

// Help describes the command.
func (*SnapshotsList) Help() string {
	return `Examples:

  gitvow snapshots list -n 10          the latest steps of all sessions
  gitvow snapshots list -- notes.md    find where a file was lost`
}

type listedStep struct {
	ID        git.ID         `json:"id"`
	SessionID string         `json:"session_id"`
	Time      time.Time      `json:"time"`
	By        snapshot.Actor `json:"by"`
	Tool      string         `json:"tool"`
	Subject   string         `json:"subject"`
	Worktree  string         `json:"worktree"`
	Paths     []string       `json:"paths"`
	Changes   []listedChange `json:"changes"`
	LeftOut   []listedChange `json:"left_out"`

	MoreLeftOut int      `json:"more_left_out,omitempty"`
	Undoes      []git.ID `json:"undoes,omitempty"`
	Rescued     bool     `json:"rescued,omitempty"`
}

type listedChange struct {
	Path   string          `json:"path"`
	Status string          `json:"status"`
	Reason snapshot.Reason `json:"reason,omitempty"`
}

// Run runs the command.
func (c *SnapshotsList) Run(ctx context.Context, console *Console, w *git.Worktree) error {
	if c.Limit < 0 {
		return errors.New("-n cannot be negative")
	}
	objects := w.Objects(ctx)
	defer objects.Close()
	history, err := console.openSteps(ctx, w, objects)
	if err != nil {
		return err
	}
	if c.Session != "" {
		if c.Session, err = sessionOfSteps(history, c.Session); err != nil {
			return err
		}
	}
	listed, shown := []listedStep{}, 0
	for step, err := range history.Steps() {
		if err != nil {
			return err
		}
		paths, err := stepPaths(w, step, c.Paths)
		if err != nil {
			return err
		}
		changes := slices.DeleteFunc(step.Changes(), func(c snapshot.Change) bool { return !paths.Match(c.Path) })
		if c.Session != "" && step.SessionID != c.Session || step.FactsOnly() && !c.All || len(paths) > 0 && len(changes) == 0 {
			continue
		}
		if c.JSON {
			listed = append(listed, listStep(step))
		} else {
			c.print(console, w, step, changes)
		}
		if shown++; shown == c.Limit {
			break
		}
	}
	if c.JSON {
		return console.printJSON(listed)
	} else if shown == 0 {
		console.say("No steps to show.")
	}
	return nil
}

// sessionOfSteps completes a session's id.
func sessionOfSteps(history *snapshot.History, prefix string) (string, error) {
	var found []string
	for step, err := range history.Steps() {
		if err != nil || step.SessionID == prefix {
			return prefix, err
		} else if strings.HasPrefix(step.SessionID, prefix) && !slices.Contains(found, step.SessionID) {
			found = append(found, step.SessionID)
		}
	}
	switch len(found) {
	case 0:
		return "", fmt.Errorf("no session with snapshots has the id %q", prefix)
	case 1:
		return found[0], nil
	}
	return "", fmt.Errorf("%q is ambiguous: it starts %q and %q", prefix, found[0], found[1])
}

func listStep(step snapshot.Step) listedStep {
	listed := listedStep{
		ID: step.ID, SessionID: step.SessionID, Time: step.Time, By: step.By, Tool: step.Tool, Subject: step.Subject, Worktree: step.Worktree,
		Paths: []string{}, Changes: listChanges(step.Paths), LeftOut: listChanges(step.LeftOut),
		MoreLeftOut: step.MoreLeftOut, Undoes: step.Undoes, Rescued: step.Rescued,
	}
	for _, c := range listed.Changes {
		listed.Paths = append(listed.Paths, c.Path)
	}
	slices.Sort(listed.Paths)
	listed.Paths = slices.Compact(listed.Paths)
	return listed
}

func listChanges(changes []snapshot.Change) []listedChange {
	listed := make([]listedChange, len(changes))
	for i, c := range changes {
		listed[i].Path = printable.QuotePath(c.Path)
		listed[i].Status, listed[i].Reason = stepStatus(c)
	}
	return listed
}

func (c *SnapshotsList) print(console *Console, w *git.Worktree, step snapshot.Step, changes []snapshot.Change) {
	about := fmt.Sprintf("%s  %s  %-7s", step.Time.Local().Format(time.DateTime), printable.Cut(step.SessionID, 9), step.By)
	console.printf("%s  %s  %s\n", console.paint(yellow, step.ID.Short()), console.paint(dim, printable.Line(about)), stepTitle(step))
	if step.Linked != snapshot.LinkedName(w) && !step.Rescued {
		console.printf("  in %s\n", printable.Line(step.Worktree))
	}
	limit := maxStepFiles
	if c.All {
		limit = len(changes)
	}
	console.printf("%s", console.fileLines(changes, limit))
	if step.MoreLeftOut > 0 {
		console.printf("  and %d more that are not held\n", step.MoreLeftOut)
	}
	if step.MovedHead && step.OldHead != "" {
		console.printf("  moved HEAD from %s\n", printable.Line(step.OldHead.Short()))
	}
	for _, name := range slices.Sorted(maps.Keys(step.DeletedBranches)) {
		console.printf("  deleted branch %s\n", printable.Line(name+" at "+step.DeletedBranches[name].Short()))
	}
}
