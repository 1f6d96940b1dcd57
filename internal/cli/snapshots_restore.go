package cli

import "errors"

// SnapshotsRestore is the snapshots restore command.
type SnapshotsRestore struct{}

// Run runs the command.
func (*SnapshotsRestore) Run() error { return errors.ErrUnsupported }
