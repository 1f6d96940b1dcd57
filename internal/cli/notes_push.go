package cli

import "errors"

// NotesPush is the notes push command.
type NotesPush struct{}

// Run runs the command.
func (*NotesPush) Run() error { return errors.ErrUnsupported }
