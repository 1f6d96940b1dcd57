//go:build !linux

package atomicfile

import "os"

func replaceQuickly(temp, path string) error { return os.Rename(temp, path) }
