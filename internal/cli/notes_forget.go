package cli

import "errors"

// NotesForget is the notes forget command.
type NotesForget struct{}

// Run runs the command.
func (*NotesForget) Run() error { return errors.ErrUnsupported }
