//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

type codex struct{}

func (codex) name() string { return "codex" }

func (codex) toolNames() (write, edit, shell string) { return "apply_patch", "apply_patch", "Bash" }

func (codex) prepare(s *session) {
	s.env = append(s.env, "SCRIPTED_KEY="+dummyKey)
	// JSON's strings and lists are TOML's too.
	config := fillJSON(`model_provider = "scripted"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
analytics.enabled = false
features = {plugins = false, apps = false}
model_providers.scripted = {name = "scripted", base_url = %s, wire_api = "responses", env_key = "SCRIPTED_KEY"}
[projects.%s]
trust_level = "trusted"
`, s.url+"/v1", s.repo)
	if s.mcp != nil {
		config += fillJSON("[mcp_servers.%s]\ncommand = %s\nargs = %s\nrequired = true\nstartup_timeout_sec = 120\n"+
			"default_tools_approval_mode = \"approve\"\n", mcpServer, s.mcp[0], s.mcp[1:])
	}
	path := filepath.Join(s.home, ".codex", "config.toml")
	s.create(path, config)
	for _, hook := range codexHooks(s) {
		config += fillJSON("[hooks.state.%s]\ntrusted_hash = %s\n", hook.Key, hook.CurrentHash)
	}
	s.create(path, config)
}

type codexHook struct{ Key, CurrentHash string }

// codexHooks asks Codex for the hooks that it would put to the person for review.
func codexHooks(s *session) []codexHook {
	server := s.command(installedFile(".bin", "codex"), "app-server")
	in, err := server.StdinPipe()
	s.check(err)
	out, err := server.StdoutPipe()
	s.check(err)
	s.check(server.Start())
	defer func() {
		in.Close()
		_ = server.Wait() // its answer is all that matters
	}()
	fmt.Fprintln(in, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"e2e","version":"1"}}}`)
	for messages := json.NewDecoder(out); ; {
		var message struct {
			ID     int
			Result struct{ Data []struct{ Hooks []codexHook } }
		}
		s.check(messages.Decode(&message))
		switch listed := message.Result.Data; {
		case message.ID == 1:
			fmt.Fprintln(in, fillJSON(`{"id":2,"method":"hooks/list","params":{"cwds":[%s]}}`, s.repo))
		case message.ID == 2 && (len(listed) == 0 || len(listed[0].Hooks) == 0):
			s.Fatal("Codex finds no hooks")
		case message.ID == 2:
			return listed[0].Hooks
		}
	}
}

func (codex) arguments(s *session, prompt string) []string {
	if s.turns > 0 {
		return []string{"exec", "resume", "--last", prompt}
	}
	return []string{"exec", prompt}
}

// translate writes JavaScript for exec, the one tool through which the default model calls the others.
// The long waits keep a call on a busy machine from being handed back while it still runs.
func (codex) translate(s *session, a action) call {
	source := fillJSON(`exec_command({"cmd":%s,"workdir":%s,"yield_time_ms":30000})`, a.text, filepath.Join(s.repo, a.path))
	switch a.kind {
	case writing:
		source = fillJSON("apply_patch(%s)", patch("*** Add File: "+a.path+"\n"+marked("+", a.text)))
	case editing:
		source = fillJSON("apply_patch(%s)", patch("*** Update File: "+a.path+"\n@@\n"+marked("-", a.old)+marked("+", a.text)))
	case patching:
		source = fillJSON("apply_patch(%s)", patch(a.text))
	case callingMCP:
		source = "mcp__" + mcpServer + "__" + a.text + `({"table":"users"})`
	}
	return call{tool: "exec", input: fillJSON("%s", "// @exec: {\"yield_time_ms\": 120000}\ntext(await tools."+source+");")}
}

func patch(body string) string { return "*** Begin Patch\n" + body + "*** End Patch\n" }

func marked(mark, lines string) string {
	return mark + strings.ReplaceAll(strings.TrimSuffix(lines, "\n"), "\n", "\n"+mark) + "\n"
}

func (codex) delegate() (parent []call, last reply) {
	return []call{
		{tool: "spawn_agent", input: fillJSON(`{"task_name":"part","fork_turns":"none","message":%s}`, delegatedTask)},
		{tool: "wait_agent", input: `{"timeout_ms":120000}`},
	}, reply{text: "The part is done."}
}

func (codex) read(path string, body []byte) (request, bool, error) {
	if !strings.HasSuffix(path, "/responses") {
		return request{}, false, nil
	}
	var sent struct {
		Model string
		Text  struct{ Format json.RawMessage }
		Input []struct {
			Role    string
			Call    string `json:"call_id"`
			Content json.RawMessage
			Output  text
		}
	}
	if err := json.Unmarshal(body, &sent); err != nil {
		return request{}, false, err
	}
	r := request{model: sent.Model, aside: sent.Text.Format != nil, results: map[string]string{}}
	for _, item := range sent.Input {
		if r.results[item.Call] += string(item.Output); item.Role != "assistant" {
			r.prompts = append(r.prompts, string(item.Content))
		}
	}
	return r, true, nil
}

func (codex) write(w io.Writer, _ string, r reply) {
	item := func(template string, values ...any) {
		sendEvent(w, "response.output_item.done", `,"item":`+fillJSON(template, values...))
	}
	sendEvent(w, "response.created", fillJSON(`,"response":{"id":%s}`, r.id))
	if r.text != "" {
		item(`{"type":"message","role":"assistant","id":%s,"content":[{"type":"output_text","text":%s}]}`, "msg_"+r.id, r.text)
	}
	for _, c := range r.calls {
		if c.tool == "exec" {
			item(`{"type":"custom_tool_call","call_id":%s,"name":"exec","input":%s}`, c.id, rawJSON(c.input))
		} else {
			item(`{"type":"function_call","call_id":%s,"namespace":"collaboration","name":%s,"arguments":%s}`, c.id, c.tool, c.input)
		}
	}
	in, out := freshTokens+cachedTokens, spokenTokens+thinkingTokens
	sendEvent(w, "response.completed", fillJSON(`,"response":{"id":%s,"usage":{"input_tokens":%s,"input_tokens_details":{"cached_tokens":%s},`+
		`"output_tokens":%s,"output_tokens_details":{"reasoning_tokens":%s},"total_tokens":%s}}`, r.id, in, cachedTokens, out, thinkingTokens, in+out))
}
