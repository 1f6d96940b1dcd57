package git

import (
	"bufio"
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// DiffRequest asks what commits changed. A merge shows only what differs from all of its parents.
type DiffRequest struct {
	Commits      []ID
	Base         ID // compare each commit with this one instead of with its parents
	Paths        []string
	Context      int
	IgnoreSpace  bool
	WithoutLines bool // list the files only, and do not look for renames
}

// CommitDiff is what one commit changed.
type CommitDiff struct {
	Commit ID
	Files  []FileDiff
}

// FileDiff is one changed file. A binary file, or one over 10 MiB, has no hunks.
type FileDiff struct {
	Old, New Entry // Mode and ID are empty on a side that lacks the file; Old is the first parent's
	Hunks    []Hunk
}

// Hunk is a run of changed lines with their context.
type Hunk []DiffLine

// DiffLine is a line of a hunk. An added line has no Old number and a removed line no New one.
type DiffLine struct {
	Old, New int
	Text     string
}

// Added returns the numbers of the lines that the change adds, in order.
func (f FileDiff) Added() []int {
	return f.numbers(func(l DiffLine) (int, int) { return l.New, l.Old })
}

// Removed returns the old numbers of the lines that the change removes, in order.
func (f FileDiff) Removed() []int {
	return f.numbers(func(l DiffLine) (int, int) { return l.Old, l.New })
}

func (f FileDiff) numbers(sides func(DiffLine) (this, other int)) []int {
	var numbers []int
	for _, hunk := range f.Hunks {
		for _, line := range hunk {
			if this, other := sides(line); other == 0 {
				numbers = append(numbers, this)
			}
		}
	}
	return numbers
}

// Diffs streams one CommitDiff for each requested commit, in order, from one git process.
func (r *Repository) Diffs(ctx context.Context, request DiffRequest) iter.Seq2[CommitDiff, error] {
	return func(yield func(CommitDiff, error) bool) {
		if len(request.Commits) == 0 {
			return
		}
		args := []string{"diff-tree", "--stdin", "--always", "-r", "--root", "-c", "--raw", "--no-abbrev"}
		if !request.WithoutLines {
			args = append(args, "--find-renames", "--full-index", "--no-ext-diff", "--no-textconv", "--unified="+strconv.Itoa(request.Context))
		}
		if request.IgnoreSpace {
			args = append(args, "--ignore-all-space")
		}
		end := "\n"
		if request.Base != "" {
			end = " " + string(request.Base) + "\n"
		}
		var last CommitDiff // whole only if git then exits well
		err := r.stream(ctx, call{
			args:   slices.Concat(args, []string{"--"}, request.Paths),
			config: []string{"core.quotePath=true", "core.bigFileThreshold=10m", "diff.suppressBlankEmpty=false"},
			stdin:  joined(request.Commits, end),
		}, func(out *bufio.Reader) (err error) {
			last, err = parseDiffs(out, func(d CommitDiff) bool { return yield(d, nil) })
			return err
		})
		if err != nil || last.Commit != "" {
			yield(last, err)
		}
	}
}

// diffParser reads, for each commit, a line with its ID, a raw line for each file and then the
// patches. A patch finds its file by its blob IDs, which spares us the ambiguous names in its header.
type diffParser struct {
	diff     CommitDiff
	unfilled map[[2]ID][]int // old and new blob to indexes of diff.Files
	file     *FileDiff
	parents  int // 0 outside a hunk
	old, new int // the next line's numbers
}

// parseDiffs yields each commit's diff but the last, which it returns.
func parseDiffs(in *bufio.Reader, yield func(CommitDiff) bool) (CommitDiff, error) {
	var p diffParser
	for {
		line, err := in.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return p.diff, nil
		} else if err != nil {
			return CommitDiff{}, err
		}
		if line = strings.TrimSuffix(line, "\n"); !ID(line).Valid() {
			p.read(line)
			continue
		}
		if p.diff.Commit != "" && !yield(p.diff) {
			return CommitDiff{}, errStop
		}
		p = diffParser{diff: CommitDiff{Commit: ID(line)}, unfilled: map[[2]ID][]int{}}
	}
}

func (p *diffParser) read(line string) {
	switch {
	case line == "":
	case p.parents > 0 && strings.IndexByte("+- ", line[0]) >= 0:
		p.readBody(line)
	case line[0] == ':':
		p.readRaw(line)
	case strings.HasPrefix(line, "diff "):
		p.file, p.parents = nil, 0
	case strings.HasPrefix(line, "index "): // index OLD[,OLD]..NEW [MODE]
		olds, rest, _ := strings.Cut(line[len("index "):], "..")
		old, _, _ := strings.Cut(olds, ",")
		id, _, _ := strings.Cut(rest, " ")
		key := [2]ID{parseID(old), parseID(id)}
		if waiting := p.unfilled[key]; len(waiting) > 0 {
			p.file, p.unfilled[key] = &p.diff.Files[waiting[0]], waiting[1:]
		}
	case strings.HasPrefix(line, "@@") && p.file != nil: // @@ -OLD,N +NEW,N @@, with an @ and a range more for each further parent
		parts := strings.Fields(line)
		if p.parents = len(parts[0]) - 1; len(parts) > p.parents+1 {
			p.old, p.new = rangeStart(parts[1]), rangeStart(parts[p.parents+1])
			p.file.Hunks = append(p.file.Hunks, nil)
		} else {
			p.parents = 0
		}
	}
}

func rangeStart(s string) int {
	start, _, _ := strings.Cut(s[1:], ",")
	return max(int(number(start)), 1)
}

// readRaw reads ":MODE MODE ID ID STATUS\tPATH[\tPATH]", with a colon, mode and ID more for each further parent.
func (p *diffParser) readRaw(line string) {
	columns := strings.Split(line, "\t")
	head := strings.TrimLeft(columns[0], ":")
	sides, parts := len(columns[0])-len(head)+1, strings.Fields(head)
	if len(columns) < 2 || len(parts) != 2*sides+1 || p.unfilled == nil {
		return
	}
	file := FileDiff{
		Old: Entry{Path: unquote(columns[1]), Mode: parseMode(parts[0]), ID: parseID(parts[sides])},
		New: Entry{Path: unquote(columns[len(columns)-1]), Mode: parseMode(parts[sides-1]), ID: parseID(parts[2*sides-1])},
	}
	key := [2]ID{file.Old.ID, file.New.ID}
	p.unfilled[key] = append(p.unfilled[key], len(p.diff.Files))
	p.diff.Files = append(p.diff.Files, file)
}

func (p *diffParser) readBody(line string) {
	if len(line) < p.parents {
		return
	}
	marks, parsed := line[:p.parents], DiffLine{Text: line[p.parents:]}
	if strings.Contains(marks, "-") {
		if marks[0] != '-' {
			return
		}
		parsed.Old = p.old
		p.old++
	} else {
		parsed.New = p.new
		p.new++
		if strings.Contains(marks, " ") { // some parent has it
			parsed.Old = p.old
		}
		if marks[0] == ' ' {
			p.old++
		}
	}
	hunk := &p.file.Hunks[len(p.file.Hunks)-1]
	*hunk = append(*hunk, parsed)
}

func unquote(path string) string {
	if strings.HasPrefix(path, `"`) {
		if plain, err := strconv.Unquote(path); err == nil {
			return plain
		}
	}
	return path
}

// TreeChanges lists the files that differ between two trees or commits, without their lines.
func (r *Repository) TreeChanges(ctx context.Context, from, to ID) ([]FileDiff, error) {
	out, err := r.output(ctx, call{
		args:   []string{"diff-tree", "-r", "--raw", "--no-abbrev", "--no-renames", "--end-of-options", string(from), string(to)},
		config: []string{"core.quotePath=true"},
	})
	p := diffParser{unfilled: map[[2]ID][]int{}}
	for _, line := range fields(out, "\n") {
		p.readRaw(line)
	}
	return p.diff.Files, err
}
