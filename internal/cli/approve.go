package cli

import "errors"

// Approve is the approve command.
type Approve struct{}

// Run runs the command.
func (*Approve) Run() error { return errors.ErrUnsupported }
