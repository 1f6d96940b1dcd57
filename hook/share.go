package hook

import "gitvow/internal/gate"

// share sends the notes after a command that pushed.
func (h *handler) share([]gate.Push) {}
