package restore

import (
	"slices"
	"sort"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// hunk replaces the lines from start up to end.
type hunk struct {
	start, end int
	lines      []string
}

func split(text string) []string { return slices.Collect(strings.Lines(text)) }

// Binary reports whether content is not lines of text.
func Binary(content string) bool { return strings.Contains(content, "\x00") }

// hunks turns a into b. The library gives up after a hundred differences, so it gets only the
// stretches between lines that occur once on each side.
func hunks(a, b []string) []hunk {
	var found []hunk
	var from anchor
	for _, to := range append(anchors(a, b), anchor{len(a), len(b)}) {
		if x, y := a[from.a:to.a], b[from.b:to.b]; !slices.Equal(x, y) {
			for _, d := range lcs.DiffLines(x, y) {
				found = append(found, hunk{from.a + d.Start, from.a + d.End, y[d.ReplStart:d.ReplEnd]})
			}
		}
		from = anchor{to.a + 1, to.b + 1}
	}
	return found
}

type anchor struct{ a, b int }

// anchors returns the longest run, in order on both sides, of lines that occur once in each.
func anchors(a, b []string) []anchor {
	inA, inB := positions(a), positions(b)
	type link struct {
		anchor
		previous *link
	}
	var ends []*link // of the best run of each length
	for i, line := range a {
		j, shared := inB[line]
		if !shared || j < 0 || inA[line] < 0 {
			continue
		}
		next := &link{anchor: anchor{i, j}}
		at := sort.Search(len(ends), func(n int) bool { return ends[n].b > j })
		if at > 0 {
			next.previous = ends[at-1]
		}
		ends = slices.Replace(ends, at, min(at+1, len(ends)), next)
	}
	run := make([]anchor, len(ends))
	if len(ends) > 0 {
		for i, l := len(ends)-1, ends[len(ends)-1]; l != nil; i, l = i-1, l.previous {
			run[i] = l.anchor
		}
	}
	return run
}

// positions returns where each line is, and -1 for one that is repeated.
func positions(lines []string) map[string]int {
	at := make(map[string]int, len(lines))
	for i, line := range lines {
		if _, repeated := at[line]; repeated {
			i = -1
		}
		at[line] = i
	}
	return at
}
