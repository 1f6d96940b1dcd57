package timeline

import (
	"context"
	"maps"
	"slices"

	"gitvow/git"
	"gitvow/internal/record"
	"gitvow/internal/snapshot"
)

// Uncommitted is what a session left in one worktree.
type Uncommitted struct {
	Worktree string        `json:"worktree"`
	Gone     bool          `json:"gone"`     // the worktree is, so only Snapshot holds the files
	Snapshot git.ID        `json:"snapshot"` // the agent's last step there
	Paths    []record.Path `json:"paths"`
}

// work is the agent's last version of each file that it changed in one worktree.
type work struct {
	last  snapshot.Step
	files map[string]snapshot.Version
}

// uncommitted finds the files that the agent changed, that differ from HEAD now, and whose last
// version by the agent no commit holds.
func (r *Reader) uncommitted(ctx context.Context, steps []snapshot.Step, records []placed) ([]Uncommitted, error) {
	left, works := []Uncommitted{}, workOf(steps)
	if len(works) == 0 {
		return left, nil
	}
	worktrees, err := r.worktree.Checkouts(ctx)
	if err != nil {
		return nil, err
	}
	for _, linked := range slices.Sorted(maps.Keys(works)) {
		done := works[linked]
		at := slices.IndexFunc(worktrees, func(w *git.Worktree) bool { return snapshot.LinkedName(w) == linked })
		u := Uncommitted{Worktree: done.last.Worktree, Gone: at < 0, Snapshot: done.last.ID}
		paths, head := slices.Collect(maps.Keys(done.files)), done.last.Head
		if !u.Gone {
			u.Worktree = worktrees[at].Root
			if paths, err = worktrees[at].UncommittedPaths(ctx); err != nil {
				return nil, err
			}
			if head, err = worktrees[at].Head(ctx); err != nil {
				return nil, err
			}
		}
		slices.Sort(paths)
		for _, path := range slices.Compact(paths) {
			if version, changed := done.files[path]; changed && !r.holds(head, path, version) && (!u.Gone || !recorded(records, path, version)) {
				u.Paths = append(u.Paths, record.Path(path))
			}
		}
		if len(u.Paths) > 0 {
			left = append(left, u)
		}
	}
	return left, nil
}

// workOf groups by git's name for the worktree.
func workOf(steps []snapshot.Step) map[string]*work {
	works := map[string]*work{}
	for _, step := range steps {
		if step.By != snapshot.Agent {
			continue
		}
		if works[step.Linked] == nil {
			works[step.Linked] = &work{files: map[string]snapshot.Version{}}
		}
		works[step.Linked].last = step
		for _, change := range step.Changes() {
			works[step.Linked].files[change.Path] = change.After
		}
	}
	return works
}

// holds reports whether a commit has a file in just this version.
func (r *Reader) holds(commit git.ID, path string, version snapshot.Version) bool {
	var info git.ObjectInfo
	if commit != "" {
		info, _ = r.objects.Info(string(commit) + ":" + path) // without an ID when there is no such file
	}
	return version.LeftOut == "" && info.ID == version.Blob
}

func recorded(records []placed, path string, version snapshot.Version) bool {
	return slices.ContainsFunc(records, func(p placed) bool {
		return slices.ContainsFunc(p.Files, func(f record.File) bool { return string(f.Path) == path && f.AgentBlob == version.Blob })
	})
}
