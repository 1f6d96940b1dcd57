package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["origin"] = addOrigin
	scriptCommands["clone"] = cloneOrigin
	scriptCommands["work"] = agentCommits
	scriptCommands["stores"] = checkStores
	scriptCommands["sent"] = awaitSender
	scriptCommands["capture"] = capture
}

func mustRun(ts *testscript.TestScript, command string, args ...string) {
	ts.Check(ts.Exec("sh", append([]string{"-ec", command}, args...)...))
}

// addOrigin gives the repository a bare remote, $WORK/origin.git, that has its branch: origin.
func addOrigin(ts *testscript.TestScript, _ bool, _ []string) {
	mustRun(ts, `git init -q --bare "$WORK/origin.git"; git remote add origin "$WORK/origin.git"; git push -qu origin HEAD`)
}

// cloneOrigin clones that remote and enters the clone: clone DIR [OPTION...].
func cloneOrigin(ts *testscript.TestScript, _ bool, args []string) {
	mustRun(ts, `git clone -q "$@" "file://$WORK/origin.git" "$WORK/$0"`, args...)
	ts.Check(ts.Chdir(filepath.Join(ts.Getenv("WORK"), args[0])))
}

// agentCommits plays a session that writes and commits NAME.txt: work NAME INTENT.
func agentCommits(ts *testscript.TestScript, _ bool, args []string) {
	name := args[0]
	text := strings.ReplaceAll("first line about NAME things\nsecond line about NAME things\nthird line about NAME things\n", "NAME", name)
	for _, step := range [][]string{{"prompt", args[1]}, {"write", name + ".txt", text}, {"run", "git add " + name + ".txt && git commit -qm 'Add " + name + "'"}} {
		act(ts, append([]string{"-session=" + name}, step...)...)
	}
}

// checkStores searches every object of a repository in $WORK, reachable or not: stores DIR TEXT.
func checkStores(ts *testscript.TestScript, negate bool, args []string) {
	mustRun(ts, `git -C "$WORK/$0" cat-file --batch-all-objects --batch >"$WORK/.objects"`, args[0])
	if strings.Contains(ts.ReadFile(filepath.Join(ts.Getenv("WORK"), ".objects")), args[1]) == negate {
		ts.Fatalf("%s holds %q: %v", args[0], args[1], negate)
	}
}

// awaitSender waits for the background sender to end, and makes its outcome stdout: sent.
func awaitSender(ts *testscript.TestScript, _ bool, _ []string) {
	mustRun(ts, "git rev-parse --path-format=absolute --git-common-dir")
	file := filepath.Join(strings.TrimSpace(ts.ReadFile("stdout")), "gitvow", "shared.json")
	for start := time.Now(); time.Since(start) < 2*time.Minute; time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(file); err == nil {
			mustRun(ts, `cat "$0"; rm "$0"`, file)
			return
		}
	}
	ts.Fatalf("no sender ended")
}

// capture keeps a part of the last stdout's JSON in a variable: capture NAME PATH.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	value := selectJSON(ts, args[1])
	if value == "missing" {
		ts.Fatalf("no %s", strconv.Quote(args[1]))
	}
	ts.Setenv(args[0], value)
}
