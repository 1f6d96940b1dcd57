package cli

import "errors"

// Report is the report command.
type Report struct{}

// Run runs the command.
func (*Report) Run() error { return errors.ErrUnsupported }
