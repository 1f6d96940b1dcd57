// Package authorship decides whose lines are whose. It works on text alone.
package authorship

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text is a version of a file, prepared for alignment. Lines are counted from 0 inside this
// package and from 1 in a Range.
type Text struct {
	lines  []string
	keys   []string // each line without its layout
	common []bool   // not distinctive

	// Worked out when first needed.
	held     []int
	byHolder map[member]int
}

// NewText splits content into lines. Binary content has none.
func NewText(content string) *Text {
	t := &Text{}
	if strings.IndexByte(content[:min(len(content), 8000)], 0) >= 0 {
		return t
	}
	count := strings.Count(content, "\n") + 1
	t.lines, t.keys = make([]string, 0, count), make([]string, 0, count)
	var keys strings.Builder
	keys.Grow(len(content))
	for line := range strings.Lines(strings.TrimPrefix(content, "\ufeff")) {
		start := keys.Len()
		writeKey(&keys, line)
		t.lines = append(t.lines, strings.TrimRight(line, " \t\r\n"))
		t.keys = append(t.keys, keys.String()[start:])
	}
	t.common = make([]bool, len(t.keys))
	for i, key := range t.keys {
		t.common[i] = !distinctive(key)
	}
	return t
}

// Len returns the number of lines.
func (t *Text) Len() int { return len(t.lines) }

// writeKey drops what a formatter may change: white space, the kind of quote and a final separator.
func writeKey(key *strings.Builder, line string) {
	if trimmed := strings.TrimRight(line, " \t\r\n,;"); strings.TrimSpace(trimmed) != "" {
		line = trimmed
	}
	for i := range len(line) {
		switch c := line[i]; c {
		case ' ', '\t', '\r', '\n', '\f':
		case '\'':
			key.WriteByte('"')
		default:
			key.WriteByte(c)
		}
	}
}

func keyOf(line string) string {
	var key strings.Builder
	writeKey(&key, line)
	return key.String()
}

// indent counts a tab as four spaces.
func indent(line string) int {
	width := 0
	for i := 0; i < len(line) && (line[i] == ' ' || line[i] == '\t'); i++ {
		if width++; line[i] == '\t' {
			width += 3
		}
	}
	return width
}

// distinctive reports whether a line says something of its own, unlike a brace or "return err".
func distinctive(key string) bool {
	if !strings.ContainsFunc(key, func(r rune) bool { return r >= utf8.RuneSelf || unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return false
	}
	switch strings.Trim(key, "{}():") {
	case "else", "end", "fi", "done", "esac", "then", "do", "try", "finally", "pass", "break", "continue", "default",
		"return", "returnerr", "returnnil", "returnnil,err", "returnnil,nil", "returntrue", "returnfalse", "returnnull",
		"returnTrue", "returnFalse", "returnNone", "return0", "returnresult", "iferr!=nil", "Ok", "import", "packagemain",
		"funcmain", "defmain", "fnmain", `if__name__=="__main__"`, "@Override", "@Test", "#[test]", "#endif", "</div>":
		return false
	}
	return true
}

// telling reports whether two people would be unlikely to type a line independently.
func telling(line, key string) bool {
	if len(key) < 2 || !distinctive(key) {
		return false
	}
	word, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	return !slices.Contains([]string{"import", "from", "use", "using", "require", "#include", "package"}, word) &&
		!strings.HasPrefix(key, "#!") && !strings.Contains(key, "=require(") &&
		(key[0] != '"' || strings.IndexByte(key[1:], '"') != len(key)-2) // a line of a Go import block
}

func (t *Text) distinctive(line int) bool { return !t.common[line] }
func (t *Text) telling(line int) bool     { return telling(t.lines[line], t.keys[line]) }

// Range is an inclusive run of lines, counted from 1.
type Range [2]int

// Ranges are in order and do not touch.
type Ranges []Range

// Count returns the number of lines.
func (rs Ranges) Count() int {
	n := 0
	for _, r := range rs {
		n += max(r[1]-r[0]+1, 0)
	}
	return n
}

// Contains reports whether a line is in one of the ranges.
func (rs Ranges) Contains(line int) bool {
	_, found := slices.BinarySearchFunc(rs, line, func(r Range, line int) int { return min(max(line, r[0]), r[1]) - line })
	return found
}

// RangesOf gathers line numbers, in any order and with repeats.
func RangesOf(lines []int) Ranges {
	rs := Ranges{}
	for _, line := range slices.Sorted(slices.Values(lines)) {
		if last := len(rs) - 1; last >= 0 && line <= rs[last][1]+1 {
			rs[last][1] = line
		} else {
			rs = append(rs, Range{line, line})
		}
	}
	return rs
}

// Numbers is the inverse of RangesOf. Use it only on ranges that RangesOf made.
func (rs Ranges) Numbers() []int {
	var lines []int
	for _, r := range rs {
		for line := r[0]; line <= r[1]; line++ {
			lines = append(lines, line)
		}
	}
	return lines
}

// mask tolerates ranges that someone else stored badly.
func (rs Ranges) mask(n int) []bool {
	mask := make([]bool, n)
	for _, r := range rs {
		for line := max(r[0], 1); line <= min(r[1], n); line++ {
			mask[line-1] = true
		}
	}
	return mask
}

func rangesOfMask(mask []bool) Ranges {
	var lines []int
	for i, in := range mask {
		if in {
			lines = append(lines, i+1)
		}
	}
	return RangesOf(lines)
}

// With returns the lines of both.
func (rs Ranges) With(other Ranges) Ranges { return RangesOf(append(rs.Numbers(), other.Numbers()...)) }
