package policy

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2"
)

// matchLimit bounds one match of a pattern that needs backtracking.
const matchLimit = 250 * time.Millisecond

// Pattern is a user's regular expression. It is checked when it is read, and compiled on first need.
type Pattern struct {
	source       string
	needle       string // every match holds this text
	linear       func() *regexp.Regexp
	backtracking *regexp2.Regexp // only for what package regexp lacks, such as lookaround
}

func newPattern(source string, whole bool) (*Pattern, error) {
	if source == "" {
		return nil, errors.New("the pattern is empty")
	}
	p, expression := &Pattern{source: source}, fromPython(source)
	if whole {
		if _, err := newPattern(source, false); err != nil { // the brackets below could mend it
			return nil, err
		}
		expression = `^(?:` + expression + `)$`
	}
	if tree, err := syntax.Parse(expression, syntax.Perl); err == nil {
		p.needle = needle(tree)
		p.linear = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
		return p, nil
	}
	compiled, err := regexp2.Compile(expression, regexp2.RE2)
	if err != nil {
		return nil, fmt.Errorf("not a regular expression: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	compiled.MatchTimeout = matchLimit
	p.backtracking = compiled
	return p, nil
}

// needle returns the longest text that every match must hold.
func needle(tree *syntax.Regexp) string {
	longest := ""
	switch tree.Op {
	case syntax.OpLiteral:
		if tree.Flags&syntax.FoldCase == 0 {
			longest = string(tree.Rune)
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range tree.Sub {
			if text := needle(sub); len(text) > len(longest) {
				longest = text
			}
		}
	}
	return longest
}

// Match reports whether text holds a match. It fails when finding out takes too long.
func (p *Pattern) Match(text string) (bool, error) {
	if p.linear != nil {
		return strings.Contains(text, p.needle) && p.linear().MatchString(text), nil
	}
	matched, err := p.backtracking.MatchString(text)
	if err != nil { // its message quotes the text, which may hold secrets
		return false, fmt.Errorf("the policy's pattern %s took too long to match", p.source)
	}
	return matched, nil
}

// replace puts marker for each match, or for the whole text when matching takes too long.
func (p *Pattern) replace(text, marker string) string {
	mark := func(match string) string {
		if match == "" {
			return ""
		}
		return marker
	}
	if p.linear != nil {
		if !strings.Contains(text, p.needle) {
			return text
		}
		return p.linear().ReplaceAllStringFunc(text, mark)
	}
	out, err := p.backtracking.ReplaceFunc(text, func(m regexp2.Match) string { return mark(m.String()) }, -1, -1)
	if err != nil {
		return marker
	}
	return out
}

func matchAny(patterns []*Pattern, text string) (bool, error) {
	for _, p := range patterns {
		if matched, err := p.Match(text); matched || err != nil {
			return matched, err
		}
	}
	return false, nil
}
