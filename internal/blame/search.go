package blame

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"gitvow/git"
	"gitvow/internal/authorship"
	"gitvow/internal/record"
)

// Bounds on looking through commits that only reshaped lines.
const (
	maxBlames  = 32   // git processes for one file
	maxRanges  = 200  // on one command line
	eraCommits = 1000 // this many in a row without a note come before gitvow's time
)

// search finds the origins of one file's lines.
type search struct {
	*Blamer
	lines   []Line
	content string

	queue       []*question
	oldestNoted time.Time // of the commits with a note that were met
	beforeNotes time.Time // no commit up to then has an agent's lines below it
	donorReads  int
}

// question asks git where some lines of a version came from.
type question struct {
	version
	time  time.Time     // of the commit that led here
	lines map[int][]int // by line of the version: indexes of search.lines
	whole bool

	offered map[int]bool // by index of search.lines
}

// answer is one commit's part in a question.
type answer struct {
	git.Blamed
	open   []git.BlamedLine       // those that no record explains
	owners map[int]*record.Record // by line of the commit's file
	likely bool                   // some of them may be older lines of the same file
}

// origin describes a line of the commit, whose author is that of another.
func (a *answer) origin(line, like int) Origin {
	origin := Origin{Commit: a.Commit, Path: a.Path, Original: line, Record: a.owners[like]}
	if a.Commit != "" {
		origin.Author, origin.Time = a.Author, a.AuthorTime
	}
	return origin
}

func (s *search) run(ctx context.Context, top version, whole bool) error {
	if len(s.lines) == 0 {
		return nil
	}
	first := &question{version: top, lines: make(map[int][]int, len(s.lines)), whole: whole}
	for i, line := range s.lines {
		first.lines[line.Number] = []int{i}
	}
	s.queue = []*question{first}
	for asked := 0; len(s.queue) > 0 && asked < maxBlames; asked++ {
		// Newest first, so that lines which meet again in an older version share one question.
		slices.SortStableFunc(s.queue, func(a, b *question) int { return b.time.Compare(a.time) })
		q := s.queue[0]
		s.queue = s.queue[1:]
		answers, err := s.ask(ctx, q)
		if err == nil {
			err = s.lookThrough(ctx, q, answers)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ask runs git blame, and reads the notes while git is still at work.
func (s *search) ask(ctx context.Context, q *question) ([]answer, error) {
	request := git.BlameRequest{Commit: q.commit, Path: q.path}
	// What is not committed is judged as a whole, so all of it must be known.
	if ranges := authorship.RangesOf(slices.Collect(maps.Keys(q.lines))); !q.whole && len(ranges) <= maxRanges && q.commit != "" {
		for _, r := range ranges {
			request.Lines = append(request.Lines, r)
		}
	}
	var answers []answer
	for group, err := range s.worktree.Blame(ctx, request) {
		if err != nil {
			if group, err = s.untracked(ctx, q, err); err != nil {
				return nil, err
			}
		}
		a, err := s.settle(ctx, q, group)
		if err != nil {
			return nil, err
		}
		answers = append(answers, a)
	}
	return answers, nil
}

// untracked stands in for git, which fails on a file that it does not know.
func (s *search) untracked(ctx context.Context, q *question, failure error) (git.Blamed, error) {
	if q.commit != "" || !errors.As(failure, new(*git.Error)) {
		return git.Blamed{}, failure
	}
	head, err := s.worktree.Head(ctx)
	if err != nil {
		return git.Blamed{}, err
	}
	if _, err := s.blob(version{head, q.path}); head != "" && !errors.Is(err, ErrNoFile) {
		return git.Blamed{}, failure
	}
	group := git.Blamed{Path: q.path}
	for i := range authorship.NewText(s.content).Len() {
		group.Lines = append(group.Lines, git.BlamedLine{Final: i + 1, Original: i + 1})
	}
	return group, nil
}

// settle gives a commit's lines their origin.
func (s *search) settle(ctx context.Context, q *question, group git.Blamed) (answer, error) {
	owners, err := s.owners(ctx, group)
	if err != nil {
		return answer{}, err
	}
	if len(s.records[group.Commit]) > 0 && (s.oldestNoted.IsZero() || group.CommitTime.Before(s.oldestNoted)) {
		s.oldestNoted = group.CommitTime
	}
	a := answer{Blamed: group, owners: owners}
	for _, line := range group.Lines {
		origin := a.origin(line.Original, line.Original)
		for _, i := range q.lines[line.Final] {
			s.offer(q, i, origin)
		}
		if origin.Record == nil && q.lines[line.Final] != nil {
			a.open = append(a.open, line)
		}
	}
	if len(a.open) == 0 || group.Previous == "" || s.store.Tip() == "" {
		return a, nil
	}
	before, after, err := s.sides(a)
	a.likely = authorship.MayReshape(before, after, originals(a.open))
	return a, err
}

// offer sets a line's origin. One that was joined from several is an agent's only if all of them are.
func (s *search) offer(q *question, i int, origin Origin) {
	if !q.offered[i] || origin.Record == nil && s.lines[i].Record != nil {
		s.lines[i].Origin = origin
	}
	if q.offered == nil {
		q.offered = map[int]bool{}
	}
	q.offered[i] = true
}

func (s *search) owners(ctx context.Context, group git.Blamed) (map[int]*record.Record, error) {
	if group.Commit != "" {
		return s.recorded(group)
	}
	file := record.WorkingFile{Path: group.Path, Content: s.content, Added: originals(group.Lines)}
	if group.Previous != "" {
		blob, err := s.blob(version{group.Previous, group.PreviousPath})
		if err != nil {
			return nil, err
		}
		file.Old = git.Entry{Path: group.PreviousPath, Mode: git.Regular, ID: blob}
	}
	return record.Uncommitted(ctx, s.worktree, s.objects, file)
}

func originals(lines []git.BlamedLine) authorship.Ranges {
	numbers := make([]int, len(lines))
	for i, line := range lines {
		numbers[i] = line.Original
	}
	return authorship.RangesOf(numbers)
}

func (s *search) sides(a answer) (before, after string, err error) {
	if after, err = s.readIfAny(version{a.Commit, a.Path}); err == nil && a.Previous != "" {
		before, err = s.readIfAny(version{a.Previous, a.PreviousPath})
	}
	return before, after, err
}

// lookThrough asks again, below each commit that only reshaped them, about lines without a record.
func (s *search) lookThrough(ctx context.Context, q *question, answers []answer) error {
	if s.store.Tip() == "" {
		return nil
	}
	for i := range answers {
		if !answers[i].likely {
			continue
		}
		if err := s.followReshaped(ctx, q, &answers[i], answers[i+1:]); err != nil {
			return err
		}
	}
	return s.followMoved(ctx, q, answers)
}

func (s *search) followReshaped(ctx context.Context, q *question, a *answer, older []answer) error {
	if a.Commit != "" && !a.CommitTime.After(s.beforeNotes) {
		return nil
	}
	before, after, err := s.sides(*a)
	if err != nil {
		return err
	}
	text := authorship.NewText(after)
	reshaping := authorship.Reshape(authorship.NewText(before), text, originals(a.Lines))
	below := version{a.Previous, a.PreviousPath}
	if followed, err := s.follow(ctx, q, a, below, reshaping.From); err != nil || !followed {
		return err
	}
	// Git may have passed the commit's own braces on to older commits, and kept theirs.
	content, err := s.readIfAny(q.version)
	places := authorship.Trace(text, authorship.NewText(content))
	for _, group := range append([]answer{*a}, older...) {
		for _, line := range group.Lines {
			if line.Final > len(places) {
				continue
			}
			place := places[line.Final-1]
			if old := reshaping.Old[place]; old > 0 {
				s.enqueue(q, line.Final, below, a.CommitTime, old)
			} else if head := reshaping.New[place]; head > 0 && group.Commit != a.Commit {
				for _, i := range q.lines[line.Final] {
					s.lines[i].Origin = a.origin(place, head)
				}
				delete(q.lines, line.Final)
			}
		}
	}
	return err
}

// follow queues those of an answer's open lines that came from a version below it.
func (s *search) follow(ctx context.Context, q *question, a *answer, below version, from map[int][2]int) (bool, error) {
	traced := func(line git.BlamedLine) bool { return from[line.Original][0] > 0 }
	if !slices.ContainsFunc(a.open, traced) {
		return false, nil
	}
	if worth, err := s.notesBelow(ctx, below.commit, a.CommitTime); err != nil || !worth {
		return false, err
	}
	for _, line := range a.open {
		if r := from[line.Original]; traced(line) {
			s.enqueue(q, line.Final, below, a.CommitTime, authorship.Ranges{r}.Numbers()...)
		}
	}
	a.open = slices.DeleteFunc(a.open, traced)
	return true, nil
}

// enqueue hands a line of one question on to the question about another version.
func (s *search) enqueue(q *question, line int, below version, when time.Time, lines ...int) {
	if q.lines[line] == nil {
		return
	}
	at := slices.IndexFunc(s.queue, func(other *question) bool { return other.version == below })
	if at < 0 {
		at, s.queue = len(s.queue), append(s.queue, &question{version: below, time: when, lines: map[int][]int{}})
	}
	for _, number := range lines {
		s.queue[at].lines[number] = append(s.queue[at].lines[number], q.lines[line]...)
	}
	delete(q.lines, line)
}

// notesBelow reports whether an agent's lines can lie under a commit. It spares old history a second blame.
func (s *search) notesBelow(ctx context.Context, commit git.ID, when time.Time) (bool, error) {
	switch {
	case when.IsZero() || !s.oldestNoted.IsZero() && !when.Before(s.oldestNoted):
		return true, nil
	case !when.After(s.beforeNotes):
		return false, nil
	}
	commits, err := s.worktree.Log(ctx, git.LogRequest{From: []git.ID{commit}, Limit: eraCommits})
	for _, c := range commits {
		if records, err := s.recordsOf(c.ID); err != nil || len(records) > 0 {
			s.oldestNoted = c.CommitTime
			return true, err
		}
	}
	s.beforeNotes = when.Add(-time.Second) // a commit of the same second may be a newer one
	return false, err
}
