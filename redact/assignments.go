package redact

import "strings"

// assignment judges what follows the assigner at i.
func (t *text) assignment(n name, assigner string, i int) bool {
	after := i + len(assigner)
	start := skip(near(t.s, after), after, isBlank)
	if strings.HasPrefix(t.s[after:], "** ") {
		start = after + len("** ")
	}
	v := t.valueAt(start)
	if below := t.valueAt(skip(near(t.s, start), start, isSpace)); v.text == "" && assigner == ":" && n.kind != vague &&
		looksSecret(below.text) && !isWeak(below.text) && !strings.ContainsAny(below.text, "=:(") && oneOf(at(t.s, below.next), ",\r\n") {
		t.removeValue(below)
		return true
	}
	if end := strings.Index(v.text, "%26"); assigner == "%3D" {
		// A field in a URL that is itself a parameter.
		if assigner = "="; end >= 0 {
			v = readValue(t.s[:start+end], start)
		}
	}
	if inner := t.valueAt(v.end); !v.quoted && inner.quoted && wrappers.has(v.text) {
		v = inner
	}
	if n.text == "PASS" && assigner == ":" || assigner == ":" && at(t.s, after) == ':' {
		return true // a test's result, or a path in C++ or Rust
	}
	if n.kind == password && t.passphrase(n, start) {
		return true
	}
	// In `grep "password=" file` the quote closes a string and opens no value.
	if v.quoted && !some(t.s[n.end:i], isQuote) && isQuote(t.s[start]) && at(t.s, n.start-1) == t.s[start] && !isAlnum(at(t.s, start+1)) {
		return true
	}
	switch {
	case strings.HasPrefix(v.text, ".*"):
		// a pattern, as in sed 's/TOKEN=.*/TOKEN=…/'
	case v.quoted:
		t.quotedValue(n, v)
	case n.kind == authorization:
		t.credentials(start)
	case n.kind == cookie:
		t.cookies(start)
	case assigner == ":" && words("| |- > >-").has(lineAfter(t.s, start)):
		t.blockScalar(n, start)
	case assigner == "=" && start > after && i == n.end && !looksSecret(v.text):
		// NAME= command
	case assigner == "=" && start == after && i == n.end, assigner == ":-":
		if v = t.withLaterWords(n, v); t.isSetting(n, v) {
			t.removeValue(v)
		}
	case assigner == "=" || assigner == ":" || assigner == "：" || assigner == "?=" || assigner == "=>" || assigner == ":=" && n.isConstant():
		if start == after && assigner == ":" && (!looksSecret(v.text) || at(t.s, n.start-1) == ':') {
			break // a scope or part of an ARN, as in secret:read
		}
		if t.isEntry(n, v) {
			t.removeValue(v)
		}
	}
	return true
}

// wrappers turn a string literal into another type.
const wrappers words = "[]byte( String( String::from( SecretStr( Secret( Some( Buffer.from( aws.String( ["

func (t *text) quotedValue(n name, v value) {
	switch {
	case n.kind == authorization:
		t.credentials(v.start)
		return
	case n.kind == cookie:
		t.cookies(v.start)
		return
	case words("bearer basic").has(lowerASCII(wordAfter(v.text, 0))) && some(v.text, isBlank):
		t.credentials(v.start)
		return
	case !isLiteral(v.text) || isVariableName(v.text), strings.HasPrefix(v.text, "-----BEGIN "): // findPrivateKeys keeps a key's frame
		return
	case isSentence(v.text) && (!n.isConstant() || at(t.s, n.end) != '=' || !isLower(v.text[0])):
		return
	}
	var secret bool
	switch n.kind {
	case vague:
		secret = isKeyMaterial(n, v.text)
	case token:
		secret = looksSecret(v.text) || looksGenerated(v.text) || len(v.text) >= 10 && !isLabel(n, v.text) && !isCommon(lowerASCII(v.text)) && !commonWords.hasPartOf(v.text) ||
			n.isCompound() && len(v.text) >= 3 && !isLabel(n, v.text)
	default:
		secret = len(v.text) >= 3 && !isLabel(n, v.text)
	}
	if secret {
		t.removeValue(v)
	}
}

// isLabel reports whether a string names or describes its field, as in "password": "Password".
func isLabel(n name, v string) bool {
	if n.kind == password && (v == "password" || v == "secret") {
		return false
	}
	if some(v, isDigit) {
		return false
	}
	return typeNames.has(lowerASCII(v)) || !some(v, isLetter) ||
		strings.HasSuffix(lowerASCII(strings.Join(parts(n.text), "")), strings.Join(parts(v), "")) ||
		words("Contraseña Passwort Senha Wachtwoord Hasło Lösenord").has(v) || strings.HasPrefix(v, "X-")
}

// isKeyMaterial judges the value of a vague name. A bare "key" often holds a digest or an id.
func isKeyMaterial(n name, v string) bool {
	if isUUID(v) && words("session sid code").hasPartOf(n.text) {
		return false
	}
	if words("password passwd").hasPartOf(n.text) && n.isConstant() && len(v) >= 8 && !all(v, isDigit) {
		return looksSecret(v)
	}
	if n.text == "key" && (isUUID(v) || strings.ContainsAny(v, "/:-") && !isRandom(v)) {
		return false
	}
	if strings.HasSuffix(lowerASCII(n.text), "auth") && strings.ContainsAny(v, ":/") {
		return looksSecret(v)
	}
	return looksGenerated(v) || n.isConstant() && n.isCompound() && len(v) >= 8 && all(v, isAlnum) && looksSecret(v)
}

// isSetting judges NAME=value, as in a shell, a URL or a connection string.
func (t *text) isSetting(n name, v value) bool {
	if at(t.s, n.start-1) == ';' && strings.HasPrefix(v.text, "{") && looksSecret(strings.Trim(v.text, "{}")) {
		return true // braces are the quotes of ODBC and JDBC
	}
	if !isLiteral(v.text) || v.text[0] == '=' {
		return false
	}
	if n.kind == vague {
		return isKeyMaterial(n, v.text) || oneOf(at(t.s, n.start-1), "?&") && isKeyParameter(v.text)
	}
	inConnectionString := n.kind == password && at(t.s, n.start-1) == ';'
	if len(v.text) < 3 && !inConnectionString || isVariableName(v.text) {
		return false
	}
	before := at(t.s, skipBack(t.s, n.start, isBlank)-1)
	isArgument := oneOf(before, "(,") && oneOf(at(t.s, v.next), ",)") || at(t.s, v.next) == ',' && !isInLine(at(t.s, v.next+1))
	inOptions := at(t.s, n.start-1) == ',' && isAlnum(at(t.s, v.next+1))
	switch {
	case isArgument && !inOptions:
		return looksSecret(v.text) && !isWeak(v.text)
	case n.isConstant() || n.isFlag() || oneOf(at(t.s, n.start-1), "?&;"):
		isLookup := strings.ContainsAny(v.text, "([") || strings.Contains(v.text, ".") && kindOf(v.text) != harmless
		return !isLookup || !isCode(v.text)
	case isCode(v.text):
		return all(v.text, isIdent) && v.text != n.text && (kindOf(v.text) == harmless || strings.Contains(n.text, ".") && !strings.HasPrefix(n.text, "self."))
	}
	return n.kind == password || n.isCompound() || looksSecret(v.text) || len(v.text) >= 8
}

// isEntry judges `name: value` and `name = value`, which may be configuration, code or prose.
func (t *text) isEntry(n name, v value) bool {
	isBareToken := n.kind == token && !n.isCompound()
	switch {
	case !isLiteral(v.text) || isVariableName(v.text):
		return false
	case n.kind == vague:
		return isKeyMaterial(n, v.text)
	case all(v.text, isDigit):
		return len(v.text) >= 6 || len(v.text) >= 4 && n.kind == password || len(v.text) >= 3 && isCodeNumber(n)
	case isBareToken && isShortCommit(v.text) && wordAfter(t.s, v.next) != "":
		return false // a commit that opens a sentence
	case looksSecret(v.text) || looksGenerated(v.text):
		return true
	case len(v.text) < 4, !some(v.text, isLetter), isTechnical(lowerASCII(v.text)):
		return false
	case isBareToken && surprise(v.text) < 3 && !strings.Contains(v.text, "-"):
		return false // a lexer's token
	}
	return t.isWordEntry(n, v)
}

// isWordEntry takes a word for a value only when it is all that the entry holds, or stands beside a user.
func (t *text) isWordEntry(n name, v value) bool {
	rest := strings.TrimSpace(lineAfter(t.s, v.next))
	lower := lowerASCII(v.text)
	if rest != "" && rest[0] != '#' && !isQuote(at(t.s, v.next)) && !strings.HasPrefix(rest, `\n`) {
		return n.kind == password && at(t.s, n.end) == ':' && all(v.text, isLower) && !isCode(v.text) && !isCommon(lower) &&
			(oneOf(rest[0], ".)") || words("user login admin @").within(lineBefore(t.lower, n.start)))
	}
	yaml := at(t.s, n.end) == ':'
	if isCode(v.text) {
		return yaml && all(v.text, isIdent) && (n.isConstant() || v.text == "password" || v.text == "secret" ||
			n.kind == password && !hasStem(lower) && !typeNames.hasPartOf(v.text) && !commonWords.hasPartOf(v.text))
	}
	if isUpper(v.text[0]) && kindOf(v.text) != harmless || typeNames.has(strings.TrimRight(lower, "?![]")) {
		return false
	}
	indented := all(lineBefore(t.s, n.start), isBlank) && isLower(n.text[0])
	return !isCommon(lower) || yaml && ((n.isConstant() || indented) && isLower(v.text[0]) || strings.Contains(lower, "-") && n.isCompound())
}

// isCodeNumber reports whether a name is that of a short secret number.
func isCodeNumber(n name) bool { return words("pin otp totp cvv cvc code").ends(lowerASCII(n.text)) }

// isKeyParameter judges a vaguely named parameter of a URL, where keys are shorter than elsewhere.
func isKeyParameter(v string) bool {
	isShortKey := len(v) >= 10 && all(v, isAlnum) && some(v, isLower) && some(v, isUpper) && surprise(v) > 4
	return isShortKey || len(v) >= 16 && looksSecret(v) && !all(v, isDigit)
}

// withLaterWords extends a password over blanks where they do not end it: in a connection
// string, and in an argument such as -e "PASSWORD=two words".
func (t *text) withLaterWords(n name, v value) value {
	if n.kind != password || v.text == "" || at(t.s, v.next) != ' ' {
		return v
	}
	s := near(t.s, v.start)
	end := skip(s, v.next, func(c byte) bool { return isInLine(c) && !isQuote(c) && !oneOf(c, ";=") })
	opener, closer := at(s, n.start-1), at(s, end)
	inConnectionString := opener == ';' && isUpper(n.text[0]) && !n.isConstant() && (closer == ';' || isQuote(closer) && isInWord(s[end-1]))
	inArgument := isQuote(opener) && closer == opener && words("-e --env -d -F --data-urlencode --from-literal Environment").has(wordBefore(s, n.start))
	if inConnectionString || inArgument {
		v.end, v.next, v.text = end, end, s[v.start:end]
	}
	return v
}
