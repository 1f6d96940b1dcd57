package cli

import "errors"

// Blame is the blame command.
type Blame struct{}

// Run runs the command.
func (*Blame) Run() error { return errors.ErrUnsupported }
