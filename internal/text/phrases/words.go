// Package phrases is the one rule for finding words and patterns in a page's text.
// Go applies it here, and the page-side code gets it as a regular expression that this package writes.
package phrases

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"webagent/internal/safety/untrusted"
)

// The expressions in this file are in the syntax that Go and JavaScript share.
const (
	// wordPart is a letter or digit of a script that puts spaces between its words.
	wordPart = `(?:[^\P{L}\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ーｰﾞﾟ〆〱-〵〼]|[^\P{N}\p{Han}\p{Thai}])`
	joint    = `[.,:]`
)

// edge forbids some text beside the words, if the words begin or end in a certain way.
type edge struct {
	forbidden string
	// applies is tried on the words, and found on the text before or after them.
	applies, found *regexp.Regexp
	ofNumbers      bool
}

func start(words, forbidden string, ofNumbers bool) edge {
	return edge{forbidden, regexp.MustCompile("^" + words), regexp.MustCompile(forbidden + "$"), ofNumbers}
}

func end(words, forbidden string, ofNumbers bool) edge {
	return edge{forbidden, regexp.MustCompile(words + "$"), regexp.MustCompile("^" + forbidden), ofNumbers}
}

// A number is one word, so that 3 is found neither in 3.50 nor in 12:3, and 5.00 is not found in -€5.00.
var (
	starts = []edge{
		start(wordPart, wordPart, false), start(`\d`, `\d`+joint, true), start(joint+`\d`, `\d`, true),
		start(`\p{Sc}?\d`, `(?:^|[\s\(:])[\-‐‑−]\p{Sc}?`, true),
	}
	ends = []edge{end(wordPart, wordPart, false), end(`\d`, joint+`\d`, true), end(`\d`+joint, `\d`, true)}
)

// A compound is one word too: non-compliant, kim@shop.test, can't and 1 500. A tab is a gap in the layout, and joins nothing.
const (
	hyphen   = `[\-‐‑._@+]`
	grouping = `[ '‘’‚‛]`
)

var (
	compoundStarts = []edge{start(wordPart, wordPart+hyphen, false), start(`\d{3}(?:\D|$)`, `(?:^|[^\d:\/\-‐‑])\d{1,3}`+grouping, false)}
	compoundEnds   = []edge{
		end(wordPart, hyphen+wordPart, false), end(wordPart, `['‘’‚‛]`+wordPart, false), end(`(?:^|[^\d:\/\-‐‑])\d{1,3}`, grouping+`\d{3}(?:\D|$)`, false),
	}
)

// edgeBytes is more than any edge looks at.
const edgeBytes = 16

// Words is a text to find where it is no part of a longer word.
type Words struct {
	Text string
	// SplitNumbers lets it end inside a number, as "Pay 10" does in "Pay 10.50".
	SplitNumbers bool
	// Strict keeps it within one line, and takes a compound for one word.
	Strict bool
}

func (w Words) edges(all, compounds []edge, words string) (some []edge) {
	if w.Strict {
		all = slices.Concat(all, compounds)
	}
	for _, e := range all {
		if (!e.ofNumbers || !w.SplitNumbers) && e.applies.MatchString(words) {
			some = append(some, e)
		}
	}
	return some
}

// Fold makes all white space one space, and drops what cannot be seen.
func Fold(text string) string {
	return norm.NFC.String(strings.Join(strings.Fields(untrusted.Printable(strings.ReplaceAll(text, "\r", " "))), " "))
}

// In reports whether text has the words, whatever their letter case and spacing.
func (w Words) In(text string) bool {
	w.Text = plain(w.Text)
	if !w.Strict {
		return w.occursIn(plain(text), "")
	}
	for line := range strings.Lines(text) {
		var cells []string
		for cell := range strings.SplitSeq(line, "\t") {
			if words := plain(cell); words != "" {
				cells = append(cells, words)
			}
		}
		if w.occursIn(strings.Join(cells, " "), strings.Join(cells, "\t")) {
			return true
		}
	}
	return false
}

// Is reports whether the words are all of text, whatever their letter case and spacing.
func (w Words) Is(text string) bool { return plain(w.Text) == plain(text) }

func (w Words) occursIn(text, withGaps string) bool {
	for range w.offsets(text, cmp.Or(withGaps, text)) {
		return true
	}
	return false
}

// lookAlikes are the signs that typesetting puts in place of those on a keyboard.
var lookAlikes = map[rune]string{'\'': "‘’‚‛", '"': "“”„‟", '-': "‐‑"}

// keyboardSign returns the sign that r stands for.
func keyboardSign(r rune) rune {
	if r >= utf8.RuneSelf {
		for sign, others := range lookAlikes {
			if strings.ContainsRune(others, r) {
				return sign
			}
		}
	}
	return r
}

func plain(text string) string { return strings.Map(keyboardSign, strings.ToLower(Fold(text))) }

// Offsets yields each place where text has the words letter for letter.
func (w Words) Offsets(text string) iter.Seq[int] { return w.offsets(text, text) }

// offsets looks at the words' edges in withGaps, which is text with a tab for some of its spaces.
func (w Words) offsets(text, withGaps string) iter.Seq[int] {
	before, after := w.edges(starts, compoundStarts, w.Text), w.edges(ends, compoundEnds, w.Text)
	return func(yield func(int) bool) {
		for from := 0; w.Text != ""; {
			at := strings.Index(text[from:], w.Text)
			if at < 0 {
				return
			}
			at += from
			to := at + len(w.Text)
			if isClear(before, withGaps[max(0, at-edgeBytes):at]) && isClear(after, withGaps[to:min(len(text), to+edgeBytes)]) && !yield(at) {
				return
			}
			_, size := utf8.DecodeRuneInString(text[at:])
			from = at + size
		}
	}
}

func isClear(edges []edge, beside string) bool {
	for _, e := range edges {
		if e.found.MatchString(beside) {
			return false
		}
	}
	return true
}

// FirstMatch returns a pattern's first group, or its whole match if it has none. A pattern may match one line, or the whole text.
func FirstMatch(pattern, text string) (string, bool) {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return "", false
	}
	for _, each := range append(strings.Split(text, "\n"), text) {
		if groups := compiled.FindStringSubmatch(Fold(each)); groups != nil {
			return groups[min(1, len(groups)-1)], true
		}
	}
	return "", false
}
