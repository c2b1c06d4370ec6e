package flow

import (
	"errors"
	"fmt"
	"iter"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"webagent/browser"
	"webagent/internal/safety/untrusted"
)

// phrase is text to look for. browser/js/observer/wording.js holds the same rules for targets.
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

// fold makes all white space one space, and drops what cannot be seen.
func fold(text string) string {
	return norm.NFC.String(strings.Join(strings.Fields(untrusted.Printable(strings.ReplaceAll(text, "\r", " "))), " "))
}

// An amount is not found in its negative.
var (
	amount    = regexp.MustCompile(`^\p{Sc}?\d`)
	minusSign = regexp.MustCompile(`(^|[\s(:])[-−]\p{Sc}?$`)
)

// in reports whether text has the phrase. A pattern may match the whole, or one line.
func (p phrase) in(text string) bool {
	if p.Pattern == "" {
		text = strings.ToLower(fold(text))
		for at := range wholeWords(text, strings.ToLower(fold(p.Words))) {
			if !amount.MatchString(p.Words) || !minusSign.MatchString(text[max(0, at-8):at]) {
				return true
			}
		}
		return false
	}
	_, found := firstMatch(p.Pattern, text)
	return found
}

// firstMatch returns the pattern's first group, or its whole match if it has none.
func firstMatch(pattern, text string) (string, bool) {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return "", false // Only a variable can make it so, since the rest has been checked.
	}
	for _, each := range append(strings.Split(text, "\n"), text) {
		if groups := compiled.FindStringSubmatch(fold(each)); groups != nil {
			return groups[min(1, len(groups)-1)], true
		}
	}
	return "", false
}

// wholeWords yields each offset where text has words, with no more of a word or number on either side.
func wholeWords(text, words string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; words != ""; from++ {
			at := strings.Index(text[from:], words)
			if at < 0 {
				return
			}
			if from += at; isBoundary(text, from) && isBoundary(text, from+len(words)) && !yield(from) {
				return
			}
		}
	}
}

// isBoundary takes a number for one word, so that 3 is found neither in 3.50 nor in 12:3.
func isBoundary(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	digit := func(i int) bool { return i >= 0 && i < len(text) && text[i] >= '0' && text[i] <= '9' }
	joint := func(i int) bool { return digit(i-1) && digit(i+1) && strings.IndexByte(".,:", text[i]) >= 0 }
	return (!inWord(before) || !inWord(after)) && !joint(at) && !joint(at-1)
}

// inWord leaves out the scripts that put no space between words.
func inWord(r rune) bool {
	return unicode.In(r, unicode.L, unicode.N) && r != 'ー' && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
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
