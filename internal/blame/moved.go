package blame

import (
	"context"
	"path"
	"slices"
	"strings"

	"gitvow/git"
	"gitvow/internal/authorship"
)

// Bounds on the search for lines that came from other files.
const (
	maxMovingCommits = 64
	maxDonorReads    = 200
)

// followMoved looks for the open lines in the other files that their commits changed.
func (s *search) followMoved(ctx context.Context, q *question, answers []answer) error {
	var request git.DiffRequest
	suspects, landmarks := map[git.ID]*answer{}, map[git.ID][]string{}
	for i := range answers {
		a := &answers[i]
		if len(suspects) >= maxMovingCommits && a.Previous != "" || !a.covers || suspects[a.Commit] != nil {
			continue
		}
		if landmarks[a.Commit] = s.landmarks(q, a); len(landmarks[a.Commit]) == 0 {
			continue
		}
		if suspects[a.Commit] = a; a.Commit != "" {
			request.Commits, request.WithoutLines = append(request.Commits, a.Commit), true
		}
	}
	// Looking at every file on disk is slow, and worth it only for what may be a renamed file.
	if a := suspects[""]; a != nil && a.Previous == "" {
		if err := s.followRenamed(ctx, q, a, landmarks[""]); err != nil {
			return err
		}
	}
	for diff, err := range s.worktree.Diffs(ctx, request) {
		if err == nil {
			err = s.followDonors(q, suspects[diff.Commit], string(diff.Commit)+"^", diff.Files, landmarks[diff.Commit])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// landmarks returns a few lines of each run of open ones, by which to know the file they came from.
func (s *search) landmarks(q *question, a *answer) []string {
	const maxLandmarks = 48
	var found, run []string
	for i, line := range a.open {
		if indexes := q.lines[line.Final]; len(indexes) > 0 {
			run = append(run, s.lines[indexes[0]].Text)
		}
		if i+1 == len(a.open) || a.open[i+1].Original != line.Original+1 || len(run) > 0 && strings.TrimSpace(run[len(run)-1]) == "" {
			found, run = append(found, authorship.Landmarks(run)...), nil
		}
	}
	return found[:min(len(found), maxLandmarks)]
}

func (s *search) followRenamed(ctx context.Context, q *question, a *answer, landmarks []string) error {
	head, err := s.worktree.Head(ctx)
	if err != nil || head == "" {
		return err
	}
	files, err := s.worktree.ChangedSince(ctx, head)
	if err != nil {
		return err
	}
	return s.followDonors(q, a, string(head), files, landmarks)
}

func (s *search) followDonors(q *question, a *answer, parent string, files []git.FileDiff, landmarks []string) error {
	for _, file := range files {
		deleted := file.New.Mode == ""
		if !file.Old.Mode.IsFile() || file.Old.Path == a.PreviousPath || !deleted && path.Ext(file.Old.Path) != path.Ext(a.Path) {
			continue
		}
		if s.donorReads++; s.donorReads > maxDonorReads || len(a.open) == 0 {
			return nil
		}
		before, _ := s.objects.Read(file.Old.ID) // one that cannot be had gave nothing
		if !slices.ContainsFunc(landmarks, func(line string) bool { return strings.Contains(before, line) }) {
			continue
		}
		if err := s.followDonor(q, a, parent, file.Old.Path, before); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) followDonor(q *question, a *answer, parent, donor, before string) error {
	after, err := s.readIfAny(version{a.Commit, donor})
	if err != nil {
		return err
	}
	content, err := s.readIfAny(version{a.Commit, a.Path})
	if err != nil {
		return err
	}
	below, err := s.objects.Info(parent)
	if err != nil {
		return err
	}
	from := authorship.MovedFrom(authorship.NewText(before), authorship.NewText(after), authorship.NewText(content))
	s.follow(q, a, version{below.ID, donor}, from)
	return nil
}
