// Package untrusted keeps text from pages and models from posing as anything but text.
package untrusted

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	// A tag could pose as the end of the page, as guidance, or as a chat template's special token.
	tagStart = regexp.MustCompile(`<([/|]|\pL)`)
	// Other brackets, as in items[0], are left alone.
	refLookalike = regexp.MustCompile(`\[[eE]\d+\]|\[[a-z0-9]+\] +[a-z]+ +\\?"`)
	quoting      = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
)

// Printable removes the characters that steer a terminal or hide from a reader. Line breaks and tabs stay.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		// The two joiners are part of the spelling in several scripts.
		if unicode.In(r, unicode.Cc, unicode.Cf) && r != '\n' && r != '\t' && r != '\u200c' && r != '\u200d' {
			return -1
		}
		return r
	}, text)
}

// Escape puts text on one line of a prompt, where it can pose neither as an element nor as a tag.
// Escaping twice changes nothing.
func Escape(text string) string {
	text = Printable(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, text))
	if strings.Contains(text, "<") {
		text = tagStart.ReplaceAllString(text, "&lt;$1")
	}
	if !strings.Contains(text, "[") {
		return text
	}
	return refLookalike.ReplaceAllStringFunc(text, func(match string) string { return strings.Replace(match, "]", `\]`, 1) })
}

// Plain takes Escape's mark off a tag, for text that people read.
func Plain(text string) string { return strings.ReplaceAll(text, "&lt;", "<") }

var escapedTag = regexp.MustCompile(`&lt;([/|]|\pL)`)

// WithTags undoes only what Escape does to a tag, so that the &lt; in "a &lt; b" stays.
func WithTags(text string) string { return escapedTag.ReplaceAllString(text, "<$1") }

// Quote is Escape within double quotes.
func Quote(text string) string { return Escape(`"` + quoting.Replace(text) + `"`) }
