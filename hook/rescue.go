package hook

import "gitvow/internal/snapshot"

// rescue snapshots a worktree that a command is about to remove.
func (h *handler) rescue(root string) {
	h.inWorktree(root, func(w *workspace) error {
		_, err := w.snapshot(snapshot.Everything)
		return err
	})
}
