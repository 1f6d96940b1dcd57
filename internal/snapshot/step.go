// Package snapshot keeps each session's chain of working trees, and takes files back from them.
package snapshot

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"gitvow/git"
	"gitvow/internal/authorship"
	"gitvow/internal/printable"
	"gitvow/internal/session"
)

// Schema is the version of the step format.
const Schema = 1

// Actor says who made a step's changes.
type Actor string

// The actors.
const (
	Agent    Actor = "agent"
	Outside  Actor = "outside" // the person, or anything else that no tool call accounts for
	Restorer Actor = "restore"
)

// Step is the message of one commit in a chain. Its changes are those since the worktree's
// previous step in any chain, and its parent's tree holds what they replaced.
type Step struct {
	Schema    int       `json:"schema"`
	SessionID string    `json:"session_id"`
	Time      time.Time `json:"time"`
	Worktree  string    `json:"worktree"`
	Linked    string    `json:"linked,omitempty"` // git's name for a linked worktree, which survives a move
	Head      git.ID    `json:"head"`
	By        Actor     `json:"by"`
	Tool      string    `json:"tool"`
	Shell     bool      `json:"shell,omitempty"`
	Subject   string    `json:"subject"`
	Turn      int64     `json:"turn,omitempty"`
	Began     time.Time `json:"began,omitzero"` // of a command, when known

	Paths       []Change `json:"paths"`
	LeftOut     []Change `json:"left_out,omitempty"` // files that changed and whose content is not here
	MoreLeftOut int      `json:"more_left_out,omitempty"`

	MovedHead       bool              `json:"moved_head,omitempty"`
	OldHead         git.ID            `json:"old_head,omitempty"`
	DeletedBranches map[string]git.ID `json:"deleted_branches,omitempty"` // by name
	Undoes          []git.ID          `json:"undoes,omitempty"`           // the steps that a restore took back
	Rescued         bool              `json:"rescued,omitempty"`          // it holds a worktree that a command was about to remove
	Examined        []git.ID          `json:"examined,omitempty"`         // in a chain's first step: tips that need no catch-up

	Session session.Facts `json:"session"`

	// Where the step was read from.
	ID     git.ID `json:"-"`
	Tree   git.ID `json:"-"`
	Parent git.ID `json:"-"`
	date   int64
}

// Reason says why a snapshot does not hold a file that exists.
type Reason string

// The reasons.
const (
	Credential Reason = "credential"
	TooLarge   Reason = "too-large"
	Filtered   Reason = "filter"
	Nested     Reason = "repository"
	OverBudget Reason = "budget"
	Excluded   Reason = "excluded"
	Ignored    Reason = "ignored"
	Unreadable Reason = "unreadable"
	Sparse     Reason = "sparse" // the one that does not exist: it is outside the sparse checkout
)

// Version is a path's state: held, left out, or the zero value when there is no such file.
type Version struct {
	Mode    git.Mode
	Blob    git.ID
	LeftOut Reason
}

// Held reports whether the content is stored.
func (v Version) Held() bool { return v.Blob != "" }

// Absent reports whether there is no such file.
func (v Version) Absent() bool { return v == Version{} }

// Change is what happened to one path.
type Change struct {
	Path          string
	Before, After Version
	Lines         authorship.Ranges // of After, that the agent wrote
	OldPerm       fs.FileMode       // of Before, when After does not have the same

	// When the file was last written, and last touched in any way. Not stored.
	Modified, Touched time.Time
}

// Status says what kind of change it is.
func (c Change) Status() string {
	switch {
	case c.Before.Absent():
		return "added"
	case c.After.Absent():
		return "deleted"
	}
	return "modified"
}

type storedChange struct {
	Path       string            `json:"path"`
	Blob       git.ID            `json:"blob,omitempty"`
	Mode       git.Mode          `json:"mode,omitempty"`
	LeftOut    Reason            `json:"left_out,omitempty"`
	OldBlob    git.ID            `json:"old_blob,omitempty"`
	OldMode    git.Mode          `json:"old_mode,omitempty"`
	OldPerm    fs.FileMode       `json:"old_perm,omitempty"`
	OldLeftOut Reason            `json:"old_left_out,omitempty"`
	Lines      authorship.Ranges `json:"agent_lines,omitempty"`
}

// MarshalJSON writes the stored form.
func (c Change) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedChange{printable.QuotePath(c.Path), c.After.Blob, c.After.Mode, c.After.LeftOut,
		c.Before.Blob, c.Before.Mode, c.OldPerm, c.Before.LeftOut, c.Lines})
}

// UnmarshalJSON reads the stored form.
func (c *Change) UnmarshalJSON(data []byte) error {
	var s storedChange
	err := json.Unmarshal(data, &s)
	*c = Change{Path: printable.UnquotePath(s.Path), Lines: s.Lines, OldPerm: s.OldPerm.Perm(),
		After: Version{s.Mode, s.Blob, s.LeftOut}, Before: Version{s.OldMode, s.OldBlob, s.OldLeftOut}}
	return err
}

const maxLeftOutNames = 200

func (s *Step) setChanges(changes []Change) {
	s.Paths = []Change{}
	for _, c := range changes {
		switch {
		case c.After.Held() || c.After.Absent() && c.Before.Held():
			s.Paths = append(s.Paths, c)
		case len(s.LeftOut) < maxLeftOutNames:
			s.LeftOut = append(s.LeftOut, c)
		default:
			s.MoreLeftOut++
		}
	}
}

// Changes returns Paths and LeftOut together.
func (s Step) Changes() []Change { return slices.Concat(s.Paths, s.LeftOut) }

// ErrUnreadable marks a step that is damaged or was written by a newer gitvow. Walk goes on after it.
var ErrUnreadable = errors.New("unreadable step")

// Walk yields the steps of a chain from tip back to its first.
func Walk(objects *git.Objects, tip git.ID) iter.Seq2[Step, error] {
	return func(yield func(Step, error) bool) {
		for id := tip; id != ""; {
			raw, err := objects.Read(id)
			if err != nil {
				yield(Step{ID: id}, err)
				return
			}
			step, err := parseStep(id, raw)
			if !yield(step, err) {
				return
			}
			id = step.Parent
		}
	}
}

func parseStep(id git.ID, commit string) (Step, error) {
	header, message, _ := strings.Cut(commit, "\n\n")
	var step Step
	err := json.Unmarshal([]byte(message), &step)
	if err == nil && step.Schema != Schema {
		err = fmt.Errorf("schema %d", step.Schema)
	}
	if err != nil {
		step, err = Step{}, fmt.Errorf("%w %s: %w", ErrUnreadable, id.Short(), err)
	}
	step.ID = id
	for line := range strings.Lines(header) {
		switch words := strings.Fields(line); {
		case len(words) < 2:
		case words[0] == "tree":
			step.Tree = git.ID(words[1])
		case words[0] == "parent" && step.Parent == "":
			step.Parent = git.ID(words[1])
		case words[0] == "committer":
			step.date, _ = strconv.ParseInt(words[len(words)-2], 10, 64)
		}
	}
	return step, err
}
