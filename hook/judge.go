package hook

import (
	"os"
	"slices"
	"strings"

	"gitvow/git"
	"gitvow/internal/agent"
	"gitvow/internal/gate"
	"gitvow/internal/policy"
)

// judge puts the call to the gate. The session's project, when the call starts outside it, and each
// other repository that the call writes to add their own policies' rules.
func (h *handler) judge() gate.Result {
	result := judgeWith(h.gate, h.event.Call)
	moved := h.event.Project != "" && h.event.Project != h.event.Dir
	if !result.Effects.Writes && !moved {
		return result
	}
	here, written := h.here(), result.Effects.Dirs
	var judged []string
	if here != nil {
		judged = append(judged, here.Root)
	}
	add := func(w *git.Worktree) {
		if slices.Contains(judged, w.Root) {
			return
		}
		judged = append(judged, w.Root)
		if _, err := os.Stat(policy.File(w.Root)); err != nil {
			return
		}
		if other := judgeWith(gate.Open(h.ctx, w.Root), h.event.Call); len(judged) == 1 && result.Verdict != gate.Deny {
			result = other // the session has no repository of its own
		} else {
			result = stricter(result, other)
		}
	}
	if moved {
		// Another worktree of the project has its own copy of the policy.
		if w, err := git.Find(h.event.Project); err == nil && (here == nil || here.CommonDir != w.CommonDir) {
			add(w)
		}
	}
	for _, path := range written {
		if w, err := git.Find(path); err == nil {
			add(w)
		}
	}
	return result
}

func judgeWith(g *gate.Gate, call agent.Call) gate.Result {
	result := gate.Result{Finding: gate.Finding{Verdict: gate.Allow}}
	switch call.Kind {
	case agent.Shell:
		result = g.Command(call.Command, call.Dir)
	case agent.MCP:
		result = g.Tool(call.Tool)
	}
	if paths := pathsOf(call); len(paths) > 0 {
		// A patch that comes through the shell meets a rule twice; the finding that names the path stays.
		edit := g.Edit(paths...)
		twice := func(f gate.Finding) bool {
			return slices.ContainsFunc(slices.Concat(edit.Confirms, edit.AtCommit), func(e gate.Finding) bool { return e.Rule == f.Rule }) &&
				!strings.Contains(f.Subject, " ")
		}
		result.Confirms, result.AtCommit = slices.DeleteFunc(result.Confirms, twice), slices.DeleteFunc(result.AtCommit, twice)
		result = stricter(result, edit)
		if call.Kind == agent.Edit {
			result.Effects = gate.Effects{Writes: true, Dirs: paths}
		}
	}
	return result
}

func pathsOf(call agent.Call) []string {
	paths := make([]string, len(call.Files))
	for i, file := range call.Files {
		paths[i] = file.Path
	}
	return paths
}

// stricter adds the findings of b to a.
func stricter(a, b gate.Result) gate.Result {
	if a.Verdict == gate.Allow || b.Verdict == gate.Deny && a.Verdict != gate.Deny {
		a.Finding = b.Finding
	}
	merge := func(list, more []gate.Finding) []gate.Finding {
		return append(list, slices.DeleteFunc(more, func(f gate.Finding) bool { return slices.Contains(list, f) })...)
	}
	a.Confirms, a.AtCommit = merge(a.Confirms, b.Confirms), merge(a.AtCommit, b.AtCommit)
	return a
}
