//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

// KeepOwner does nothing here: a new file takes its access rights from its directory.
func KeepOwner(*os.File, fs.FileInfo) {}
