package flow

import (
	"cmp"
	"context"
	"strings"

	"webagent/browser"
	"webagent/internal/safety/untrusted"
)

func (s step) option() string {
	return cmp.Or(s.Select, &choice{}).Option + cmp.Or(s.Fill, &fill{}).Value
}

func (s step) mustStick() bool {
	return *cmp.Or(cmp.Or(s.Select, &choice{}).MustStick, cmp.Or(s.Fill, &fill{}).MustStick, new(true))
}

// isPartOf is false for an option that was asked for by its value in the markup.
func isPartOf(asked, option string) bool {
	return option != "" && phrase{Words: asked}.in(option) && !phrase{Words: asked}.within(option, wholeText)
}

// checkValue is about what a fill or a select has left in its field.
func (r *run) checkValue(s step, outcome browser.Outcome) error {
	switch t, _ := s.target(); {
	case s.strict && s.Fill != nil && !t.isLoose() && isPartOf(s.option(), outcome.Option):
		return fail("there is no option %q, only %q: write its whole text, or add exact: false", s.option(), outcome.Option)
	case !outcome.Differs || !s.mustStick():
	case s.strict:
		f := fail("the value did not stick: %s", strings.TrimSuffix(untrusted.Plain(outcome.Summary), "."))
		f.Details, f.refused = []string{"If the page is meant to change it, add must_stick: false."}, true
		return f
	default:
		r.warn(s, untrusted.Plain(outcome.Summary))
	}
	return nil
}

// checkRedrawn looks into a field that the page has put in place of the one that was typed into.
func (r *run) checkRedrawn(ctx context.Context, s step, outcome browser.Outcome) error {
	if _, shown := outcome.View.Details[outcome.Target.Ref]; (shown && outcome.Changed) || !s.strict || s.Fill == nil || s.Fill.Submit || s.Fill.Value == "" || !s.mustStick() || outcome.NewDocument {
		return nil
	}
	if m, _ := r.checker.one(ctx, s.Fill.target, browser.ToFill); (m.Ref != outcome.Target.Ref || !outcome.Changed) && m.Value != nil && *m.Value == "" {
		return fail("the value did not stick: the page has drawn %s anew, and it is empty", describe(m))
	}
	return nil
}
