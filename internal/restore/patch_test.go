package restore

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestPatch(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"same", "a\n", "a\n", ""},
		{"new", "", "a\nb\n", "@@ -0,0 +1,2 @@\n+a\n+b\n"},
		{"emptied", "a\n", "", "@@ -1 +0,0 @@\n-a\n"},
		{"open line", "a\nb", "a\nb\n", "@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline at end of file\n+b\n"},
	} {
		if got := strings.TrimPrefix(Patch("a/f", "b/f", c.before, c.after), "--- a/f\n+++ b/f\n"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestGitAppliesPatches(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(3, 4)), t.TempDir()
	var patches strings.Builder
	want := map[string]string{}
	for i := range 200 {
		var before, after string
		for range 1 + random.IntN(60) {
			line, side := fmt.Sprintln(random.IntN(20)), random.IntN(14)
			if side != 0 {
				before += line
			}
			if side != 1 {
				after += line
			}
		}
		if i%5 == 0 {
			after = strings.TrimSuffix(after, "\n")
		}
		name := fmt.Sprint("file", i)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		patches.WriteString(Patch("a/"+name, "b/"+name, before, after))
		want[name] = after
	}
	apply := exec.CommandContext(t.Context(), "git", "-c", "core.autocrlf=false", "apply")
	apply.Dir, apply.Stdin = dir, strings.NewReader(patches.String())
	if out, err := apply.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for name, after := range want {
		if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != after {
			t.Errorf("%s: got %q, want %q", name, got, after)
		}
	}
}
