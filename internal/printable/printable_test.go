package printable

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"plain 日本語": "plain 日本語", "\x1b[2J": `\x1b[2J`, "a\r\nb": `a\r\nb`, "\u009b0m": `\u009b0m`, "x\u202ey": `x\u202ey`, "caf\xe9": `caf\xe9`,
	} {
		if got := Line(text); got != want {
			t.Errorf("%q became %q, not %q", text, got, want)
		}
	}
}

func TestCut(t *testing.T) {
	for text, want := range map[string]string{"": "", "日本語": "日本語", "日本語で": "日本…"} {
		if got := Cut(text, 3); got != want {
			t.Errorf("%q became %q, not %q", text, got, want)
		}
	}
}

func FuzzPrintable(f *testing.F) {
	for _, seed := range []string{"", "a\x1b]0;title\a", `"quoted"`, "`raw`", "'c'", "caf\xe9"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if line := Line(text); !utf8.ValidString(line) || strings.ContainsFunc(line, Unsafe) {
			t.Errorf("%q is not safe", line)
		}
		if stored := QuotePath(text); !utf8.ValidString(stored) || UnquotePath(stored) != text {
			t.Errorf("%q is stored as %q", text, stored)
		}
	})
}

func TestShellWord(t *testing.T) {
	for text, want := range map[string]string{"remote.origin.push": "remote.origin.push", "": "''", "a b": "'a b'", "a*b": "'a*b'", "it's": `'it'\''s'`} {
		if got := ShellWord(text); got != want {
			t.Errorf("%q became %s, not %s", text, got, want)
		}
	}
}
