package gate

import (
	"path"
	"strings"

	"gitvow/internal/gate/shell"
	"gitvow/internal/policy"
)

// rule is one row of a family's table.
type rule struct {
	id       string
	verdict  Verdict
	undoable bool   // `gitvow undo` reverses all of it, so the relaxed preset lets it pass
	stake    string // one sentence
	safer    string // one sentence
	example  string // a command that meets it; shown in the reference, and tested
	match    shapes // empty when code applies the rule
}

type family struct {
	title string
	rules []rule
}

// families lists the tables. The first row that matches a command decides, so narrow rows come first.
func families() [9]family {
	return [...]family{
		{"Git", gitRules},
		{"Files and devices", fileRules},
		{"gitvow itself", gitvowRules},
		{"Databases", databaseRules},
		{"Containers and Kubernetes", containerRules},
		{"Infrastructure and clouds", cloudRules},
		{"Forges", forgeRules},
		{"Publishing", publishRules},
		{"Downloads and tools", otherRules},
	}
}

func firstRule(wanted func(*rule) bool) *rule {
	for _, f := range families() {
		for i := range f.rules {
			if wanted(&f.rules[i]) {
				return &f.rules[i]
			}
		}
	}
	return nil
}

func findRule(id string) *rule { return firstRule(func(r *rule) bool { return r.id == id }) }

func matchingRule(line commandLine) *rule {
	return firstRule(func(r *rule) bool { return r.match.fit(line) })
}

func builtInVerdict(id string) (policy.Verdict, bool) {
	if r := findRule(id); r != nil {
		return policy.Verdict(r.verdict), true
	}
	return "", false
}

// Rule describes a rule as it stands under the policy.
type Rule struct {
	ID      string  `json:"rule"`
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason"`
	Safer   string  `json:"safer"`
}

// Rules lists the built-in rules, then the policy's own.
func (g *Gate) Rules() []Rule {
	var all []Rule
	for _, f := range families() {
		for _, r := range f.rules {
			all = append(all, Rule{r.id, g.verdict(&r, true), r.stake, r.safer})
		}
	}
	for _, list := range [][]policy.Rule{g.policy.Commands, g.policy.Paths} {
		for _, r := range list {
			f := policyFinding(r)
			all = append(all, Rule{f.Rule, f.Verdict, f.Reason, f.Safer})
		}
	}
	return all
}

// shapes describes commands. Each is a program and its leading operands, such as "npm|pnpm publish":
//
//	a|b      either word; * is a wildcard, and in test:* the colon may also be - or _
//	...      any number of operands
//	$        no more operands
//	-f|--x   one of these flags, anywhere; -X=DELETE needs that value
//	!-n      none of these flags
type shapes []string

func (all shapes) fit(line commandLine) bool {
	for _, shape := range all {
		if programs, rest, _ := strings.Cut(shape, " "); anyWord(programs, line.name) && line.fits(rest, 0) {
			return true
		}
	}
	return false
}

func anyWord(choices, word string) bool {
	if strings.IndexByte(choices, '*') < 0 && !strings.Contains(choices, word) {
		return false
	}
	for choice := range strings.SplitSeq(choices, "|") {
		if choice == word {
			return true
		}
		if strings.Contains(choice, "*") {
			if choice == "*" || wildcardMatches(choice, word) {
				return true
			}
		}
	}
	return false
}

func wildcardMatches(pattern, word string) bool {
	if prefix, ok := strings.CutSuffix(pattern, ":*"); ok {
		rest, ok := strings.CutPrefix(word, prefix)
		return ok && strings.IndexAny(rest, ":-_") == 0
	}
	if suffix, ok := strings.CutPrefix(pattern, "*:"); ok {
		rest, ok := strings.CutSuffix(word, suffix)
		return ok && rest != strings.TrimRight(rest, ":-_")
	}
	matched, _ := path.Match(pattern, word)
	return matched
}

// commandLine is a command whose options are not known: a word after a flag may be its value.
type commandLine struct {
	name     string
	args     []string
	operands []operand
}

type operand struct {
	word      string
	afterFlag bool
}

// maxOperands is how far into a command a subcommand is looked for.
const maxOperands = 24

func newCommandLine(c *shell.Command) commandLine {
	line := commandLine{name: c.Name, args: c.Args}
	valued := "--profile --region --project --context --namespace --repo --filter --workspace --query --name"
	if shell.OneOf(c.Name, "kubectl oc helm az") {
		valued += " -n"
	}
	previous := ""
	for _, arg := range c.Args {
		isFlag := shell.IsFlag(arg) || strings.HasPrefix(arg, "+") // cargo +nightly
		if !isFlag && !shell.OneOf(previous, valued) && len(line.operands) < maxOperands {
			line.operands = append(line.operands, operand{arg, shell.IsFlag(previous) && !strings.Contains(previous, "=")})
		}
		previous = arg
	}
	return line
}

// reads reports whether an operand ends the search for a subcommand: what follows it is its argument.
func (l commandLine) reads(at int) bool {
	word := l.operands[at].word
	return shell.OneOf(word, "get list ls show view describe read search help") || at == 0 && shell.OneOf(word, "logs config")
}

func (l commandLine) fits(shape string, at int) bool {
	word, rest, _ := strings.Cut(shape, " ")
	more := at < len(l.operands)
	switch {
	case word == "":
		return true
	case word[0] == '-':
		return l.has(word) && l.fits(rest, at)
	case word[0] == '!':
		return !l.has(word[1:]) && l.fits(rest, at)
	case word == "...":
		return l.fits(rest, at) || more && !l.reads(at) && l.fits(shape, at+1)
	case !more:
		return word == "$"
	case anyWord(word, l.operands[at].word) && l.fits(rest, at+1):
		return true
	}
	return l.operands[at].afterFlag && !l.reads(at) && l.fits(shape, at+1)
}

func (l commandLine) has(flags string) bool {
	for flag := range strings.SplitSeq(flags, "|") {
		name, wanted, valued := strings.Cut(flag, "=")
		for i, arg := range l.args {
			given, value, attached := strings.Cut(arg, "=")
			if !attached && i+1 < len(l.args) {
				value = l.args[i+1]
			}
			switch {
			case valued && (given == name && strings.EqualFold(value, wanted) || strings.EqualFold(arg, name+wanted)),
				!valued && given == name && (!attached || !shell.OneOf(value, "false none")),
				!valued && len(name) == 2 && isBundle(arg) && strings.Contains(arg, name[1:]):
				return true
			}
		}
	}
	return false
}

func isBundle(arg string) bool { return shell.IsFlag(arg) && arg[1] != '-' && len(arg) <= 5 }

func (l commandLine) asksForHelp() bool {
	for i, arg := range l.args {
		if arg == "--" {
			break
		}
		last := i == len(l.args)-1
		if arg == "--help" || arg == "-help" || arg == "-h" && last || arg == "help" && (i == 0 || last && l.name == "aws") {
			return i > 0 || arg != "help" || !shell.OneOf(l.name, "rm mv cp rimraf make")
		}
	}
	return false
}

var dryRuns = shapes{
	"cargo publish -n",
	"rsync|wipefs|mke2fs|mkfs.ext* -n|--no-act",
	"ansible-playbook --check",
	"pulumi --preview-only",
	"aws --generate-cli-skeleton",
	"kubectl|oc apply view-last-applied",
}

func (l commandLine) isDryRun() bool {
	return l.has("--dry-run|--dryrun|--dry|--what-if|--pretend") || dryRuns.fit(l)
}
