package git

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// NewCommit is a commit to write. It is never signed, and its author is gitvow.
type NewCommit struct {
	Ref     string
	Parents []ID // none continues an earlier NewCommit of the same Ref, or else starts a history
	Time    time.Time
	Message string
	Base    ID      // the tree or none for the first parent's
	Fresh   bool    // start from an empty tree instead
	Edits   []Entry // applied in order; an entry without a Mode deletes its path
}

// Written is a commit that Write made.
type Written struct{ Commit, Tree ID }

// Write stores blobs and then commits that may name them, all in one git process. It uses no
// index and no filter. A ref moves only forward: if someone else moved it meanwhile, Write fails.
func (r *Repository) Write(ctx context.Context, blobs [][]byte, commits ...NewCommit) ([]Written, error) {
	var input []io.Reader
	for _, blob := range blobs {
		input = append(input, strings.NewReader(fmt.Sprintf("blob\ndata %d\n", len(blob))), bytes.NewReader(blob))
	}
	var script bytes.Buffer
	for i, c := range commits {
		c.script(&script, i+1)
	}
	script.WriteString("done\n")
	config := []string{"core.ignoreCase=false", "fastimport.unpackLimit=100"}
	if countObjects(blobs, commits) < 100 {
		// The pack is unpacked and deleted at once, so waiting for the disk to take it is wasted.
		config = append(config, "core.fsync=-pack,-pack-metadata")
	}
	// Speed counts for more than size here: git gc finds the deltas later.
	config = append(config, "pack.compression=1", "core.bigFileThreshold=512k")
	out, err := r.output(ctx, call{
		args:   []string{"fast-import", "--quiet", "--done"},
		config: config,
		// Without this glibc returns zlib's buffers to the system after every object.
		env:   []string{"MALLOC_TRIM_THRESHOLD_=67108864", "MALLOC_TOP_PAD_=1048576"},
		stdin: io.MultiReader(append(input, &script)...),
	})
	if err != nil {
		r.RemoveCrashReports()
		return nil, err
	}
	lines := fields(out, "\n") // for each commit "ID" and "040000 tree ID\t"
	if len(lines) != 2*len(commits) {
		return nil, fmt.Errorf("git fast-import: %d lines of output for %d commits", len(lines), len(commits))
	}
	written := make([]Written, len(commits))
	for i := range written {
		tree, _, _ := strings.Cut(strings.TrimPrefix(lines[2*i+1], "040000 tree "), "\t")
		written[i] = Written{Commit: ID(lines[2*i]), Tree: ID(tree)}
		if !written[i].Tree.Valid() {
			written[i].Tree = "" // some versions call an empty tree missing
		}
	}
	return written, nil
}

// countObjects returns at least as many as a Write creates.
func countObjects(blobs [][]byte, commits []NewCommit) int {
	n := len(blobs)
	for _, c := range commits {
		n += 2
		for _, edit := range c.Edits {
			n += strings.Count(edit.Path, "/")
		}
	}
	return n
}

func (c NewCommit) script(w *bytes.Buffer, mark int) {
	fmt.Fprintf(w, "commit %s\nmark :%d\ncommitter gitvow <gitvow@localhost> %d +0000\ndata %d\n%s\n",
		c.Ref, mark, c.Time.Unix(), len(c.Message), c.Message)
	for i, parent := range c.Parents {
		if i == 0 {
			fmt.Fprintf(w, "from %s\n", parent)
		} else {
			fmt.Fprintf(w, "merge %s\n", parent)
		}
	}
	if c.Fresh {
		w.WriteString("deleteall\n")
	} else if c.Base != "" {
		fmt.Fprintf(w, "M 040000 %s \"\"\n", c.Base)
	}
	for _, edit := range c.Edits {
		if edit.Mode == "" {
			fmt.Fprintf(w, "D %s\n", quote(edit.Path))
		} else {
			fmt.Fprintf(w, "M %s %s %s\n", edit.Mode, edit.ID, quote(edit.Path))
		}
	}
	fmt.Fprintf(w, "\nget-mark :%d\nls :%d \"\"\n", mark, mark)
}

// quote writes a path in git's C style.
func quote(path string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, c := range []byte(path) {
		if c < ' ' || c == '"' || c == '\\' {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	b.WriteByte('"')
	return b.String()
}

// RemoveCrashReports deletes the reports that git leaves in its directory when a Write fails or is killed.
func (r *Repository) RemoveCrashReports() {
	for _, head := range r.Heads() {
		dir := r.headDir(head)
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), "fast_import_crash_") {
				continue
			}
			path := filepath.Join(dir, entry.Name())
			if report, _ := os.ReadFile(path); bytes.Contains(report, []byte("gitvow")) {
				_ = os.Remove(path)
			}
		}
	}
}
