package cli

import "errors"

// Intent is the intent command.
type Intent struct{}

// Run runs the command.
func (*Intent) Run() error { return errors.ErrUnsupported }
