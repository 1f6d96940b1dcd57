package redact

import "strings"

// foreignNames are other languages' words for a password that can also name a field.
const foreignNames words = "passwort kennwort wachtwoord senha contrasena"

// foreignWords announce a password. Only ASCII is matched in either case, so some lack their first letter.
var foreignWords = []string{
	"passwort", "kennwort", "wachtwoord", "mot de passe", "mdp", "contraseña", "clave", "senha", "palavra-passe",
	"password è", "hasło", "heslo", "jelszó", "parola", "lösenord", "passord", "adgangskode", "salasana", "şifre", "Şifre",
	"kata sandi", "mật khẩu", "ароль", "κωδικός", "סיסמה", "كلمة المرور", "كلمة السر", "पासवर्ड", "รหัสผ่าน",
	"密码", "密碼", "密钥", "口令", "パスワード", "비밀번호",
}

// foreignLinks end the text just before a stated value: they are other languages' "is".
const foreignLinks words = ": ： = ist lautet is est es é è er är on to je là adalah 是 为 は 는"

// findInOtherLanguages knows no grammar. It removes an odd word soon after a word for password.
func (t *text) findInOtherLanguages() {
	for _, word := range foreignWords {
		for _, end := range occurrences(t.lower, word) {
			// A letter or two may be an ending, as in passordet and şifresi.
			if stop := skip(near(t.s, end), end, isLetter); stop-end <= 2 {
				t.foreignPassword(stop)
			}
		}
	}
}

func (t *text) foreignPassword(i int) {
	const maxWords, maxBytes = 7, 90
	line := t.s[:i+min(len(lineAfter(t.s, i)), maxBytes)]
	for range maxWords {
		i = skip(line, i, func(c byte) bool { return !isAlnum(c) && !isQuote(c) && !oneOf(c, ".,$<{[/") })
		if i >= len(line) || oneOf(line[i], ".,") {
			return
		}
		v := t.valueAt(i)
		if t.isForeignPassword(v) {
			t.removeValue(v)
			return
		}
		i = max(v.next, i+1)
	}
}

func (t *text) isForeignPassword(v value) bool {
	if len(v.text) >= 6 && looksSecret(v.text) && !isWeak(v.text) {
		return true
	}
	lead := strings.TrimRight(lineBefore(t.lower, v.opened), " ")
	link := lead[strings.LastIndexByte(lead, ' ')+1:]
	if !foreignLinks.has(link) && (all(link, isLetter) || !foreignLinks.ends(link)) {
		return false
	}
	isQuotedWord := v.quoted && t.s[v.opened] != '`' && all(v.text, isLower) && isLiteral(v.text) && kindOf(v.text) == harmless
	return isWeak(v.text) && !isLetter(at(t.s, v.next+1)) || isQuotedWord && len(v.text) >= 4 && !strings.ContainsAny(link, ":=")
}
