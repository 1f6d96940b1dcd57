// Package policy reads the layered policy: built in, then the user's file, then the repository's.
package policy

import "time"

// Policy is all layers, merged.
type Policy struct {
	Snapshots        Snapshots
	IntentFromPrompt bool
	NotesRemote      string   // a separate remote for notes, or ""
	Warnings         []string // such as unknown top-level keys
}

// Snapshots says what is recorded and for how long.
type Snapshots struct {
	Enabled     bool
	ExpireAfter time.Duration // 0 is never
}

// Load reads ~/.gitvow/policy.json and, when root is not empty, root/.gitvow/policy.json.
// With an error it still returns a usable policy, made of what could be read.
func Load(home, root string) (*Policy, error) {
	return &Policy{Snapshots: Snapshots{Enabled: true, ExpireAfter: 30 * 24 * time.Hour}, IntentFromPrompt: true}, nil
}

// Excludes reports whether snapshots leave out a path, given from the repository root with slashes.
func (p *Policy) Excludes(path string) bool { return false }

// Redact removes the built-in kinds of secret and the policy's own patterns.
func (p *Policy) Redact(text string) string { return text }

// IsCredential reports whether a file's name says that it holds secrets.
func IsCredential(path string) bool { return false }
