package cli

import (
	"context"

	"gitvow/git"
	"gitvow/internal/record"
)

// NotesShow is the notes show command.
type NotesShow struct {
	Rev  string `arg:"" optional:"" default:"HEAD" help:"The commit."`
	JSON bool   `help:"Print JSON."`
}

// Run runs the command.
func (c *NotesShow) Run(ctx context.Context, console *Console, w *git.Worktree) error {
	console.catchUp(ctx, w)
	commit, err := w.Resolve(ctx, c.Rev)
	if err != nil {
		return err
	}
	objects := w.Objects(ctx)
	defer objects.Close()
	store, err := record.OpenStore(ctx, &w.Repository, objects)
	if err != nil {
		return err
	}
	note, err := store.Get(commit)
	if err != nil {
		return err
	}
	return console.printJSON(struct {
		Commit  git.ID          `json:"commit"`
		Records []record.Record `json:"records"`
	}{commit, note.Records()})
}
