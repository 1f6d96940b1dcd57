package health

import (
	"context"
	"strings"

	"gitvow/git"
	"gitvow/internal/scratch"
	"gitvow/internal/share"
)

// SharingState is how far the notes have reached the remote.
type SharingState struct {
	Automatic bool   `json:"automatic"` // install --share
	Trailers  bool   `json:"trailers"`
	Remote    string `json:"remote"`   // empty when there is none
	Unshared  int    `json:"unshared"` // records of pushed commits
}

// checkSharing only ever warns: recording does not depend on it.
func (r *Report) checkSharing(ctx context.Context, w *git.Worktree) {
	status, err := share.Inspect(ctx, w)
	for _, p := range status.Problems {
		if strings.HasPrefix(p.Fix, "git") {
			p.Fix = "run `" + p.Fix + "`"
		}
		r.add(Warning, Sharing, p.What, p.Fix)
	}
	if err != nil {
		r.add(Warning, Sharing, "the unshared records could not be counted: "+err.Error(), "run `gitvow notes push --dry-run`, and mend what it reports")
		return
	}
	r.Sharing = &SharingState{status.Share, status.Trailers, status.Remote, status.Unshared}
}

// aboutSharing recognises a logged problem that is no gap, and that checkSharing tells for as long as it lasts.
func aboutSharing(p scratch.Problem) bool {
	return strings.HasPrefix(p.Message, "notes were not shared")
}
