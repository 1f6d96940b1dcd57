package cli

import "errors"

// Install is the install command.
type Install struct{}

// Run runs the command.
func (*Install) Run() error { return errors.ErrUnsupported }
