// Package cli holds the commands, one to a file.
package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/term"

	"gitvow/internal/printable"
)

// ErrCheckFailed ends a command with exit code 1 after it has already said why.
var ErrCheckFailed = errors.New("check failed")

// Console is where a command reads and writes: results go to Out, messages to Err.
type Console struct {
	In    io.Reader
	Out   io.Writer
	Err   io.Writer
	color bool
}

// NewConsole returns the console of this process.
func NewConsole() *Console {
	color := isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return &Console{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, color: color}
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// printf writes a result. Text that is not ours goes through package printable first.
func (c *Console) printf(format string, args ...any) { _, _ = fmt.Fprintf(c.Out, format, args...) }

// say writes one line of message.
func (c *Console) say(format string, args ...any) {
	_, _ = fmt.Fprintln(c.Err, printable.Text(fmt.Sprintf(format, args...)))
}

// printJSON writes a result as JSON in which no character can act on a terminal.
func (c *Console) printJSON(value any) error { return c.printIndented(value, "  ") }

// printJSONLine is printJSON on one line.
func (c *Console) printJSONLine(value any) error { return c.printIndented(value, "") }

func (c *Console) printIndented(value any, indent string) error {
	encoder := json.NewEncoder(inertJSON{c.Out})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder.Encode(value)
}

// inertJSON escapes the unsafe characters that JSON allows in a string. An encoder writes whole values.
type inertJSON struct{ out io.Writer }

func (w inertJSON) Write(data []byte) (int, error) {
	var escaped []byte
	rest := data
	for {
		at := bytes.IndexFunc(rest, func(r rune) bool { return r > '~' && printable.Unsafe(r) })
		if at < 0 {
			break
		}
		r, size := utf8.DecodeRune(rest[at:])
		escaped, rest = fmt.Appendf(append(escaped, rest[:at]...), `\u%04x`, r), rest[at+size:]
	}
	if escaped != nil {
		rest = append(escaped, rest...)
	}
	_, err := w.out.Write(rest)
	return len(data), err
}

// style is an ANSI graphics parameter.
type style string

const (
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

func (c *Console) paint(s style, text string) string {
	if !c.color || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// count writes a number with its noun: "1 file", "2 files".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
