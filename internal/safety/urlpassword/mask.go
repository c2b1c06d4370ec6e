// Package urlpassword hides the passwords of the URLs in a text.
package urlpassword

import (
	"regexp"
	"strings"
)

// hidden is what url.URL.Redacted writes.
const hidden = "xxxxx"

// No part takes a quote or half of an escape, so JSON stays JSON.
const (
	escape   = `\\u[0-9a-fA-F]{4}`
	user     = `(?:[^\s"<>\\/?#:\[]|` + escape + `)*`
	inHost   = `(?:[^\s"<>\\/?#]|` + escape + `)`
	noNumber = `\d*(?:[^\s"<>\\/?#\d@,;)'…]|` + escape + `)`
	start    = `:(?:\\*/){2}` + user + `:`
)

// Each pattern's groups are what comes before and after a password.
var patterns = []*regexp.Regexp{
	// As in a browser, the last @ before the path ends it.
	regexp.MustCompile(`(` + start + `)` + inHost + `+(@)`),
	// One with a bare / ? or # spoils its URL, which an error then quotes. A number in its place is a port.
	regexp.MustCompile(`(` + start + `)` + noNumber + `[^\s"<>\\@]*(@)`),
	// The text was shortened before the @.
	regexp.MustCompile(`(` + start + `)` + noNumber + `[^\s"<>\\/@]*(…)`),
	// The URL is a parameter of another.
	regexp.MustCompile(`(%3[aA]%2[fF]%2[fF](?:[\w.~+-]|%40|%25)*%3[aA])(?:[\w.~+!*'()-]|%[013-9a-fA-F][0-9a-fA-F]|%2[0-9a-eA-E])+(%40)`),
}

// Mask turns each http://user:password@host in text into http://user:xxxxx@host, whatever the scheme.
// The text may be JSON. Markup has to be unescaped first.
func Mask(text string) string {
	if !strings.ContainsAny(text, "@…") && !strings.Contains(text, "%40") {
		return text
	}
	for _, pattern := range patterns {
		text = pattern.ReplaceAllString(text, "${1}"+hidden+"${2}")
	}
	return text
}
