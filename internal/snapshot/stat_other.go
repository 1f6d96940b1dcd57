//go:build !linux && !darwin

package snapshot

import "io/fs"

// identity makes do with the time of the last write.
func identity(info fs.FileInfo) (touched int64, inode uint64) { return info.ModTime().UnixNano(), 0 }
