package policy

import "bytes"

// NotesRemoteIn returns the remote for notes that the text of a policy file names, if any. The text
// is at fault only if it cannot be read and might name one.
func NotesRemoteIn(name string, text []byte) (string, error) {
	if !bytes.Contains(text, []byte(`"notes"`)) {
		return "", nil
	}
	l := layer{document: document{file: name, data: text}}
	if root, ok := l.parse(); ok {
		for key, n := range l.members(root) {
			if key == "notes" {
				l.read(key, n)
			}
		}
	}
	return first("", l.notesRemote), l.err
}
