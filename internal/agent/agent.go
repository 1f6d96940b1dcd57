package agent

import (
	"context"
	"errors"
	"time"
)

// Decode reads a payload. name is the --agent flag ("" for the default) and event the hook's argument.
// With an error, the Event still has its Kind and Agent, so that the caller can answer.
func Decode(name, event string, payload []byte, getenv func(string) string) (Event, error) {
	return Event{}, errors.ErrUnsupported
}

// Encode puts an answer to an event in its agent's form.
func Encode(e Event, a Answer) Output { return Output{} }

// Cursor is where the last read of a session's transcripts stopped. It is small, holds no
// transcript text and survives encoding/json. The zero value starts at the beginning.
type Cursor struct {
	NotBefore time.Time `json:"not_before,omitzero"` // replies up to this time were counted elsewhere
}

// Transcript is what was new in a session's transcripts.
type Transcript struct {
	Replies   []Reply            // oldest first, subagents included; each token and tool use appears once across reads
	Outcomes  map[string]Outcome // by call ID, for shell commands that provably ran and ended
	Refused   map[string]bool    // by call ID: provably never ran
	Scheduled map[string]bool    // by prompt ID: whether the model, not a person, sent it
	Damaged   int                // lines that could not be read
}

// ReadTranscript reads from the cursor on and advances it. A missing file is fs.ErrNotExist.
func ReadTranscript(ctx context.Context, name, path string, cursor *Cursor) (Transcript, error) {
	return Transcript{}, errors.ErrUnsupported
}
