package cli

import "errors"

// Uninstall is the uninstall command.
type Uninstall struct{}

// Run runs the command.
func (*Uninstall) Run() error { return errors.ErrUnsupported }
