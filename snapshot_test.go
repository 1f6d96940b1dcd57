package main

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["step"] = nameStep
	scriptCommands["holds"] = checkSnapshotFiles
	scriptCommands["advised"] = followAdvice
	scriptCommands["rewritestep"] = rewriteStep
}

// nameStep keeps the id of the newest listed step in a variable: step NAME [LIST-OPTION...].
func nameStep(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("gitvow", append([]string{"snapshots", "list", "--json", "-n", "1"}, args[1:]...)...))
	var steps []struct{ ID string }
	if ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &steps)); len(steps) == 0 {
		ts.Fatalf("there is no step")
	}
	ts.Setenv(args[0], steps[0].ID)
}

// checkSnapshotFiles compares the files of a session's last snapshot: holds SESSION PATH...
func checkSnapshotFiles(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "ls-tree", "-r", "-z", "--name-only", "refs/gitvow/snapshots/"+args[0]))
	got := strings.FieldsFunc(ts.ReadFile("stdout"), func(r rune) bool { return r == 0 })
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(args[1:]))) {
		ts.Fatalf("the snapshot holds %q, not %q", got, args[1:])
	}
}

// followAdvice runs the command that the last output gave after some words: advised WORDS.
func followAdvice(ts *testscript.TestScript, negate bool, args []string) {
	advice := regexp.MustCompile(regexp.QuoteMeta(args[0]) + `.*?: (git.*)`).FindStringSubmatch(ts.ReadFile("stdout") + ts.ReadFile("stderr"))
	if advice == nil {
		ts.Fatalf("no command follows %q", args[0])
	}
	personRuns(ts, negate, advice[1:])
}

// rewriteStep edits the commit at the end of a chain: rewritestep SESSION PATTERN REPLACEMENT.
func rewriteStep(ts *testscript.TestScript, _ bool, args []string) {
	ref := "refs/gitvow/snapshots/" + args[0]
	ts.Check(ts.Exec("git", "cat-file", "commit", ref))
	commit := ts.ReadFile("stdout")
	rewritten := regexp.MustCompile(args[1]).ReplaceAllLiteralString(commit, args[2])
	if rewritten == commit {
		ts.Fatalf("%s is not in %s", args[1], commit)
	}
	ts.Check(ts.Exec("sh", "-c", `git update-ref "$0" "$(printf %s "$1" | git hash-object -t commit -w --stdin)"`, ref, rewritten))
}
