//go:build unix

package snapshot

import (
	"io/fs"

	"golang.org/x/sys/unix"

	"gitvow/git"
)

// directory stats paths from a worktree's root, which spares the system the way down to it.
type directory struct {
	fd  int
	err error
}

func openDirectory(path string) directory {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	return directory{fd, err}
}

func (d directory) close() {
	if d.err == nil {
		_ = unix.Close(d.fd)
	}
}

func (d directory) lstat(name string) fileStat {
	if d.err != nil {
		return fileStat{denied: true}
	}
	return statAt(d.fd, name, unix.AT_SYMLINK_NOFOLLOW)
}

// statFollowing stats what a link leads to.
func statFollowing(path string) fileStat { return statAt(unix.AT_FDCWD, path, 0) }

func statAt(fd int, name string, flags int) fileStat {
	var stat unix.Stat_t
	err := unix.Fstatat(fd, name, &stat, flags)
	for err == unix.EINTR { //nolint:errorlint // a bare errno
		err = unix.Fstatat(fd, name, &stat, flags)
	}
	if err != nil {
		return failedStat(err)
	}
	s := fileStat{size: stat.Size, modified: stat.Mtim.Nano(), touched: stat.Ctim.Nano(), inode: stat.Ino}
	switch kind := stat.Mode & unix.S_IFMT; {
	case kind == unix.S_IFDIR:
		s.mode = git.Directory
	case kind == unix.S_IFLNK:
		s.mode = git.Symlink
	case kind != unix.S_IFREG:
		s.denied = true // a pipe or a device
	case stat.Mode&0o100 != 0:
		s.mode = git.Executable
	default:
		s.mode = git.Regular
	}
	if s.mode.IsFile() {
		s.perm = fs.FileMode(stat.Mode).Perm()
	}
	return s
}
