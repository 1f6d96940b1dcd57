//go:build e2e && unix

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// What every reply costs, in gitvow's terms. Each API is told it in its own.
const (
	freshTokens    = 70
	cachedTokens   = 30
	spokenTokens   = 11
	thinkingTokens = 6
)

// delegatedTask is the prompt of a subagent, by which the model tells its requests from its parent's.
const delegatedTask = "Carry out the delegated part."

// call is a use of a tool in a client's own terms. input is JSON.
type call struct{ id, tool, input string }

// reply is one answer of the model. Without calls it ends the turn.
type reply struct {
	id, text string
	calls    []call
}

// request is what the model needs to know of one.
type request struct {
	model   string
	aside   bool              // for a title or the like, and no part of the conversation
	prompts []string          // what the model was told other than by tools
	results map[string]string // by call id
}

// api is one vendor's wire format.
type api interface {
	// read reports false for a request that asks for no reply.
	read(path string, body []byte) (request, bool, error)
	write(w io.Writer, model string, r reply)
}

// model answers a client from a script.
type model struct {
	api api

	mu        sync.Mutex
	main, sub []reply           // still to be given
	results   map[string]string // what the client reported, by call id
	name      string            // that the client asked for
	serial    int
	problems  []string
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The server is also the clients' proxy, and forwards nothing.
	if r.Method != http.MethodPost || r.URL.IsAbs() {
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	asked, ok, err := m.api.read(r.URL.Path, body)
	if err != nil {
		m.problems = append(m.problems, fmt.Sprintf("%s: %v", r.URL.Path, err))
	}
	if err != nil || !ok {
		http.NotFound(w, r)
		return
	}
	answer := m.next(asked)
	m.serial++
	answer.id = fmt.Sprint("reply_", m.serial)
	w.Header().Set("Content-Type", "text/event-stream")
	m.api.write(w, asked.model, answer)
}

func (m *model) next(asked request) reply {
	if asked.aside {
		return reply{text: "Noted."}
	}
	for id, result := range asked.results {
		m.results[id] = cmp.Or(m.results[id], result)
	}
	script := &m.main
	if slices.ContainsFunc(asked.prompts, func(p string) bool { return strings.Contains(p, delegatedTask) }) {
		script = &m.sub
	} else {
		m.name = asked.model
	}
	if len(*script) == 0 {
		m.problems = append(m.problems, "the client asked for more replies than the script has")
		return reply{text: "Nothing is left to do."}
	}
	answer := (*script)[0]
	*script = (*script)[1:]
	return answer
}

// rawJSON goes into fillJSON's result as it is.
type rawJSON string

// fillJSON fills each %s of a JSON template with a quoted string, a number or rawJSON.
func fillJSON(template string, values ...any) string {
	encoded := slices.Clone(values)
	for i, value := range values {
		if _, raw := value.(rawJSON); !raw {
			encoded[i], _ = json.Marshal(value)
		}
	}
	return fmt.Sprintf(template, encoded...)
}

// sendEvent writes a server-sent event whose data repeats its type. fields starts with a comma, or is empty.
func sendEvent(w io.Writer, kind, fields string) {
	fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, fields)
}

// text is content that an API sends as a string or as a list of blocks.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	var blocks []struct{ Text string }
	if json.Unmarshal(data, &blocks) != nil {
		return json.Unmarshal(data, (*string)(t))
	}
	for _, block := range blocks {
		*t += text(block.Text + "\n")
	}
	return nil
}
