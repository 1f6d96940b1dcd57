package gate

import (
	"slices"
	"strings"
	"time"

	"gitvow/internal/gate/shell"
	"gitvow/internal/policy"
	"gitvow/internal/printable"
)

// judge gathers the result of one call. It is the shell walk's observer.
type judge struct {
	*Gate
	disk
	result    Result
	start     string
	subject   string // what is being judged now
	uncovered bool   // and whether it acts where no snapshot reaches

	seen     map[[2]string]bool // what each list in the result already holds
	programs map[string]*programIndex
	walked   bool    // the command has been walked once
	checks   []Check // as that walk found them
	captured []shell.Stream
	changed  bool // a part so far may have changed the project's files
	settled  int  // the checks before this index already have WritesAfter
	mending  bool // writes an invalid policy file
	meddling bool // writes something else
	matching time.Duration
}

func (g *Gate) newJudge(start string) *judge {
	return &judge{Gate: g, disk: disk{machine: g.host}, start: start, result: Result{Finding: Finding{Verdict: Allow}}}
}

// first reports whether a value is new to a list.
func (j *judge) first(list, value string) bool {
	key := [2]string{list, value}
	if j.seen[key] {
		return false
	}
	if j.seen == nil {
		j.seen = map[[2]string]bool{}
	}
	j.seen[key] = true
	return true
}

// meet applies a built-in rule to the present subject.
func (j *judge) meet(id string) {
	r := findRule(id)
	j.add(Finding{Verdict: j.verdict(r, !j.uncovered), Rule: id, Reason: r.stake, Safer: r.safer})
}

// verdict is what the policy makes of a rule. covered says that snapshots see what it acts on.
func (g *Gate) verdict(r *rule, covered bool) Verdict {
	p := g.policy
	if r.undoable && covered && p.Preset == policy.Relaxed && p.Snapshots.Enabled && !p.HasExcludes() &&
		!p.Sets(r.id) && g.places().gitDir != "" {
		return Allow
	}
	return Verdict(p.Verdict(r.id, policy.Verdict(r.verdict)))
}

func (j *judge) refuse(id, reason, safer string) {
	j.add(Finding{Verdict: Deny, Rule: id, Reason: reason, Safer: safer})
}

func (j *judge) refuseLimit(err error) {
	j.refuse("gate.limit", "The gate cannot judge this: "+err.Error()+".",
		"Split it into smaller commands, and write large content with an editing tool.")
}

// subjectKey tells subjects apart without reading the whole of a long one for each of its operands.
func (j *judge) subjectKey() string { return j.subject[:min(len(j.subject), 1<<10)] }

func (j *judge) describe(f Finding) Finding {
	f.Subject = shell.Fill(j.subject, "…")
	return f
}

func (j *judge) add(f Finding) {
	if f.Verdict == Allow || !j.first(f.Rule, j.subjectKey()) {
		return
	}
	f = j.describe(f)
	if f.Verdict == Confirm {
		j.result.Confirms = append(j.result.Confirms, f)
	}
	if policy.Verdict(f.Verdict).Stricter(policy.Verdict(j.result.Verdict)) {
		j.result.Finding = f
	}
}

func (j *judge) refuseInvalid(verdict Verdict) {
	cause := printable.Line(strings.ReplaceAll(j.invalid.Error(), "\n", "; "))
	f := Finding{Verdict: verdict, Rule: "policy.invalid", Reason: "The policy is invalid: " + cause + ".",
		Safer: "Only reading passes until that file is mended. Tell the user, or edit it, which they will be asked to confirm."}
	j.add(f)
	if j.result.Verdict == verdict {
		j.result.Finding = j.describe(f)
	}
}

func (j *judge) finish() Result {
	effects := &j.result.Effects
	if j.walked {
		effects.Checks = j.checks
	}
	if effects.Writes {
		for _, stream := range j.captured {
			j.copies(stream)
		}
	}
	switch {
	case j.invalid == nil:
	case j.mending && !j.meddling:
		j.refuseInvalid(Confirm)
	case effects.Writes || j.result.Verdict != Allow:
		j.refuseInvalid(Deny)
	}
	return j.result
}

// Run judges one program.
func (j *judge) Run(c *shell.Command) shell.Stream {
	j.subject, j.uncovered = c.Text, c.Place != shell.Local
	if c.Name == "git" || c.Name == "hub" && len(c.Args) > 0 && c.Args[0] == "push" {
		return j.git(c)
	}
	if !c.Custom {
		if out, ok := j.reader(c); ok {
			out.Text = filteredRefs(c)
			return out
		}
	}
	line := j.commandLine(c)
	if line.asksForHelp() {
		j.mayWriteAnything(c.Site, false)
		return shell.Stream{Authored: true}
	}
	if !line.isDryRun() {
		if r := matchingRule(line); r != nil {
			j.meet(r.id)
		}
		j.database(c)
	}
	if out, ok := j.fileTool(c); ok {
		return out
	}
	return j.program(c, line)
}

// Redirect judges output that goes to a file.
func (j *judge) Redirect(r shell.Redirect) {
	j.subject, j.uncovered = r.Text, r.Place != shell.Local
	how := overwrite
	if r.Append {
		how = extend
	}
	j.write(r.Site, r.Path, how, r.Content)
}

// Opaque judges code that cannot be read.
func (j *judge) Opaque(c *shell.Command, code string) {
	j.subject = c.Text
	if strings.Contains(code, shell.Download) {
		j.meet("shell.run-download")
	}
	j.mayWriteAnything(c.Site, true)
}

// Captured notes where a variable's lines came from, since they may be written later.
func (j *judge) Captured(s shell.Stream) {
	if len(s.Sources)+len(s.Revisions) > 0 {
		j.captured = append(j.captured, s)
	}
}

// Again sets the checks aside, since every walk meets the same ones.
func (j *judge) Again() {
	if !j.walked {
		j.walked, j.checks = true, slices.Clone(j.result.Effects.Checks)
	}
}

// Prepares notes a wrapper that writes.
func (j *judge) Prepares(site shell.Site) { j.worksIn(site) }

// Background notes that something is left running.
func (j *judge) Background() { j.result.Effects.Background = true }

// Getenv returns a variable that the command inherits.
func (j *judge) Getenv(name string) (string, bool) { return j.getenv(name) }
