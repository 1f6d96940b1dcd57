package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
)

// ReadEach shows the content of each object to visit, in order. Unlike Objects, it does not wait
// for one answer before it asks the next question, which is much faster for many small objects.
func (r *Repository) ReadEach(ctx context.Context, objects []ID, visit func(index int, content string)) error {
	if len(objects) == 0 {
		return nil
	}
	c := call{args: []string{"cat-file", "--buffer", "--batch=%(objectsize)"}, stdin: joined(objects, "\n")}
	return r.stream(ctx, c, func(out *bufio.Reader) error {
		for i, id := range objects { // "SIZE\nCONTENT\n" or "NAME missing\n"
			head, err := out.ReadString('\n')
			size := number(strings.TrimSpace(head))
			switch {
			case err != nil:
				return io.ErrUnexpectedEOF
			case strings.Contains(head, " "):
				return fmt.Errorf("%s: %w", id, ErrMissing)
			case size > maxObjectSize:
				return fmt.Errorf("%s: %w", id, ErrTooLarge)
			}
			content := make([]byte, size+1)
			if _, err := io.ReadFull(out, content); err != nil {
				return io.ErrUnexpectedEOF
			}
			visit(i, string(content[:size]))
		}
		return nil
	})
}
