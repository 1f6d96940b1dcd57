package shell

import (
	"path"
	"slices"
	"strings"
)

// codeReader finds the obvious calls in a program: those that run commands, delete or write files.
type codeReader struct {
	*walker
	command  *Command
	frame    frame
	tokens   []token
	at       int
	depth    int
	values   map[string][]string
	aliases  map[string]string // the program's own functions that hand their argument to a known call
	function string            // the last one defined
	ahead    bool              // only values are being read
	spawns   bool              // it has the means to start a program
	deep     bool              // the call being read says "recursive"
}

// parameterValue is the unknown text that stands for a function's first parameter.
const parameterValue = Unknown + Unknown + Unknown

func (r *codeReader) peek() token {
	if r.at < len(r.tokens) {
		return r.tokens[r.at]
	}
	return token{}
}

func (r *codeReader) take(kind byte) bool {
	if r.peek().kind != kind {
		return false
	}
	r.at++
	return true
}

func (r *codeReader) read() {
	r.values, r.aliases = map[string][]string{}, map[string]string{}
	r.bindLoops()
	for r.at = 0; r.at < len(r.tokens) && r.err == nil; {
		switch first := r.peek(); {
		case first.kind == 'n' && r.next().kind == '=':
			r.at += 2
			r.values[first.text] = r.expression()
		case first.kind == 'n' && OneOf(first.text, "def function") && r.next().kind == 'n':
			r.function = r.next().text
			r.at += 2
			r.take('(')
			r.values[r.peek().text] = []string{parameterValue}
		case r.bindLoop():
		default:
			if value := r.expression(); r.peek() == (token{'n', "as"}) { // with … as name
				r.values[r.next().text] = value
			}
		}
	}
}

func (r *codeReader) next() token {
	if r.at+1 < len(r.tokens) {
		return r.tokens[r.at+1]
	}
	return token{}
}

// bindLoops reads ahead without acting, because a comprehension uses its variable before it names it.
func (r *codeReader) bindLoops() {
	r.ahead = true
	for r.at < len(r.tokens) && r.err == nil {
		if !r.bindLoop() {
			r.at++
		}
	}
	r.ahead = false
}

// bindLoop reads "name in values" or "name of values", if that comes next.
func (r *codeReader) bindLoop() bool {
	if r.at+2 >= len(r.tokens) || r.peek().kind != 'n' || r.tokens[r.at+1].kind != 'n' || !OneOf(r.tokens[r.at+1].text, "in of") {
		return false
	}
	name := r.peek().text
	r.at += 2
	r.values[name] = r.expression()
	return true
}

// expression reads at least one token, and returns the value: a string, or a list of them.
func (r *codeReader) expression() []string {
	if r.depth++; r.depth > maxNesting {
		r.at++
		r.depth--
		return []string{Unknown}
	}
	value := r.operand()
	for kind := r.peek().kind; (kind == '+' || kind == '/') && r.err == nil; kind = r.peek().kind {
		r.at++
		separator := strings.Trim(string(kind), "+")
		value = []string{strings.Join(value, " ") + separator + strings.Join(r.operand(), " ")}
		r.spend(len(value[0]))
	}
	r.depth--
	return value
}

func (r *codeReader) operand() []string {
	t := r.peek()
	r.at++
	value := []string{Unknown}
	name := ""
	switch t.kind {
	case 's':
		value = []string{t.text}
	case '[', '(', '{':
		value = flat(r.arguments())
	case 'n':
		name, value = t.text, r.lookup(t.text)
		r.deep = r.deep || name == "recursive"
	case '.': // a method of something that was not read, such as a regular expression
		r.take('n')
	case '`':
		if !r.ahead {
			r.code(t.text, r.command, r.frame)
		}
	default:
		return value
	}
	for receiver := ""; r.err == nil; {
		switch {
		case r.take('.'):
			object := value
			receiver, name = value[0], r.peek().text
			r.take('n')
			switch value = r.lookup(name); {
			case name == "parent" && !Unresolved(receiver):
				value = []string{receiver + "/.."}
				r.spend(len(receiver))
			case OneOf(name, "forEach map") && r.take('('):
				r.take('(')
				r.values[r.peek().text] = object
				r.at++
				r.take(')')
				r.take('=')
				r.take('>')
			}
		case r.take('('):
			r.deep = false
			value = r.call(name, receiver, r.arguments())
		case name != "" && r.peek().kind == 's' && OneOf(r.command.Name, "ruby perl"):
			value = r.call(name, receiver, [][]string{r.expression()})
		case r.take('['):
			value = r.call("get", receiver, r.arguments())
		default:
			return value
		}
	}
	return value
}

func (r *codeReader) lookup(name string) []string {
	if value, ok := r.values[name]; ok {
		r.spend(wordCost * len(value))
		return value
	}
	if name == "HOME" || name == "home" {
		return r.variable("HOME", r.frame)
	}
	return []string{Unknown}
}

// arguments reads up to a closing bracket, and returns the first value between each two commas.
func (r *codeReader) arguments() [][]string {
	var args [][]string
	for fresh := true; r.at < len(r.tokens) && r.err == nil; {
		switch {
		case r.take(')') || r.take(']') || r.take('}'):
			return args
		case r.take(','):
			fresh = true
		case r.take('\n'):
		case r.bindLoop():
		case fresh && r.at+1 < len(r.tokens) && r.tokens[r.at+1].kind == '=' && OneOf(r.peek().text, "path args cmd file mode"):
			r.at += 2
		case fresh && r.next().kind == '=' && OneOf(r.peek().text, "encoding newline errors buffering"):
			fresh = false
		default:
			if value := r.expression(); fresh {
				args, fresh = append(args, value), false
			}
		}
	}
	return args
}

func flat(args [][]string) []string {
	var all []string
	for _, arg := range args {
		all = append(all, arg...)
	}
	if len(all) == 0 {
		return []string{Unknown}
	}
	return all
}

func (r *codeReader) call(name, receiver string, args [][]string) []string {
	first, second := flat(args[:min(1, len(args))]), flat(args[min(1, len(args)):min(2, len(args))])
	subject := first[0]
	if receiver != "" && receiver != Unknown { // a method of a path
		subject = receiver
	}
	r.spend(commandCost + len(subject))
	switch name {
	case "expanduser", "expand_path":
		if strings.HasPrefix(subject, "~") {
			subject = r.value("HOME", r.frame) + subject[1:]
		}
		return []string{subject}
	case "home", "homedir":
		return r.variable("HOME", r.frame)
	case "get", "getenv":
		return r.lookup(first[0])
	case "getcwd", "cwd":
		return []string{r.frame.Dir}
	case "gettempdir", "tmpdir":
		return []string{"/tmp"}
	case "mkdtemp", "mkdtempSync", "TemporaryDirectory":
		return []string{"/tmp/" + Name}
	case "join", "resolve", "Path", "abspath", "str":
		if len(args) > 0 {
			subject = strings.Join(flat(args), "/")
		}
		return []string{subject}
	case "glob", "rglob", "iglob", "globSync":
		if name == "rglob" {
			subject += "/**/" + first[0]
		} else if subject != first[0] {
			subject += "/" + first[0]
		}
		return []string{subject}
	case "dirname":
		if !Unresolved(subject) {
			return []string{path.Dir(subject)}
		}
	case "text", "SQL":
		return first
	case "split":
		return flat([][]string{strings.Fields(subject)})
	}
	switch alias, ok := r.aliases[name]; {
	case r.ahead:
	case ok:
		r.act(alias, subject, first, []string{Unknown})
	case first[0] == parameterValue && OneOf(name, spawners+" execute"):
		r.aliases[r.function] = name
	default:
		r.act(name, subject, first, second)
	}
	return []string{Unknown}
}

// spawners are the calls that start a program.
const spawners = "system popen Popen run call check_call check_output getoutput shell_exec exec execSync spawn spawnSync execFile execFileSync"

func (r *codeReader) act(name, subject string, first, second []string) {
	c := *r.command
	c.Site, c.Stdin = r.frame.Site, Stream{}
	write := func(file string, appends bool) {
		if !Unresolved(file) {
			r.write(Redirect{Site: c.Site, Text: c.Text, Path: file, Append: appends, Content: Stream{Text: Unknown, Authored: true}})
		}
	}
	switch name {
	case "rmtree", "rm_rf", "rm_r", "remove_tree", "removeSync", "rimraf", "rimrafSync":
		r.run(append([]string{"rm", "-r", "--"}, first...), &c, r.frame)
	case "sync":
		if slices.Contains(r.tokens[max(0, r.at-16):r.at], token{'s', "rimraf"}) {
			r.act("rimraf", subject, first, second)
		}
	case "remove", "unlink", "unlinkSync", "rm", "rmSync", "rmdir", "rmdirSync":
		if r.deep {
			r.act("rmtree", subject, first, second)
		} else if !Unresolved(subject) {
			r.run([]string{"rm", "--", subject}, &c, r.frame)
		}
	case "copy", "copyfile", "copy2", "copyFileSync", "move", "rename", "renameSync":
		if Known(first[0]) && Known(second[0]) {
			r.run([]string{"cp", "--", first[0], second[0]}, &c, r.frame)
		}
	case "chdir":
		r.frame.Site = r.frame.In(subject)
	case "writeFileSync", "writeFile", "writeTextFile", "write_text", "write_bytes", "file_put_contents":
		write(subject, false)
	case "appendFileSync", "appendFile":
		write(subject, true)
	case "open":
		mode := second[0]
		if subject != first[0] {
			mode = first[0]
		}
		if len(mode) <= 3 && strings.ContainsAny(mode, "wa+") {
			write(subject, mode[0] == 'a')
		}
	case "execute", "executescript", "query", "statement", "exec_driver_sql":
		r.observer.Run(&Command{Site: c.Site, Text: c.Text, Name: "sql", Args: first, walker: r.walker})
	default:
		switch verb, _, _ := strings.Cut(strings.TrimSpace(first[0]), " "); {
		case !OneOf(name, spawners):
		case OneOf(strings.ToUpper(verb), "DROP DELETE") || verb == "TRUNCATE":
			r.act("execute", subject, first, second)
		case first[0] == Unknown || !r.spawns:
		case len(first) > 1:
			r.run(first, &c, r.frame)
		case second[0] != Unknown:
			r.run(append([]string{first[0]}, second...), &c, r.frame)
		default:
			r.code(first[0], &c, r.frame.subshell())
		}
	}
}
