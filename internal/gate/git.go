package gate

import (
	"path"
	"slices"
	"strings"

	"gitvow/internal/gate/shell"
)

// gitCall is a git command without git's own options.
type gitCall struct {
	*shell.Command
	shell.Options
	verb     string
	settings []string // from -c
}

// gitReaders never write, short of --output.
const gitReaders = "status diff log show blame annotate grep ls-files ls-tree ls-remote rev-parse rev-list describe shortlog cat-file " +
	"merge-base name-rev for-each-ref show-ref show-branch whatchanged diff-tree diff-index diff-files range-diff cherry " +
	"check-ignore check-attr check-ref-format count-objects verify-commit verify-tag var version help"

func gitValued(verb string) string {
	switch verb {
	case "commit":
		return "-m -F -C -c -t -S? -u? --message --file --author --date --fixup --squash --trailer --reuse-message"
	case "push":
		return "-o --push-option --repo --receive-pack --exec"
	case "checkout", "switch", "worktree":
		return "-b -B -c -C --orphan --create --force-create --reason"
	case "restore":
		return "-s --source"
	case "clean":
		return "-e --exclude"
	case "config":
		return "-f --file --type --default"
	case "merge", "tag", "notes", "stash", "cherry-pick", "revert", "update-ref":
		return "-m -F -X --message --file --ref --strategy --contains --points-at --sort"
	case "branch":
		return "-u --contains --merged --no-merged --points-at --sort --format"
	}
	return ""
}

func (j *judge) git(command *shell.Command) shell.Stream {
	global := shell.ParseLeading(command.Args, shell.GitValued)
	c := *command
	for _, dir := range append(global.Values("-C"), global.Values("--work-tree")...) {
		c.Site = c.In(dir)
	}
	g := gitCall{Command: &c, verb: global.Operand(0), settings: global.Values("-c")}
	args := global.From(1)
	if words := j.gitAlias(g); len(words) > 0 {
		g.verb, args = words[0], append(words[1:], args...)
	}
	g.Options = shell.Parse(args, gitValued(g.verb))
	switch {
	case g.verb == "" || global.Has("--help -h --version") || slices.ContainsFunc(g.Flags, isHelp):
		return shell.Stream{Authored: true}
	case g.reads():
		return j.gitOutput(g)
	}
	j.remote = j.remote || !j.inProject(j.resolve(j.localDir(c.Site), true)) || !shell.Known(c.Dir)
	j.gitRules(g)
	j.gitEffects(g)
	return shell.Stream{}
}

func isHelp(f shell.Flag) bool { return f.Name == "--help" || f.Name == "-h" }

const gitWriters = "add commit push pull fetch checkout switch restore reset clean stash branch tag merge rebase config remote worktree"

// gitAlias returns the words that a user's alias stands for. Git lets no alias hide a command of its own.
func (j *judge) gitAlias(g gitCall) []string {
	if g.verb == "" || shell.OneOf(g.verb, gitReaders) || shell.OneOf(g.verb, gitWriters) {
		return nil
	}
	words := strings.Fields(strings.TrimPrefix(j.gitConfig(g, "alias."+g.verb), "!git "))
	if len(words) > 0 && strings.ContainsAny(strings.Join(words, ""), "!;&|") {
		return nil
	}
	return words
}

func (j *judge) gitConfig(g gitCall, key string) string {
	for _, setting := range g.settings {
		if name, value, _ := strings.Cut(setting, "="); strings.EqualFold(name, key) {
			return value
		}
	}
	if repo := j.repositoryOf(g); repo != nil {
		return repo.config(key)
	}
	return ""
}

func (j *judge) repositoryOf(g gitCall) repository {
	if g.Place != shell.Local || isPattern(g.Dir) && !j.exists(g.Dir) {
		return nil
	}
	return j.repositoryAt(g.Dir)
}

func (g gitCall) reads() bool {
	action := g.Operand(0)
	switch g.verb {
	case "branch", "tag":
		return !g.Has("-d -D -m -M -c -C -u -f --delete --move --copy --set-upstream-to --unset-upstream --edit-description") &&
			(action == "" || g.Has("-l --list"))
	case "config":
		return shell.OneOf(action, "get list") || g.Has("--get --get-all --get-regexp -l --list") ||
			len(g.Operands) == 1 && action != "edit" && !g.Has("--unset --unset-all --remove-section -e")
	case "stash", "worktree":
		return shell.OneOf(action, "list show")
	case "remote", "notes", "submodule":
		return action == "" || shell.OneOf(action, "show get-url list status")
	case "reflog":
		return !shell.OneOf(action, "expire delete drop write") || g.Has("-n --dry-run")
	case "symbolic-ref":
		return len(g.Operands) == 1 && !g.Has("-d --delete")
	case "clean", "push", "prune", "rm", "mv", "add":
		return g.Has("-n --dry-run")
	case "commit", "filter-repo":
		return g.Has("--dry-run") && g.verb == "commit"
	case "apply":
		return g.Has("--check --stat --numstat") && !g.Has("--apply")
	}
	return shell.OneOf(g.verb, gitReaders) && len(g.Values("--output")) == 0
}

// gitOutput is what a reading command prints, and whose lines those are.
func (j *judge) gitOutput(g gitCall) shell.Stream {
	var out shell.Stream
	switch {
	case g.verb == "rev-parse" && g.Has("--show-toplevel --git-dir --git-common-dir --absolute-git-dir --git-path"):
		if repo := j.repositoryOf(g); repo != nil && g.Has("--show-toplevel") {
			out.Text = repo.root()
		} else if repo != nil {
			out.Text = path.Join(repo.commonDir(), g.Operand(0))
		}
	case g.verb == "branch" && g.Has("--show-current"),
		shell.OneOf(g.verb, "rev-parse symbolic-ref") && g.Has("--abbrev-ref --short") && g.Operand(0) == "HEAD":
		out.Text = j.branch(g)
	case g.verb == "rev-parse":
		out.Text = shell.Unknown
	case g.verb == "ls-files" || shell.OneOf(g.verb, "diff grep") && g.Has("--name-only -l"):
		out.Text = shell.Name
	case shell.OneOf(g.verb, "for-each-ref show-ref"):
		if i := slices.IndexFunc(g.Operands, isOurRef); i >= 0 {
			out.Text = g.Operand(i) + "/" + shell.Name
		}
	case shell.OneOf(g.verb, "show cat-file diff"):
		for _, operand := range g.beforeDashes() {
			if revision, _, _ := strings.Cut(operand, ":"); operand != "blob" {
				out.Revisions = append(out.Revisions, tips(revision)...)
			}
		}
	case g.verb == "stash":
		out.Revisions = []string{stashName(g.Operand(1))}
	}
	if out.Text != "" {
		out.Text += "\n"
	}
	return out
}

func (g gitCall) beforeDashes() []string {
	if g.Dashes >= 0 {
		return g.Operands[:g.Dashes]
	}
	return g.Operands
}

// tips returns the end of a range, or the revision itself.
func tips(revision string) []string {
	if i := strings.LastIndex(revision, ".."); i >= 0 {
		revision = revision[i+2:]
	}
	if revision == "" {
		return nil
	}
	return []string{revision}
}

func stashName(name string) string {
	if strings.Trim(name, "0123456789") == "" {
		return "stash@{" + max(name, "0") + "}"
	}
	return name
}

func (j *judge) gitRules(g gitCall) {
	action := g.Operand(0)
	when := func(met bool, id string) {
		if met {
			j.meet(id)
		}
	}
	if shell.OneOf(g.verb, "commit merge push rebase am") {
		when(g.Has("--no-verify") || g.verb == "commit" && g.Has("-n") || slices.Contains(g.Env, "HUSKY=0"), "git.no-verify")
		when(slices.ContainsFunc(g.settings, isHooksPath), "git.hooks")
	}
	switch g.verb {
	case "push":
		j.push(g)
	case "reset":
		when(g.Has("--hard"), "git.reset-hard")
	case "checkout", "switch":
		j.checkout(g)
	case "restore":
		when(!g.Has("-S --staged") || g.Has("-W --worktree"), "git.discard")
	case "checkout-index", "rm":
		when(g.Has("-f --force") && !g.Has("--cached --prefix"), "git.discard")
	case "read-tree":
		when(g.Has("--reset") && g.Has("-u"), "git.reset-hard")
	case "clean":
		ignored := g.Has("-x -X") || len(g.Values("-f --force")) > 1
		when(ignored, "git.clean-ignored")
		when(!ignored, "git.clean")
	case "stash":
		when(shell.OneOf(action, "drop clear"), "git.stash-drop")
	case "branch":
		when(g.Has("-D") || g.Has("-d --delete") && g.Has("-f --force"), "git.branch-delete")
		if g.Has("-m -M --move") && len(g.Operands) == 1 {
			j.switchTo(g, action)
		}
	case "tag":
		j.first("tag", action)
	case "worktree":
		if action == "remove" {
			j.removeWorktree(g)
		} else if branch := g.Value("-b -B"); action == "add" && branch != "" {
			j.setBranch(path.Clean(g.Path(g.Operand(1))), branch)
		}
	case "submodule":
		when(action == "deinit" && g.Has("-f --force"), "git.worktree-remove")
	case "config":
		when(slices.ContainsFunc(g.Operands, isHooksPath), "git.hooks")
	case "filter-branch", "filter-repo":
		when(!g.Has("--analyze --dry-run --version"), "git.history-filter")
	case "reflog", "prune":
		j.meet("git.purge")
	case "gc":
		when(shell.OneOf(g.Value("--prune"), "now all") || slices.ContainsFunc(g.settings, expiresNow), "git.purge")
	case "update-ref", "symbolic-ref":
		when(isOurRef(action) || g.Has("--stdin") && strings.Contains(g.Stdin.Text, "refs/gitvow"), "gitvow.refs")
		when(g.Has("-d") && strings.HasPrefix(action, "refs/heads/"), "git.branch-delete")
		when(g.Has("-d") && action == "refs/stash", "git.stash-drop")
	case "notes":
		ref := g.Value("--ref")
		when(isOurRef(ref) || isOurRef("refs/"+ref) || isOurRef("refs/notes/"+ref), "gitvow.refs")
	case "fetch":
		for _, refspec := range g.From(1) {
			_, destination, _ := strings.Cut(refspec, ":")
			when(isOurRef(destination) && !within(destination, "refs/gitvow/remotes") && (refspec[0] == '+' || g.Has("-f --force")), "gitvow.refs")
		}
	}
}

func isHooksPath(setting string) bool {
	name, _, _ := strings.Cut(setting, "=")
	return strings.EqualFold(name, "core.hooksPath")
}

func expiresNow(setting string) bool {
	name, value, _ := strings.Cut(strings.ToLower(setting), "=")
	return strings.HasPrefix(name, "gc.") && strings.Contains(name, "expire") && shell.OneOf(value, "now all 0")
}

func (j *judge) checkout(g gitCall) {
	created := g.Value("-b -B -c -C --orphan --create --force-create")
	paths := g.verb == "checkout" && created == "" && (len(g.Operands) > 1 || g.Dashes == 0 && len(g.Operands) > 0 ||
		g.Has("-p --patch --pathspec-from-file") || g.Dashes < 0 && len(g.Operands) == 1 && j.namesFile(g, g.Operand(0)))
	if g.Has("-f --force --discard-changes") && !g.Has("--force-create") || g.Has("-f") || len(g.Values("--force")) > 0 ||
		paths && !g.Has("--ours --theirs") {
		j.meet("git.discard")
	}
	switch name := g.Operand(0); {
	case created != "":
		j.switchTo(g, created)
	case paths || name == "":
	case g.Has("--detach -d") || name == "-" || strings.ContainsAny(name, "~^@"):
		j.switchTo(g, "")
	case g.Has("-t --track"):
		_, branch, _ := strings.Cut(name, "/")
		j.switchTo(g, branch)
	default:
		j.switchTo(g, name)
	}
}

// namesFile guesses, as git does, whether checkout's only operand is a path.
func (j *judge) namesFile(g gitCall, name string) bool {
	if repo := j.repositoryOf(g); repo != nil && shell.Known(name) && !strings.Contains(name, "..") && name != "." &&
		(repo.hasRef("refs/heads/"+name) || repo.hasRef("refs/tags/"+name) || repo.hasRef("refs/remotes/origin/"+name)) {
		return false
	}
	extension := strings.TrimPrefix(path.Ext(name), ".")
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, ":") || strings.HasSuffix(name, "/") || strings.Contains(name, "*") ||
		name == shell.Name || extension != "" && extension != "x" && strings.Trim(extension, "abcdefghijklmnopqrstuvwxyz") == "" ||
		g.Place == shell.Local && j.exists(g.Path(name))
}

func (j *judge) removeWorktree(g gitCall) {
	file, local := g.OnThisMachine(g.Operand(1))
	force := g.Has("-f --force")
	if local && path.IsAbs(file) && j.exists(file) {
		if j.note(&j.result.Effects.Dirs, "dirs", native(j.resolve(file, true))); force {
			j.doom(j.resolve(file, true))
		}
	} else if force {
		j.meet("git.worktree-remove")
	}
}

func (j *judge) gitEffects(g gitCall) {
	effects := &j.result.Effects
	action := g.Operand(0)
	if g.Place != shell.Local {
		j.mayWriteAnything(g.Site, false)
		return
	}
	effects.Commits = effects.Commits || shell.OneOf(g.verb, "commit merge cherry-pick revert rebase am pull commit-tree") &&
		!g.Has("--no-commit --abort --quit --ff-only") && (g.verb != "merge" || !g.Has("--squash")) &&
		(!shell.OneOf(g.verb, "cherry-pick revert") || !g.Has("-n"))
	var revisions []string
	switch g.verb {
	case "add", "commit", "push", "fetch", "tag", "branch", "config", "remote", "notes", "gc":
		j.worksIn(g.Site)
		return
	case "apply", "am":
		j.patch(g.Command, g.Operands, "")
	case "mv":
		g.Command.Name, g.Command.Args = "mv", append([]string{"--"}, g.Operands...)
		j.copy(g.Command)
	case "rm":
		for _, file := range g.Operands {
			if !g.Has("--cached") {
				j.write(g.Site, file, move, shell.Stream{})
			}
		}
	case "stash":
		if shell.OneOf(action, "pop apply") {
			revisions = []string{stashName(g.Operand(1))}
		}
	case "restore":
		revisions = g.Values("-s --source")
	case "checkout", "switch", "reset":
		if len(g.beforeDashes()) > 0 && !j.namesFile(g, action) {
			revisions = []string{action}
		}
	case "cherry-pick", "merge", "rebase", "revert":
		for _, operand := range g.Operands {
			for _, tip := range tips(operand) {
				if g.verb == "revert" {
					tip += "^"
				}
				revisions = append(revisions, tip)
			}
		}
	case "pull":
		revisions = []string{"FETCH_HEAD"}
	}
	j.copies(shell.Stream{Revisions: revisions})
	j.mayWriteAnything(g.Site, false)
}
