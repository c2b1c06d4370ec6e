package flow

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"webagent/browser"
	"webagent/internal/text/yamlfile"
)

// A flow of version 1 keeps its meaning. Each of its steps is also tried, without acting, by the rules of version 2.

// difference is a place where version 2 would decide otherwise.
type difference struct {
	at yamlfile.Place
	// edits make version 2 decide alike. There are none if a person has to choose.
	edits []yamlfile.Edit
	said  string
}

func (r *run) differ(s step, what, fix string, edits ...yamlfile.Edit) {
	d := difference{s.At, edits, r.page.Mask(fmt.Sprintf("version 2 would %s: %s", what, fix))}
	if s.Spot.Line != 0 && !slices.ContainsFunc(r.result.differences, func(other difference) bool { return other.at == d.at && other.said == d.said }) {
		r.result.differences = append(r.result.differences, d)
		r.warn(s, d.said)
	}
}

func (t *target) phrases() (all []*phrase) {
	if t == nil {
		return nil
	}
	all = slices.DeleteFunc([]*phrase{t.Any, t.Name, t.Label, t.Text}, func(p *phrase) bool { return p == nil })
	return slices.Concat(all, pointers(t.Row), pointers(t.Near), t.In.phrases())
}

func (c *check) phrases() []*phrase {
	all := slices.Concat(pointers(c.Text), pointers(c.NoText), pointers(c.Appeared), slices.DeleteFunc([]*phrase{c.URL, c.Title}, func(p *phrase) bool { return p == nil }))
	for _, t := range c.targets() {
		all = append(all, t.phrases()...)
	}
	return all
}

func pointers(phrases []phrase) (all []*phrase) {
	for i := range phrases {
		all = append(all, &phrases[i])
	}
	return all
}

func clone[T any](value T) T {
	return yamlfile.Rewrite(value, func(_, text string) string { return text })
}

// loosen turns as few of the phrases as it can into parts, until agrees holds. It returns those, or nil if that is not enough.
func loosen(phrases []*phrase, agrees func() bool) (parts []*phrase) {
	swap := func(p *phrase) { p.Words, p.Contains = p.Contains, p.Words }
	phrases = slices.DeleteFunc(phrases, func(p *phrase) bool { return p.Words == "" })
	for _, p := range phrases {
		swap(p)
	}
	enough := agrees()
	for _, p := range phrases {
		swap(p)
		if enough && !agrees() {
			swap(p)
			parts = append(parts, p)
		}
	}
	return parts
}

const asPart = "{contains: $VALUE}"

func editsFor(parts []*phrase) (edits []yamlfile.Edit, written string) {
	var all []string
	for _, p := range parts {
		edits, all = append(edits, yamlfile.Edit{At: p.Spot, Text: asPart}), append(all, strings.Replace(asPart, "$VALUE", p.String(), 1))
	}
	return edits, strings.Join(all, " and ")
}

func asLiteral(text string) string { return strconv.Quote(strings.ReplaceAll(text, "${", "$${")) }

// compareTarget runs when version 1 has found m.
func (r *run) compareTarget(ctx context.Context, s step, f finder, written target, purpose browser.Purpose, m browser.Match) {
	if s.strict || f.recorded {
		return
	}
	t := clone(written)
	f.strict = true
	agrees := func() bool {
		found, err := f.one(ctx, t, purpose)
		return err == nil && found.Ref == m.Ref
	}
	if agrees() {
		return
	}
	what, parts := fmt.Sprintf("not take %s for %s, which matches only in part", describe(m), written), loosen(t.phrases(), agrees)
	if parts == nil {
		r.differ(s, what, "name it by its role and its whole name")
		return
	}
	edits, fix := editsFor(parts)
	// The whole name is the better fix, unless it is likely to change.
	if own := t.words(); len(parts) == 1 && parts[0] == own && m.Name != "" && !strings.ContainsFunc(m.Name, unicode.IsDigit) {
		own.Words, own.Contains = m.Name, ""
		if agrees() {
			edits[0].Text, edits[0].Otherwise, fix = asLiteral(m.Name), asPart, strconv.Quote(m.Name)+" or "+fix
		}
	}
	r.differ(s, what, "write "+fix, edits...)
}

// compareOutcome runs after an action of version 1.
func (r *run) compareOutcome(s step, outcome browser.Outcome) {
	t, _ := s.target()
	switch asked := s.option(); {
	case s.strict:
	case outcome.Differs && s.mustStick():
		r.differ(s, "fail here, as the value did not stick", "if that is meant, add must_stick: false", yamlfile.Edit{At: t.Spot, Kind: yamlfile.Set, Key: "must_stick", Text: "false"})
	case isPartOf(asked, outcome.Option) && !t.isLoose():
		key := map[bool]string{true: "option", false: "value"}[s.Select != nil]
		r.differ(s, fmt.Sprintf("not take the option %q for %q", outcome.Option, asked), "write its whole text, or add exact: false",
			yamlfile.Edit{At: t.Spot, Kind: yamlfile.Set, Key: key, Text: asLiteral(outcome.Option)})
	}
}

// compareCheck runs when version 1 has decided on a check.
func (r *run) compareCheck(ctx context.Context, s step, written check, held bool) {
	if s.strict || written.AI != "" {
		return
	}
	k, c := *r.checker, clone(written)
	k.strict = true
	var objection *Failure
	agrees := func() bool {
		objection = failureIn(k.look(ctx, c))
		return (objection == nil) == held && (s.If == nil || objection == nil || objection.status == 0)
	}
	r.checker.pages.left = nil
	if stuck := k.unanswered(false); held && c.assertsAbsence() && len(stuck) > 0 {
		r.warn(s, fmt.Sprintf("version 2 would wait for %s before it says that something is absent, and fail if that never ends: check first for what it brings", nameOf(stuck[0])))
	}
	// The page may have moved on since.
	if agrees() || (r.checker.look(ctx, written) == nil) != held {
		return
	}
	if objection != nil && objection.status != 0 && s.Repeat == nil {
		expecting := fmt.Sprintf("{status: %d}", objection.status)
		r.differ(s, "fail here", objection.Message, yamlfile.Edit{At: s.Spot, Kind: yamlfile.Precede, Key: "expect", Text: expecting})
		k.pages = errorPages{expected: r.page.Document().ID}
		r.checker.pages = k.pages
		if agrees() {
			return
		}
	}
	what := "find that this holds"
	if objection != nil {
		what = "find that this does not hold (" + objection.Message + ")"
	}
	if edits, fix := editsFor(loosen(c.phrases(), agrees)); edits != nil {
		r.differ(s, what, "correct the text, or if a part is meant, write "+fix, edits...)
		return
	}
	if c.Count != nil && c.Count.Exact == nil {
		c.Count.Exact = new(true)
		if agrees() {
			r.differ(s, what, "to count only exact matches, add exact: true", yamlfile.Edit{At: c.Count.Spot, Kind: yamlfile.Set, Key: "exact", Text: "true"})
			return
		}
	}
	r.differ(s, what, "correct the check")
}
