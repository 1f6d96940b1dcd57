package shell

import (
	"path"
	"strings"
)

// interpreter follows python -m, the scripts that are tools in their own right, and inline code.
func (w *walker) interpreter(c *Command, f frame) bool {
	valued, inline := "-e -p -r --eval --print --require --import --input-type", "-e -p --eval --print"
	switch c.Name {
	case "python", "pypy":
		valued, inline = "-c -m -W -X", "-c"
	case "perl", "ruby":
		valued, inline = "-e -E -I -r -M? -i? -0?", "-e -E"
	case "php":
		valued, inline = "-r -d", "-r"
	case "java":
		valued, inline = "-cp -classpath -D? -X?", ""
	}
	args := c.Args
	if len(args) > 0 && (c.Name == "deno" && args[0] == "eval" || args[0] == "-pe" && c.Name == "node") {
		args = append([]string{"-e"}, args[1:]...)
	}
	for i, arg := range args {
		if arg == "-m" && OneOf(c.Name, "python pypy") {
			w.run(args[i+1:], c, f)
			return true
		}
		if !IsFlag(arg) {
			break
		}
	}
	o := ParseLeading(args, valued)
	code := strings.Join(o.Values(inline), "\n")
	switch script := o.Operand(0); {
	case code != "":
	case OneOf(path.Base(script), "manage.py setup.py artisan console rails rake") || strings.HasSuffix(script, ".jar") ||
		strings.Contains(script, "/.bin/") || strings.Contains(script, "vendor/bin/"):
		w.run(o.Operands, c, f)
		return true
	case c.Name == "bun" && script != "":
		return false
	case script == "":
		code = c.Stdin.Text
	default:
		code = readScript(script, c)
	}
	if strings.TrimSpace(code) == Download {
		w.observer.Opaque(c, code)
	}
	w.program(c, f)
	if w.spend(8 * len(code)) {
		r := codeReader{walker: w, command: c, frame: f.unproven().process(c.Site), tokens: tokenize(code, c.Name)}
		r.frame.stdin, r.frame.stdout = Stream{}, nil
		r.read()
	}
	return true
}

// codeReader finds the obvious calls in a program: those that run commands, delete or write files.
type codeReader struct {
	*walker
	command *Command
	frame   frame
	tokens  []token
	at      int
	depth   int
	values  map[string][]string
}

type token struct {
	kind byte // 'n' for a name, 's' for a string, or the punctuation itself
	text string
}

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
	r.values = map[string][]string{}
	for r.at < len(r.tokens) && r.err == nil {
		first := r.peek()
		if r.take('n') && (r.take('=') || r.peek().text == "in" && r.take('n') || r.peek().text == "of" && r.take('n')) {
			r.values[first.text] = r.expression()
			continue
		}
		if first.kind == 'n' {
			r.at--
		}
		r.expression()
	}
}

// expression reads at least one token, and returns the value: a string, or a list of them.
func (r *codeReader) expression() []string {
	if r.depth++; r.depth > MaxNesting {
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
	case '`':
		r.code(t.text, r.command, r.frame)
	default:
		return value
	}
	for receiver := ""; r.err == nil; {
		switch {
		case r.take('.'):
			receiver, name = value[0], r.peek().text
			r.take('n')
			value = r.lookup(name)
		case r.take('('):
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
		if subject != first[0] {
			subject += "/" + first[0]
		}
		return []string{subject}
	case "split":
		return flat([][]string{strings.Fields(subject)})
	}
	r.act(name, subject, first, second)
	return []string{Unknown}
}

func (r *codeReader) act(name, subject string, first, second []string) {
	c := *r.command
	c.Site, c.Stdin = r.frame.Site, Stream{}
	write := func(file string, appends bool) {
		if !Unresolved(file) {
			r.write(Redirect{Site: c.Site, Text: c.Text, Path: file, Append: appends, Content: Stream{Text: Unknown, Authored: true}})
		}
	}
	switch name {
	case "rmtree", "rm_rf", "rm_r", "remove_tree", "rmSync", "rmdirSync", "rm", "removeSync", "rimrafSync":
		r.run(append([]string{"rm", "-r", "--"}, first...), &c, r.frame)
	case "remove", "unlink", "unlinkSync":
		if !Unresolved(subject) {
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
	case "execute", "executescript", "query":
		r.observer.Run(&Command{Site: c.Site, Text: c.Text, Name: "sql", Args: first, walker: r.walker})
	case "system", "popen", "Popen", "run", "call", "check_call", "check_output", "getoutput", "shell_exec",
		"exec", "execSync", "spawn", "spawnSync", "execFile", "execFileSync":
		switch {
		case first[0] == Unknown:
		case len(first) > 1:
			r.run(first, &c, r.frame)
		case second[0] != Unknown:
			r.run(append([]string{first[0]}, second...), &c, r.frame)
		default:
			r.code(first[0], &c, r.frame.subshell())
		}
	}
}

// tokenize splits a program into names, strings and punctuation, and drops its comments.
func tokenize(code, language string) []token {
	javascript := !OneOf(language, "python pypy perl ruby php")
	var tokens []token
	for code != "" {
		c, n := code[0], nameLength(code)
		formatted := n == 1 && c == 'f' && len(code) > 1 && (code[1] == '"' || code[1] == '\'')
		switch {
		case formatted || c == '"' || c == '\'' || c == '`':
			t := token{kind: 's'}
			t.text, code = cutString(code[n:])
			if c == '`' && !javascript {
				t.kind = c
			} else if formatted || c == '`' {
				t.text = interpolate(t.text)
			}
			tokens = append(tokens, t)
			continue
		case n > 0:
			tokens = append(tokens, token{'n', code[:n]})
		case c == '#' && !javascript || javascript && strings.HasPrefix(code, "//"):
			line, _, _ := strings.Cut(code, "\n")
			n = len(line)
		case c != ' ' && c != '\t':
			tokens = append(tokens, token{kind: c})
		}
		code = code[max(n, 1):]
	}
	return tokens
}

func cutString(code string) (text, rest string) {
	quote := code[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(code, triple) {
		quote = triple
	}
	code = code[len(quote):]
	for i := 0; i < len(code); i++ {
		if code[i] == '\\' {
			i++
		} else if strings.HasPrefix(code[i:], quote) {
			return backslashes(code[:i]), code[i+len(quote):]
		}
	}
	return code, ""
}

// interpolate puts a placeholder for each {value} or ${value}.
func interpolate(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "{")
		if !found {
			return out.String() + text
		}
		out.WriteString(strings.TrimSuffix(before, "$") + Unknown)
		_, text, _ = strings.Cut(after, "}")
	}
}
