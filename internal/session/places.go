package session

import (
	"cmp"

	"gitvow/git"
)

// addIn keeps facts for the next step in one repository, or with none in whichever comes next. A
// command or a path from a private repository must not reach the record of a public one.
func (s *State) addIn(repo *git.Repository, facts Stretch) {
	if repo == nil {
		s.Add(facts)
		return
	}
	if s.ByRepository == nil {
		s.ByRepository = map[string]Stretch{}
	}
	waiting := s.ByRepository[repo.CommonDir]
	waiting.Add(facts)
	s.ByRepository[repo.CommonDir] = waiting
}

// NoteGap admits, in a repository's next record, that something went unrecorded. With nil, any record will do.
func (s *State) NoteGap(repo *git.Repository, message string) {
	s.addIn(repo, Stretch{Gaps: []string{s.Clean(message, MaxSubject)}})
}

// Combined returns a repository's facts brought up to date. Call Delivered once they are stored.
func (s *State) Combined(repo *git.Repository, recorded Facts) Facts {
	facts := s.Facts
	facts.Agent, facts.Commits, facts.Stretch = cmp.Or(s.Agent, recorded.Agent), recorded.Commits, Stretch{}
	facts.Add(recorded.Stretch)
	facts.Add(s.Stretch)
	facts.Add(s.ByRepository[repo.CommonDir])
	for i, check := range facts.Checks {
		if at := s.finished(check.Call); at >= 0 && check.Result == Unknown {
			facts.Checks[i].conclude(s.Finished[at].Outcome)
		}
	}
	return facts
}

// Delivered notes that a step in the given worktree now holds the facts that waited for it.
func (s *State) Delivered(w *git.Worktree) {
	s.Stretch = Stretch{}
	delete(s.ByRepository, w.CommonDir)
	s.Worktrees = keepLatest(s.Worktrees, []string{w.Root}, func(a, b string) bool { return a == b })
}

// Rinse applies another repository's policy to what the session has gathered so far.
func (s *State) Rinse(repo *git.Repository, redact func(string) string, dropPromptIntent bool) {
	if dropPromptIntent && !s.IntentByHand {
		s.Intent = ""
	}
	s.Intent, s.Plan = redact(s.Intent), redact(s.Plan)
	for _, decisions := range [...][]Decided{s.Decisions, s.ByRepository[repo.CommonDir].Decisions} {
		for i := range decisions {
			decisions[i].Subject = redact(decisions[i].Subject)
		}
	}
}
