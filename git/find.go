package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoRepository means that a directory is in no working tree.
var ErrNoRepository = errors.New("not inside a git repository")

// Repository is the objects and refs that all of its worktrees share.
type Repository struct {
	CommonDir string // the shared git directory
	dir       string // where git starts, which decides what HEAD means
}

// Worktree is one checkout of a repository.
type Worktree struct {
	Repository
	Root   string // with symbolic links resolved
	GitDir string
}

// Find returns the worktree that holds path, which need not exist. It starts no process.
func Find(path string) (*Worktree, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	ceilings := filepath.SplitList(os.Getenv("GIT_CEILING_DIRECTORIES"))
	for dir := RealPath(path); ; {
		if gitDir := gitDirIn(dir); gitDir != "" {
			common := gitDir
			if target := readLine(filepath.Join(gitDir, "commondir")); target != "" {
				common = follow(gitDir, target)
			}
			return &Worktree{Repository: Repository{CommonDir: common, dir: dir}, Root: dir, GitDir: gitDir}, nil
		}
		parent := filepath.Dir(dir)
		if parent == dir || slices.Contains(ceilings, parent) {
			return nil, ErrNoRepository
		}
		dir = parent
	}
}

// RealPath resolves the symbolic links in as much of an absolute path as exists.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	path = filepath.Clean(path)
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(RealPath(parent), filepath.Base(path))
}

// Relative returns an absolute path as git names it. It reports false for a path outside the
// worktree or inside a git directory.
func (w *Worktree) Relative(path string) (string, bool) {
	rel, err := filepath.Rel(w.Root, path)
	if err != nil || !filepath.IsLocal(rel) {
		return "", false
	}
	rel = filepath.ToSlash(rel)
	for part := range strings.SplitSeq(rel, "/") {
		if strings.EqualFold(part, ".git") {
			return "", false
		}
	}
	return rel, true
}

// Absolute is the inverse of Relative.
func (w *Worktree) Absolute(path string) string {
	return filepath.Join(w.Root, filepath.FromSlash(path))
}

func gitDirIn(dir string) string {
	gitDir := filepath.Join(dir, ".git")
	info, err := os.Stat(gitDir)
	if err != nil {
		return ""
	}
	if info.Mode().IsRegular() {
		target, ok := strings.CutPrefix(readLine(gitDir), "gitdir: ")
		if !ok {
			return ""
		}
		gitDir = follow(dir, target)
	}
	if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); err != nil {
		return ""
	}
	return gitDir
}

// follow resolves a path that git wrote into a file in dir.
func follow(dir, target string) string {
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return RealPath(target)
}

// readLine returns the text of a one-line file, or "" when it cannot be read.
