// Package values tells whether a text shows a value, in whatever format it writes numbers and dates.
package values

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Text is a text made ready for questions.
type Text struct {
	folded  string
	numbers map[float64]bool
	dates   map[date]bool
}

// Read prepares a text.
func Read(text string) *Text { return &Text{folded: fold(text)} }

// fold evens out letter case, white space, widths, quotation marks and the digits of all scripts.
func fold(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case r > unicode.MaxASCII && unicode.IsDigit(r):
			return '0' + digitValue(r)
		case r == '’' || r == '‘':
			return '\''
		case r == '“' || r == '”':
			return '"'
		case r == '−' || r == '–':
			return '-'
		case r == '٫':
			return '.'
		case r == '٬':
			return ','
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text))), " ")
}

// digitValue relies on Unicode's keeping each script's digits together, from 0 to 9.
func digitValue(r rune) rune {
	first := r
	for unicode.IsDigit(first - 1) {
		first--
	}
	return (r - first) % 10
}

// ShowsText reports whether the text has these words. Words that are nothing but a date or an amount may be in another format.
func (t *Text) ShowsText(words string) bool {
	words = fold(words)
	if t.hasWords(words) {
		return true
	}
	if amount := onlyAmount.FindStringSubmatch(words); amount != nil && slices.ContainsFunc(readings(amount[1]), t.ShowsNumber) {
		return true
	}
	meant := datesIn(words, true)
	if meant != nil && t.dates == nil {
		t.dates = map[date]bool{}
		for _, each := range datesIn(t.folded, false) {
			t.dates[each] = true
		}
	}
	return slices.ContainsFunc(meant, func(each date) bool { return t.dates[each] })
}

func (t *Text) hasWords(words string) bool {
	// Scripts that put no spaces between words have no edges to find.
	const joined = `[^\p{Latin}\p{Cyrillic}\p{Greek}\d]`
	edge := func(end string) string {
		if regexp.MustCompile(joined).MatchString(end) {
			return ""
		}
		return `(?:^|$|` + joined + `)`
	}
	if !strings.Contains(t.folded, words) || words == "" {
		return words == ""
	}
	letters := []rune(words)
	whole, err := regexp.Compile(edge(string(letters[0])) + regexp.QuoteMeta(words) + edge(string(letters[len(letters)-1])))
	return err != nil || whole.MatchString(t.folded)
}

var (
	numberLike = regexp.MustCompile(`(?:-\p{Sc}? ?)?\d+(?:[.,']\d+| \d{3}\b)*`)
	// A code such as 007 is no amount.
	onlyAmount = regexp.MustCompile(`^(?:\p{Sc}|[a-z]{3} )? ?(-?(?:[1-9]|0[.,])[\d.,' ]*?) ?(?:\p{Sc}|%| [a-z]{3})?$`)
	// Indian numbers have groups of two before the last.
	pointed = regexp.MustCompile(`^(?:\d{1,3}(?:[,' ]\d{2,3})*[,' ]\d{3}|\d+)(?:\.\d+)?$`)
	swapped = strings.NewReplacer(".", ",", ",", ".")
	groups  = strings.NewReplacer(",", "", "'", "", " ", "")
)

// ShowsNumber reports whether some number in the text can be read as this one.
func (t *Text) ShowsNumber(number float64) bool {
	if t.numbers == nil {
		t.numbers = map[float64]bool{}
		for _, written := range numberLike.FindAllString(t.folded, -1) {
			// A dash may mark a range, and a space may part two numbers.
			for _, part := range append(strings.Fields(strings.TrimPrefix(written, "-")), written, strings.TrimPrefix(written, "-")) {
				for _, each := range readings(part) {
					t.numbers[each] = true
				}
			}
		}
	}
	return t.numbers[number]
}

// readings gives what a number means with a decimal point, and with a decimal comma.
func readings(written string) (numbers []float64) {
	sign := 1.0
	if strings.HasPrefix(written, "-") {
		sign = -1
	}
	written = strings.TrimLeftFunc(written, func(r rune) bool { return !unicode.IsDigit(r) })
	for _, each := range []string{written, swapped.Replace(written)} {
		if number, err := strconv.ParseFloat(groups.Replace(each), 64); err == nil && pointed.MatchString(each) {
			numbers = append(numbers, sign*number)
		}
	}
	return numbers
}
