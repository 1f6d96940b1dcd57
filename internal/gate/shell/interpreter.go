package shell

import (
	"path"
	"slices"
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
		r.spawns = !OneOf(c.Name, "python pypy") || slices.ContainsFunc(r.tokens, func(t token) bool { return OneOf(t.text, "os subprocess") })
		r.frame.stdin, r.frame.stdout = Stream{}, nil
		r.read()
	}
	return true
}

// tokenize splits a program into names, strings and punctuation, and drops its comments.
func tokenize(code, language string) []token {
	javascript := !OneOf(language, "python pypy perl ruby php")
	var tokens []token
	for code != "" {
		c, n := code[0], nameLength(code)
		prefixed := OneOf(code[:n], "f r b rf fr") && strings.IndexAny(code[n:min(n+1, len(code))], `"'`) == 0
		formatted := prefixed && strings.Contains(code[:n], "f")
		switch {
		case prefixed || c == '"' || c == '\'' || c == '`':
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
