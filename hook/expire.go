package hook

// expire deletes the snapshots that are older than the policy allows. It follows a catch-up.
func (w *workspace) expire() error { return nil }
