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
	{"<<<", (*text).hereString},
	{"encrypt_string ", (*text).quotedString},
	{".fill(", (*text).typedPassword},
	{".type(", (*text).typedPassword},
	{".send_keys(", (*text).typedPassword},
	{".sendkeys(", (*text).typedPassword},
	{"insert into ", (*text).insertedRow},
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
	{"jwt.sign(", (*text).secondArgument},
	{"jwt.verify(", (*text).secondArgument},
	{"jwt.encode(", (*text).secondArgument},
	{"jwt.decode(", (*text).secondArgument},
	{"wifi.begin(", (*text).lastArgument},
	{"new pdo(", (*text).thirdArgument},
	{"mysqli(", (*text).thirdArgument},
	{"mysqli_connect(", (*text).thirdArgument},
	{"mysql_connect(", (*text).thirdArgument},
	{"dbi->connect(", (*text).thirdArgument},
	{"authenticate(", (*text).lastArgument},
	{"create_user(", (*text).thirdArgument},
	{"create_superuser(", (*text).thirdArgument},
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
		lead := wordBefore(t.lower, start)
		isAnnounced := at(s, i) == ':' && words("is are with").has(lead) || at(s, gap+1) == ' ' && words("are creds credentials").has(lead)
		isWord := isAnnounced && len(v.text) >= 5 && all(v.text, isLower) && !isCommon(v.text)
		if !isHost && (looksSecret(v.text) || isWord) && !strings.Contains(v.text, "/") && (len(v.text) > 5 || !all(v.text, isDigit)) {
			t.removeValue(v)
		}
		return
	}
}
