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
