package fingerprint

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// idLength is the length from which a word with a digit is taken for an id and not a quantity.
	idLength        = 6
	maxComplaints   = 8
	complaintLength = 240
	stemLength      = 4
)

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// maskTokens replaces each word that has a digit and at least shortest characters, and each long run of hex letters.
func maskTokens(text string, shortest int) string {
	var masked strings.Builder
	for i := 0; i < len(text); {
		end, digits, hex := i, false, true
		for ; end < len(text); end++ {
			c := text[end]
			joins := (c == '-' || c == '.' || c == ':') && digits && end+1 < len(text) && (isDigit(text[end+1]) || (c == '-' && isLetter(text[end+1])))
			if !isDigit(c) && !isLetter(c) && !joins {
				break
			}
			digits, hex = digits || isDigit(c), hex && c|0x20 <= 'f'
		}
		switch {
		case end == i:
			masked.WriteByte(text[i])
			end++
		case (digits && end-i >= shortest) || (hex && end-i >= 8):
			masked.WriteByte('#')
		default:
			masked.WriteString(text[i:end])
		}
		i = end
	}
	return masked.String()
}

// isComplaint reports whether a line reads like an error message. It runs on every line of every page.
func isComplaint(line string) bool {
	if len(line) > complaintLength {
		return false
	}
	var word [11]byte
	length := 0
	for i := 0; i <= len(line); i++ {
		if i < len(line) && isLetter(line[i]) {
			if length < len(word) {
				word[length] = line[i] | 0x20
			}
			length++
			continue
		}
		if length >= 4 && length <= len(word) {
			switch string(word[:length]) {
			case "error", "failed", "failure", "wrong", "invalid", "incorrect", "unable", "cannot", "couldn", "denied", "declined",
				"sorry", "oops", "again", "unavailable", "timeout", "exception", "fehler", "erreur", "errore", "erro":
				return true
			}
		}
		length = 0
	}
	return false
}

var (
	emptyPhrases = []string{"no result", "no match", "no products", "no items", "nothing found", "nothing match", "not found", "t find", " 0 result", " 0 match", "found 0 "}
	searchWords  = []string{"search", "find", "query", "filter", "look"}
)

func mentions(text string, phrases []string) bool {
	text = " " + strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// without removes the agent's own words from text, longest first.
func without(text string, echoes []string) string {
	echoes = slices.SortedFunc(slices.Values(echoes), func(a, b string) int { return len(b) - len(a) })
	for _, echo := range echoes {
		if echo = strings.TrimSpace(echo); echo != "" {
			text = strings.ReplaceAll(text, echo, "")
		}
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
	if maskTokens(a, 1) == maskTokens(b, 1) {
		return a == b
	}
	theirs := stems(b)
	return slices.ContainsFunc(stems(a), func(stem string) bool { return slices.Contains(theirs, stem) })
}
