package cli

import "errors"

// Log is the log command.
type Log struct{}

// Run runs the command.
func (*Log) Run() error { return errors.ErrUnsupported }
