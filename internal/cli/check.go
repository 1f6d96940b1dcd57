package cli

import "errors"

// Check is the check command.
type Check struct{}

// Run runs the command.
func (*Check) Run() error { return errors.ErrUnsupported }
