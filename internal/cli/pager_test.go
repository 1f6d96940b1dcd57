package cli

import (
	"os/exec"
	"strings"
	"testing"
)

func TestPager(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no shell")
	}
	long := strings.Repeat("line\n", 100_000)
	for _, c := range []struct{ pager, text, want string }{
		{"tr a-z A-Z", "line\n", "LINE\n"},
		{"sed 's/^/> /'", "line\n", "> line\n"},
		{"head -n 1", long, "line\n"},
		{"", "line\n", "line\n"},
		{"no-such-pager", "line\n", "line\n"},
	} {
		var out strings.Builder
		console := &Console{Out: &out}
		done := console.pageWith(c.pager)
		_, err := console.Out.Write([]byte(c.text))
		if done(); err != nil || out.String() != c.want {
			t.Errorf("%q showed %q: %v", c.pager, out.String(), err)
		}
	}
}
