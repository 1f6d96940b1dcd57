package cli

import "errors"

// SnapshotsList is the snapshots list command.
type SnapshotsList struct{}

// Run runs the command.
func (*SnapshotsList) Run() error { return errors.ErrUnsupported }
