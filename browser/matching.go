package browser

import (
	"regexp"
	"strings"

	"webagent/internal/text/phrases"
)

// The page-side code does not know where words end, or how to read a pattern. It gets each rule from here, ready to use.

// wireQuery is a Query as the observer takes it.
type wireQuery struct {
	Query
	Any   *phrases.Matcher   `json:"any"`
	Name  *phrases.Matcher   `json:"name"`
	Like  *phrases.Matcher   `json:"like"`
	Label *phrases.Matcher   `json:"label"`
	Text  *phrases.Matcher   `json:"text"`
	Row   []*phrases.Matcher `json:"row,omitempty"`
	Near  []*phrases.Matcher `json:"near,omitempty"`
}

// queryFor fills in a query's references to secrets, if the frame may be told them, and compiles its phrases.
func (p *Page) queryFor(w *world, q Query) wireQuery {
	compile := func(wanted *Phrase) *phrases.Matcher {
		if wanted == nil {
			return nil
		}
		filled := *wanted
		if text, err := p.vault.Fill(wanted.Text, originOf(p.urlOf(w))); err == nil && !wanted.Pattern {
			filled.Text = text
		}
		return new(filled.matcher())
	}
	wire := wireQuery{Query: q, Any: compile(q.Any), Name: compile(q.Name), Like: compile(q.Like), Label: compile(q.Label), Text: compile(q.Text)}
	for _, each := range q.Row {
		wire.Row = append(wire.Row, compile(&each))
	}
	for _, each := range q.Near {
		wire.Near = append(wire.Near, compile(&each))
	}
	return wire
}

// labelEnding is the colon or star that a label is the same without.
var labelEnding = regexp.MustCompile(`([^\s:*])[\s:*]{1,4}$`)

func (wanted Phrase) matcher() phrases.Matcher {
	if !wanted.Pattern {
		matcher := phrases.Words{Text: labelEnding.ReplaceAllString(strings.Join(strings.Fields(wanted.Text), " "), "$1"), Strict: wanted.Strict}.Matcher()
		matcher.Whole, matcher.Steady = wanted.Whole, wanted.Steady
		return matcher
	}
	matcher, err := phrases.PatternMatcher(wanted.Text)
	if err == nil {
		return matcher
	}
	// Programs have been able to pass what only JavaScript reads, such as a lookahead. Flows refuse it.
	source, anyCase := strings.CutPrefix(wanted.Text, "(?i)")
	matcher.Source = source
	if anyCase {
		matcher.Flags = "i"
	}
	if strings.Contains(strings.ToLower(source), `\p{`) {
		matcher.Flags += "u"
	}
	return matcher
}

func optionMatcher(option string) phrases.Matcher { return phrases.Words{Text: option}.Matcher() }

// looseMatcher errs on the side of a match, for find and for approvals.
func looseMatcher(text string) phrases.Matcher {
	return phrases.Words{Text: text, SplitNumbers: true}.Matcher()
}

func (p *Page) namesToApprove() (names []phrases.Matcher) {
	for _, name := range p.guardedNames() {
		names = append(names, looseMatcher(name))
	}
	return names
}
