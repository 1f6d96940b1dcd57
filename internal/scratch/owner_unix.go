//go:build unix

package scratch

import (
	"os"
	"syscall"
)

func ownedByUser(path string) bool {
	var info syscall.Stat_t
	return syscall.Lstat(path, &info) == nil && int(info.Uid) == os.Geteuid()
}
