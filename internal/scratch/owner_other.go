//go:build !unix

package scratch

// ownedByUser leaves the question to git, which asks it at every call.
func ownedByUser(string) bool { return true }
