package flow

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"webagent/browser"
)

// maxRivals is how many like elements are searched for the one that is being named.
const maxRivals = 200

// naming narrows a target down to one element, and tries each addition on the page as it is.
type naming struct {
	finder
	element browser.Match
	purpose browser.Purpose
	target  target
	// at is the element's place among the target's matches, or -1, and total is their number.
	at, total int
}

// name finds words for an element that will find it again.
// hint is the instruction: all that it mentions identifies the element, and the rest may change.
func (f finder) name(ctx context.Context, m browser.Match, purpose browser.Purpose, hint string) (target, bool) {
	base := target{Role: m.Role, Name: exactly(m.Name), Frame: m.Frame}
	if !slices.Contains(roles, m.Role) {
		base.Role, base.Name, base.Text = "", nil, exactly(cmp.Or(m.Name, m.Text))
	}
	if generatedID.MatchString(m.TestID) {
		m.TestID = ""
	}
	if f.strict {
		m.RowTexts = slices.DeleteFunc(slices.Clone(m.Cells), func(cell string) bool { _, fleeting := m.SteadyCells[cell]; return fleeting && !quotes(hint, cell) })
	}
	if base.words() == nil {
		base.TestID = m.TestID
	}
	n := &naming{finder: f, element: m, purpose: purpose}
	if base.Validate() != nil || !n.try(ctx, base, false) {
		return target{}, false
	}
	n.dropWhatChanges(ctx, hint)
	n.addMentioned(ctx, hint)
	// A row's button is named with its row even when it is the only one: next time, the only one may be another's.
	selfNamed := base.Name != nil && (m.Role == "link" || (n.target.words().in(hint) && m.Role != "button"))
	for _, text := range wordedFirst(m.RowTexts) {
		if unplaced := n.target.Row == nil && !selfNamed && text != m.Name; unplaced || n.total > 1 {
			n.try(ctx, n.target.inRow(text), !unplaced)
		}
	}
	n.addFleetingCells(ctx, selfNamed)
	for _, text := range wordedFirst(m.Headings) {
		if n.total > 1 {
			n.try(ctx, n.target.under(text), true)
		}
	}
	if withID := n.target; n.total > 1 && m.TestID != "" {
		withID.TestID = m.TestID
		n.try(ctx, withID, true)
	}
	t := n.target
	if n.total > 1 {
		t.Nth, t.Of = strconv.Itoa(n.at+1), n.total
	}
	// A position alone would find whatever had moved there.
	return t, n.at >= 0 && (n.total == 1 || t.words() != nil || t.Row != nil || t.TestID != "")
}

// nameHolder is for some text inside a control, which no target finds by itself. It names the smallest control that shows it.
func (f finder) nameHolder(ctx context.Context, text browser.Match, hint string) (target, bool) {
	holders, _, _ := f.page.Locate(ctx, browser.Query{Any: &browser.Phrase{Text: text.Text}, Describe: true})
	slices.SortStableFunc(holders, func(a, b browser.Match) int { return len(a.Text) - len(b.Text) })
	if len(holders) == 0 || (len(holders) > 1 && !strings.Contains(holders[1].Text, holders[0].Text)) {
		return target{}, false
	}
	return f.name(ctx, holders[0], "", hint)
}

var generatedID = regexp.MustCompile(`(?i)\d{5}|\d[a-z]+\d|[a-z]\d+[a-z]|:r\w+:`)

// dropWhatChanges leaves counts, relative times and generated ids out of a name, unless they tell it from another or the hint has them.
func (n *naming) dropWhatChanges(ctx context.Context, hint string) {
	m, t := n.element, n.target
	dropped := slices.DeleteFunc(wordsOf(m.Name), func(word string) bool { return slices.Contains(wordsOf(m.SteadyName), word) })
	asked := slices.ContainsFunc(dropped, func(word string) bool { return unicode.IsDigit(rune(word[0])) && slices.Contains(wordsOf(hint), word) })
	if t.Name == nil || t.Name.Words == "" || len(dropped) == 0 || asked || !strings.ContainsFunc(m.SteadyName, unicode.IsLetter) {
		return
	}
	t.Name, t.Like = nil, m.SteadyName
	if before := *n; n.try(ctx, t, false) && n.total > before.total {
		*n = before
	}
}

// addFleetingCells names a row by the part of a cell that will stay, or else by the cell as it is. Either beats a position.
func (n *naming) addFleetingCells(ctx context.Context, selfNamed bool) {
	for _, whole := range []bool{false, true} {
		for _, cell := range slices.Sorted(maps.Keys(n.element.SteadyCells)) {
			t, steady := n.target, n.element.SteadyCells[cell]
			switch unplaced := t.Row == nil && !selfNamed; {
			case !n.strict:
			case whole && n.total > 1:
				n.try(ctx, t.inRow(cell), true)
			case !whole && (unplaced || n.total > 1) && strings.ContainsFunc(steady, unicode.IsLetter):
				t.Row = append(slices.Clip(t.Row), phrase{Like: steady})
				n.try(ctx, t, !unplaced)
			}
		}
	}
}

// try takes t if it still matches the element and, with narrower, has fewer matches.
func (n *naming) try(ctx context.Context, t target, narrower bool) bool {
	if !n.recorded && t.Near != nil {
		t.Exact = new(true)
	}
	q := n.query(t, n.purpose)
	q.Limit = maxRivals
	matches, total, _ := n.page.Locate(ctx, q)
	at := slices.IndexFunc(matches, func(each browser.Match) bool { return each.Ref == n.element.Ref })
	if (at < 0 && total <= maxRivals) || (narrower && total >= n.total) {
		return false
	}
	n.target, n.at, n.total = t, at, total
	return true
}

// addMentioned adds each text around the element that has a word of the hint which nothing has accounted for.
func (n *naming) addMentioned(ctx context.Context, hint string) {
	m, open := n.element, map[string]bool{}
	for _, word := range wordsOf(hint) {
		open[word] = !slices.Contains(wordsOf(m.Name), word)
	}
	add := func(text string, t target, least int) {
		shared := slices.DeleteFunc(wordsOf(text), func(word string) bool { return !open[word] })
		telling := slices.DeleteFunc(slices.Clone(shared), func(word string) bool { return len(word) < 3 || slices.Contains(fillers, word) })
		// A short number in a cell is mostly a quantity that happens to be in the hint.
		whole := len(shared) > 0 && quotes(hint, text) && (strings.ContainsFunc(text, unicode.IsLetter) || len(telling) > 0 || n.target.Row == nil)
		if (whole || len(telling) >= least) && n.try(ctx, t, false) {
			for _, word := range shared {
				open[word] = false
			}
		}
	}
	for _, least := range []int{never, 1} { // Texts that the hint has whole come first.
		for _, text := range wordedFirst(m.RowTexts) {
			add(text, n.target.inRow(text), least)
		}
	}
	// What is further off counts only if there is little doubt.
	for _, text := range wordedFirst(m.Headings) {
		add(text, n.target.under(text), never)
	}
	for _, text := range wordedFirst(m.Neighbours) {
		add(text, n.target.inRow(text), 2)
	}
}

// never is more words than any text shares with a hint.
const never = 1 << 20

var fillers = strings.Fields("the and for from with into that this its")

// wordsOf takes each character for a word in the scripts that put no space between them.
func wordsOf(text string) []string { return wordShape.FindAllString(strings.ToLower(text), -1) }

var wordShape = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[^\PL\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+|\pN+`)

// quotes reports whether hint has all of text, whatever the punctuation.
func quotes(hint, text string) bool {
	return strings.Contains(" "+strings.Join(wordsOf(hint), " ")+" ", " "+strings.Join(wordsOf(text), " ")+" ")
}

// wordedFirst drops the texts that are only signs, and puts numbers last, since they change most.
func wordedFirst(texts []string) []string {
	texts = slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return wordsOf(text) == nil })
	slices.SortStableFunc(texts, func(a, b string) int {
		return count(strings.ContainsFunc(b, unicode.IsLetter)) - count(strings.ContainsFunc(a, unicode.IsLetter))
	})
	return texts
}

func (t target) inRow(text string) target {
	t.Row = append(slices.Clip(t.Row), *exactly(text))
	return t
}

func (t target) under(heading string) target {
	t.Near = append(slices.Clip(t.Near), *exactly(heading))
	return t
}

// exactly is the phrase for a text from the page, which the browser may have cut short.
func exactly(text string) *phrase {
	if start, cut := strings.CutSuffix(text, "…"); cut && len(start) > 100 {
		return &phrase{Pattern: "^" + regexp.QuoteMeta(start)}
	}
	if fold(text) == "" {
		return nil
	}
	if looksLikePattern.MatchString(text) {
		return &phrase{Pattern: "^" + regexp.QuoteMeta(text) + "$"}
	}
	return &phrase{Words: text}
}
