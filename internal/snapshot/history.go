package snapshot

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"gitvow/git"
)

// History reads the steps of all of a repository's chains.
type History struct {
	repo    *git.Repository
	objects *git.Objects
	refs    []git.Ref
	warn    func(error)
	damaged map[git.ID]error
}

// OpenHistory lists the chains. warn hears once of each step that is skipped as damaged.
func OpenHistory(ctx context.Context, repo *git.Repository, objects *git.Objects, warn func(error)) (*History, error) {
	refs, err := repo.Refs(ctx, RefPrefix)
	return &History{repo: repo, objects: objects, refs: refs, warn: warn, damaged: map[git.ID]error{}}, err
}

// Steps yields every step, newest first. Within a chain its order holds, whatever the clock did.
func (h *History) Steps() iter.Seq2[Step, error] {
	return func(yield func(Step, error) bool) {
		var heads []Step // each chain's next step, the newest last
		push := func(id git.ID) bool {
			step, ok, err := h.readable(id)
			if ok {
				at, _ := slices.BinarySearchFunc(heads, step, func(a, b Step) int { return a.Time.Compare(b.Time) })
				heads = slices.Insert(heads, at, step)
			} else if err != nil {
				yield(Step{}, err)
			}
			return err == nil
		}
		for _, ref := range h.refs {
			if !push(ref.ID) {
				return
			}
		}
		for len(heads) > 0 {
			step := heads[len(heads)-1]
			if heads = heads[:len(heads)-1]; !yield(step, nil) || !push(step.Parent) {
				return
			}
		}
	}
}

// readable returns the first step at or below id that can be read.
func (h *History) readable(id git.ID) (Step, bool, error) {
	for step, err := range Walk(h.objects, id) {
		if !errors.Is(err, ErrUnreadable) && !errors.Is(err, git.ErrMissing) {
			return step, err == nil, err
		}
		if h.damaged[step.ID] == nil {
			h.damaged[step.ID] = err
			h.warn(err)
		}
	}
	return Step{}, false, nil
}

// Find returns the one step whose id starts with prefix.
func (h *History) Find(ctx context.Context, prefix string) (Step, error) {
	const hint = "gitvow snapshots list shows the steps"
	digits := strings.ToLower(prefix)
	if digits == "" {
		return Step{}, errors.New("the step's id is empty; " + hint)
	}
	var found []Step
	for step, err := range h.Steps() {
		if err != nil || string(step.ID) == digits {
			return step, err
		}
		if strings.HasPrefix(string(step.ID), digits) && !slices.ContainsFunc(found, func(s Step) bool { return s.ID == step.ID }) {
			if found = append(found, step); len(found) > 1 {
				return Step{}, fmt.Errorf("%q is ambiguous: it starts %s and %s", prefix, found[0].ID.Short(), step.ID.Short())
			}
		}
	}
	if len(found) == 1 {
		return found[0], nil
	}
	for id, err := range h.damaged {
		if strings.HasPrefix(string(id), digits) {
			return Step{}, err
		}
	}
	commit, err := h.repo.Resolve(ctx, prefix)
	switch {
	case err != nil:
		return Step{}, fmt.Errorf("no step has the id %q; %s", prefix, hint)
	case string(commit) != digits && !strings.HasPrefix(string(commit), digits): // a name such as ID~1
		if step, err := h.Find(ctx, string(commit)); err == nil {
			return step, nil
		}
	}
	return Step{}, fmt.Errorf("%q is a commit, but not a snapshot step; %s", prefix, hint)
}

// FactsOnly reports whether a step is there only to keep its session's facts or to hold a tree.
func (s Step) FactsOnly() bool {
	return s.By == Outside && len(s.Paths)+len(s.LeftOut) == 0 && !s.Rescued && s.Parent != ""
}

// Paths selects files: each element is a file or a directory, from the root. None selects all.
type Paths []string

// Match reports whether a file is selected.
func (p Paths) Match(file string) bool {
	return len(p) == 0 || slices.ContainsFunc(p, func(name string) bool {
		rest, ok := strings.CutPrefix(file, name)
		return name == "." || ok && (rest == "" || rest[0] == '/')
	})
}

// Explain says, of a file, why no snapshot holds it.
func (r Reason) Explain() string {
	switch r {
	case Credential:
		return "a credential file"
	case TooLarge:
		return "over 10 MiB"
	case Filtered:
		return "has a filter attribute"
	case Nested:
		return "a nested repository"
	case OverBudget:
		return "over the snapshot's budget"
	case Excluded:
		return "in snapshots.exclude"
	case Sparse:
		return "outside the sparse checkout"
	}
	return string(r)
}
