package cli

import "errors"

// Status is the status command.
type Status struct{}

// Run runs the command.
func (*Status) Run() error { return errors.ErrUnsupported }
