package redact

import "strings"

// pairedValue handles a name that is itself a value, as in <add key="Password" value="…"/> and
// in the two lines of a Kubernetes environment variable.
func (t *text) pairedValue(n name, i int) bool {
	if !words("name key parameterkey id variable").has(strings.TrimLeft(wordBefore(t.lower, n.start), "-")) &&
		at(t.s, n.start-1) != '/' && !strings.HasSuffix(t.s[:n.end], `type="password`) {
		return false
	}
	s := near(t.lower, i)
	i = skip(s, i, func(c byte) bool { return isSpace(c) || oneOf(c, `,"'-{`) })
	label := wordAfter(s, i)
	if !words("value parametervalue default").has(label) {
		return false
	}
	i += len(label)
	if isQuote(at(s, i)) {
		i++
	}
	v := t.valueAt(skip(s, i, func(c byte) bool { return oneOf(c, " :=") }))
	if v.quoted {
		t.quotedValue(n, v)
	} else if isLiteral(v.text) && (n.kind != vague || looksGenerated(v.text)) {
		t.removeValue(v)
	}
	return true
}

// element handles <password>…</password> and a property list's <key>…</key><string>…</string>.
func (t *text) element(n name) bool {
	if at(t.s, n.start-1) == '/' {
		return true
	}
	s := near(t.s, n.end)
	start := skip(s, n.end, func(c byte) bool { return c != '>' }) + 1
	if start > len(s) {
		return false
	}
	start = skip(s, start, isSpace)
	closer := "</"
	if strings.HasPrefix(s[start:], "<![CDATA[") {
		start, closer = start+len("<![CDATA["), "]]>"
	}
	end := skip(t.s, start, func(c byte) bool { return c != '<' && c != '>' && isInLine(c) && c != closer[0] })
	if body := t.s[start:end]; strings.HasPrefix(strings.TrimLeft(near(t.s, end)[end:], " \t\r\n"), closer) &&
		isLiteral(body) && !isSentence(body) && !isLabel(n, body) && (n.kind != vague || looksGenerated(body)) {
		t.remove(start, end)
	}
	return true
}

// blockScalar removes the lines of a YAML block that are indented under a name.
func (t *text) blockScalar(n name, i int) {
	indent := len(lineBefore(t.s, n.start))
	for i = skip(t.s, i, isInLine); n.kind != vague; {
		start := skip(t.s, i, isSpace)
		i = skip(t.s, start, isInLine)
		line := t.s[start:i]
		if len(lineBefore(t.s, start)) <= indent || !isLiteral(line) || some(line, isBlank) {
			return
		}
		t.remove(start, i)
	}
}
