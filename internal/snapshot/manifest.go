package snapshot

import (
	"slices"
	"strings"

	"gitvow/git"
	"gitvow/internal/scratch"
)

// manifest is a worktree's last snapshot, with enough of each file's metadata to tell without
// reading it that it has not changed. It does the job of a private index, and unlike an index it
// cannot convert line ends, run a filter or disturb the user's shared index.
type manifest struct {
	tree    git.ID // empty when no file is held
	tracked int
	entries []entry // sorted by path
}

type entry struct {
	path string
	Version
	stamp uint64 // 0 when the file must be read again
}

const manifestFormat = "gitvow manifest 1\n"

func loadManifest(path string) (*manifest, bool) {
	in, ok := scratch.Unpack(path, manifestFormat)
	if !ok {
		return nil, false
	}
	m := &manifest{tree: git.ID(in.Text()), tracked: int(in.Number())}
	m.entries = make([]entry, 0, in.Number()+8)
	for in.More() {
		m.entries = append(m.entries, entry{
			path:    in.Text(),
			Version: Version{Mode: git.Mode(in.Text()), Blob: git.ID(in.Text()), LeftOut: Reason(in.Text())},
			stamp:   in.Number(),
		})
	}
	return m, true
}

func (m *manifest) save(path string) error {
	out := scratch.NewPacker(manifestFormat, 110*len(m.entries))
	out.Text(string(m.tree))
	out.Number(uint64(m.tracked))
	out.Number(uint64(len(m.entries)))
	for _, e := range m.entries {
		out.Text(e.path)
		out.Text(string(e.Mode))
		out.Text(string(e.Blob))
		out.Text(string(e.LeftOut))
		out.Number(e.stamp)
	}
	return out.Save(path)
}

func (m *manifest) find(path string) (int, bool) {
	return slices.BinarySearchFunc(m.entries, path, func(e entry, path string) int { return strings.Compare(e.path, path) })
}

func (m *manifest) get(path string) entry {
	if at, ok := m.find(path); ok {
		return m.entries[at]
	}
	return entry{path: path}
}

// update replaces, adds and, for absent versions, removes entries.
func (m *manifest) update(entries []entry) {
	var added []entry
	removed := false
	for _, e := range entries {
		if at, ok := m.find(e.path); ok {
			m.entries[at], removed = e, removed || e.Absent()
		} else if !e.Absent() {
			added = append(added, e)
		}
	}
	if removed {
		m.entries = slices.DeleteFunc(m.entries, func(e entry) bool { return e.Absent() })
	}
	if len(added) > 0 {
		m.entries = append(m.entries, added...)
		slices.SortFunc(m.entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	}
}
