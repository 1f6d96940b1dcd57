package share

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"gitvow/git"
	"gitvow/internal/githook"
	"gitvow/internal/record"
	"gitvow/internal/scratch"
)

// Status is how sharing and trailers stand in a clone.
type Status struct {
	Share    FeatureStatus `json:"share"`
	Trailers FeatureStatus `json:"trailers"`
	Remote   string        `json:"remote"` // where notes push would send; empty if nowhere
	// Unshared counts the records and withdrawals that the next push would send, going by what was last fetched.
	Unshared  int       `json:"unshared"`
	LastError *Attempt  `json:"last_error"` // nil once a later push has succeeded
	Problems  []Problem `json:"problems"`   // all that is wrong, LastError and broken hooks included
}

// FeatureStatus is how one feature stands.
type FeatureStatus struct {
	On          bool `json:"on"`
	HooksIntact bool `json:"hooks_intact"` // false when it is off
}

// Problem is something wrong, and the command or step that mends it.
type Problem struct {
	What string `json:"what"`
	Fix  string `json:"fix"`
}

// Attempt is the last time that notes were sent.
type Attempt struct {
	Time  time.Time `json:"time"`
	Error string    `json:"error,omitempty"` // redacted
}

func (c *Clone) attemptPath() string { return scratch.Path(&c.Repository, "shared.json") }

// remember keeps the outcome of a push for Inspect.
func (c *Clone) remember(err error) {
	attempt := Attempt{Time: time.Now().UTC().Truncate(time.Second)}
	if err != nil {
		attempt.Error = c.policy.Redact(err.Error())
		scratch.Log(&c.Repository, scratch.Problem{Message: "notes were not shared: " + attempt.Error})
	}
	_ = scratch.Write(c.attemptPath(), attempt) // status then counts the records that wait
}

// Inspect contacts no remote and writes nothing.
func Inspect(ctx context.Context, w *git.Worktree) (Status, error) {
	s := Status{Problems: []Problem{}}
	c, err := Open(ctx, w)
	if err != nil {
		return s, err
	}
	s.Share, s.Trailers = c.inspectHooks(Sharing, &s.Problems), c.inspectHooks(Trailers, &s.Problems)
	s.Problems = append(s.Problems, hazards(c.config)...)
	if last, _ := scratch.Read[Attempt](c.attemptPath()); last.Error != "" && s.Share.On {
		s.LastError = &last
		s.Problems = append(s.Problems, Problem{"notes were not shared: " + last.Error, "gitvow notes push"})
	}
	if s.Share.On && len(c.missingRefspecs()) > 0 {
		s.Problems = append(s.Problems, Problem{"git fetch does not bring the notes of every remote", "gitvow install --share"})
	}
	if r, noRoute := c.routeTo(ctx, ""); noRoute == nil {
		s.Remote = r.notes
		s.Unshared, err = c.unshared(ctx, r)
	} else if notes := c.notesRemote; s.Share.On && notes != "" && c.check(notes) != nil {
		s.Problems = append(s.Problems, Problem{"the remote for notes, " + notes + ", is missing", "git remote add " + quote(notes) + " URL"})
	}
	return s, err
}

func (c *Clone) inspectHooks(f Feature, problems *[]Problem) FeatureStatus {
	status := FeatureStatus{On: c.On(f), HooksIntact: c.On(f)}
	for _, name := range f.hooks() {
		hook := githook.Find(c.Worktree, c.config, name)
		if !status.On || hook.Calls(c.Worktree) {
			continue
		}
		fix := "gitvow install " + string(f)
		if hook.Foreign != "" {
			fix = fmt.Sprintf("add this line at the top of %s: %s", c.short(hook.Editable()), name.Line())
		}
		status.HooksIntact = false
		*problems = append(*problems, Problem{fmt.Sprintf("%s is on, but git's %s hook does not call gitvow", f, name), fix})
	}
	return status
}

func (c *Clone) unshared(ctx context.Context, r route) (int, error) {
	objects := c.Objects(ctx)
	defer objects.Close()
	local, err := record.OpenStore(ctx, &c.Repository, objects)
	if err != nil || local.Tip() == "" {
		return 0, err
	}
	known, err := c.RefsUnder(ctx, record.RemotesPrefix)
	if err != nil {
		return 0, err
	}
	synced, fetched := known[syncedRef(r.notes)], known[fetchedRef(r.notes)]
	theirs := record.StoreAt(&c.Repository, objects, cmp.Or(synced, fetched))
	missing, err := lacking(ctx, local, theirs, record.StoreAt(&c.Repository, objects, fetched))
	if err != nil {
		return 0, err
	}
	tracked, err := c.RefsUnder(ctx, "refs/remotes/"+r.code+"/")
	if err != nil {
		return 0, err
	}
	public, err := c.Reachable(ctx, commitsOf(missing), slices.Collect(maps.Values(tracked)))
	n := 0
	for _, out := range missing {
		if !public[out.Commit] {
			note, _ := theirs.Get(out.Commit) // lacking has read it
			out.Lines = out.Lines.Withdrawing(note)
		}
		n += len(out.Lines.Records()) + len(out.Lines.Removals())
	}
	return n, err
}
