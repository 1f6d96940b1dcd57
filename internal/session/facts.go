// Package session keeps what gitvow knows about a running session between its hooks: intent,
// calls in flight, approvals, and the facts that wait for the next step.
package session

import (
	"slices"
	"time"

	"gitvow/git"
	"gitvow/internal/agent"
)

// Facts is all that a record needs to know of a session. Every step holds a copy, and every text in it is redacted.
type Facts struct {
	Agent         string    `json:"agent"`
	Model         string    `json:"model,omitempty"`
	Intent        string    `json:"intent,omitempty"`
	IntentSettled bool      `json:"intent_settled,omitempty"` // no later prompt sets it
	Plan          string    `json:"last_stated_plan,omitempty"`
	Commits       int       `json:"commits,omitempty"`
	CountedUntil  time.Time `json:"counted_until,omitzero"` // the newest reply in any count
	Stretch
}

// Stretch is what a session did since its last record.
type Stretch struct {
	Tools     map[string]int `json:"tools_used,omitempty"`
	Usage     agent.Usage    `json:"usage,omitzero"`
	Checks    []CheckRun     `json:"checks,omitempty"`
	Decisions []Decided      `json:"decisions,omitempty"`
	Gaps      []string       `json:"gaps,omitempty"`
}

// Result is how a check ended.
type Result string

// The results.
const (
	Passed  Result = "passed"
	Failed  Result = "failed"
	Unknown Result = "unknown"
)

// CheckRun is one run of a test, lint, type-check or build command.
type CheckRun struct {
	Command string    `json:"command"`
	Dir     string    `json:"dir"` // from the repository root
	Result  Result    `json:"result"`
	Time    time.Time `json:"time"`
	Tree    git.ID    `json:"tree,omitempty"` // the files that it ran on, when known

	// Some clients tell how a call ended only later.
	Call          string `json:"call,omitempty"`
	SuccessProves bool   `json:"success_proves,omitempty"`
	FailureProves bool   `json:"failure_proves,omitempty"`
}

func (c *CheckRun) conclude(outcome agent.Outcome) {
	switch {
	case outcome == agent.Succeeded && c.SuccessProves:
		c.Result = Passed
	case outcome == agent.Failed && c.FailureProves:
		c.Result = Failed
	}
}

// Outcome is what became of a call that the gate stopped.
type Outcome string

// The outcomes.
const (
	Denied   Outcome = "denied"
	Blocked  Outcome = "blocked" // it needed an approval that it did not have
	Approved Outcome = "approved"
	Refused  Outcome = "refused" // the client asked, and the call did not go ahead
	Asked    Outcome = "asked"   // the client asked, and we never learned the answer
)

// Decision is a call that the gate stopped.
type Decision struct {
	Rule    string  `json:"rule"`
	Subject string  `json:"subject"`
	Outcome Outcome `json:"outcome"`
}

// Decided is a decision with its time.
type Decided struct {
	Decision
	Time time.Time `json:"time"`
}

// maxListed bounds each list of a stretch, because every step repeats them.
const maxListed = 50

// Add appends a later stretch. Only the latest run of each check stays.
func (s *Stretch) Add(later Stretch) {
	for name, n := range later.Tools {
		if s.Tools == nil {
			s.Tools = map[string]int{}
		}
		s.Tools[name] += n
	}
	s.Usage.Input += later.Usage.Input
	s.Usage.Output += later.Usage.Output
	s.Usage.CacheRead += later.Usage.CacheRead
	s.Usage.CacheWrite += later.Usage.CacheWrite
	s.Checks = keepLatest(s.Checks, later.Checks, func(a, b CheckRun) bool { return a.Command == b.Command && a.Dir == b.Dir })
	s.Decisions = keepLatest(s.Decisions, later.Decisions, func(a, b Decided) bool { return a.Decision == b.Decision })
	s.Gaps = keepLatest(s.Gaps, later.Gaps, func(a, b string) bool { return a == b })
	if len(s.Decisions) == maxListed && len(later.Decisions) > 0 {
		s.Gaps = keepLatest(s.Gaps, []string{"only the latest gate decisions are listed"}, func(a, b string) bool { return a == b })
	}
}

func keepLatest[T any](list, later []T, same func(a, b T) bool) []T {
	for _, item := range later {
		list = append(slices.DeleteFunc(slices.Clone(list), func(old T) bool { return same(old, item) }), item)
	}
	return list[max(0, len(list)-maxListed):]
}
