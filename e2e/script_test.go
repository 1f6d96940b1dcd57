//go:build e2e && unix

package e2e

import "fmt"

type actionKind int

const (
	running actionKind = iota
	writing
	editing
	callingMCP
	patching // Codex only
)

// action is a use of a tool in no client's terms.
type action struct {
	kind            actionKind
	path, old, text string // a command's path is the directory that it starts in
}

// step is one reply of the model, or the several that it takes to delegate.
type step struct {
	words     string
	actions   []action
	delegated []step
}

func run(command string) step { return step{actions: []action{{kind: running, text: command}}} }

func runIn(dir, command string) step {
	return step{actions: []action{{kind: running, path: dir, text: command}}}
}

func applyPatch(body string) step { return step{actions: []action{{kind: patching, text: body}}} }

func write(path, content string) step {
	return step{actions: []action{{kind: writing, path: path, text: content}}}
}

// edit replaces whole lines.
func edit(path, old, replacement string) step {
	return step{actions: []action{{kind: editing, path: path, old: old, text: replacement}}}
}

func mcp(tool string) step { return step{actions: []action{{kind: callingMCP, text: tool}}} }

func subagent(steps ...step) step { return step{delegated: steps} }

// together makes several calls in one reply.
func together(steps ...step) (all step) {
	for _, s := range steps {
		all.actions = append(all.actions, s.actions...)
	}
	return all
}

// plan is what the model says as it commits.
const plan = "That is all of it, so I will commit."

func commit() step {
	s := run("git add -A && git commit -q -m Work")
	s.words = plan
	return s
}

// script turns steps into the replies of an agent and of its subagent, and lists the agent's calls.
func (s *session) script(steps []step) (own, sub []reply, ids []string) {
	add := func(words string, calls ...call) {
		for i := range calls {
			s.calls++
			calls[i].id = fmt.Sprint("call_", s.calls)
			ids = append(ids, calls[i].id)
		}
		own = append(own, reply{text: words, calls: calls})
	}
	for _, step := range steps {
		if step.delegated != nil {
			parent, last := s.client.delegate()
			sub, _, _ = s.script(step.delegated)
			sub = append(sub, last)
			for _, c := range parent {
				add("", c)
			}
			continue
		}
		var calls []call
		for _, a := range step.actions {
			calls = append(calls, s.client.translate(s, a))
		}
		add(step.words, calls...)
	}
	return own, sub, ids
}
