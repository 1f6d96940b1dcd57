package record

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gitvow/git"
)

// Forgotten is a record that Forget withdrew.
type Forgotten struct {
	Record           // as it was
	Commits []git.ID // whose notes held it; none if it was withdrawn before
}

// Forget withdraws the record whose id is, or starts with, a text, from every note that holds it.
// The caller holds the repository's lock.
func (s *Store) Forget(ctx context.Context, prefix string) (Forgotten, error) {
	if prefix == "" {
		return Forgotten{}, errors.New("the record's id is empty")
	}
	commits, err := s.Mentioning(ctx, prefix)
	if err != nil {
		return Forgotten{}, err
	}
	found := map[string]Record{}
	for _, commit := range commits {
		note, err := s.Get(commit)
		if err != nil {
			return Forgotten{}, err
		}
		for _, l := range note.current() {
			if old, seen := found[l.record.ID]; strings.HasPrefix(l.record.ID, prefix) && (!seen || old.Removed) {
				found[l.record.ID] = l.record
			}
		}
	}
	ids := slices.Sorted(maps.Keys(found))
	switch {
	case len(ids) == 0:
		return Forgotten{}, fmt.Errorf("no record has an id that starts with %q; gitvow notes show --json COMMIT gives a commit's ids", prefix)
	case len(ids) > 1 && ids[0] != prefix:
		return Forgotten{}, fmt.Errorf("%d records have an id that starts with %q, such as %s and %s", len(ids), prefix, ids[0], ids[1])
	}
	commits, err = s.withdraw(ctx, commits, map[string]bool{ids[0]: true})
	return Forgotten{Record: found[ids[0]], Commits: commits}, err
}

// spendWithdrawn marks as committed the steps whose lines a source holds under a withdrawn record.
// Only scratch says so otherwise, and without it those steps would make the record anew.
func (m *matcher) spendWithdrawn(sources []*source) error {
	for _, s := range sources {
		for _, gone := range s.note.Removals() {
			for _, f := range m.files {
				if err := m.spendHeld(f, s.ID, gone.SessionID); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (m *matcher) spendHeld(f *changedFile, commit git.ID, sessionID string) error {
	for _, step := range f.steps {
		claim := step.claim
		if claim.session != sessionID || claim.base == commit || claim.used.Count() == claim.lines.Count() {
			continue
		}
		info, err := m.objects.Info(string(commit) + ":" + claim.path)
		if err != nil && !errors.Is(err, git.ErrMissing) {
			return err
		}
		text, err := m.texts.get(info.ID)
		if err != nil {
			return err
		}
		if info.ID == claim.blob || !claim.recorded && claim.written.Overlaps(text.Signature(text.All())) {
			claim.used, claim.recorded, m.index.dirty = claim.lines, true, true
		}
	}
	return nil
}
