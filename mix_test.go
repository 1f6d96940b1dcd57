package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var (
	mixSeeds  = flag.Int("seeds", 4, "how many random histories TestRandomHistories plays")
	mixFirst  = flag.Int("first-seed", 1, "the seed of the first of them")
	mixStrict = flag.Bool("strict", false, "let every line that is not right fail it")
)

const mixSteps = 30

// TestRandomHistories plays random mixes of edits and git commands through the real binary, and
// compares gitvow blame with the known author of every line. With -v it prints precision and recall.
func TestRandomHistories(t *testing.T) {
	dir, score := t.TempDir(), &mixScore{}
	for seed := *mixFirst; seed < *mixFirst+*mixSeeds; seed++ {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("seed%d.txtar", seed)), fmt.Appendf(nil, "play %d\n", seed), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(func() {
		t.Log("\n" + score.String())
		for _, k := range score.kinds {
			if 100*(k.wrong+k.missed) > 3*k.right {
				t.Error("more than 3 in 100 agent lines of one kind are not right; -strict lists them")
			}
		}
	})
	commands := maps.Clone(scriptCommands)
	commands["play"] = func(ts *testscript.TestScript, _ bool, args []string) {
		seed, _ := strconv.Atoi(args[0])
		source := &mixSource{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), imports: map[string]string{}}
		m := &mix{mixSource: source, ts: ts, score: score, pinned: seed%2 == 1}
		if m.play(); len(m.wrong) > 0 {
			t.Errorf("seed %d:\n%s\n%s", seed, strings.Join(m.story, "\n"), m.wrong[0])
		}
	}
	testscript.Run(t, testscript.Params{Dir: dir, Setup: isolate, Cmds: commands})
}

// lineKind sorts lines by how much their text says about them.
type lineKind int

const (
	uniqueLine lineKind = iota
	repeatedLine
	blankLine
)

// mixScore counts lines by kind. A line given to the wrong session counts as both wrong and missed.
type mixScore struct {
	sync.Mutex
	kinds [3]struct{ lines, right, wrong, missed, persons int }
}

func (s *mixScore) add(kind lineKind, truth, got string) {
	s.Lock()
	defer s.Unlock()
	k := &s.kinds[kind]
	k.lines++
	count := func(n *int, condition bool) {
		if condition {
			*n++
		}
	}
	count(&k.right, truth == got && got != byPerson)
	count(&k.wrong, truth != got && got != byPerson)
	count(&k.missed, truth != got && truth != byPerson)
	count(&k.persons, truth == byPerson && got != byPerson)
}

func (s *mixScore) String() string {
	var text strings.Builder
	for kind, k := range s.kinds {
		fmt.Fprintf(&text, "%-8s %6d lines, %6d by agents: precision %.2f%%, recall %.2f%%, %d of a person's given to an agent\n",
			[...]string{"unique", "repeated", "blank"}[kind], k.lines, k.right+k.missed,
			100*float64(k.right)/float64(k.right+k.wrong), 100*float64(k.right)/float64(k.right+k.missed), k.persons)
	}
	return text.String()
}

// mix is one random history: a person and two sessions in a clone, and a colleague at its forge.
type mix struct {
	*mixSource
	ts           *testscript.TestScript
	score        *mixScore
	pinned       bool // one date, one message and one identity for all commits
	story, wrong []string
}

func (m *mix) play() {
	if m.pinned {
		m.ts.Setenv("GIT_AUTHOR_DATE", "2020-01-01T00:00:00Z")
		m.ts.Setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
	}
	m.ts.Check(os.Mkdir(m.ts.MkAbs("forge"), 0o755))
	for _, name := range []string{"one.go", "two.go", "list.txt"} {
		m.write("forge/"+name, m.newFile(name, byPerson))
	}
	m.must("cd forge && git init -q && git add -A && git commit -qm Work && git clone -q . ../clone && git -C ../clone switch -qc topic")
	if !m.pinned {
		m.must("cd forge && git config user.name Colleague && git config user.email colleague@example.com")
	}
	m.ts.Check(m.ts.Chdir("clone"))
	for step := 1; step <= mixSteps; step++ {
		by := pick(m.Rand, byPerson, byPerson, "s1", "s1", "s2")
		if m.IntN(5) < 3 {
			m.edit(by)
		} else {
			pick(m.Rand, m.commit, m.commit, m.commit, m.commitOne, m.amend, m.reset, m.stash, m.pull, m.squash,
				m.cherryPick, m.merge, m.forgeMerge, m.rename, m.undo, m.housekeep)(by)
		}
		if step == mixSteps/2 {
			m.check()
		}
	}
	m.commit(byPerson)
	m.check()
}

func (m *mix) write(name, content string) {
	m.ts.Check(os.WriteFile(m.ts.MkAbs(name), []byte(content), 0o644))
}

func (m *mix) succeeds(command string) bool { return m.ts.Exec("sh", "-c", command) == nil }

func (m *mix) must(command string) { personRuns(m.ts, false, []string{command}) }

func (m *mix) agent(session string, args ...string) {
	act(m.ts, append([]string{"-session=" + session, "-mode=default"}, args...)...)
}

func (m *mix) tell(by, what string) {
	m.story = append(m.story, fmt.Sprintf("%3d %-2s %s", len(m.story), by, what))
}

// run never fails: what git cannot do without a conflict is given up within the command.
func (m *mix) run(by, command string) {
	if m.tell(by, command); by == byPerson {
		m.must(command + "; true")
	} else {
		m.agent(by, "run", command+"; true")
	}
}

func (m *mix) files(dir string) []string {
	names, err := filepath.Glob(m.ts.MkAbs(dir + "/[a-z]*"))
	m.ts.Check(err)
	for i, name := range names {
		names[i] = filepath.Base(name)
	}
	return names
}

func (m *mix) edit(by string) {
	name := pick(m.Rand, m.files(".")...)
	before := m.ts.ReadFile(name)
	file := parseCode(name, before)
	var kind, after string
	if m.IntN(15) == 0 {
		name, before = fmt.Sprintf("new%d.go", len(m.story)), ""
		kind, after = "create", m.newFile(name, by)
	} else {
		kind, after = m.change(file, by), file.String()
	}
	tool := pick(m.Rand, "edit", "edit", "write", "shell")
	m.tell(by, fmt.Sprint(kind, " ", name, " ", tool, " up to N", len(m.first)-1))
	switch {
	case by == byPerson || before == after:
		m.write(name, after)
	case tool == "shell":
		m.agent(by, "run", "cat >"+name+" <<'END'\n"+after+"END")
	case tool == "write" || before == "":
		m.agent(by, "write", name, after)
	default:
		old, replacement := smallestEdit(before, after)
		m.agent(by, "edit", name, old, replacement)
	}
}

// smallestEdit returns the changed lines with as much around them as makes them unique.
func smallestEdit(before, after string) (old, replacement string) {
	a, b := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for end < min(len(a), len(b))-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	for {
		start, end = max(start-1, 0), max(end-1, 0)
		if old = strings.Join(a[start:len(a)-end], ""); strings.Index(before, old) == strings.LastIndex(before, old) {
			return old, strings.Join(b[start:len(b)-end], "")
		}
	}
}

func (m *mix) message() string {
	if m.pinned {
		return " -m Work"
	}
	return fmt.Sprintf(" -m 'Change %d'", len(m.story))
}

func (m *mix) ahead(commits int) bool {
	return m.succeeds(fmt.Sprintf("test $(git rev-list --count --first-parent origin/main..) -ge %d", commits))
}

func (m *mix) commit(by string) { m.run(by, "git add -A && git commit -q"+m.message()) }

func (m *mix) commitOne(by string) {
	m.run(by, "git add "+pick(m.Rand, m.files(".")...)+" && git commit -q"+m.message())
}

func (m *mix) amend(by string) {
	if m.ahead(1) {
		m.run(by, "git add -A && git commit -q --amend"+pick(m.Rand, " --no-edit", m.message()))
	}
}

func (m *mix) reset(by string) {
	if n := 1 + m.IntN(2); m.ahead(n) && m.succeeds("test -z \"$(git rev-list --merges origin/main..)\"") {
		m.run(by, fmt.Sprintf("git reset -q %s HEAD~%d", pick(m.Rand, "--soft", "--mixed"), n))
	}
}

// colleague moves the forge's main on.
func (m *mix) colleague() {
	name := pick(m.Rand, m.files("../forge")...)
	file := parseCode(name, m.ts.ReadFile("../forge/"+name))
	m.tell("co", m.change(file, byPerson)+" "+name)
	m.write("../forge/"+name, file.String())
	m.must("git -C ../forge commit -qa --allow-empty" + m.message())
}

func (m *mix) pull(by string) {
	m.commit(by)
	m.colleague()
	m.run(by, "git pull -q --rebase origin main || git rebase --abort")
}

func (m *mix) merge(by string) {
	m.commit(by)
	m.colleague()
	m.run(by, "git pull -q --no-rebase --no-edit origin main || git merge --abort")
}

// stash puts the work aside while something else is committed.
func (m *mix) stash(by string) {
	if !m.succeeds(`test -n "$(git status --porcelain)"`) {
		return
	}
	m.run(by, "git stash -qu")
	m.edit(pick(m.Rand, byPerson, "s1"))
	m.run(by, "git add -A && git commit -q --allow-empty"+m.message())
	if m.run(by, "git stash pop -q"); m.succeeds("git rev-parse -q --verify refs/stash") {
		m.run(byPerson, "git reset -q --hard HEAD~ && git clean -qfd && git stash pop -q")
	}
}

func (m *mix) squash(by string) {
	if m.commit(by); m.ahead(2) {
		m.run(by, "git -c sequence.editor='sed -i.old 2s/pick/"+pick(m.Rand, "squash", "fixup")+"/' rebase -qi $(git merge-base HEAD origin/main) || git rebase --abort")
	}
}

func (m *mix) cherryPick(by string) {
	if m.commit(by); !m.ahead(1) {
		return
	}
	m.colleague()
	take := pick(m.Rand, "git cherry-pick origin/main..topic", "git merge -q --squash topic && git commit -q"+m.message())
	m.run(by, "git fetch -q && git switch -qc next origin/main && { "+take+"; } && git branch -qM topic")
	m.must("git cherry-pick --abort; git reset -q --hard && git switch -q topic && git branch -qD next; true")
}

func (m *mix) forgeMerge(by string) {
	if m.commit(by); !m.ahead(1) {
		return
	}
	m.run(by, "git push -q origin topic")
	m.colleague()
	take := pick(m.Rand, "git cherry-pick main..topic", "git merge -q --squash topic && git commit -q"+m.message())
	m.tell("co", take)
	merged := m.succeeds("cd ../forge && git tag -f old && " + take)
	if !merged {
		m.must("cd ../forge && git cherry-pick --abort; git reset -q --hard old")
	}
	if m.must("git -C ../forge branch -qD topic"); merged {
		m.run(by, "git switch -q main && git pull -q --prune && git branch -qD topic && git switch -qc topic")
	}
}

func (m *mix) rename(by string) {
	name := pick(m.Rand, m.files(".")...)
	m.run(by, fmt.Sprintf("mv %s moved%d%s && git add -A", name, len(m.story), filepath.Ext(name)))
}

// undo takes back an agent's edit, and sometimes the undo as well.
func (m *mix) undo(string) {
	name := pick(m.Rand, m.files(".")...)
	before := m.ts.ReadFile(name)
	file := parseCode(name, before)
	if m.tell("s2", m.change(file, "s2")+" "+name); file.String() == before {
		return
	}
	m.agent("s2", "write", name, file.String())
	m.tell(byPerson, "gitvow undo")
	if m.must("gitvow undo"); m.IntN(2) == 0 {
		m.tell(byPerson, "undo the undo")
		m.must("gitvow undo $(git rev-parse refs/gitvow/snapshots/s2)")
	}
}

func (m *mix) housekeep(by string) {
	switch m.IntN(4) {
	case 0:
		m.run(byPerson, "rm -rf .git/gitvow $HOME/.cache")
	case 1:
		m.run(byPerson, "git gc -q --prune=now")
	case 2:
		m.commit(by)
		m.run(byPerson, "gitvow notes show && git for-each-ref --format='delete %(refname)' refs/gitvow/snapshots | git update-ref --stdin && rm -rf .git/gitvow")
	default:
		m.agent("s1", "stop")
		m.agent("s1", "prompt", "Go on")
	}
}

// check scores every line, and objects to a unique one that an agent is given wrongly. The others
// count toward totals: after a statement was replaced, no file shows whether its brace was typed anew.
func (m *mix) check() {
	m.tell("", "check")
	for _, name := range m.files(".") {
		content := m.ts.ReadFile(name)
		truth := m.authors(parseCode(name, content))
		m.ts.Check(m.ts.Exec("gitvow", "blame", "--json", name))
		var lines []blamedLine
		m.ts.Check(json.Unmarshal([]byte(m.ts.ReadFile("stdout")), &lines))
		var listing strings.Builder
		failed := false
		for i, text := range slices.Collect(strings.Lines(content)) {
			kind, mark := repeatedLine, " "
			if _, numbered := serialOf(text); numbered {
				kind = uniqueLine
			} else if text == "\n" {
				kind = blankLine
			}
			if m.score.add(kind, truth[i], lines[i].SessionID); truth[i] != lines[i].SessionID {
				mark, failed = "!", failed || kind == uniqueLine && lines[i].SessionID != byPerson || *mixStrict
			}
			fmt.Fprintf(&listing, "%s %3d %.7s is %-2s got %-2s %s", mark, i+1, lines[i].Commit, truth[i], lines[i].SessionID, text)
		}
		if failed {
			m.wrong = append(m.wrong, name+":\n"+listing.String())
		}
	}
}
