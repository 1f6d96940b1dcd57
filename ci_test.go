package main

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["cistep"] = runCIStep
	scriptCommands["commitid"] = rememberCommit
}

// rememberCommit sets a variable to a commit's ID: commitid NAME REV.
func rememberCommit(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "rev-parse", args[1]))
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}

var (
	blockStart = regexp.MustCompile(`(?m)^( *)(?:run:|-) \|\n`)
	expression = regexp.MustCompile(`(?m)^ +(\w+): \$\{\{ (\S+) \}\}$`)
)

// runCIStep runs the first shell block after a heading in one of the project's CI files: cistep FILE HEADING.
// A variable that the step sets to ${{ NAME }} gets the script's own variable NAME.
func runCIStep(ts *testscript.TestScript, negate bool, args []string) {
	file := strings.ReplaceAll(ts.ReadFile(filepath.Join(ts.Getenv("TESTDATA"), "..", args[0])), "\r\n", "\n")
	_, step, found := strings.Cut(file, args[1]+"\n")
	at := blockStart.FindStringSubmatchIndex(step)
	if !found || at == nil {
		ts.Fatalf("%s has no step %q", args[0], args[1])
	}
	var command []string
	for _, variable := range expression.FindAllStringSubmatch(step[:at[0]], -1) {
		command = append(command, variable[1]+"="+ts.Getenv(variable[2]))
	}
	script, indent := "", step[at[2]:at[3]]+"  "
	for line := range strings.Lines(step[at[1]:]) {
		if !strings.HasPrefix(line, indent) {
			break
		}
		script += line[len(indent):]
	}
	if strings.Contains(script, "${{") {
		ts.Fatalf("the step pastes an expression into its shell text")
	}
	if err := ts.Exec("env", append(command, "bash", "-eo", "pipefail", "-c", script)...); (err != nil) != negate {
		ts.Fatalf("%s: %v", args[1], err)
	}
}
