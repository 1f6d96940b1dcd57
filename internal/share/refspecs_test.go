package share

import (
	"strings"
	"testing"

	"gitvow/git"
)

func TestRefspecsThatLeak(t *testing.T) {
	for specs, want := range map[string]int{
		"refs/heads/*:refs/heads/*":            0,
		"HEAD:refs/for/main":                   0,
		":":                                    0,
		"refs/notes/commits":                   0,
		"refs/* ^refs/gitvow/* ^refs/notes/*":  0,
		"refs/* ^refs/gitvow/*":                1,
		"+refs/*:refs/*":                       1,
		"refs/notes/*:refs/notes/*":            1,
		"refs/gitvow/notes":                    1,
		"gitvow/notes":                         1,
		"refs/gitvow/snapshots/a*:refs/kept/*": 1,
	} {
		config := git.Config{{Key: "remote.origin.url", Value: "../origin"}}
		for spec := range strings.FieldsSeq(specs) {
			config = append(config, git.Setting{Key: "remote.origin.push", Value: spec})
		}
		if got := Leaks(config); len(got) != want {
			t.Errorf("%s: %v", specs, got)
		}
	}
}
