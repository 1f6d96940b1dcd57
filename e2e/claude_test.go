//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
)

type claude struct{}

func (claude) name() string { return "claude" }

func (claude) toolNames() (write, edit, shell string) { return "Write", "Edit", "Bash" }

func (claude) prepare(s *session) {
	s.env = append(s.env, "ANTHROPIC_BASE_URL="+s.url, "ANTHROPIC_API_KEY="+dummyKey,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_TMPDIR="+s.tmp)
	s.create(filepath.Join(s.home, ".claude.json"), `{"hasCompletedOnboarding":true}`)
}

func (claude) arguments(s *session, prompt string) []string {
	args := []string{"--allowedTools", "Bash,Write,Edit,Agent,mcp__" + mcpServer, "--permission-mode", s.claudeMode}
	if s.mcp != nil {
		args = append(args, "--mcp-config="+fillJSON(`{"mcpServers":{%s:{"command":%s,"args":%s}}}`, mcpServer, s.mcp[0], s.mcp[1:]))
	}
	if s.turns > 0 {
		args = append(args, "--continue")
	}
	return append(args, "-p", prompt)
}

func (claude) translate(s *session, a action) call {
	path := filepath.Join(s.repo, a.path)
	switch a.kind {
	case writing:
		return call{tool: "Write", input: fillJSON(`{"file_path":%s,"content":%s}`, path, a.text)}
	case editing:
		return call{tool: "Edit", input: fillJSON(`{"file_path":%s,"old_string":%s,"new_string":%s}`, path, a.old, a.text)}
	case callingMCP:
		return call{tool: "mcp__" + mcpServer + "__" + a.text, input: `{"table":"users"}`}
	}
	if a.path != "" {
		a.text = "(cd " + a.path + " && " + a.text + ")"
	}
	return call{tool: "Bash", input: fillJSON(`{"command":%s}`, a.text)}
}

func (claude) delegate() (parent []call, last reply) {
	input := fillJSON(`{"description":"A part","subagent_type":"general-purpose","run_in_background":false,"prompt":%s}`, delegatedTask)
	return []call{{tool: "Agent", input: input}}, reply{text: "The part is done."}
}

func (claude) read(path string, body []byte) (request, bool, error) {
	if !strings.HasSuffix(path, "/messages") {
		return request{}, false, nil
	}
	var sent struct {
		Model    string
		Tools    []json.RawMessage
		Messages []struct {
			Role    string
			Content json.RawMessage
		}
	}
	if err := json.Unmarshal(body, &sent); err != nil {
		return request{}, false, err
	}
	r := request{model: sent.Model, aside: len(sent.Tools) == 0, results: map[string]string{}}
	for _, message := range sent.Messages {
		var blocks []struct {
			Text    string
			Call    string `json:"tool_use_id"`
			Content text
		}
		if message.Role == "assistant" {
			continue
		}
		if json.Unmarshal(message.Content, &blocks) != nil {
			r.prompts = append(r.prompts, string(message.Content))
		}
		for _, block := range blocks {
			r.prompts, r.results[block.Call] = append(r.prompts, block.Text), string(block.Content)
		}
	}
	return r, true, nil
}

func (claude) write(w io.Writer, model string, r reply) {
	sendEvent(w, "message_start", fillJSON(`,"message":{"id":%s,"type":"message","role":"assistant","model":%s,"content":[],`+
		`"usage":{"input_tokens":%s,"cache_read_input_tokens":%s,"output_tokens":1}}`, r.id, model, freshTokens, cachedTokens))
	index, stop := 0, "end_turn"
	block := func(start, delta string) {
		sendEvent(w, "content_block_start", fillJSON(`,"index":%s,"content_block":%s`, index, rawJSON(start)))
		sendEvent(w, "content_block_delta", fillJSON(`,"index":%s,"delta":%s`, index, rawJSON(delta)))
		sendEvent(w, "content_block_stop", fillJSON(`,"index":%s`, index))
		index++
	}
	if r.text != "" {
		block(`{"type":"text","text":""}`, fillJSON(`{"type":"text_delta","text":%s}`, r.text))
	}
	for _, c := range r.calls {
		stop = "tool_use"
		block(fillJSON(`{"type":"tool_use","id":%s,"name":%s,"input":{}}`, c.id, c.tool), fillJSON(`{"type":"input_json_delta","partial_json":%s}`, c.input))
	}
	sendEvent(w, "message_delta", fillJSON(`,"delta":{"stop_reason":%s},"usage":{"output_tokens":%s}`, stop, spokenTokens+thinkingTokens))
	sendEvent(w, "message_stop", "")
}
