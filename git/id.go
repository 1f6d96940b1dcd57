package git

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// ID names an object in full, in hexadecimal. The empty ID is no object.
type ID string

// Short abbreviates an ID for display.
func (id ID) Short() string { return string(id[:min(len(id), 10)]) }

// Valid reports whether id has the form of a full SHA-1 or SHA-256 name.
func (id ID) Valid() bool {
	return (len(id) == 40 || len(id) == 64) && strings.Trim(string(id), "0123456789abcdef") == ""
}

// parseID reads an ID from git's output, where all zeros mean none.
func parseID(s string) ID {
	if strings.Trim(s, "0") == "" {
		return ""
	}
	return ID(s)
}

// Mode is the kind of a tree entry, in git's octal notation. The empty Mode is no entry.
type Mode string

// The modes.
const (
	Regular    Mode = "100644"
	Executable Mode = "100755"
	Symlink    Mode = "120000"
	Submodule  Mode = "160000"
	Directory  Mode = "40000"
)

// IsFile reports whether an entry holds a file's content.
func (m Mode) IsFile() bool { return m == Regular || m == Executable }

func parseMode(s string) Mode { return Mode(strings.TrimLeft(s, "0")) }

// Hasher names blobs as a repository would, without storing them.
type Hasher struct{ newHash func() hash.Hash }

// Hasher returns the hasher for this repository's object format.
func (r *Repository) Hasher() Hasher {
	if r.usesSHA256() {
		return Hasher{sha256.New}
	}
	return Hasher{sha1.New}
}

// Sum names a blob.
func (h Hasher) Sum(content []byte) ID {
	return h.Stream(bytes.NewReader(content), int64(len(content)))
}

// Stream names a blob of the given size, or returns "" when content has another.
func (h Hasher) Stream(content io.Reader, size int64) ID {
	sum := h.newHash()
	fmt.Fprintf(sum, "blob %d\x00", size)
	if n, err := io.Copy(sum, content); err != nil || n != size {
		return ""
	}
	return ID(hex.EncodeToString(sum.Sum(nil)))
}

// usesSHA256 can read the file itself: git takes extensions from it alone, never from an include.
func (r *Repository) usesSHA256() bool {
	config, _ := os.ReadFile(filepath.Join(r.CommonDir, "config"))
	for line := range strings.Lines(strings.ToLower(string(config))) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "objectformat" {
			return strings.Contains(value, "sha256")
		}
	}
	return false
}
