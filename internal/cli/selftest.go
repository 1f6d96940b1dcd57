package cli

import "errors"

// Selftest is the selftest command.
type Selftest struct{}

// Run runs the command.
func (*Selftest) Run() error { return errors.ErrUnsupported }
