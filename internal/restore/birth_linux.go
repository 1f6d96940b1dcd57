package restore

import (
	"time"

	"golang.org/x/sys/unix"

	"gitvow/internal/snapshot"
)

// untouchedSince reports whether a file was surely made, and last written, before a moment.
// A copy can be given an old time of writing, but not of birth.
func untouchedSince(file string, moment time.Time) bool {
	var stat unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, file, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME|unix.STATX_MTIME, &stat) != nil || stat.Mask&unix.STATX_BTIME == 0 {
		return false
	}
	before := func(stamp unix.StatxTimestamp) bool {
		return stamp.Sec > 0 && snapshot.Earlier(time.Unix(stamp.Sec, int64(stamp.Nsec)), moment)
	}
	return before(stat.Btime) && before(stat.Mtime)
}
