//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
)

type gemini struct{}

func (gemini) name() string { return "gemini" }

func (gemini) toolNames() (write, edit, shell string) {
	return "write_file", "replace", "run_shell_command"
}

func (gemini) prepare(s *session) {
	s.env = append(s.env, "GOOGLE_GEMINI_BASE_URL="+s.url, "GEMINI_API_KEY="+dummyKey, "GEMINI_CLI_NO_RELAUNCH=true")
	settings := map[string]json.RawMessage{
		"security": []byte(`{"auth":{"selectedType":"gemini-api-key"}}`),
		"privacy":  []byte(`{"usageStatisticsEnabled":false}`),
		"general":  []byte(`{"enableAutoUpdate":false,"enableAutoUpdateNotification":false}`),
	}
	if s.mcp != nil {
		settings["mcpServers"] = []byte(fillJSON(`{%s:{"command":%s,"args":%s}}`, mcpServer, s.mcp[0], s.mcp[1:]))
	}
	file := filepath.Join(s.home, ".gemini", "settings.json")
	if installed, err := os.ReadFile(file); err == nil {
		s.check(json.Unmarshal(installed, &settings))
	}
	s.create(file, fillJSON("%s", settings))
	s.create(filepath.Join(s.home, ".gemini", "trustedFolders.json"), fillJSON(`{%s:"TRUST_FOLDER"}`, s.repo))
}

func (gemini) arguments(s *session, prompt string) []string {
	args := []string{"--model", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", prompt}
	if s.turns > 0 {
		args = append(args, "--resume", "latest")
	}
	return args
}

func (gemini) translate(_ *session, a action) call {
	switch a.kind {
	case writing:
		return call{tool: "write_file", input: fillJSON(`{"file_path":%s,"content":%s}`, a.path, a.text)}
	case editing:
		return call{tool: "replace", input: fillJSON(`{"file_path":%s,"instruction":"Edit it.","old_string":%s,"new_string":%s}`, a.path, a.old, a.text)}
	case callingMCP:
		return call{tool: "mcp_" + mcpServer + "_" + a.text, input: `{"table":"users"}`}
	}
	if a.path != "" {
		return call{tool: "run_shell_command", input: fillJSON(`{"command":%s,"dir_path":%s}`, a.text, a.path)}
	}
	return call{tool: "run_shell_command", input: fillJSON(`{"command":%s}`, a.text)}
}

func (gemini) delegate() (parent []call, last reply) {
	return []call{{tool: "invoke_agent", input: fillJSON(`{"agent_name":"generalist","prompt":%s}`, delegatedTask)}},
		reply{calls: []call{{id: "finish", tool: "complete_task", input: `{"result":{"response":"The part is done."}}`}}}
}

func (gemini) read(url string, body []byte) (request, bool, error) {
	model, ok := strings.CutSuffix(path.Base(url), ":streamGenerateContent")
	if !ok {
		return request{}, false, nil
	}
	var sent struct {
		Tools    []json.RawMessage
		Contents []struct {
			Role  string
			Parts []struct {
				Text             string
				FunctionResponse struct {
					ID, Name string
					Response json.RawMessage
				}
			}
		}
	}
	if err := json.Unmarshal(body, &sent); err != nil {
		return request{}, false, err
	}
	r := request{model: model, aside: len(sent.Tools) == 0, results: map[string]string{}}
	for _, content := range sent.Contents {
		for _, part := range content.Parts {
			if result := part.FunctionResponse; content.Role != "model" {
				r.prompts = append(r.prompts, part.Text)
				r.results[strings.TrimPrefix(result.ID, result.Name+"__")] = string(result.Response)
			}
		}
	}
	return r, true, nil
}

func (gemini) write(w io.Writer, _ string, r reply) {
	var parts []string
	if r.text != "" {
		parts = append(parts, fillJSON(`{"text":%s}`, r.text))
	}
	for _, c := range r.calls {
		parts = append(parts, fillJSON(`{"functionCall":{"id":%s,"name":%s,"args":%s}}`, c.id, c.tool, rawJSON(c.input)))
	}
	in := freshTokens + cachedTokens
	fmt.Fprintf(w, "data: %s\n\n", fillJSON(`{"candidates":[{"finishReason":"STOP","content":{"role":"model","parts":[%s]}}],`+
		`"usageMetadata":{"promptTokenCount":%s,"cachedContentTokenCount":%s,"candidatesTokenCount":%s,"thoughtsTokenCount":%s,"totalTokenCount":%s}}`,
		rawJSON(strings.Join(parts, ",")), in, cachedTokens, spokenTokens, thinkingTokens, in+spokenTokens+thinkingTokens))
}
