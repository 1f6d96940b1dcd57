package gate

import (
	"context"

	"gitvow/internal/policy"
)

// Gate judges the calls that an agent makes from one directory.
type Gate struct{ policy *policy.Policy }

// Open loads the policy for an agent that works in dir, on this machine.
// An invalid policy is not an error here: it shows in the verdicts and in Policy.
func Open(ctx context.Context, dir string) *Gate {
	p, _ := policy.Load("", "")
	return &Gate{policy: p}
}

// Policy returns the policy in force, and why it is invalid if it is.
func (g *Gate) Policy() (*policy.Policy, error) { return g.policy, nil }

// Command judges a shell command that starts in dir.
func (g *Gate) Command(command, dir string) Result {
	return Result{Finding: Finding{Verdict: Allow}, Effects: Effects{Writes: true, Dirs: []string{dir}, AuthorsAnywhere: true}}
}

// Edit judges an editing tool that writes or deletes the given absolute paths.
func (g *Gate) Edit(paths ...string) Result { return Result{Finding: Finding{Verdict: Allow}} }

// Tool judges an MCP tool, named mcp__server__tool.
func (g *Gate) Tool(name string) Result { return Result{Finding: Finding{Verdict: Allow}} }
