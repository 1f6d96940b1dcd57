package snapshot

import (
	"errors"
	"io/fs"
	"math/bits"
	"os"
	"path"
	"runtime"
	"sync"
	"syscall"
	"time"

	"gitvow/git"
)

// fileStat is what the file system says of a path, without following a link.
type fileStat struct {
	mode              git.Mode // empty when nothing is there that git could hold
	denied            bool
	size              int64
	modified, touched int64 // Unix nanoseconds
	inode             uint64
}

// stamp changes whenever the file does. It is never 0.
func (s fileStat) stamp() uint64 {
	h := uint64(len(s.mode))
	for _, n := range [...]uint64{uint64(s.size), uint64(s.modified), uint64(s.touched), s.inode} {
		high, low := bits.Mul64(h^n, 0x9e3779b97f4a7c15)
		h = high ^ low
	}
	if s.mode == git.Executable {
		h ^= 2
	}
	return h | 1
}

// Tick is the longest that a file's timestamp may lag the clock.
func Tick(t time.Time) time.Duration {
	if t.Nanosecond() == 0 {
		return 2 * time.Second
	}
	return 20 * time.Millisecond
}

// settledStamp is 0 for a file so fresh that another write could leave its timestamps as they are.
func (s fileStat) settledStamp(readAfter time.Time) uint64 {
	if last := time.Unix(0, max(s.modified, s.touched)); last.Add(Tick(last)).After(readAfter) {
		return 0
	}
	return s.stamp()
}

func statOf(info fs.FileInfo, err error) fileStat {
	if err != nil {
		return fileStat{denied: !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)}
	}
	s := fileStat{size: info.Size(), modified: info.ModTime().UnixNano()}
	s.touched, s.inode = identity(info)
	switch mode := info.Mode(); {
	case mode.IsDir():
		s.mode = git.Directory
	case mode&fs.ModeSymlink != 0:
		s.mode = git.Symlink
	case !mode.IsRegular():
		s.denied = true // a pipe or a device
	case mode&0o100 != 0:
		s.mode = git.Executable
	default:
		s.mode = git.Regular
	}
	return s
}

// statter stats paths of a worktree. Like git, it sees nothing beyond a link to a directory.
type statter struct {
	root  string
	isDir map[string]bool // by directory
}

func newStatter(root string) *statter {
	return &statter{root: root + string(os.PathSeparator), isDir: map[string]bool{".": true}}
}

func (s *statter) stat(name string) fileStat {
	if !s.isDirectory(path.Dir(name)) {
		return fileStat{}
	}
	return statOf(os.Lstat(s.root + name))
}

func (s *statter) isDirectory(dir string) bool {
	isDir, known := s.isDir[dir]
	if !known {
		stat := s.stat(dir)
		isDir = stat.mode == git.Directory || stat.denied
		s.isDir[dir] = isDir
	}
	return isDir
}

// inParallel splits n items among the processors.
func inParallel(n int, work func(from, to int)) {
	workers := min(runtime.GOMAXPROCS(0), 8, n/256+1)
	var group sync.WaitGroup
	for w := range workers {
		group.Go(func() { work(n*w/workers, n*(w+1)/workers) })
	}
	group.Wait()
}
