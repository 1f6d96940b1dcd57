package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite golden files with the present output")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"gitvow": main}) }

type scriptCommand = func(ts *testscript.TestScript, negate bool, args []string)

// scriptCommands are described in testdata/scripts/README.md. Other test files add theirs in init.
var scriptCommands = map[string]scriptCommand{"json": checkJSON}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "scripts"),
		Setup:               isolate,
		Cmds:                scriptCommands,
		Condition:           condition,
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
	})
}

// condition answers [reftable], which git has had since 2.45.
func condition(name string) (bool, error) {
	if name != "reftable" {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	usage, _ := exec.Command("git", "init", "-h").CombinedOutput() // it exits 129
	return strings.Contains(string(usage), "ref-format"), nil
}

// isolate gives a script its own HOME and a git that knows nothing of this machine.
func isolate(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		return err
	}
	env.Setenv("HOME", home)
	env.Setenv("USERPROFILE", home)
	env.Setenv("LocalAppData", filepath.Join(home, "AppData"))
	env.Setenv("TESTDATA", testdata)
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
	env.Setenv("GIT_EDITOR", "true")
	env.Setenv("GORACE", "atexit_sleep_ms=0")
	if err := os.MkdirAll(home, 0o755); err != nil {
		return err
	}
	const config = "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n[maintenance]\nauto = false\n"
	return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(config), 0o644)
}

// checkJSON compares a part of the last command's stdout by value: json PATH WANT.
func checkJSON(ts *testscript.TestScript, negate bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: json PATH WANT")
	}
	got, want := selectJSON(ts, args[0]), args[1]
	if json.Valid([]byte(want)) {
		want = canonicalJSON(ts, json.RawMessage(want))
	}
	if (got == want) == negate {
		ts.Fatalf("%s is %s; compared with %s", args[0], got, want)
	}
}

// selectJSON follows dotted keys and indexes; "length" or "#" is a length, and "." the whole value.
func selectJSON(ts *testscript.TestScript, path string) string {
	value := json.RawMessage(ts.ReadFile("stdout"))
	for key := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		var list []json.RawMessage
		var object map[string]json.RawMessage
		if json.Unmarshal(value, &list) != nil {
			ts.Check(json.Unmarshal(value, &object))
		}
		index, err := strconv.Atoi(key)
		switch {
		case key == "#" || key == "length":
			return strconv.Itoa(len(list) + len(object))
		case err == nil && index < len(list):
			value = list[index]
		case object[key] != nil:
			value = object[key]
		default:
			return "missing"
		}
	}
	return canonicalJSON(ts, value)
}

// canonicalJSON sorts keys and drops layout; a string loses its quotes.
func canonicalJSON(ts *testscript.TestScript, raw json.RawMessage) string {
	var value any
	ts.Check(json.Unmarshal(raw, &value))
	if text, ok := value.(string); ok {
		return text
	}
	out, err := json.Marshal(value)
	ts.Check(err)
	return string(out)
}
