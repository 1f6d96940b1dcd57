package cli

import "errors"

// SnapshotsDiff is the snapshots diff command.
type SnapshotsDiff struct{}

// Run runs the command.
func (*SnapshotsDiff) Run() error { return errors.ErrUnsupported }
