package snapshot

import (
	"errors"
	"io/fs"
	"math/bits"
	"runtime"
	"syscall"
	"time"

	"gitvow/git"
	"gitvow/internal/aside"
)

// fileStat is what the file system says of a path, without following a link.
type fileStat struct {
	mode              git.Mode    // empty when nothing is there that git could hold
	perm              fs.FileMode // of a file, where the system has permissions
	denied            bool
	size              int64
	modified, touched int64 // Unix nanoseconds
	inode             uint64
}

// stamp changes whenever the file does. It is never 0.
func (s fileStat) stamp() uint64 {
	h := uint64(len(s.mode))
	for _, n := range [...]uint64{uint64(s.size), uint64(s.modified), uint64(s.touched), s.inode} {
		h = mix(h, n)
	}
	if s.mode == git.Executable {
		h ^= 2
	}
	return h | 1
}

func mix(h, n uint64) uint64 {
	high, low := bits.Mul64(h^n, 0x9e3779b97f4a7c15)
	return high ^ low
}

// Tick is the longest that a file's timestamp may lag the clock.
func Tick(t time.Time) time.Duration {
	if t.Nanosecond() == 0 {
		return 2 * time.Second
	}
	return 20 * time.Millisecond
}

// Earlier reports whether a file's time lies before a moment, beyond the doubt of a coarse clock.
func Earlier(file, moment time.Time) bool {
	return !file.IsZero() && file.Add(Tick(file)).Before(moment)
}

// settledStamp is 0 for a file so fresh that another write could leave its timestamps as they are.
func (s fileStat) settledStamp(readAfter time.Time) uint64 {
	if last := time.Unix(0, max(s.modified, s.touched)); last.Add(Tick(last)).After(readAfter) {
		return 0
	}
	return s.stamp()
}

func failedStat(err error) fileStat {
	return fileStat{denied: !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)}
}

// statter stats paths of a worktree, and must be closed.
type statter struct {
	directory
	isDir map[string]bool
}

func newStatter(root string) *statter {
	return &statter{directory: openDirectory(root), isDir: map[string]bool{".": true}}
}

// stat, like git and unlike lstat, sees nothing beyond a link to a directory.
func (s *statter) stat(name string) fileStat {
	dir := parentOf(name)
	isDir, known := s.isDir[dir]
	if !known {
		parent := s.stat(dir)
		isDir = parent.mode == git.Directory || parent.denied
		s.isDir[dir] = isDir
	}
	if !isDir {
		return fileStat{}
	}
	return s.lstat(name)
}

// inParallel splits n items among the processors.
func inParallel(n int, work func(from, to int)) {
	workers := min(runtime.GOMAXPROCS(0), 8, n/256+1)
	for w := 1; w < workers; w++ {
		defer aside.Do(func() { work(n*w/workers, n*(w+1)/workers) })()
	}
	work(0, n/workers)
}
