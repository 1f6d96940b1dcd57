package hook

import (
	"cmp"
	"errors"
	"slices"

	"gitvow/git"
	"gitvow/internal/session"
	"gitvow/internal/snapshot"
)

func (h *handler) sessionStart() {
	if !h.policy.Snapshots.Enabled {
		return
	}
	h.openSession()
	h.state.Resumed = h.state.Resumed || h.event.Resumed
	if h.event.Forked && !h.state.Known() {
		h.state.Cursor.NotBefore = h.started
	}
	h.inWorktree(h.event.Dir, func(w *workspace) error {
		if err := w.catchUp(nil); err != nil {
			return err
		}
		return w.expire()
	})
}

func (h *handler) prompt() {
	h.openSession()
	e, state := h.event, h.state
	if code, forSession, ok := session.ParseApproval(e.Prompt); ok && !state.IsScheduled(e.Prompt) {
		_, _ = state.Approve(code, forSession, cmp.Or(e.PromptID, "prompt")) // with a wrong code the call stays blocked, and says so
	}
	// A call that is still open was refused or interrupted, and the person may have been typing since.
	h.endCalls(func(session.Call) bool { return true }, false)
	if !h.policy.Snapshots.Enabled {
		state.SkipIntent(e.Prompt)
		return
	}
	state.Turn = h.started.UnixMilli()
	offered := false
	h.inWorktree(e.Dir, func(w *workspace) error {
		state.ReadTranscript(h.ctx, true)
		state.CountReplies()
		offered = true
		settled := h.offerIntent()
		_, err := w.snapshot(snapshot.Afresh)
		if err == nil && settled {
			err = w.saveFacts()
		}
		return errors.Join(err, w.catchUp(nil))
	})
	if !offered {
		state.ReadTranscript(h.ctx, true)
		h.offerIntent()
	}
	h.elsewhere(func(w *workspace) error {
		_, err := w.snapshot(snapshot.Afresh)
		return errors.Join(err, w.catchUp(nil))
	})
}

// offerIntent reports whether this prompt settled the intent.
func (h *handler) offerIntent() bool {
	state, settled := h.state, h.state.IntentSettled
	if here := h.here(); here != nil && !settled {
		state.TakePreparedIntent(&here.Repository)
	}
	// A policy that cannot be read may be one that forbids this, or names a secret.
	if h.policy.IntentFromPrompt && h.invalid == nil {
		state.OfferIntent(h.event.Prompt, h.event.PromptID)
	} else {
		state.SkipIntent(h.event.Prompt)
	}
	return state.IntentSettled != settled
}

func (h *handler) stop() {
	h.openSession()
	state := h.state
	state.Schedule(h.event.Scheduled)
	h.endCalls(func(session.Call) bool { return true }, true)
	// The transcript is read only after the steps have said how much of it they counted: scratch may have been lost.
	finish := func(w *workspace) error {
		state.ReadTranscript(h.ctx, true)
		state.CountReplies()
		if err := w.catchUp(nil); err != nil || len(state.Worktrees) > 0 && w.Root != state.Worktrees[len(state.Worktrees)-1] {
			return err
		}
		return w.saveFacts()
	}
	h.inWorktree(h.event.Dir, finish)
	h.elsewhere(finish)
	state.Turn = 0
}

// elsewhere runs work in the other worktrees that the session has lately written to.
func (h *handler) elsewhere(work func(*workspace) error) {
	here, roots := h.here(), slices.Clone(h.state.Worktrees)
	for _, root := range roots[max(0, len(roots)-maxRoots):] {
		if w, err := git.Find(root); err == nil && w.Root == root && (here == nil || here.Root != root) {
			h.inWorktree(root, work)
		}
	}
}
