//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
)

// record is a line of a note. It is declared here so that the suite notices a change of the stored format.
type record struct {
	SessionID   string `json:"session_id"`
	Step        int
	Agent       string
	Model       string
	CommittedBy string `json:"committed_by"`
	Intent      string
	Plan        string         `json:"last_stated_plan"`
	Tools       map[string]int `json:"tools_used"`
	Usage       usage
	Files       []struct {
		Path  string
		Lines [][2]int `json:"agent_lines"`
	}
	Checks    []check
	Decisions []struct{ Rule, Outcome string }
	Gaps      []string
}

type usage struct {
	Input     int `json:"input_tokens"`
	Output    int `json:"output_tokens"`
	CacheRead int `json:"cache_read_tokens"`
}

type check struct {
	Command, Result string
	OnCommittedTree bool `json:"on_committed_tree"`
}

// record reads a commit's one record with plain git, so only the hooks can have written it, and
// checks what holds for all.
func (s *session) record(revision string) record {
	s.Helper()
	var r record
	note := s.person("git notes --ref gitvow/record show " + revision)
	if err := json.Unmarshal([]byte(note), &r); err != nil {
		s.Fatalf("the note is not one record: %v\n%s", err, note)
	}
	want(s, "agent", r.Agent, s.client.name())
	want(s, "model", r.Model, s.model.name)
	want(s, "gaps", r.Gaps, []string{})
	return r
}

// lines writes the agent's lines as "a.txt=1-2,4-4 b.txt=1-1".
func (r record) lines() string {
	var files []string
	for _, file := range r.Files {
		var ranges []string
		for _, lines := range file.Lines {
			ranges = append(ranges, fmt.Sprintf("%d-%d", lines[0], lines[1]))
		}
		if ranges != nil {
			files = append(files, file.Path+"="+strings.Join(ranges, ","))
		}
	}
	return strings.Join(files, " ")
}

func (r record) decisions() string {
	var all []string
	for _, d := range r.Decisions {
		all = append(all, d.Rule+"="+d.Outcome)
	}
	return strings.Join(all, " ")
}

func costOf(replies int) usage {
	return usage{Input: replies * freshTokens, Output: replies * (spokenTokens + thinkingTokens), CacheRead: replies * cachedTokens}
}

// tools counts uses under the client's own names.
func (s *session) tools(writes, edits, commands int) map[string]int {
	write, edit, shell := s.client.toolNames()
	counts := map[string]int{shell: commands}
	for range writes {
		counts[write]++
	}
	for range edits {
		counts[edit]++
	}
	return counts
}

func want[T any](s *session, what string, got, expected T) {
	s.Helper()
	if !reflect.DeepEqual(got, expected) {
		s.Errorf("%s: got %+v, want %+v", what, got, expected)
	}
}

// find returns the last group of a pattern that the text must match.
func (s *session) find(text, pattern string) string {
	s.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		s.Fatalf("%q does not match %s", text, pattern)
	}
	return match[len(match)-1]
}

// exists looks for a path from the directory that holds the repository.
func (s *session) exists(path string) bool {
	_, err := os.Stat(filepath.Join(s.root, path))
	return err == nil
}
