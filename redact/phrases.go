package redact

import "strings"

// phrases announce a secret without naming a field. Each is matched in lower case.
var phrases = []struct {
	words string
	find  func(t *text, end int)
}{
	{"identified by ", (*text).sqlPassword},
	{"_password by ", (*text).sqlPassword},
	{"convertto-securestring ", (*text).quotedString},
	{"convertto-securestring -string ", (*text).quotedString},
	{"sudo -s <<< ", (*text).quotedString},
	{"--password-stdin <<< ", (*text).quotedString},
	{"bcrypt.hash(", (*text).quotedString},
	{"bcrypt.hashsync(", (*text).quotedString},
	{"bcrypt.hashpw(", (*text).quotedString},
	{"basic auth", (*text).userAndPassword},
	{"basic ", (*text).basicCredentials},
	{"login", (*text).userAndPassword},
	{"log in", (*text).userAndPassword},
	{"sign in", (*text).userAndPassword},
	{"account", (*text).userAndPassword},
	{"creds", (*text).userAndPassword},
	{"credentials", (*text).userAndPassword},
	{"auth=(", (*text).lastArgument},
	{"auth(", (*text).lastArgument},
	{"login(", (*text).lastArgument},
	{"credential(", (*text).lastArgument},
	{"credentials(", (*text).lastArgument},
	{"getconnection(", (*text).lastArgument},
	{"jwt.sign(", (*text).lastArgument},
	{"jwt.verify(", (*text).lastArgument},
	{"wifi.begin(", (*text).lastArgument},
	{"new pdo(", (*text).thirdArgument},
	{"mysqli(", (*text).thirdArgument},
	{"mysqli_connect(", (*text).thirdArgument},
	{"mysql_connect(", (*text).thirdArgument},
	{"dbi->connect(", (*text).thirdArgument},
	{"authenticate(", (*text).lastArgument},
}

func (t *text) findPhrases() {
	for _, phrase := range phrases {
		for _, end := range occurrences(t.lower, phrase.words) {
			phrase.find(t, end)
		}
	}
}

func (t *text) quotedString(i int) {
	if v := t.valueAt(i); v.quoted && isLiteral(v.text) || looksSecret(v.text) {
		t.removeValue(v)
	}
}

func (t *text) sqlPassword(i int) {
	if isUpper(at(t.s, i-2)) {
		t.flagValue(t.valueAt(i))
	} else if words("create alter grant").within(lineBefore(t.lower, i)) {
		t.quotedString(i)
	}
}

func (t *text) basicCredentials(i int) {
	if v := t.valueAt(i); all(v.text, isBase64) && len(v.text)%4 == 0 && len(v.text) >= 8 && surprise(v.text) > 4 {
		t.removeValue(v)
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
		gap := skip(s, i, func(c byte) bool { return isBlank(c) || c == '`' })
		if at(s, gap) != '/' && (at(s, i) != ':' || isSpace(at(s, i+1))) {
			continue
		}
		v := t.valueAt(skip(s, gap+1, isBlank))
		isHost := strings.Contains(s[start:i], ".") && !strings.Contains(s[start:i], "@") || words("on under").has(wordBefore(t.lower, start))
		isWord := at(s, i) == ':' && len(v.text) >= 5 && all(v.text, isLower) && !isCommon(v.text) && words("is are with").has(wordBefore(t.lower, start))
		if !isHost && (looksSecret(v.text) || isWord) && !strings.Contains(v.text, "/") && (len(v.text) > 5 || !all(v.text, isDigit)) {
			t.removeValue(v)
		}
		return
	}
}

// lastArgument handles login("user", "…") and its like.
func (t *text) lastArgument(i int) {
	v := t.valueAt(i)
	for n := 0; n < 2 && at(t.s, v.next) == ','; n++ {
		v = t.valueAt(skip(near(t.s, v.next), v.next+1, isBlank))
		if v.quoted && at(t.s, v.next) == ')' && isLiteral(v.text) && !isVariableName(v.text) {
			t.removeValue(v)
		}
	}
}

// thirdArgument handles connect(where, "user", "…").
func (t *text) thirdArgument(i int) {
	v := t.valueAt(i)
	for range 2 {
		if at(t.s, v.next) != ',' {
			return
		}
		v = t.valueAt(skip(near(t.s, v.next), v.next+1, isBlank))
	}
	if v.quoted && isLiteral(v.text) && !isVariableName(v.text) {
		t.removeValue(v)
	}
}
