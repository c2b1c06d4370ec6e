package flow

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"webagent/internal/text/phrases"

	"webagent/browser"
)

// phrase is text to look for.
type phrase struct {
	Words   string `key:",short"`
	Pattern string `key:"pattern" doc:"A regular expression, instead of whole words."`
}

func (p phrase) Validate() error {
	if fold(p.Words) == "" && p.Pattern == "" {
		return errors.New("an empty text would match anything: give some words, or {pattern: …}")
	}
	if looksLikePattern.MatchString(p.Words) {
		return fmt.Errorf("%s would be looked for letter by letter: write {pattern: '%s'}", p.Words, p.Words[1:len(p.Words)-1])
	}
	return checkPattern(p.Pattern)
}

var looksLikePattern = regexp.MustCompile(`^/.*(\\[dswb]|\.[*+]|\||\^).*/$`)

func checkPattern(pattern string) error {
	if _, err := regexp.Compile(reference.ReplaceAllString(pattern, "x")); err != nil {
		return fmt.Errorf("the pattern is not a regular expression (%s)", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return nil
}

func (p phrase) String() string {
	if p.Pattern != "" {
		return "/" + p.Pattern + "/"
	}
	return strconv.Quote(p.Words)
}

func (p *phrase) forBrowser() *browser.Phrase {
	if p == nil {
		return nil
	}
	return &browser.Phrase{Text: p.Words + p.Pattern, Pattern: p.Pattern != ""}
}

func fold(text string) string { return phrases.Fold(text) }

func (p phrase) in(text string) bool {
	if p.Pattern == "" {
		return phrases.Words{Text: p.Words}.In(text)
	}
	_, found := phrases.FirstMatch(p.Pattern, text)
	return found
}

// isAt compares a path or a whole address with the same parts of the page's, so /basket is not at /login?next=/basket.
func (p phrase) isAt(current string) bool {
	wanted, err := url.Parse(p.Words)
	got, gotErr := url.Parse(current)
	if err == nil {
		_, err = url.ParseQuery(wanted.RawQuery) // Query would drop what it cannot read, and so ask for less.
	}
	if err != nil || gotErr != nil || (wanted.Host == "" && !strings.HasPrefix(p.Words, "/")) {
		readable, _ := url.QueryUnescape(current)
		return p.in(current) || p.in(readable)
	}
	for name, values := range wanted.Query() {
		if !got.Query().Has(name) || fmt.Sprint(got.Query()[name]) != fmt.Sprint(values) {
			return false
		}
	}
	return (wanted.Host == "" || (wanted.Scheme == got.Scheme && strings.EqualFold(wanted.Host, got.Host))) &&
		strings.TrimSuffix(wanted.Path, "/") == strings.TrimSuffix(got.Path, "/") && (wanted.Fragment == "" || wanted.Fragment == got.Fragment)
}
