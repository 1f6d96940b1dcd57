package restore

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"gitvow/git"
	"gitvow/internal/snapshot"
)

// choose finds the steps that a request means, and reads the present.
func (w *Workspace) choose(ctx context.Context, request UndoRequest) (undone Undone, err error) {
	var step snapshot.Step
	if request.ID != "" {
		step, err = w.named(ctx, request.ID)
	} else {
		step, undone.Passed, err = w.latest()
	}
	if err != nil {
		return undone, err
	}
	if err := w.lookAround(ctx, step.SessionID); err != nil {
		return undone, err
	}
	if request.ID == "" {
		call, open, err := w.unfinished(ctx)
		switch {
		case err != nil:
			return undone, err
		case request.Unfinished && open:
			return Undone{Steps: []snapshot.Step{call}}, nil
		case request.Unfinished:
			return Undone{}, errors.New("no unfinished call has changed files; gitvow undo takes back the latest step")
		case open && call.Time.After(step.Time):
			return Undone{}, &UnfinishedError{Changes: call.Paths, Earlier: step.ID}
		case step.ID == "":
			return undone, ErrNothingToUndo
		}
	}
	if undone.Steps = []snapshot.Step{step}; request.Turn {
		undone.Steps, err = w.turnOf(step)
		undone.Passed = slices.DeleteFunc(undone.Passed, func(s snapshot.Step) bool { return sameTurn(s, step) })
	}
	return undone, err
}

func (w *Workspace) named(ctx context.Context, id string) (snapshot.Step, error) {
	step, err := w.History.Find(ctx, id)
	switch {
	case err != nil:
	case step.Rescued:
		err = fmt.Errorf("step %s is a copy of %s, and changed nothing; get its files with gitvow snapshots restore %[1]s --to DIR", step.ID.Short(), step.Worktree)
	case !w.owns(step):
		err = &OtherWorktreeError{step}
	case step.Parent == "":
		err = fmt.Errorf("step %s is how its session found the files, so there is no earlier state to go back to", step.ID.Short())
	}
	return step, err
}

// standing yields this worktree's steps that have not been undone, newest first. An undo that was
// itself undone does not count.
func (w *Workspace) standing() iter.Seq2[snapshot.Step, error] {
	return func(yield func(snapshot.Step, error) bool) {
		undone := map[git.ID]bool{}
		for step, err := range w.History.Steps() {
			if err == nil && (undone[step.ID] || !w.owns(step)) {
				continue
			}
			for _, id := range step.Undoes {
				undone[id] = true
			}
			if !yield(step, err) {
				return
			}
		}
	}
}

func (w *Workspace) isUndone(step snapshot.Step) (bool, error) {
	for other, err := range w.standing() {
		if err != nil || step.ID == "" || other.ID == step.ID {
			return false, err
		}
	}
	return step.ID != "", nil
}

// latest returns the newest agent step that changed files. Without one, the result names only a
// session that has worked here.
func (w *Workspace) latest() (step snapshot.Step, passed []snapshot.Step, err error) {
	var none snapshot.Step
	reported := false // by the undo that passed over them first
	for step, err := range w.standing() {
		if err != nil || step.By == snapshot.Agent && len(step.Paths)+len(step.LeftOut) > 0 {
			return step, passed, err
		}
		if reported = reported || len(step.Undoes) > 0; step.By == snapshot.Agent && !reported {
			passed = append(passed, step)
		}
		if none.SessionID == "" {
			none.SessionID = step.SessionID
		}
	}
	if none.SessionID == "" {
		err = ErrNothingToUndo
	}
	return none, passed, err
}

func sameTurn(a, b snapshot.Step) bool {
	return a.By == snapshot.Agent && a.SessionID == b.SessionID && a.Turn == b.Turn
}

func (w *Workspace) turnOf(member snapshot.Step) ([]snapshot.Step, error) {
	if member.By != snapshot.Agent || member.Turn == 0 {
		return nil, fmt.Errorf("step %s belongs to no turn of an agent; leave out --turn", member.ID.Short())
	}
	var steps []snapshot.Step
	for step, err := range w.standing() {
		if err != nil {
			return nil, err
		}
		if sameTurn(step, member) {
			steps = append(steps, step)
		} else if step.By == snapshot.Agent && step.SessionID == member.SessionID && len(steps) > 0 {
			break
		}
	}
	if len(steps) == 0 {
		return nil, fmt.Errorf("the turn of step %s is undone already", member.ID.Short())
	}
	return steps, nil
}

// unfinished returns, as a step, what has changed since the latest open call began.
func (w *Workspace) unfinished(ctx context.Context) (step snapshot.Step, open bool, err error) {
	for _, flight := range snapshot.Unfinished(w.worktree) {
		changes := slices.Clone(flight.Files)
		for i, c := range changes {
			changes[i].After = w.recorder.Version(c.Path)
		}
		if flight.Shell {
			changes = snapshot.Join(flight.Meanwhile, w.unsaved)
		}
		step = snapshot.Step{By: snapshot.Agent, Time: flight.Started, Began: flight.Started}
		for _, c := range changes {
			if c.Before.LeftOut != "" || c.After.LeftOut != "" {
				step.LeftOut = append(step.LeftOut, c)
			} else if w.recorder.Version(c.Path) != c.Before {
				step.Paths = append(step.Paths, c)
			}
		}
		if len(step.Paths) > 0 {
			step.Head, err = w.worktree.Head(ctx)
			step.MovedHead, step.OldHead = flight.Shell && step.Head != flight.Head, flight.Head
			return step, true, err
		}
	}
	return snapshot.Step{}, false, nil
}
