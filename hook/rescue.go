package hook

import (
	"path/filepath"

	"gitvow/git"
	"gitvow/internal/snapshot"
)

// rescue snapshots a worktree that a command is about to remove, in a repository that outlives it.
func (h *handler) rescue(root string) {
	doomed, err := git.Find(root)
	if err != nil {
		return
	}
	keeper, p := h.keeperOf(doomed), h.policyOf(doomed)
	if keeper == nil || !p.Snapshots.Enabled {
		return
	}
	if keeper.CommonDir == doomed.CommonDir { // its commits stay
		if unsaved, err := doomed.HasUncommittedWork(h.ctx); err == nil && !unsaved {
			return
		}
	}
	h.inWorktree(keeper.Root, func(w *workspace) error {
		if w.chain.Tip == "" {
			if _, err := w.snapshot(snapshot.Everything); err != nil {
				return err
			}
		}
		overBudget, err := w.chain.Rescue(h.ctx, doomed, w.objects, p)
		if overBudget {
			h.state.NoteGap(&w.Repository, "the snapshot of a worktree about to be removed left out files beyond its budget")
		}
		return err
	})
}

// keeperOf returns the worktree in whose repository a person would look for a removed one's files, or nil.
func (h *handler) keeperOf(doomed *git.Worktree) *git.Worktree {
	here := h.here()
	outer, _ := git.Find(filepath.Dir(doomed.Root))
	candidates := []*git.Worktree{here, outer}
	if snapshot.LinkedName(doomed) != "" && (here == nil || here.CommonDir != doomed.CommonDir) {
		candidates = []*git.Worktree{doomed, here, outer}
	}
	for _, w := range candidates {
		// A submodule's git directory survives too, but nothing leads to it any more.
		if w == nil || w.Root == doomed.Root && snapshot.LinkedName(w) == "" {
			continue
		}
		if rel, err := filepath.Rel(doomed.Root, w.CommonDir); err != nil || !filepath.IsLocal(rel) {
			return w
		}
	}
	return nil
}
