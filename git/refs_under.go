package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// RefsUnder returns the refs, other than symbolic ones, whose names start with a prefix that ends
// in a slash. It starts git only in a reftable repository.
func (r *Repository) RefsUnder(ctx context.Context, prefix string) (map[string]ID, error) {
	found := map[string]ID{}
	if r.usesReftable() {
		refs, err := r.Refs(ctx, prefix)
		for _, ref := range refs {
			found[ref.Name] = ref.ID
		}
		return found, err
	}
	// Loose refs come first: git packs a ref before it removes its file.
	_ = fs.WalkDir(os.DirFS(r.CommonDir), strings.TrimSuffix(prefix, "/"), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(name, ".lock") {
			if id := ID(readLine(filepath.Join(r.CommonDir, name))); id.Valid() {
				found[name] = id
			}
		}
		return nil
	})
	packed, err := os.Open(filepath.Join(r.CommonDir, "packed-refs"))
	if errors.Is(err, fs.ErrNotExist) {
		return found, nil
	} else if err != nil {
		return nil, err
	}
	defer packed.Close()
	lines := bufio.NewScanner(packed)
	for lines.Scan() {
		if id, name, _ := bytes.Cut(lines.Bytes(), []byte(" ")); bytes.HasPrefix(name, []byte(prefix)) && found[string(name)] == "" {
			found[string(name)] = ID(id)
		}
	}
	return found, lines.Err()
}
