package redact

import "strings"

// publicPrefixes open random strings that are no secret: digests, public keys and ids.
const publicPrefixes words = `sha1- sha256- sha384- sha512- AAAAB3Nza AAAAC3Nza AAAAE2Vj age1 pk_live_ pk_test_ iVBORw0 R0lGOD /9j/
	toolu_ srvtoolu_ mcptoolu_ tooluse_ call_ fc_ msg_ msgbatch_ req_ resp_ rs_ run_ step_ thread_ asst_ file- file_ chatcmpl- cmpl- org- org_
	proj_ user_ session_ cus_ pi_ ch_ sub_ evt_ price_ prod_ acct_ in_ pm_ cs_ txn_ dpl_ prj_ team_ PR_kw I_kw R_kg IC_kw bafy Qm _Z`

// publicLabels come before random strings that are no secret.
const publicLabels words = `id ids uuid guid ulid cid sha sum hash digest checksum md h integrity etag fingerprint commit revision rev
	nonce cursor trace request version public pubkey rsa ed nistp page next continuation build pod container certificate`

func isInRandom(c byte) bool { return isSlug(c) || c == '+' || c == '/' }

// findRandom removes long random strings that nothing around them explains.
func (t *text) findRandom() {
	publicUntil := 0
	for start, end := range runs(t.s, isInRandom) {
		if start < publicUntil {
			continue
		}
		if strings.HasPrefix(t.s[start:], "-----BEGIN ") {
			publicUntil = t.publicBlockEnd(start)
			continue
		}
		if at(t.s, start-1) == '\\' {
			start++
		} else if strings.HasPrefix(t.s[start:end], "KEY-----") {
			start += len("KEY-----")
		}
		if end-start < 20 || !isRandom(t.s[start:end]) && !hasRandomEnd(t.s[start:end]) {
			continue
		}
		padded := skip(t.s[:min(len(t.s), end+2)], end, func(c byte) bool { return c == '=' })
		if !t.isExplained(start, end) {
			t.remove(start, padded)
		}
	}
}

// hasRandomEnd recognises the token of a vendor that has no row, such as acme_live_….
func hasRandomEnd(run string) bool {
	tail := run[strings.LastIndexAny(run, "_-")+1:]
	return len(tail) >= 24 && !strings.Contains(run, "/") && isRandom(tail)
}

func (t *text) isExplained(start, end int) bool {
	run := t.s[start:end]
	word := t.lower[skipBack(t.s, start, func(c byte) bool { return isInWord(c) && !isQuote(c) }):start]
	label := parts(wordBefore(t.s, start))
	if len(label) == 1 && label[0] == "is" {
		label = parts(wordBefore(t.s, max(0, start-len("is "))))
	}
	switch {
	case publicPrefixes.starts(run) && (run[0] != 'Q' || len(run) == 46), len(label) > 0 && publicLabels.has(label[len(label)-1]):
		return true
	case strings.Contains(word, "://"), strings.HasSuffix(word, "base64,"), strings.HasPrefix(run, "//") && at(t.s, start-1) == ':':
		return true
	case at(t.s, end) == '.' && isLetter(at(t.s, end+1)) && skip(near(t.s, end), end+1, isAlnum)-end <= 6, at(t.s, end) == '(':
		return true // a file or a function
	case !some(run, isUpper) || !some(run, isLower):
		// Pod names, ULIDs and store paths are in one case, so ask more of such a string.
		return !all(run, isAlnum) || len(run) < 28 || !some(run, isDigit) || strings.Contains(run, "01234567")
	}
	return isPath(run) || strings.Contains(run, "/") && oneOf(at(t.s, start-1), ".~") || at(t.s, start-1) == '\\' ||
		words("abcdefgh ABCDEFGH 01234567").within(run)
}

// isPath reports whether the parts between slashes are words, as those of base64 seldom are.
func isPath(run string) bool {
	if !strings.Contains(run, "/") || strings.Contains(run, "+") {
		return false
	}
	letters := 0
	for part := range strings.SplitSeq(run, "/") {
		if len(part) >= 3 && !some(part[1:], isUpper) && !some(part, isDigit) && (surprise(part) < 0 || part == "tmp") {
			letters += len(part)
		}
	}
	return letters >= 6 || letters >= 3 && run[0] == '/'
}

// isRandom reports whether s is far likelier to come from a random generator than from a person.
// Hexadecimal strings do not count: most are commit ids and digests.
func isRandom(s string) bool {
	if len(s) < 16 {
		return false
	}
	s = near(s, 0)
	long := 0
	for start, end := range runs(s, isAlnum) {
		if piece := strings.TrimPrefix(s[start:end], "0x"); len(piece) >= 6 && !all(piece[1:], isHex) {
			long += len(piece)
		}
	}
	return 2*long >= len(s) && surprise(s) >= 6+len(s)/4 && isShuffled(s)
}

// isShuffled tells mixed-case noise from names with long acronyms, such as OpAMD64VPMOVZXBQ.
func isShuffled(s string) bool {
	changes := 0
	for i := 1; i < len(s); i++ {
		if isUpper(s[i]) != isUpper(s[i-1]) || isLower(s[i]) != isLower(s[i-1]) {
			changes++
		}
	}
	return 3*changes >= len(s) || !some(s, isUpper) || !some(s, isLower)
}

// surprise is how many more bits s takes to write as an identifier than as random characters.
// It is negative for words, and about two for each character of a random string.
func surprise(s string) int {
	const tenths = 10
	perCharacter := 60 // tenths of a bit: one of 64
	oneCase := !some(s, isUpper) || !some(s, isLower)
	if oneCase {
		perCharacter = 52 // one of 36
	}
	total := 0
	for i := 1; i < len(s); i++ {
		if a, b := s[i-1], s[i]; isAlnum(a) && isAlnum(b) {
			total += tenths*pairBits(a, b, oneCase) - perCharacter
		}
	}
	return total / tenths
}

// pairBits is the cost of b after a in an identifier.
func pairBits(a, b byte, oneCase bool) int {
	switch {
	case isDigit(a) && isDigit(b):
		return 4
	case !oneCase && (isDigit(a) && isLower(b) || isLower(a) && isDigit(b)):
		return 9
	case isDigit(a) || isDigit(b), isLower(a) && isUpper(b):
		return 8
	}
	bits := int(letterBits[(a|' ')-'a'][(b|' ')-'a'] - '0')
	if isUpper(b) && !oneCase {
		bits += 2
	}
	return bits
}

// letterBits[a][b] is -log2 of the chance that letter b follows letter a, at most 9, counted
// over the distinct words in the comments of Go's standard library.
var letterBits = [26]string{
	"95459759596353959342668769", // a
	"35673999369278479446379969", // b
	"39583873494489288563589979", // c
	"48851779289577499547478979", // d
	"48435568799553857335867589", // e
	"49763399299488389455498959", // f
	"49592754499564389347489978", // g
	"29972999399767379464599969", // h
	"56455559999542369544959795", // i
	"39962999599996349939299999", // j
	"57861769299665768735697969", // k
	"38852789298399379955579939", // l
	"25772999397658439958499989", // m
	"48443628496776579833668989", // n
	"75457669697442549344455799", // o
	"39783985498499349254599979", // p
	"99799999999697779767099997", // q
	"37662769396656379544678959", // r
	"58493794396567548942497959", // s
	"39682885299678479445598959", // t
	"44564659599342649333999898", // u
	"38891899399989489889989989", // v
	"28763974399674369347998899", // w
	"47473875399969729882779579", // x
	"66574886399543529634995996", // y
	"39981999399897479979898985", // z
}
