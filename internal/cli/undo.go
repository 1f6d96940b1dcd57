package cli

import "errors"

// Undo is the undo command.
type Undo struct{}

// Run runs the command.
func (*Undo) Run() error { return errors.ErrUnsupported }
