package cli

import "errors"

// Completion is the completion command.
type Completion struct{}

// Run runs the command.
func (*Completion) Run() error { return errors.ErrUnsupported }
