package redact

import (
	"strings"
	"unicode/utf8"
)

// remoteTools take user@host, which is no e-mail address.
const remoteTools words = "ssh scp sftp rsync mosh autossh"

// notDomains end names that only look like addresses, such as icon@2x.png and getty@tty1.service.
const notDomains words = "png jpg jpeg gif svg webp js ts css json service socket timer target patch tgz gz x local localdomain internal"

// findAddresses removes e-mail addresses.
func (t *text) findAddresses() {
	t.findAddressesAt("@")
	t.findAddressesAt("%40")
}

func (t *text) findAddressesAt(atSign string) {
	for sign, host := range occurrences(t.s, atSign) {
		start := skipBack(t.s, sign, func(c byte) bool { return isName(c) || c == '+' || c == '%' })
		start = withAccents(t.s, start)
		if at(t.s, start-1) == '\\' && start < sign {
			start++
		}
		if at(t.s, start-1) == '\'' && isLetter(at(t.s, start-2)) { // o'brien
			start = skipBack(t.s, start-1, isName)
		}
		start = skip(t.s[:sign], start, func(c byte) bool { return !isAlnum(c) && c < utf8.RuneSelf })
		domain := strings.TrimRight(t.lower[host:skip(near(t.s, host), host, isName)], ".-_")
		end := host + len(domain)
		dot := strings.LastIndexByte(domain, '.')
		if start == sign || dot < 1 || len(domain)-dot < 3 || !all(domain[dot+1:], isLetter) || notDomains.has(domain[dot+1:]) {
			continue
		}
		word := t.s[skipBack(t.s, start, isInURL):start]
		inURL := strings.Contains(word, "://") && !strings.ContainsAny(word[strings.Index(word, "://")+3:], "/?")
		hasPathOrPort := at(t.s, end) == ':' && (oneOf(at(t.s, end+1), "/~.$") || all(wordAfter(t.s, end+1), isDigit) && !isBlank(at(t.s, end+1)))
		isRemote := hasPathOrPort || t.isRemoteArgument(start)
		inURL = inURL || sign-start == reach
		if inURL || isRemote || at(t.s, end) == '(' ||
			words("git hg noreply no-reply").has(t.lower[start:sign]) {
			continue
		}
		t.remove(start, end)
		if strings.HasPrefix(t.s[end:], " / ") {
			if v := t.valueAt(end + len(" / ")); looksSecret(v.text) {
				t.removeValue(v)
			}
		}
	}
}

// withAccents moves the start of a name back over Latin letters outside ASCII.
func withAccents(s string, start int) int {
	for range 8 {
		r, size := utf8.DecodeLastRuneInString(s[:start])
		if r < 'À' || r > 'ɏ' {
			break
		}
		start = skipBack(s, start-size, isName)
	}
	return start
}

func (t *text) isRemoteArgument(i int) bool {
	line := lineBefore(t.lower, i)
	line = line[strings.LastIndexAny(line, ";|&,")+1:]
	found := false
	for word := range strings.FieldsSeq(line) {
		word = strings.TrimLeft(word, "`\"'(")
		found = remoteTools.has(word) || word == "ssh-copy-id" || found && !words("key keys access for and email").has(word)
	}
	return found
}

// cardPrefixes open the numbers of the major card networks.
const cardPrefixes words = "4 51 52 53 54 55 22 23 24 25 26 27 30 34 35 36 37 38 60 62 64 65"

// findCards removes payment card numbers: a network's prefix, its grouping and a valid check digit.
func (t *text) findCards() {
	for start, end := range runs(t.s, isDigit) {
		before := at(t.s, start-1)
		if end-start < 4 || isIdent(before) || oneOf(before, ".-/") && isAlnum(at(t.s, start-2)) {
			continue
		}
		if before == ' ' && start-1-skipBack(t.s, start-1, isDigit) == 4 && end-start == 4 {
			continue // a column in a table of numbers
		}
		digits := t.s[start:end]
		if separator := at(t.s, end); len(digits) == 4 && oneOf(separator, " -") {
			for len(digits) < 14 && at(t.s, end) == separator {
				next := skip(near(t.s, end), end+1, isDigit)
				if next-end-1 < 4 {
					break
				}
				digits, end = digits+t.s[end+1:next], next
			}
		}
		after := at(t.s, end)
		if isIdent(after) || oneOf(after, ".-") && isAlnum(at(t.s, end+1)) {
			continue
		}
		if (len(digits) == 16 || digits[0] == '3' && (len(digits) == 14 || len(digits) == 15)) && cardPrefixes.starts(digits) && passesLuhn(digits) {
			t.remove(start, end)
		}
	}
}

func passesLuhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit/5
		}
		sum += digit
	}
	return sum%10 == 0
}
