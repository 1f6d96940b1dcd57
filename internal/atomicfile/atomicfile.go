// Package atomicfile replaces a file in one step, so that a reader or a crash never finds half of it.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// TempPrefix starts the name of a file that is still being written.
const TempPrefix = ".gitvow-tmp-"

// Write replaces a file that belongs to the user, and waits for the disk.
func Write(path string, data []byte, mode fs.FileMode) error { return write(path, data, mode, true) }

// WriteScratch replaces a private file that may be lost in a power cut, creating its directory if needed.
func WriteScratch(path string, data []byte) error {
	err := write(path, data, 0o600, false)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			err = write(path, data, 0o600, false)
		}
	}
	return err
}

func write(path string, data []byte, mode fs.FileMode, durable bool) error {
	f, err := os.CreateTemp(filepath.Dir(path), TempPrefix)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err == nil && durable {
		err = errors.Join(f.Chmod(mode), f.Sync())
	}
	if err = errors.Join(err, f.Close()); err == nil && durable {
		err = os.Rename(f.Name(), path)
	} else if err == nil {
		err = replaceQuickly(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}
