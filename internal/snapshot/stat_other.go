//go:build !unix

package snapshot

import (
	"io/fs"
	"os"
	"path/filepath"

	"gitvow/git"
)

// directory stats paths from a worktree's root.
type directory struct{ root string }

func openDirectory(path string) directory { return directory{path} }

func (directory) close() {}

func (d directory) lstat(name string) fileStat { return statOf(os.Lstat(filepath.Join(d.root, name))) }

// statFollowing stats what a link leads to.
func statFollowing(path string) fileStat { return statOf(os.Stat(path)) }

// statOf makes do without an inode, a change time or an executable bit.
func statOf(info fs.FileInfo, err error) fileStat {
	if err != nil {
		return failedStat(err)
	}
	s := fileStat{size: info.Size(), modified: info.ModTime().UnixNano(), touched: info.ModTime().UnixNano()}
	switch mode := info.Mode(); {
	case mode.IsDir():
		s.mode = git.Directory
	case mode&fs.ModeSymlink != 0:
		s.mode = git.Symlink
	case mode.IsRegular():
		s.mode = git.Regular
	default:
		s.denied = true
	}
	return s
}
