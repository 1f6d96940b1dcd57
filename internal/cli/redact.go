package cli

import "errors"

// Redact is the redact command.
type Redact struct{}

// Run runs the command.
func (*Redact) Run() error { return errors.ErrUnsupported }
