package gate

import (
	"context"
	"os/exec"
	"strings"
	"testing"

	"gitvow/internal/gate/shell"
)

func nested(open, middle, closing string, depth int) string {
	return strings.Repeat(open, depth) + middle + strings.Repeat(closing, depth)
}

func TestPastALimitIsRefused(t *testing.T) {
	g := fakeGate(t, "")
	for name, command := range map[string]string{
		"length":        "echo " + strings.Repeat("x", shell.MaxBytes),
		"substitutions": nested("$(", "ls", ")", 1_000_000),
		"subshells":     nested("( ", "ls", " )", 1_000_000),
		"blocks":        nested("{ ", "ls", "; }", 300),
		"defaults":      "echo " + nested("${a:-", "x", "}", 500_000),
		"sums":          "echo $((" + nested("(", "1", ")", 1_000_000) + "))",
		"wrappers":      strings.Repeat("sudo ", 1000) + "ls",
		"evals":         strings.Repeat("eval ", 1000) + "ls",
		"doubling":      "a=xx; " + strings.Repeat("a=$a$a; ", 100),
		"loops":         nested("for a in 1 2 3 4 5 6 7 8 9; do ", ":", "; done", 12),
	} {
		got := g.Command(command, project)
		if got.Verdict != Deny || got.Rule != "gate.limit" || !got.Effects.Writes {
			t.Errorf("%s: got %s %s", name, got.Verdict, got.Rule)
		}
	}
}

// longCommands are harmless, and about size bytes long.
func longCommands(size int) map[string]string {
	repeat := func(s string) string { return strings.Repeat(s, size/len(s)) }
	return map[string]string{
		"heredoc":    "cat > a <<'EOF'\n" + repeat("rm -rf /\n") + "EOF\ntrue",
		"expanded":   "cat > a <<EOF\n" + repeat("$HOME x\n") + "EOF\ntrue",
		"python":     "python3 - <<'EOF'\n" + repeat("print(a, [1])\n") + "EOF\ntrue",
		"sql":        "psql <<'EOF'\n" + repeat("select 'a';\n") + "EOF\ntrue",
		"list":       repeat("frob x;") + "true",
		"chain":      repeat("true && ") + "true",
		"pipeline":   repeat("cat | ") + "true",
		"operands":   "rm -rf " + repeat("src/a "),
		"flags":      "kubectl get " + repeat("-a b "),
		"copies":     "cp " + repeat("-v a ") + "src",
		"appends":    repeat("echo x >> a\n") + "true",
		"sources":    repeat("cat a >> b; cat b a > b\n") + "true",
		"checks":     repeat("go test; touch a\n") + "true",
		"dirs":       repeat("cd a; cd ..; ") + "true",
		"broken":     repeat("ls )\n") + "true",
		"wildcards":  "touch " + repeat("*/"),
		"backquotes": "echo " + repeat("`a` ") + "b",
		"path":       "touch " + repeat("a/../") + "b",
	}
}

func TestLongCommandsAreReadToTheEnd(t *testing.T) {
	g := fakeGate(t, "")
	for name, command := range longCommands(32 << 10) {
		if got := g.Command(command+"\ngit push -f", project); got.Rule != "git.force-push" {
			t.Errorf("%s: got %s %s", name, got.Verdict, got.Rule)
		}
	}
	if got := g.Command(nested("echo $(", "git push -f", ")", 30), project); got.Rule != "git.force-push" {
		t.Errorf("30 substitutions deep: got %s %s", got.Verdict, got.Rule)
	}
}

// BenchmarkLength shows that the time per byte does not grow with a command's length.
func BenchmarkLength(b *testing.B) {
	g := fakeGate(b, "")
	for _, size := range []struct {
		name  string
		bytes int
	}{{"64KiB", 64 << 10}, {"1MiB", 1 << 20}} {
		for name, command := range longCommands(size.bytes) {
			b.Run(name+"/"+size.name, func(b *testing.B) {
				b.SetBytes(int64(len(command)))
				for b.Loop() {
					if got := g.Command(command, project); got.Verdict != Allow {
						b.Fatal(got.Reason)
					}
				}
			})
		}
	}
}

// BenchmarkCall is the gate's share of a hook, beside one start of git.
func BenchmarkCall(b *testing.B) {
	dir := b.TempDir()
	for _, args := range []string{"init -q", "-c user.name=a -c user.email=a@example.com commit -q --allow-empty -m a"} {
		if err := exec.Command("git", append([]string{"-C", dir}, strings.Fields(args)...)...).Run(); err != nil {
			b.Fatal(err)
		}
	}
	for name, command := range map[string]string{"reading": "git status --short && grep -rn TODO src | head -20", "writing": "npm test && rm -rf build"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Open(context.Background(), dir).Command(command, dir)
			}
		})
	}
	b.Run("git-rev-parse", func(b *testing.B) {
		for b.Loop() {
			if err := exec.Command("git", "-C", dir, "rev-parse", "HEAD").Run(); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func FuzzCommand(f *testing.F) {
	for _, file := range corpusFiles(f) {
		for i, c := range readCorpus(f, file) {
			if i%4 == 0 {
				f.Add(c.Command)
			}
		}
	}
	g := fakeGate(f, `{"bash_deny": [{"pattern": "make (?!test)"}], "path_confirm": [{"pattern": "^db/"}]}`)
	f.Fuzz(func(t *testing.T, command string) {
		got := g.Command(command, project)
		if (got.Verdict == Allow) != (got.Rule == "") || got.Effects.Writes != (len(got.Effects.Dirs) > 0) {
			t.Errorf("%q: %+v", command, got)
		}
	})
}
