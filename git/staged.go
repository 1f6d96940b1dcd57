package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// StagedCommit writes a commit of what an index holds, on no ref. It works on a copy of the index.
func (w *Worktree) StagedCommit(ctx context.Context, index string, parents []ID) (ID, error) {
	content, err := os.ReadFile(index)
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "gitvow-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	index = filepath.Join(dir, "index")
	if err := os.WriteFile(index, content, 0o600); err != nil {
		return "", err
	}
	tree, err := w.output(ctx, call{
		args:   []string{"write-tree", "--missing-ok"},
		config: []string{"core.splitIndex=false", "splitIndex.sharedIndexExpire=never"},
		env:    []string{"GIT_INDEX_FILE=" + index},
	})
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree", "--no-gpg-sign", "-m", "Staged", strings.TrimSpace(tree)}
	for _, parent := range parents {
		args = append(args, "-p", string(parent))
	}
	commit, err := w.output(ctx, call{args: args, env: []string{
		"GIT_AUTHOR_NAME=gitvow", "GIT_AUTHOR_EMAIL=gitvow@localhost", "GIT_COMMITTER_NAME=gitvow", "GIT_COMMITTER_EMAIL=gitvow@localhost",
	}})
	return ID(strings.TrimSpace(commit)), err
}

// Replaying reports whether a rebase, a cherry-pick or git am is making the next commit.
func (w *Worktree) Replaying(ctx context.Context) (bool, error) {
	for _, name := range [...]string{"rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD"} {
		if _, err := os.Lstat(filepath.Join(w.GitDir, name)); err == nil {
			return true, nil
		}
	}
	if !w.usesReftable() {
		return false, nil
	}
	picked, err := w.resolveIfAny(ctx, "CHERRY_PICK_HEAD")
	return picked != "", err
}

// Merging returns the commits that the next commit merges into HEAD.
func (w *Worktree) Merging() []ID {
	var ids []ID
	for _, id := range strings.Fields(readLine(filepath.Join(w.GitDir, "MERGE_HEAD"))) {
		ids = append(ids, ID(id))
	}
	return ids
}
