package cli

import "errors"

// NotesCarry is the notes carry command.
type NotesCarry struct{}

// Run runs the command.
func (*NotesCarry) Run() error { return errors.ErrUnsupported }
