package redact

// cardPrefixes open the numbers of the major card networks.
const cardPrefixes words = "4 51 52 53 54 55 22 23 24 25 26 27 30 34 35 36 37 38 60 62 64 65 67"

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
		if separator := at(t.s, end); len(digits) == 4 && oneOf(separator, " -.") {
			for len(digits) < 14 && at(t.s, end) == separator {
				next := skip(near(t.s, end), end+1, isDigit)
				if next-end-1 < 4 {
					break
				}
				digits, end = digits+t.s[end+1:next], next
			}
		}
		// Some networks' numbers have three digits more.
		if tail := skip(near(t.s, end), end+1, isDigit); len(digits) == 16 && tail-end == 4 && t.s[end] == at(t.s, start+4) && isCardNumber(digits+t.s[end+1:tail]) {
			digits, end = digits+t.s[end+1:tail], tail
		}
		after := at(t.s, end)
		if isIdent(after) || oneOf(after, ".-") && isAlnum(at(t.s, end+1)) {
			continue
		}
		if isCardNumber(digits) {
			t.remove(start, end)
		}
	}
}

func isCardNumber(digits string) bool {
	switch len(digits) {
	case 14, 15:
		return digits[0] == '3' && cardPrefixes.starts(digits) && passesLuhn(digits)
	case 16:
		return cardPrefixes.starts(digits) && passesLuhn(digits)
	case 19:
		return words("62 67").starts(digits) && passesLuhn(digits)
	}
	return false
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
