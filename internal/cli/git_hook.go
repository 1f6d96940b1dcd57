package cli

import "errors"

// GitHook is the git hook command.
type GitHook struct{}

// Run runs the command.
func (*GitHook) Run() error { return errors.ErrUnsupported }
