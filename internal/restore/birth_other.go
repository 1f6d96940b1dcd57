//go:build !linux

package restore

import "time"

// untouchedSince cannot be sure here: a copy can be given any time of birth.
func untouchedSince(string, time.Time) bool { return false }
