package cli

import "errors"

// SnapshotsPrune is the snapshots prune command.
type SnapshotsPrune struct{}

// Run runs the command.
func (*SnapshotsPrune) Run() error { return errors.ErrUnsupported }
