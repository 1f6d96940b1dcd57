package gate

import (
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"gitvow/internal/gate/shell"
	"gitvow/internal/policy"
	"gitvow/internal/printable"
)

const askTheUser = "Tell the user why it is needed, or do without it."

// matchBudget bounds the time that all of a policy's patterns take on one call.
const matchBudget = 3 * time.Second

func policyFinding(r policy.Rule) Finding {
	reason := r.Reason
	if reason == "" {
		reason = "The policy lists the " + r.String() + "."
	}
	return Finding{Verdict: Verdict(r.Verdict), Rule: r.ID, Reason: printable.Line(reason), Safer: askTheUser}
}

func (j *judge) meetCustom(r policy.Rule) {
	if !r.AtCommit {
		j.add(policyFinding(r))
	} else if j.first(r.ID, j.subject) {
		j.result.AtCommit = append(j.result.AtCommit, j.describe(policyFinding(r)))
	}
}

func (j *judge) refuseSlowPattern(err error) {
	j.matching = matchBudget
	j.refuse("policy.timeout", "The gate cannot judge this: "+printable.Line(err.Error())+".",
		"Try a shorter command, and ask the user to simplify the pattern.")
}

func (j *judge) matches(pattern *policy.Pattern, text string) bool {
	if pattern == nil || j.matching >= matchBudget {
		return false
	}
	start := time.Now()
	matched, err := pattern.Match(text)
	if j.matching += time.Since(start); err == nil && j.matching >= matchBudget {
		err = errors.New("the policy's patterns took too long to match")
	}
	if err != nil {
		j.refuseSlowPattern(err)
	}
	return matched
}

// WantsWords reports whether the policy has rules of its own for commands.
func (j *judge) WantsWords() bool { return len(j.policy.Commands) > 0 }

// Words holds one command against the policy's own rules.
func (j *judge) Words(c *shell.Command) {
	if !j.WantsWords() {
		return
	}
	j.subject = c.Text
	words := withoutMessages(append([]string{c.Name}, c.Args...))
	if c.Name == "git" { // so that "git push" also means git -C dir push
		j.customCommand(append([]string{"git"}, shell.ParseLeading(words[1:], shell.GitValued).Operands...))
	}
	j.customCommand(words)
}

func (j *judge) customCommand(words []string) {
	text := strings.Join(words, " ")
	for _, r := range j.policy.Commands {
		if (leads(r.Command, words) || j.matches(r.Pattern, text)) && j.first("custom", r.ID) {
			j.meetCustom(r)
		}
	}
}

// leads reports whether a command starts with the wanted words. The program's directory does not count.
func leads(wanted, words []string) bool {
	return len(wanted) > 0 && len(words) >= len(wanted) &&
		shell.ProgramName(wanted[0]) == path.Base(words[0]) && slices.Equal(wanted[1:], words[1:len(wanted)])
}

// Pipeline holds a pipeline, as written, against the policy's patterns.
func (j *judge) Pipeline(stages [][]string) {
	if !j.WantsWords() {
		return
	}
	texts := make([]string, len(stages))
	for i, words := range stages {
		texts[i] = strings.Join(withoutMessages(words), " ")
	}
	j.subject = strings.Join(texts, " | ")
	for _, r := range j.policy.Commands {
		if j.matches(r.Pattern, j.subject) && j.first("custom", r.ID) {
			j.meetCustom(r)
		}
	}
}

// withoutMessages drops the prose that is given to git and the forges' tools, and heredocs inside words.
func withoutMessages(words []string) []string {
	kept := make([]string, 0, len(words))
	writer := false
	for i := 0; i < len(words); i++ {
		word := words[i]
		name, _, attached := strings.Cut(word, "=")
		short, _, isMessage := strings.Cut(word, "m")
		switch {
		case shell.OneOf(path.Base(word), "git gh glab"):
			writer = true
		case writer && shell.OneOf(name, "--message --body --title --notes --description -b -t") && words[0] != "git",
			writer && name == "--message":
			if word = name; !attached {
				i++
			}
		case writer && isMessage && strings.HasPrefix(short, "-") && strings.Trim(short[1:], "aqsnvS") == "":
			if len(word) == len(short)+1 {
				i++
			}
			word = short + "m"
		default: // a script in one word is also seen command by command
			word, _, _ = strings.Cut(word, "<<")
			if at := strings.Index(word, "git commit "); at >= 0 {
				word = word[:at] + "git commit"
			}
		}
		kept = append(kept, word)
	}
	return kept
}

// customPath holds a written path against path_confirm.
func (j *judge) customPath(file string, tree bool) {
	project := j.places().project
	if len(j.policy.Paths) == 0 {
		return
	}
	name := file
	if within(file, project) {
		name = strings.TrimPrefix(file[len(project):], "/")
	} else if j.isTemp(file) {
		return
	}
	subject := j.subject
	j.subject = name
	for _, r := range j.policy.Paths {
		if j.matches(r.Pattern, name) || tree && j.matches(r.Pattern, name+"/") {
			j.meetCustom(r)
		}
	}
	j.subject = subject
}
