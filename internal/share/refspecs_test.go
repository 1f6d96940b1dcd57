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
		checkHazards(t, "push", specs, want)
	}
}

func TestRefspecsThatOverwrite(t *testing.T) {
	for specs, want := range map[string]int{
		"+refs/heads/*:refs/remotes/origin/*":  0,
		"+refs/notes/*:refs/notes/*":           0,
		"+refs/gitvow/notes:refs/notes/theirs": 0,
		"refs/gitvow/notes":                    0,
		refspec(fetchedRef("origin")):          0,
		"+refs/*:refs/* ^refs/gitvow/*":        0,
		"+refs/*:refs/*":                       1,
		"+refs/gitvow/*:refs/gitvow/*":         1,
		"+refs/gitvow/notes:refs/gitvow/notes": 1,
	} {
		checkHazards(t, "fetch", specs, want)
	}
}

func checkHazards(t *testing.T, direction, specs string, want int) {
	t.Helper()
	config := git.Config{{Key: "remote.origin.url", Value: "../origin"}}
	for spec := range strings.FieldsSeq(specs) {
		config = append(config, git.Setting{Key: "remote.origin." + direction, Value: spec})
	}
	if got := hazards(config); len(got) != want {
		t.Errorf("%s: %v", specs, got)
	}
}
