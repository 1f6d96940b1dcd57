package git

import (
	"context"
	"strings"
)

// Pager returns the shell command that git would page its output with, or "" for none.
func (r *Repository) Pager(ctx context.Context) string {
	out, _ := r.output(ctx, call{args: []string{"var", "GIT_PAGER"}})
	if pager := strings.TrimSpace(out); pager != "cat" {
		return pager
	}
	return ""
}
