package record

import (
	"context"
	"errors"
	"time"

	"gitvow/git"
	"gitvow/internal/scratch"
	"gitvow/internal/session"
)

// Begin marks where a repository's record starts, before a chain's first step. justCommitted says
// that the very first event reports a commit, which then is not too old to record.
func Begin(ctx context.Context, w *git.Worktree, objects *git.Objects, options Options, justCommitted bool) error {
	repo := &w.Repository
	if _, started := scratch.Read[seen](seenPath(repo)); started {
		return nil
	}
	if err := CatchUp(ctx, w, objects, options); err != nil || !justCommitted {
		return err
	}
	head, err := w.Head(ctx)
	if err != nil {
		return err
	}
	commits, err := repo.Log(ctx, git.LogRequest{From: []git.ID{head}, NoWalk: true})
	if err != nil || len(commits) == 0 || time.Since(commits[0].CommitTime) > time.Minute {
		return err
	}
	s, _ := scratch.Read[seen](seenPath(repo))
	for name, id := range s.Tips {
		if id != head {
			continue
		}
		if delete(s.Tips, name); len(commits[0].Parents) > 0 {
			s.Tips[name] = commits[0].Parents[0]
		}
	}
	s.Stamp = 0
	return scratch.Write(seenPath(repo), s)
}

// Mentioning returns the commits whose notes hold a text, such as an id. It reads all notes.
func (s *Store) Mentioning(ctx context.Context, text string) ([]git.ID, error) {
	if s.tip == "" {
		return nil, nil
	}
	quoted, _ := marshal(text)
	paths, err := s.repo.Grep(ctx, s.tip, string(quoted[1:len(quoted)-1]))
	var commits []git.ID
	for _, path := range paths {
		if commit, ok := CommitOf(path); ok {
			commits = append(commits, commit)
		}
	}
	return commits, err
}

// Recall returns what the notes remember of a session whose snapshots are gone.
func Recall(ctx context.Context, repo *git.Repository, objects *git.Objects, sessionID string) (session.Facts, error) {
	store, err := OpenStore(ctx, repo, objects)
	if err != nil {
		return session.Facts{}, err
	}
	commits, err := store.Mentioning(ctx, sessionID)
	var facts session.Facts
	for _, commit := range commits {
		note, failed := store.Get(commit)
		err = errors.Join(err, failed)
		for _, r := range note.Records() {
			if r.SessionID == sessionID && r.Step > facts.Commits {
				facts = session.Facts{Agent: r.Agent, Model: r.Model, Intent: r.Intent, IntentSettled: true, Commits: r.Step, CountedUntil: r.Time}
			}
		}
	}
	return facts, err
}
