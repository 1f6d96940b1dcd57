package cli

import "errors"

// Sessions is the sessions command.
type Sessions struct{}

// Run runs the command.
func (*Sessions) Run() error { return errors.ErrUnsupported }
