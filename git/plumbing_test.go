package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func newRepository(t *testing.T) *Worktree {
	t.Helper()
	w, err := Init(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// commitFiles writes a commit in which each path holds its text.
func commitFiles(t *testing.T, w *Worktree, parent ID, files map[string]string) (Written, error) {
	t.Helper()
	commit := NewCommit{Ref: "refs/gitvow/test", Time: time.Unix(0, 0), Fresh: true}
	if parent != "" {
		commit.Parents = []ID{parent}
	}
	var blobs [][]byte
	for path, text := range files {
		blobs = append(blobs, []byte(text))
		commit.Edits = append(commit.Edits, Entry{Path: path, Mode: Regular, ID: w.Hasher().Sum([]byte(text))})
	}
	written, err := w.Write(t.Context(), blobs, commit)
	if err != nil {
		return Written{}, err
	}
	return written[0], nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestWriteRefusesARefThatMoved(t *testing.T) {
	w := newRepository(t)
	first := must(commitFiles(t, w, "", map[string]string{"a": "1"}))
	second := must(commitFiles(t, w, first.Commit, map[string]string{"a": "2"}))
	if _, err := commitFiles(t, w, first.Commit, map[string]string{"a": "3"}); !errors.As(err, new(*Error)) {
		t.Errorf("writing on a stale parent gave %v", err)
	}
	if tip := must(w.ReadRef(t.Context(), "refs/gitvow/test")); tip != second.Commit {
		t.Errorf("the ref is at %s, not %s", tip, second.Commit)
	}
}

func TestFailedWriteLeavesNoReport(t *testing.T) {
	w := newRepository(t)
	missing := Entry{Path: "a", Mode: Regular, ID: w.Hasher().Sum([]byte("never stored"))}
	if _, err := w.Write(t.Context(), nil, NewCommit{Ref: "refs/gitvow/test", Time: time.Now(), Edits: []Entry{missing}}); err == nil {
		t.Fatal("a commit may not name a missing blob")
	}
	if reports, _ := filepath.Glob(filepath.Join(w.GitDir, "fast_import_crash*")); len(reports) > 0 {
		t.Errorf("left %v", reports)
	}
}

func TestOddNamesSurviveWriteAndDiff(t *testing.T) {
	w := newRepository(t)
	names := []string{"-n", "a b", "new\nline", "quo\"te", "tab\there", "café", "caf\xe9", "*"}
	files := map[string]string{}
	for _, name := range names {
		files[name] = "--- looks like a header\n+++ so does this\n" // equal blobs, too
	}
	written := must(commitFiles(t, w, "", files))
	var got []string
	for diff, err := range w.Diffs(t.Context(), DiffRequest{Commits: []ID{written.Commit}}) {
		for _, file := range must(diff, err).Files {
			if got = append(got, file.New.Path); !slices.Equal(file.Added(), []int{1, 2}) {
				t.Errorf("%q adds %v", file.New.Path, file.Added())
			}
		}
	}
	if slices.Sort(names); !slices.Equal(got, names) {
		t.Errorf("got %q, want %q", got, names)
	}
}

func TestObjectsStayInStepAfterMissingNames(t *testing.T) {
	w := newRepository(t)
	written := must(commitFiles(t, w, "", map[string]string{"a": "text"}))
	objects := w.Objects(t.Context())
	defer objects.Close()
	for _, name := range []string{"nothing", string(written.Commit) + ":no\nsuch\nfile", "HEAD@{99}", ""} {
		if _, err := objects.Info(name); !errors.Is(err, ErrMissing) {
			t.Errorf("%q gave %v", name, err)
		}
		if info := must(objects.Info(string(written.Commit) + ":a")); must(objects.Read(info.ID)) != "text" {
			t.Errorf("after %q the answers are out of step", name)
		}
	}
}

func TestReadRefFindsPackedRefs(t *testing.T) {
	w := newRepository(t)
	written := must(commitFiles(t, w, "", map[string]string{"a": "1"}))
	must(w.output(t.Context(), call{args: []string{"pack-refs", "--all"}}))
	for name, want := range map[string]ID{"refs/gitvow/test": written.Commit, "refs/gitvow/tes": "", "gitvow/test": "", "refs/heads/main": ""} {
		if got := must(w.ReadRef(t.Context(), name)); got != want {
			t.Errorf("%s is %q, not %q", name, got, want)
		}
	}
}

func TestFindAndRelative(t *testing.T) {
	w := newRepository(t)
	if err := os.MkdirAll(w.Absolute("empty/.git"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{".", "not/there/yet.go", "empty/x", ".git/config"} {
		if found := must(Find(w.Absolute(path))); found.Root != w.Root {
			t.Errorf("%s is in %s", path, found.Root)
		}
	}
	for path, want := range map[string]string{"a/b.go": "a/b.go", "a/../b": "b", "../x": "", ".git/config": "", "sub/.GIT/x": "", "..x": "..x"} {
		if got, _ := w.Relative(w.Absolute(path)); got != want {
			t.Errorf("%s is %q, not %q", path, got, want)
		}
	}
}

func TestParseAction(t *testing.T) {
	for message, want := range map[string]Action{
		"commit: x": Committed, "commit (initial): x": Committed, "commit (merge): x": Committed, "revert: x": Committed,
		"commit (amend): x": Amended, "commit: fast-forward": Committed, "reset: moving to HEAD~": Reset,
		"rebase (pick): x": Replayed, "pull --rebase origin main (pick): x": Replayed, "cherry-pick: x": Replayed,
		"merge topic: Merge made by the 'ort' strategy.": Replayed, "commit (cherry-pick): x": Replayed,
		"pull: Fast-forward": Visited, "cherry-pick: fast-forward": Visited, "rebase (start): checkout main": Visited,
		"rebase (finish): returning to refs/heads/x": Visited, "checkout: moving from a to b": Visited, "": Visited,
	} {
		if got := parseAction(message); got != want {
			t.Errorf("%q is %d, not %d", message, got, want)
		}
	}
}

func TestChildrenFirst(t *testing.T) {
	// A skewed clock put the root before one side of the merge.
	commits := []Commit{{ID: "merge", Parents: []ID{"left", "right"}}, {ID: "left", Parents: []ID{"root"}}, {ID: "root"}, {ID: "right", Parents: []ID{"root"}}}
	var got []ID
	for _, c := range childrenFirst(commits) {
		got = append(got, c.ID)
	}
	if want := []ID{"merge", "left", "right", "root"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
