package cli

import "errors"

// NotesFetch is the notes fetch command.
type NotesFetch struct{}

// Run runs the command.
func (*NotesFetch) Run() error { return errors.ErrUnsupported }
