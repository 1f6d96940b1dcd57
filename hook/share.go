package hook

import (
	"gitvow/git"
	"gitvow/internal/gate"
	"gitvow/internal/share"
)

// share sends the notes after a command that pushed. The git hook cannot be relied on for that:
// some agents' shells turn git hooks off.
func (h *handler) share(pushes []gate.Push) {
	for _, push := range pushes {
		if w, err := git.Find(push.Dir); err == nil && push.Dir != "" {
			share.SendLater(h.ctx, w, push.Remote, share.Now)
		}
	}
}
