package snapshot

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"gitvow/git"
	"gitvow/internal/atomicfile"
	"gitvow/internal/policy"
)

// candidate is a path that may differ from the manifest.
type candidate struct {
	entry   // as it is now; its Version is filled in as we learn it
	old     entry
	stat    fileStat
	tracked bool
	decided bool
}

func (c *candidate) leaveOut(reason Reason) { c.Version, c.decided = Version{LeftOut: reason}, true }

// scanAll lists the worktree with git while it stats the files that the manifest knows.
func (r *Recorder) scanAll(ctx context.Context, edited []string) ([]candidate, error) {
	entries := r.manifest.entries
	stamps := make([]uint64, len(entries))
	var statting sync.WaitGroup
	statting.Go(func() {
		inParallel(len(entries), func(from, to int) {
			s := newStatter(r.worktree.Root)
			for i := from; i < to && ctx.Err() == nil; i++ {
				stamps[i] = s.stat(entries[i].path).stamp()
			}
		})
	})
	atHome := r.atHome()
	list, err := r.worktree.List(ctx, git.ListRequest{TrackedOnly: atHome})
	statting.Wait()
	if err != nil {
		return nil, err
	}
	if atHome {
		if list.Untracked, err = r.editedAtHome(ctx, list, edited); err != nil {
			return nil, err
		}
	}
	r.dirty = r.dirty || r.manifest.tracked != len(list.Tracked)
	r.manifest.tracked = len(list.Tracked)

	var candidates []candidate
	s, listed := newStatter(r.worktree.Root), make([]bool, len(entries))
	for group, paths := range [...][]string{list.Tracked, list.Untracked} {
		at := 0
		for _, name := range paths {
			name = strings.TrimSuffix(name, "/")
			known := at < len(entries) && entries[at].path == name
			if !known {
				at, known = r.manifest.find(name)
			}
			c := candidate{entry: entry{path: name}, old: entry{path: name}, tracked: group == 0}
			if known {
				if listed[at] {
					continue
				}
				c.old, listed[at] = entries[at], true
				at++
				if c.old.stamp == stamps[at-1] && r.stillApplies(c) && !slices.Contains(edited, name) {
					continue
				}
			}
			candidates = r.consider(candidates, c, s, list)
		}
	}
	for at, old := range entries {
		if !listed[at] {
			candidates = append(candidates, r.unlisted(old, s, list))
		}
	}
	return candidates, ctx.Err()
}

// scanPaths looks at a few paths only, and asks git only about those that no snapshot holds.
func (r *Recorder) scanPaths(ctx context.Context, paths []string) ([]candidate, error) {
	var candidates []candidate
	var unknown []string
	s := newStatter(r.worktree.Root)
	for _, name := range paths {
		old, stat := r.manifest.get(name), s.stat(name)
		switch {
		case old.Held() && old.stamp == stat.stamp(), old.Absent() && stat.mode == "":
		case old.Held() || stat.mode == "":
			candidates = r.consider(candidates, candidate{entry: entry{path: name}, old: old, tracked: old.Held()}, s, git.Listing{})
		default:
			unknown = append(unknown, name)
		}
	}
	if len(unknown) == 0 {
		return candidates, nil
	}
	list, err := r.worktree.List(ctx, git.ListRequest{Paths: unknown})
	for _, name := range unknown {
		if tracked := slices.Contains(list.Tracked, name); tracked || slices.Contains(list.Untracked, name) {
			candidates = r.consider(candidates, candidate{entry: entry{path: name}, old: r.manifest.get(name), tracked: tracked}, s, list)
		}
	}
	return candidates, err
}

// reasonByName says why a path is left out whatever it holds.
func (r *Recorder) reasonByName(c candidate) Reason {
	switch {
	case !c.tracked && policy.IsCredential(c.path):
		return Credential
	case r.policy.Excludes(c.path):
		return Excluded
	}
	return ""
}

// stillApplies reports whether an untouched file is held, or left out, as it would be now.
func (r *Recorder) stillApplies(c candidate) bool {
	if reason := r.reasonByName(c); reason != "" {
		return c.old.LeftOut == reason
	}
	return c.old.LeftOut != Credential && c.old.LeftOut != Excluded
}

// consider settles what a path's name and metadata can.
func (r *Recorder) consider(candidates []candidate, c candidate, s *statter, list git.Listing) []candidate {
	if !c.tracked && c.old.Absent() && strings.HasPrefix(path.Base(c.path), atomicfile.TempPrefix) {
		r.litter = append(r.litter, c.path)
		return candidates
	}
	c.stat = s.stat(c.path)
	c.stamp = c.stat.settledStamp(r.started)
	switch reason := r.reasonByName(c); {
	case c.stat.denied:
		c.leaveOut(Unreadable)
	case c.stat.mode == git.Directory && s.stat(c.path+"/.git") != fileStat{} || c.old.Mode == git.Submodule:
		c.leaveOut(Nested)
	case c.stat.mode == "" && list.IsSparse(c.path):
		c.leaveOut(Sparse)
	case c.stat.mode == git.Directory && c.old.LeftOut == Nested && c.tracked:
		c.leaveOut(Nested) // a submodule that is not checked out
	case c.stat.mode == "" || c.stat.mode == git.Directory:
		if c.decided = true; c.old.Absent() {
			return candidates
		}
	case reason != "":
		c.leaveOut(reason)
	}
	return append(candidates, c)
}

// unlisted explains a path that git no longer mentions.
func (r *Recorder) unlisted(old entry, s *statter, list git.Listing) candidate {
	c := candidate{entry: entry{path: old.path}, old: old, stat: s.stat(old.path), decided: true}
	switch {
	case c.stat.denied:
		c.leaveOut(Unreadable)
	case c.stat.mode == "" && list.IsSparse(old.path):
		c.leaveOut(Sparse)
		c.stamp = c.stat.stamp()
	case c.stat.mode != "" && c.stat.mode != git.Directory:
		c.leaveOut(Ignored)
	}
	return c
}

func (r *Recorder) atHome() bool {
	home, err := os.UserHomeDir()
	return err == nil && git.RealPath(home) == r.worktree.Root
}

// editedAtHome stands in for the untracked files of a repository rooted at the home directory,
// which would be everything the person owns: it lists only those that agents have edited.
func (r *Recorder) editedAtHome(ctx context.Context, list git.Listing, edited []string) ([]string, error) {
	var untracked []string
	for _, e := range r.manifest.entries {
		if _, tracked := slices.BinarySearch(list.Tracked, e.path); !tracked && e.LeftOut != Ignored {
			untracked = append(untracked, e.path)
		}
	}
	if len(edited) == 0 {
		return untracked, nil
	}
	more, err := r.worktree.List(ctx, git.ListRequest{Paths: edited})
	return slices.Compact(slices.Sorted(slices.Values(append(untracked, more.Untracked...)))), err
}
