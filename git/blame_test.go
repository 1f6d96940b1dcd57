package git

import (
	"bufio"
	"slices"
	"strings"
	"testing"
)

const blameSample = `1111111111111111111111111111111111111111 2 3 2
author Zoë
author-mail <zoe@example.com>
author-time 1700000000
summary filename is no key here
previous 2222222222222222222222222222222222222222 "caf\303\251.txt"
filename b.txt
1111111111111111111111111111111111111111 7 9 1
previous 2222222222222222222222222222222222222222 "caf\303\251.txt"
filename b.txt
0000000000000000000000000000000000000000 1 1 1
author Not Committed Yet
filename b.txt
`

func readBlame(text string) (groups []Blamed, err error) {
	err = parseBlame(bufio.NewReader(strings.NewReader(text)), func(b Blamed) bool { groups = append(groups, b); return true })
	return groups, err
}

func TestParseBlame(t *testing.T) {
	groups, err := readBlame(blameSample)
	if err != nil || len(groups) != 2 {
		t.Fatalf("%d groups: %v", len(groups), err)
	}
	first := groups[0]
	if first.Author != (Person{"Zoë", "zoe@example.com"}) || first.PreviousPath != "café.txt" || !slices.Equal(first.Lines, []BlamedLine{{3, 2}, {4, 3}, {9, 7}}) {
		t.Errorf("the commit is %+v", first)
	}
	if groups[1].Commit != "" || groups[1].Previous != "" {
		t.Errorf("what is not committed is %+v", groups[1])
	}
}

func FuzzParseBlame(f *testing.F) {
	f.Add(blameSample)
	f.Fuzz(func(t *testing.T, text string) {
		groups, _ := readBlame(text)
		for _, group := range groups {
			if len(group.Lines) == 0 || group.Lines[0].Final < 1 || group.Lines[0].Original < 1 {
				t.Fatalf("a group with lines %v", group.Lines)
			}
		}
	})
}
