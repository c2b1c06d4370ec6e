package flow

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"webagent/browser"
)

// maxRivals is how many like elements are searched for the one that is to be named by its position among them.
const maxRivals = 200

// name finds words for an element that will find it again, and tries them on the page as it is.
// hint is the instruction: what that mentions identifies the element, and the rest may change.
func (f finder) name(ctx context.Context, m browser.Match, purpose browser.Purpose, hint string) (target, bool) {
	base := target{Role: m.Role, Name: exactly(m.Name), Frame: m.Frame}
	if !slices.Contains(roles, m.Role) {
		base.Role, base.Name, base.Text = "", nil, exactly(cmp.Or(m.Name, m.Text))
	}
	if base.words() == nil {
		base.TestID = m.TestID
	}
	candidates := placings(base, m, hint)
	for _, t := range candidates {
		if t.Validate() != nil {
			return target{}, false
		}
		t.Exact = !f.strict && (t.Row != nil || t.Near != nil)
		if matches, total, _ := f.all(ctx, t, purpose); total == 1 && len(matches) == 1 && matches[0].Ref == m.Ref {
			return t, true
		}
	}
	for _, t := range []target{candidates[0], base} {
		q := f.query(t, purpose)
		q.Limit = maxRivals
		matches, total, _ := f.page.Locate(ctx, q)
		at := slices.IndexFunc(matches, func(each browser.Match) bool { return each.Ref == m.Ref })
		// A position alone would find whatever had moved there.
		if t.Nth, t.Of = strconv.Itoa(at+1), total; at >= 0 && (t.words() != nil || t.Row != nil || t.TestID != "") {
			return t, true
		}
	}
	return target{}, false
}

// placings lists the ways to say where an element is, best first.
func placings(base target, m browser.Match, hint string) (all []target) {
	var mentioned, worded, rest []target
	for _, text := range m.RowTexts {
		t := base
		switch t.Row = exactly(text); {
		case !strings.ContainsFunc(text, inWord) && !strings.ContainsFunc(text, unicode.IsLetter):
		case t.Row.in(hint):
			mentioned = append(mentioned, t)
		case strings.ContainsFunc(text, unicode.IsLetter):
			worded = append(worded, t)
		default:
			rest = append(rest, t)
		}
	}
	slices.SortStableFunc(mentioned, func(a, b target) int { return len(b.Row.Words) - len(a.Row.Words) })
	var headed []target
	for _, text := range m.Headings {
		t := base
		if t.Near = exactly(text); t.Near != nil && t.Near.in(hint) {
			mentioned = append(mentioned, t)
		} else if t.Near != nil {
			headed = append(headed, t)
		}
	}
	// A row's button is named with its row even when it is the only one: next time, the only one may be another's.
	if selfNamed := base.Name != nil && (m.Role == "link" || (base.Name.in(hint) && m.Role != "button")); selfNamed || len(worded)+len(rest) == 0 {
		all = slices.Concat(mentioned, []target{base}, worded, rest, headed)
	} else {
		all = slices.Concat(mentioned, worded, rest, []target{base}, headed)
	}
	if base.TestID = m.TestID; m.TestID != "" {
		all = append(all, base)
	}
	return all
}

// exactly is the phrase for a text from the page, which the browser may have cut short.
func exactly(text string) *phrase {
	if start, cut := strings.CutSuffix(text, "…"); cut && len(start) > 100 {
		return &phrase{Pattern: "^" + regexp.QuoteMeta(start)}
	}
	if fold(text) == "" {
		return nil
	}
	return &phrase{Words: text}
}
