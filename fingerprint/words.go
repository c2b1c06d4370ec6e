package fingerprint

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// idLength is the length from which a word with a digit is taken for an id and not a quantity.
	idLength        = 5
	hexLength       = 8
	maxComplaints   = 8
	complaintLength = 240
	stemLength      = 4
	maxEchoes       = 8
)

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isHex(c byte) bool { return isDigit(c) || (c|0x20 >= 'a' && c|0x20 <= 'f') }

// token is a word. Once it has a digit, it runs on through the marks in 12:30, 4.50 and 7f3a-09bc.
type token struct{ digits, letters, hexLetters, colons, points int }

func anyNumber(t token) bool { return t.digits > 0 || hexID(t) }
func anyTime(t token) bool   { return t.colons > 0 }

// hexID is what random ids look like. Hardly a word, amount or product code does.
func hexID(t token) bool {
	return t.letters > 0 && t.letters == t.hexLetters && t.digits+t.letters >= hexLength
}

// anyID leaves out amounts, times and dates.
func anyID(t token) bool {
	return hexID(t) || (t.digits > 0 && t.digits+t.letters >= idLength && t.colons+t.points == 0)
}

// mask replaces the tokens that pass test.
func mask(text string, test func(token) bool) string {
	var masked strings.Builder
	for i := 0; i < len(text); {
		var t token
		end := i
	word:
		for ; end < len(text); end++ {
			c, beforeDigit := text[end], t.digits > 0 && end+1 < len(text) && isDigit(text[end+1])
			switch {
			case isDigit(c):
				t.digits++
			case isLetter(c):
				t.letters, t.hexLetters = t.letters+1, t.hexLetters+count(isHex(c))
			case c == ':' && beforeDigit:
				t.colons++
			case (c == '.' || (c == '-' && t.letters == 0 && t.digits < idLength)) && beforeDigit:
				t.points++
			case c != '-' || t.digits == 0 || end+1 == len(text) || !isHex(text[end+1]):
				break word
			}
		}
		if end == i {
			end++
		}
		if t.digits+t.letters > 0 && test(t) {
			masked.WriteByte('#')
		} else {
			masked.WriteString(text[i:end])
		}
		i = end
	}
	return masked.String()
}

var (
	emptyPhrases = []string{"no result", "no match", "no products", "no items", "nothing found", "nothing match", "not found", "t find", " 0 result", " 0 match", "found 0 ",
		"invalid", "incorrect", " wrong "}
	searchWords = []string{"search", "find", "query", "filter", "look"}
)

func mentions(text string, phrases []string) bool {
	text = " " + strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// asEchoes returns the lines of what the agent wrote, longest first.
func asEchoes(written ...string) (echoes []string) {
	for _, text := range written {
		for echo := range strings.Lines(text) {
			echo = strings.TrimSpace(echo)
			if echo != "" && len(echoes) < maxEchoes {
				echoes = append(echoes, echo)
			}
		}
	}
	slices.SortFunc(echoes, func(a, b string) int { return len(b) - len(a) })
	return slices.Compact(echoes)
}

func without(text string, echoes []string) string {
	for _, echo := range echoes {
		text = strings.ReplaceAll(text, echo, "")
	}
	return text
}

func stems(text string) []string {
	var found []string
	for _, word := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if letters := []rune(word); len(word) >= 3 {
			found = append(found, string(letters[:min(len(letters), stemLength)]))
		}
	}
	return found
}

// resembles reports whether two queries look like the same question in other words.
// "order 17" and "order 18" are different questions.
func resembles(a, b string) bool {
	if mask(a, anyNumber) == mask(b, anyNumber) {
		return a == b
	}
	theirs := stems(b)
	return slices.ContainsFunc(stems(a), func(stem string) bool { return slices.Contains(theirs, stem) })
}

// headsALine reports whether a line is about the query, as a result is, and does not just quote it.
func headsALine(text, query string) bool {
	for line := range strings.Lines(text) {
		if rest, found := strings.CutPrefix(line, query); found && rest != "" && (rest[0] == ' ' || rest[0] == ':') {
			return true
		}
	}
	return false
}
