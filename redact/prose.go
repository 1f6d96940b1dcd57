package redact

import "strings"

// links join a secret's name to its value in a sentence.
const links words = "is was are to be becomes remains as = - – — -> → ist lautet es est é è"

// fillers may stand between a link and the value.
const fillers words = "now still just currently actually simply literally always probably set changed reset to been this :"

// sentence handles a name that no field syntax follows: "the password for staging is …",
// "with token …", "use … as the password", and files that put only a blank before a value.
func (t *text) sentence(n name) {
	if n.isFlag() || at(t.s, n.start-1) == '$' || at(t.s, n.start-1) == '/' && !n.isCompound() {
		return
	}
	t.valueBefore(n)
	i := n.end
	if strings.HasPrefix(t.s[i:], "'s ") {
		i += len("'s")
	}
	i = skip(near(t.s, i), i, func(c byte) bool { return isQuote(c) || c == '*' })
	if n.kind == cookie || n.kind == authorization {
		n.kind = vague
	}
	linked, qualified := false, false
	for step := 0; step < 10 && isBlank(at(t.s, i)); step++ {
		start := skip(near(t.s, i), i, isBlank)
		end := skip(near(t.s, start), start, isInWord)
		word := t.lower[start:end]
		switch {
		case word == "":
			return
		case links.has(strings.TrimSuffix(word, ":")):
			linked = true
		case linked && fillers.has(strings.TrimSuffix(word, ":")):
		case linked || step == 0:
			if v := t.valueInProse(start); t.isStated(n, v, linked, qualified) {
				t.removeValue(v)
				return
			}
			if linked || !words("for of on in at from i we you has should will must used here").has(word) {
				return
			}
			qualified = true
		case oneOf(word[len(word)-1], ".,;!?"):
			return
		default:
			linked = word[len(word)-1] == ':'
		}
		i = end
	}
}

// valueInProse reads a value without the emphasis or question mark around it.
func (t *text) valueInProse(i int) value {
	v := t.valueAt(i)
	if !v.quoted && len(v.text) > 4 && strings.HasPrefix(v.text, "**") && strings.HasSuffix(v.text, "**") {
		v.start, v.end = v.start+2, v.end-2
		v.text = t.s[v.start:v.end]
	}
	return v
}

// isStated judges the word that a sentence offers as a secret.
func (t *text) isStated(n name, v value, linked, qualified bool) bool {
	if !isLiteral(v.text) || isVariableName(v.text) || v.text[0] == '-' || strings.Contains(strings.TrimRight(v.text, "="), "=") && startsField(v.text, 0) {
		return false
	}
	lower, previous := lowerASCII(v.text), wordBefore(t.lower, n.start)
	if n.kind == vague {
		if words("api secret access private license signing encryption master").has(previous) {
			n.kind = token
		} else {
			return looksGenerated(v.text) && !isUUID(v.text) && words("key cookie auth").ends(t.lower[n.start:n.end]) &&
				!words("public cache primary gpg host idempotency").has(previous) && (linked || !all(v.text, isHex))
		}
	}
	if looksGenerated(v.text) {
		return linked || !strings.Contains(v.text, "/") || isRandom(v.text)
	}
	if all(v.text, isDigit) {
		return (n.kind == password || isCodeNumber(n)) && len(v.text) >= 4 && !units.has(wordAfter(t.lower, v.next)) &&
			(linked || len(v.text) >= 6 || previous == "with" || n.text == "PIN")
	}
	isVerb := words("pass pin secret pwd pat").has(t.lower[n.start:n.end])
	directive := words("set setx setenv env arg define").has(strings.TrimLeft(previous, "-")) && n.isCompound() ||
		words("requirepass masterauth rootpw").has(n.text) && !isCommon(lower)
	switch {
	case directive && !linked:
		return !functionWords.has(lower)
	case isVerb && !linked:
		return looksSecret(v.text) && !isWeak(v.text) && n.text != "pin" && n.text != "PASS" &&
			(!all(v.text, isName) && !strings.Contains(v.text, "/") || words("and with the my").has(previous) && all(v.text, isAlnum) ||
				strings.Contains(lineBefore(t.lower, n.start), "user"))
	case n.kind == token:
		return looksSecret(v.text) && len(v.text) >= 8 && (linked || v.quoted || count(v.text, isDigit) > 2) && !strings.Contains(v.text, "/")
	case isWeak(v.text) && !v.quoted:
		return t.endsClause(v.next) || !words("admin root guest postgres welcome shadow").has(lower)
	case looksSecret(v.text):
		return true
	case v.quoted:
		return !isSentence(v.text) && len(v.text) >= 3 && (t.s[v.opened] != '`' || !isCode(v.text) && !isCommon(lower))
	case isVerb || len(v.text) < 4 || !all(v.text, isSlug) || isCommon(lower) && strings.Count(lower, "-") < 2 || isTechnical(lower) || !t.endsClause(v.next):
		return false
	case linked:
		// "the password to Vault" is no value, but "set the password to mango" is.
		return !isCode(v.text) && (wordBefore(t.lower, v.opened) != "to" && wordBefore(t.lower, v.opened) != "as" ||
			words("set change").within(lineBefore(t.lower, v.opened))) && (!qualified || !words("the a").has(previous) || isLower(v.text[0]))
	}
	line := lineBefore(t.lower, n.start)
	return !isCode(v.text) && (previous == "with" || words("login user username").hasPartOf(line) && !functionWords.has(previous) && !words("login user").has(previous) ||
		previous == "and" && words("user username").hasPartOf(line))
}

func (t *text) endsClause(i int) bool {
	return !isBlank(at(t.s, i)) || words("and but if so for on btw - — #").has(t.lower[i+1:skip(near(t.s, i), i+1, isInWord)]) ||
		oneOf(at(t.s, i+1), "(\r\n")
}

// valueBefore handles "… is the password" and "use … as the API key".
func (t *text) valueBefore(n name) {
	line := lineBefore(t.lower, n.start)
	for _, link := range []string{" as ", " is the ", " is my ", " is our ", " for the "} {
		i := strings.LastIndex(line, link)
		if i < 0 || strings.Count(line[i+len(link):], " ") > 2 {
			continue
		}
		end := n.start - len(line) + i
		v := t.valueInProse(skipBack(t.s, end, isInWord))
		if n.kind == password && link != " for the " && looksSecret(v.text) && !isWeak(v.text) || n.kind != vague && looksGenerated(v.text) && !all(v.text, isHex) {
			t.removeValue(v)
		}
	}
}

// phrases announce a secret without naming a field. Each is matched in lower case.
var phrases = []struct {
	words string
	find  func(t *text, end int)
}{
	{"identified by ", (*text).quotedOrOdd},
	{"_password by ", (*text).quotedOrOdd},
	{"convertto-securestring ", (*text).quotedOrOdd},
	{"basic ", (*text).basicCredentials},
	{"mot de passe", (*text).foreignPassword},
	{"contraseña", (*text).foreignPassword},
	{"clave", (*text).foreignPassword},
	{"hasło", (*text).foreignPassword},
	{"lösenord", (*text).foreignPassword},
	{"şifre", (*text).foreignPassword},
	{"mật khẩu", (*text).foreignPassword},
	{"ароль", (*text).foreignPassword},
	{"密码", (*text).foreignPassword},
	{"密碼", (*text).foreignPassword},
	{"密钥", (*text).foreignPassword},
	{"パスワード", (*text).foreignPassword},
	{"비밀번호", (*text).foreignPassword},
	{"passwort", (*text).foreignPassword},
	{"senha", (*text).foreignPassword},
	{"login", (*text).userAndPassword},
	{"log in", (*text).userAndPassword},
	{"sign in", (*text).userAndPassword},
	{"creds", (*text).userAndPassword},
	{"credentials", (*text).userAndPassword},
	{"auth=(", (*text).secondArgument},
	{"auth(", (*text).secondArgument},
	{"login(", (*text).secondArgument},
	{"credential(", (*text).secondArgument},
	{"credentials(", (*text).secondArgument},
	{"authenticate(", (*text).secondArgument},
}

func (t *text) findPhrases() {
	for _, phrase := range phrases {
		for _, end := range occurrences(t.lower, phrase.words) {
			phrase.find(t, end)
		}
	}
}

func (t *text) quotedOrOdd(i int) {
	if v := t.valueAt(i); v.quoted && isLiteral(v.text) && t.s[i] != '`' || looksSecret(v.text) && isUpper(at(t.s, i-2)) {
		t.removeValue(v)
	}
}

func (t *text) basicCredentials(i int) {
	if v := t.valueAt(i); all(v.text, isBase64) && len(v.text)%4 == 0 && len(v.text) >= 8 && surprise(v.text) > 4 {
		t.removeValue(v)
	}
}

// foreignPassword removes an odd word soon after another language's word for password.
func (t *text) foreignPassword(i int) {
	if isLetter(at(t.s, i)) {
		return
	}
	line := t.s[:i+min(len(lineAfter(t.s, i)), 60)]
	for range 6 {
		i = skip(line, i, func(c byte) bool { return !isAlnum(c) && !isQuote(c) && !oneOf(c, ".,$<{[/") })
		v := t.valueAt(i)
		if i == len(line) || oneOf(line[i], ".,") {
			return
		}
		if looksSecret(v.text) && len(v.text) >= 6 && !isWeak(v.text) {
			t.removeValue(v)
			return
		}
		if i = max(v.next, i+1); i >= len(line) {
			return
		}
	}
}

// userAndPassword handles "log in with admin / …" and "credentials are admin:…".
func (t *text) userAndPassword(i int) {
	s := near(t.s, i)
	if !oneOf(at(s, i), " :") {
		return
	}
	for range 6 {
		start := skip(s, i, func(c byte) bool { return oneOf(c, " :`(") })
		i = skip(s, start, func(c byte) bool { return isName(c) || c == '@' })
		if i == start {
			return
		}
		gap := skip(s, i, isBlank)
		if at(s, gap) != '/' && (at(s, i) != ':' || isSpace(at(s, i+1))) {
			continue
		}
		v := t.valueAt(skip(s, gap+1, isBlank))
		isHost := strings.Contains(s[start:i], ".") && !strings.Contains(s[start:i], "@")
		if !isHost && looksSecret(v.text) && !strings.Contains(v.text, "/") && (len(v.text) > 5 || !all(v.text, isDigit)) {
			t.removeValue(v)
		}
		return
	}
}

// secondArgument handles login("user", "…").
func (t *text) secondArgument(i int) {
	user := t.valueAt(i)
	if at(t.s, user.next) != ',' {
		return
	}
	if v := t.valueAt(skip(near(t.s, user.next), user.next+1, isBlank)); v.quoted && isLiteral(v.text) && !isVariableName(v.text) {
		t.removeValue(v)
	}
}
