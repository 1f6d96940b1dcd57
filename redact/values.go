package redact

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// value is a quoted string or a bare word that may be a secret.
type value struct {
	span          // without its quotes
	text   string // at most reach bytes of it
	opened int    // where it starts, quotes included
	next   int    // where the text goes on
	quoted bool
}

var quotePairs = [][2]string{
	{`"""`, `"""`}, {`'''`, `'''`}, {`"`, `"`}, {`'`, `'`}, {"`", "`"}, {`\"`, `\"`}, {`$'`, `'`}, {`b"`, `"`}, {`b'`, `'`},
	{`r"`, `"`}, {`r'`, `'`}, {`N'`, `'`}, {`@"`, `"`}, {"“", "”"}, {"‘", "’"}, {"„", "“"}, {"«", "»"}, {"「", "」"},
}

// valueAt reads the value that starts at i, as far as is needed to judge it.
func (t *text) valueAt(i int) value { return readValue(near(t.s, i), min(i, len(t.s))) }

// removeValue removes all of a value, however long it is, unless it is in the last one removed.
func (t *text) removeValue(v value) {
	if n := len(t.secrets); n > 0 && t.secrets[n-1].start <= v.start && v.start < t.secrets[n-1].end {
		return
	}
	if v.next-v.opened > reach-8 {
		v = readValue(t.s, v.opened)
	}
	t.remove(v.start, v.end)
}

func readValue(s string, i int) value {
	for _, pair := range quotePairs {
		if !strings.HasPrefix(s[i:], pair[0]) {
			continue
		}
		start := i + len(pair[0])
		end := start
		for end < len(s) && isInLine(s[end]) && !strings.HasPrefix(s[end:], pair[1]) {
			if s[end] == '\\' && oneOf(at(s, end+1), `\"`) {
				end++
			}
			end++
		}
		next := end
		if strings.HasPrefix(s[end:], pair[1]) {
			next += len(pair[1])
		}
		return value{span{start, end}, s[start:end], i, next, true}
	}
	end := bareEnd(s, i)
	return value{span{i, end}, s[i:end], i, end, false}
}

// bareEnd finds the end of an unquoted value. Punctuation ends it only where it reads as syntax,
// because passwords hold punctuation too.
func bareEnd(s string, start int) int {
	end, depth := start, 0
scan:
	for ; end < len(s); end++ {
		c, next := s[end], at(s, end+1)
		switch {
		case isSpace(c), c == '"', c == '`', c == '\'' && !isAlnum(next), c == '<' && next == '/':
			break scan
		case c == '\\' && (oneOf(next, `"nr`) || isSpace(next)):
			break scan
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(s[end:])
			if r >= '\u2000' || r == '\u00a0' {
				break scan
			}
			end += size - 1
		case oneOf(c, ";&,|"):
			if isSpace(next) || isQuote(next) || next == c || startsField(s, end+1) {
				break scan
			}
		case oneOf(c, "([{"):
			depth++
		case oneOf(c, ")]}"):
			if depth--; depth < 0 && !isAlnum(next) {
				break scan
			}
		}
	}
	if end-start > 1 && oneOf(s[end-1], ".:") && s[end-2] != '.' {
		end--
	}
	return end
}

// startsField reports whether name= or Two Words= stands at i.
func startsField(s string, i int) bool {
	s = s[:min(len(s), i+40)]
	end := skip(s, i, isName)
	if at(s, end) == ' ' && isUpper(at(s, i)) {
		end = skip(s, end+1, isLetter)
	}
	return end > i && at(s, end) == '='
}

// isLiteral reports whether v is a value at all, and not something that stands for one.
func isLiteral(v string) bool {
	lower := lowerASCII(v)
	return some(v, func(c byte) bool { return isAlnum(c) || c >= utf8.RuneSelf }) && !oneOf(v[0], " \t,;)]}") &&
		!nonValues.has(lower) && !words(`\x0 \xf \u`).within(lower) && !isReference(v) && !isPlaceholder(lower) && !isLocation(lower)
}

func isReference(v string) bool {
	last := v[len(v)-1]
	switch {
	case words("${ $( {{ #{ <% %( $env: $ENV ENC[ ENC( !vault !Ref !Sub !secret").within(v):
		return true
	case v[0] == '$':
		rest := strings.TrimLeft(v[skip(v, 1, isIdent):], "\\")
		return rest == "" || oneOf(rest[0], ".[:/-, ") || rest[0] == '$' && !isDigit(v[1]) && !some(rest, isLower)
	case v[0] == '%':
		return last == '%' || len(v) <= 3 || v[2] == '\\' || v[2] == ' '
	case v[0] == '<':
		return last == '>' || all(v[1:], isSlug) || at(v, 1) == '<'
	case v[0] == '{' || v[0] == '[' || v[0] == '(':
		return oneOf(last, "}])") || all(v[1:], isName) || at(v, 1) == '#'
	}
	return strings.HasPrefix(v, `\$`) || words("process.env os.environ import.meta secrets. var. env.").starts(v)
}

func isPlaceholder(lower string) bool {
	if words("xxxx *** ... … ••• redacted placeholder").within(lower) || strings.Trim(lower, "x") == "" {
		return true
	}
	return !some(lower, isDigit) && !strings.ContainsAny(lower, "!@#") && (words("your insert_ insert- replace paste_ paste- enter_ enter-").starts(lower) || words("_here -here").ends(lower))
}

// isLocation reports whether a value says where a secret is kept.
func isLocation(lower string) bool {
	if lower[0] == '/' {
		return !strings.ContainsAny(lower, "+=") && !isRandom(lower)
	}
	return words(`./ ../ ~/ @/ @. c:\ arn: vault: env: file: ssm: projects/ secret/`).starts(lower) ||
		strings.Contains(lower, "://") || fileEndings.ends(lower)
}

// isCode reports whether an unquoted value reads as an expression.
func isCode(v string) bool {
	if oneOf(at(v, 0), "*&[") && (strings.Contains(v, ".") || strings.Contains(v, "]")) && !strings.ContainsAny(v, "!@#$%") {
		return true // a pointer or an array type
	}
	v = strings.TrimLeft(v, "&*!@:[]-+^<")
	end := skip(v, 0, isIdent)
	if end == 0 || isDigit(v[0]) {
		return false
	}
	head, rest := v[:end], v[end:]
	if rest == "" {
		return isIdentifier(head) || typeNames.has(head)
	}
	switch {
	case oneOf(rest[0], "([{<"):
		return isIdentifier(head) || all(head, isLetter) || oneOf(v[len(v)-1], "([{)]}>")
	case words(":: -> ?. !(").starts(rest):
		return true
	}
	return rest[0] == '.' && isLetter(at(rest, 1)) && !isRandom(v) &&
		(!some(v, isDigit) || strings.ContainsAny(v, "([_") || len(head) <= 4)
}

// isIdentifier reports whether v is a name of several words, or a name for a secret.
func isIdentifier(v string) bool {
	if !all(v, isIdent) || len(v) >= 10 && surprise(v) > 4 || words("my super").starts(lowerASCII(v)) {
		return false
	}
	if some(v, isDigit) {
		return isTechnical(lowerASCII(v))
	}
	return len(parts(v)) > 1 || v[0] == '_' || kindOf(v) != harmless && len(v) <= len("password") && !isWeak(v) ||
		words("password secret pass").has(lowerASCII(v))
}

// isJoinedWords reports whether v is like BlueFalcon: an identifier in form, but of no programmer's words.
func isJoinedWords(v string) bool {
	return all(v, isLetter) && (len(parts(v)) >= 4 && kindOf(v) == harmless ||
		len(parts(v)) > 1 && !hasStem(lowerASCII(v)) && !slices.ContainsFunc(parts(v), isCommon))
}

// isVariableName reports whether v is written like API_TOKEN.
func isVariableName(v string) bool {
	return all(v, isIdent) && !some(v, isLower) && (strings.Contains(v, "_") && count(v, isDigit) < 3 && !isDigit(v[len(v)-1]) || all(v, isLetter) && kindOf(v) != harmless)
}

// isWeak reports whether v is one of the passwords that people choose most.
func isWeak(v string) bool { return weakPasswords.has(lowerASCII(v)) }

// looksSecret reports whether a word is unlike language, so that a mere hint makes it a secret.
func looksSecret(v string) bool {
	if len(v) < 4 || some(v, isSpace) || !isLiteral(v) || isCode(v) && !isWeak(v) || v[0] == '-' || isTechnical(lowerASCII(v)) {
		return false
	}
	if !some(v, isLetter) {
		return all(v, isDigit) || count(v, isDigit) >= 4 && strings.ContainsAny(v, "!@#$%^&*")
	}
	inner := strings.Trim(v, "!?*&")
	return isWeak(v) || some(v, isDigit) || strings.ContainsAny(inner, "!@#$%^&*+~") ||
		len(v) >= 10 && all(v, isLetter) && surprise(v) > 8 || isRandom(v) ||
		isUpper(v[0]) && v[len(v)-1] == '!' && !isCommon(lowerASCII(inner))
}

// looksGenerated reports whether a word is long and made by a machine.
func looksGenerated(v string) bool {
	if len(v) < 12 || some(v, isSpace) || !isLiteral(v) || isCode(v) {
		return false
	}
	for start, end := range runs(v, isAlnum) {
		if piece := v[start:end]; len(piece) >= 12 && (all(piece, isHex) && !all(piece, isDigit) || surprise(piece) > 4) {
			return true
		}
	}
	return isUUID(v) || isRandom(v)
}

func isUUID(v string) bool {
	return len(v) == 36 && strings.Count(v, "-") == 4 && count(v, isHex) == 32
}

// isTechnical reports whether a word with digits is a term, a version, a date or a quantity.
func isTechnical(lower string) bool {
	if !some(lower, isDigit) {
		return false
	}
	number := skip(lower, 0, func(c byte) bool { return isDigit(c) || oneOf(c, ".-+:/") })
	if number > 0 && (units.has(lower[number:]) || number == 11 && at(lower, 4) == '-' || number == 10 && at(lower, 10) == 't') {
		return true
	}
	if strings.HasPrefix(strings.TrimPrefix(lower, "-"), "0x") && len(lower) <= 18 {
		return true
	}
	if lower[0] == 'v' && strings.Trim(lower[1:], "0123456789.") == "" || lower[0] == '#' && all(lower[1:], isDigit) {
		return true
	}
	if file, _, ok := strings.Cut(lower, ":"); ok && fileEndings.ends(file) {
		return true
	}
	return technicalTerms.starts(strings.ReplaceAll(strings.ReplaceAll(lower, "-", ""), "_", "")) && len(lower) < 24
}

// isCommon reports whether a word is one that sentences about secrets use.
func isCommon(lower string) bool {
	if weakPasswords.has(lower) {
		return false
	}
	lower = lower[strings.LastIndexByte(lower, '-')+1:]
	return functionWords.has(lower) || commonWords.has(lower) || commonWords.has(strings.TrimSuffix(lower, "s")) ||
		nonValues.has(lower) || typeNames.has(strings.TrimSuffix(lower, "s")) || len(lower) > 4 && wordEndings.ends(lower) || strings.Contains(lower, "'")
}

// isSentence reports whether a quoted string is a message or a label, and not a passphrase.
func isSentence(v string) bool {
	if !some(v, isBlank) {
		return false
	}
	return words("password passwords token tokens key passwort passe contrase the your must is not be to of for required invalid enter please").hasPartOf(v) ||
		some(v, func(c byte) bool { return c >= utf8.RuneSelf }) || strings.HasSuffix(v, ".") || strings.HasSuffix(v, ": ")
}
