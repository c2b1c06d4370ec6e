package flow

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"webagent/browser"
	"webagent/internal/text/tokens"
)

func (k *checker) onElements(ctx context.Context, c check) (err error) {
	expect := func(t *target, purpose browser.Purpose, test func(browser.Match) *Failure) {
		if t != nil && err == nil {
			var m browser.Match
			f := k.finder
			f.reading = purpose == ""
			if m, err = f.one(ctx, *t, purpose); err == nil {
				if f := test(m); f != nil {
					err = f
				}
			}
		}
	}
	expect(c.Visible, "", func(browser.Match) *Failure { return nil })
	expect(c.Checked, browser.ToCheck, func(m browser.Match) *Failure { return tickIs(m, "checked") })
	expect(c.Unchecked, browser.ToCheck, func(m browser.Match) *Failure { return tickIs(m, "unchecked") })
	expect(c.Enabled, browser.ToClick, func(m browser.Match) *Failure { return usable(m, true) })
	expect(c.Disabled, browser.ToClick, func(m browser.Match) *Failure { return usable(m, false) })
	if c.Value != nil {
		expect(&c.Value.target, browser.ToFill, c.Value.compare)
	}
	if c.Hidden != nil && err == nil {
		err = k.countOf(ctx, countCheck{target: *c.Hidden, Is: "0"})
	}
	if c.Count != nil && err == nil {
		err = k.countOf(ctx, *c.Count)
	}
	return err
}

func tickIs(m browser.Match, wanted string) *Failure {
	switch m.Tick {
	case wanted:
		return nil
	case "":
		return notYet("%s has no tick: name a checkbox, radio button or switch", describe(m)).ambiguous()
	}
	return notYet("expected %s to be %s, and it is %s", describe(m), wanted, m.Tick)
}

func usable(m browser.Match, wanted bool) *Failure {
	if m.Disabled != wanted {
		return nil
	}
	m.Disabled = false
	if wanted {
		return notYet("expected %s to be enabled", describe(m))
	}
	return notYet("expected %s to be disabled", describe(m))
}

func (v valueCheck) compare(m browser.Match) *Failure {
	switch {
	case m.Value == nil:
		return notYet("%s is not a field, so it has no value: check its text, or whether it is checked", describe(m)).ambiguous()
	case *m.Value != "" && strings.Trim(*m.Value, "•") == "" && (v.Is == nil || fold(*v.Is) != ""):
		return fail("%s holds a password or a secret, which is never read back: check only that it is empty, or what it leads to", describe(m))
	case v.Is != nil && fold(*v.Is) != fold(*m.Value):
		return notYet("expected %s to hold %q, and it holds %q", describe(m), *v.Is, tokens.Shorten(*m.Value, 100))
	case v.Is == nil && !(phrase{Pattern: v.Pattern}).in(*m.Value):
		return notYet("expected %s to match /%s/, and it holds %q", describe(m), v.Pattern, tokens.Shorten(*m.Value, 100))
	}
	return nil
}

func (k *checker) countOf(ctx context.Context, c countCheck) error {
	least, most, err := c.bounds()
	if err != nil {
		return fail("%v", err)
	}
	counter := k.toRead()
	counter.counting = true
	matches, total, err := counter.all(ctx, c.target, "")
	if err == nil && total == 0 && least == 0 {
		return k.checkFrame(ctx, c.Frame)
	}
	if err != nil || (total >= least && total <= most) {
		return err
	}
	wanted := fmt.Sprintf("at least %d", least)
	if least == most {
		wanted = strconv.Itoa(least)
	} else if total > most {
		wanted = fmt.Sprintf("at most %d", most)
	}
	f := notYet("expected %s of %s to be visible, and found %d", strings.Replace(" "+wanted, " 0", " none", 1)[1:], c.target, total).listing("The matches", matches)
	if total == 0 {
		f.nearest = k.nearestTo(c.target)
	}
	return f
}

// checkFrame keeps a misspelt frame from making anything absent. One that has been there and has gone is fine.
func (k *checker) checkFrame(ctx context.Context, name string) error {
	if name == "" || name == browser.TopFrame {
		return nil
	}
	g, err := k.glance(ctx)
	if err != nil || slices.ContainsFunc(g.Frames, func(each string) bool { return strings.EqualFold(each, name) }) {
		return err
	}
	return notYet("no frame has been called %q, so nothing can be said of what is in it", name).with("The frames so far", quoted(g.Frames)).ambiguous()
}
