package redact

import (
	"slices"
	"strings"
	"unicode/utf8"
)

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
	return words("password passwords token tokens api passwort passe contrase the your must is not be to of for required invalid enter please").hasPartOf(v) ||
		some(v, func(c byte) bool { return c >= utf8.RuneSelf }) || strings.HasSuffix(v, ".") || strings.HasSuffix(v, ": ")
}

// hasPasswordSymbol reports whether a word mixes in symbols as P@ssw0rd does, and as deploy@web1,
// pkg@18 and issue#12 do not.
func hasPasswordSymbol(word string) bool {
	stem := strings.TrimRight(word, "0123456789")
	switch {
	case !strings.ContainsAny(word, "!@#$"), strings.Contains(word, "&#"), strings.HasSuffix(stem, "#"):
		return false
	case isUpper(word[0]):
		return true
	}
	return strings.IndexByte(word, '@') < 2 && (stem == word || !strings.HasSuffix(stem, "!"))
}

// isWordAndNumber recognises Summer2024 and mango123.
func isWordAndNumber(word string) bool {
	stem := strings.TrimRight(word, "0123456789")
	number := word[len(stem):]
	return all(stem, isLetter) && !some(stem[1:], isUpper) && !words("user test issue").has(stem) &&
		(strings.HasPrefix(number, "123") || len(number) == 4 && words("19 20").starts(number))
}

// isLeet recognises s3cr3t and passw0rd, where digits stand for vowels in the middle of a word.
func isLeet(word string) bool {
	for i := 1; i < len(word); i++ {
		if oneOf(word[i], "03") && isLower(word[i-1]) && isLower(at(word, i+1)) {
			return count(word, isHex) < len(word) && !strings.Contains(word, "s3") || strings.Contains(word, "s3c")
		}
	}
	return false
}

// hasAssignment reports whether v holds an equals sign that is not base64's padding.
func hasAssignment(v string) bool { return strings.Contains(strings.TrimRight(v, "="), "=") }

// isShortCommit recognises an abbreviated commit id. A word and a number, such as abc12345, is none.
func isShortCommit(v string) bool {
	return len(v) >= 7 && len(v) <= 12 && all(v, isHex) && !all(v, isDigit) && !some(v, isUpper) && !isWordAndNumber(v)
}
