package agent

import (
	"bufio"
	"context"
	"errors"
	"io"
)

const (
	longLine   = 256 << 10 // a longer line has its strings cut short
	longString = 16 << 10  // to about this many bytes
	maxLine    = 4 << 20   // and is given up when it still has this many
)

// lineReader reads JSON Lines in bounded memory.
type lineReader struct {
	in *bufio.Reader

	short    []byte // a long line so far
	inString bool
	length   int // of the string so far
	escape   int // bytes left of an escape sequence; -1 just after its backslash
	dropping bool
}

func newLineReader(r io.Reader, size int64) *lineReader {
	return &lineReader{in: bufio.NewReaderSize(r, int(min(size+1, longLine)))}
}

// next returns a line, valid until the next call, and its size in the file. The last one comes with io.EOF.
func (r *lineReader) next(ctx context.Context) (line value, size int64, err error) {
	for {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		chunk, err := r.in.ReadSlice('\n')
		more := errors.Is(err, bufio.ErrBufferFull)
		if size == 0 {
			if !more {
				return chunk, int64(len(chunk)), err
			}
			*r = lineReader{in: r.in, short: r.short[:0]}
		}
		size += int64(len(chunk))
		r.shorten(chunk)
		if !more {
			return r.short, size, err
		}
	}
}

// shorten copies a part of a long line, leaving out the ends of its long strings.
func (r *lineReader) shorten(chunk []byte) {
	for _, c := range chunk {
		switch {
		case !r.inString:
			r.inString, r.length = c == '"', 0
		case r.escape < 0 && c == 'u':
			r.escape = 4
		case r.escape != 0:
			r.escape = max(r.escape-1, 0)
		case c == '"':
			r.inString, r.dropping = false, false
		default:
			if startsRune := c&0xc0 != 0x80; startsRune && r.length >= longString {
				r.dropping = true
			}
			if c == '\\' {
				r.escape = -1
			}
		}
		if !r.dropping && len(r.short) < maxLine {
			r.short = append(r.short, c)
			r.length++
		}
	}
}
