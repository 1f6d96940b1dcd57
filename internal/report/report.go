package report

import "gitvow/internal/record"

// File is a file of a range's net diff.
type File struct {
	Path record.Path `json:"path"`
	Counts
	IsGenerated bool `json:"generated"`
}
