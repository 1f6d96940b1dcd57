package snapshot

import (
	"io/fs"
	"syscall"
)

func identity(info fs.FileInfo) (touched int64, inode uint64) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ctim.Nano(), stat.Ino
}
