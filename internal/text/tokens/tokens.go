// Package tokens estimates what text costs a model, without knowing the model's tokenizer.
package tokens

import (
	"unicode"
	"unicode/utf8"
)

// Costs are in twentieths of a token, and err on the high side of common tokenizers.
const unit = 20

func cost(r, previous rune) int {
	switch {
	case r == ' ':
		return 2
	case r >= 'a' && r <= 'z', r >= 'A' && r <= 'Z':
		if !unicode.IsLetter(previous) || (r <= 'Z' && previous >= 'a') {
			return 12
		}
		return 3
	case r >= '0' && r <= '9':
		if !unicode.IsDigit(previous) {
			return 26
		}
		return 10
	case r < utf8.RuneSelf:
		return 16
	case r < 0x800:
		return 12
	case r < 0x10000:
		return 24
	default:
		return 60
	}
}

// Estimate returns about how many tokens text takes.
func Estimate(text string) int {
	total, previous := 0, ' '
	for _, r := range text {
		total += cost(r, previous)
		previous = r
	}
	return (total + unit - 1) / unit
}

// Cut splits text after its longest prefix that fits in limit tokens.
func Cut(text string, limit int) (head, rest string) {
	total, previous := 0, ' '
	for i, r := range text {
		total += cost(r, previous)
		if total > limit*unit {
			return text[:i], text[i:]
		}
		previous = r
	}
	return text, ""
}

// Shorten cuts text to limit tokens and marks the cut.
func Shorten(text string, limit int) string {
	if head, rest := Cut(text, limit); rest != "" {
		return head + "…"
	}
	return text
}
