package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["agent"] = playAgent
	scriptCommands["repo"] = makeRepository
	scriptCommands["shell"] = personRuns
	scriptCommands["lines"] = checkLines
	scriptCommands["code"] = rememberCode
}

// rememberCode sets $CODE to the approval code that the last command printed.
func rememberCode(ts *testscript.TestScript, _ bool, _ []string) {
	match := regexp.MustCompile(`gitvow approve ([a-z0-9]{4,})`).FindStringSubmatch(ts.ReadFile("stderr") + ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no approval code was printed")
	}
	ts.Setenv("CODE", match[1])
}

// makeRepository makes a directory a repository, commits what it holds and enters it: repo DIR.
func makeRepository(ts *testscript.TestScript, _ bool, args []string) {
	dir := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(dir, 0o755))
	ts.Check(ts.Chdir(dir))
	ts.Check(ts.Exec("git", append([]string{"init", "-q"}, args[1:]...)...))
	ts.Check(ts.Exec("sh", "-c", "git add -A && git commit -q --allow-empty -m Start"))
}

// personRuns runs a command that no hook hears of: shell COMMAND.
func personRuns(ts *testscript.TestScript, negate bool, args []string) {
	if err := ts.Exec("sh", "-c", args[0]); (err != nil) != negate {
		ts.Fatalf("shell: %v", err)
	}
}

// claudePayload is what Claude Code sends.
type claudePayload struct {
	SessionID  string        `json:"session_id"`
	Transcript string        `json:"transcript_path"`
	Dir        string        `json:"cwd"`
	Event      string        `json:"hook_event_name"`
	Mode       string        `json:"permission_mode,omitempty"`
	Source     string        `json:"source,omitempty"`
	Prompt     string        `json:"prompt,omitempty"`
	PromptID   string        `json:"prompt_id,omitempty"`
	Subagent   string        `json:"agent_id,omitempty"`
	Tool       string        `json:"tool_name,omitempty"`
	CallID     string        `json:"tool_use_id,omitempty"`
	Input      *toolInput    `json:"tool_input,omitempty"`
	Response   *toolResponse `json:"tool_response,omitempty"`
	Duration   int           `json:"duration_ms,omitempty"`
}

type toolInput struct {
	Command string  `json:"command,omitempty"`
	Path    string  `json:"file_path,omitempty"`
	Content *string `json:"content,omitempty"`
	Old     string  `json:"old_string,omitempty"`
	New     *string `json:"new_string,omitempty"`
}

type toolResponse struct {
	Type     string  `json:"type,omitempty"`
	Original *string `json:"originalFile"`
}

// scriptedAgent plays Claude Code in a script. testdata/scripts/README.md describes its verbs.
type scriptedAgent struct {
	ts      *testscript.TestScript
	negate  bool
	only    string // "pre" or "post" to play half of a call
	payload claudePayload
}

// act is the agent command for other commands.
func act(ts *testscript.TestScript, args ...string) { scriptCommands["agent"](ts, false, args) }

func playAgent(ts *testscript.TestScript, negate bool, args []string) {
	serial, _ := strconv.Atoi(ts.Getenv("AGENT_CALLS"))
	ts.Setenv("AGENT_CALLS", strconv.Itoa(serial+1))
	a := &scriptedAgent{ts: ts, negate: negate, payload: claudePayload{SessionID: "s1", Dir: ts.MkAbs("."), Mode: "dontAsk", CallID: fmt.Sprint("toolu_", serial)}}
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		a.option(args[0])
		args = args[1:]
	}
	a.payload.Transcript = filepath.Join(ts.Getenv("WORK"), "transcripts", filepath.Base(a.payload.SessionID)+".jsonl")
	if len(args) == 0 {
		ts.Fatalf("usage: agent [-option=value...] VERB [ARGUMENT...]")
	}
	switch verb, args := args[0], append(args[1:], "", "", ""); verb {
	case "start":
		a.payload.Source = "startup"
		if args[0] != "" {
			a.payload.Source = args[0]
		}
		a.send("SessionStart")
	case "prompt":
		a.payload.Prompt, a.payload.PromptID = unescape(args[0]), a.payload.CallID
		a.send("UserPromptSubmit")
	case "stop":
		a.send("Stop")
	case "write":
		a.write(args[0], args[1])
	case "edit":
		a.edit(args[0], unescape(args[1]), unescape(args[2]))
	case "run":
		a.run(args[0])
	case "tool":
		a.payload.Tool, a.payload.Input = args[0], &toolInput{}
		a.send("PreToolUse")
	default:
		ts.Fatalf("agent: unknown verb %q", verb)
	}
}

func (a *scriptedAgent) option(option string) {
	switch name, value, _ := strings.Cut(option, "="); name {
	case "-session":
		a.payload.SessionID = value
	case "-mode":
		a.payload.Mode = value
	case "-id":
		a.payload.CallID = value
	case "-subagent":
		a.payload.Subagent = value
	case "-duration":
		a.payload.Duration, _ = strconv.Atoi(value)
	case "-pre", "-post":
		a.only = name[1:]
	default:
		a.ts.Fatalf("agent: unknown option %s", name)
	}
}

func unescape(text string) string {
	return strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\r`, "\r").Replace(text)
}

// send runs a hook and reports whether the call may go ahead.
func (a *scriptedAgent) send(event string) bool {
	payload := a.payload
	if payload.Event = event; payload.Tool == "" {
		payload.CallID = ""
	}
	data, err := json.Marshal(payload)
	a.ts.Check(err)
	file := filepath.Join(a.ts.Getenv("WORK"), ".payload")
	a.ts.Check(os.WriteFile(file, data, 0o600))
	err = a.ts.Exec("sh", "-c", `exec gitvow hook "$0" <"$1"`, event, file)
	var exit *exec.ExitError
	blocked := errors.As(err, &exit) && exit.ExitCode() == 2
	switch stderr := a.ts.ReadFile("stderr"); {
	case err != nil && !blocked:
		a.ts.Fatalf("%s: %v", event, err)
	case blocked != (a.negate && event == "PreToolUse"):
		a.ts.Fatalf("%s: blocked is %v", event, blocked)
	case !blocked && stderr != "" && a.ts.Getenv("EXPECT_GAPS") == "":
		a.ts.Fatalf("%s complained: %s", event, stderr)
	case event != "PreToolUse" && a.ts.ReadFile("stdout") != "":
		a.ts.Fatalf("%s wrote to stdout", event)
	}
	return !blocked
}

// call plays a tool: act reports whether it succeeded, since a failure sends no PostToolUse.
func (a *scriptedAgent) call(tool string, input toolInput, act func() bool) {
	a.payload.Tool, a.payload.Input = tool, &input
	if a.only != "post" && !a.send("PreToolUse") || a.only == "pre" {
		return
	}
	if act() {
		a.send("PostToolUse")
	}
}

// write takes its content from a file of the script when the text starts with @.
func (a *scriptedAgent) write(name, text string) {
	content := unescape(text)
	if source, ok := strings.CutPrefix(text, "@"); ok {
		content = a.ts.ReadFile(filepath.Join(a.ts.Getenv("WORK"), source))
	}
	path := a.ts.MkAbs(name)
	a.call("Write", toolInput{Path: path, Content: &content}, func() bool {
		a.replace(path, func(string) string { return content })
		return true
	})
}

func (a *scriptedAgent) edit(name, old, replacement string) {
	path := a.ts.MkAbs(name)
	a.call("Edit", toolInput{Path: path, Old: old, New: &replacement}, func() bool {
		a.replace(path, func(content string) string {
			if !strings.Contains(content, old) {
				a.ts.Fatalf("%s does not hold %q", name, old)
			}
			return strings.Replace(content, old, replacement, 1)
		})
		return true
	})
}

func (a *scriptedAgent) replace(path string, change func(string) string) {
	data, err := os.ReadFile(path)
	original := string(data)
	if a.payload.Response = (&toolResponse{Original: &original}); err != nil {
		a.payload.Response = &toolResponse{Type: "create"}
	}
	a.ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	a.ts.Check(os.WriteFile(path, []byte(change(original)), 0o644))
}

func (a *scriptedAgent) run(command string) {
	a.call("Bash", toolInput{Command: command}, func() bool { return a.ts.Exec("sh", "-c", command) == nil })
}

// checkLines compares a commit's agent lines, in all of its records: lines REV [SESSION:]PATH=RANGES...
func checkLines(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("gitvow", "notes", "show", "--json", args[0]))
	var shown struct {
		Records []struct {
			SessionID string `json:"session_id"`
			Files     []struct {
				Path  string
				Lines [][2]int `json:"agent_lines"`
			}
		}
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &shown))
	ranges := map[string][][2]int{}
	for _, r := range shown.Records {
		for _, file := range r.Files {
			name := strings.TrimPrefix(r.SessionID+":", "s1:") + file.Path
			ranges[name] = append(ranges[name], file.Lines...)
		}
	}
	var got []string
	for name, list := range ranges {
		slices.SortFunc(list, func(a, b [2]int) int { return a[0] - b[0] })
		var parts []string
		for _, r := range list {
			parts = append(parts, strings.TrimSuffix(fmt.Sprintf("%d-%d", r[0], r[1]), fmt.Sprint("-", r[0])))
		}
		if len(parts) > 0 {
			got = append(got, name+"="+strings.Join(parts, ","))
		}
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(args[1:]))) {
		ts.Fatalf("the agent lines of %s are %q, not %q", args[0], got, args[1:])
	}
}
