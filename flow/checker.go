package flow

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"webagent/browser"
	"webagent/internal/text/spelling"
	"webagent/internal/text/tokens"
)

// checker decides whether checks hold on a page.
type checker struct {
	finder
	// judge has a model decide on a statement, and returns a Failure if it does not hold.
	judge func(ctx context.Context, statement string) error
	// actions counts the flow's actions. A download answers for the checks after one action only.
	actions int
	claimed map[string]int
}

// await returns a Failure unless the check holds within the limit. The model, if any, is asked last and once.
func (k *checker) await(ctx context.Context, c check, limit time.Duration) error {
	if c.Timeout != nil {
		limit = *c.Timeout
	}
	err := retry(ctx, k.page, limit, func() error {
		if err := k.onPage(ctx, c); err != nil {
			return err
		}
		return k.onElements(ctx, c)
	})
	if err == nil && c.AI != "" {
		return k.judge(ctx, c.AI)
	}
	return err
}

func (k *checker) onPage(ctx context.Context, c check) error {
	if len(c.Text)+len(c.NoText)+len(c.Appeared)+count(c.URL != nil, c.Title != nil, c.Download != nil) == 0 {
		return nil
	}
	g, err := k.page.Glance(ctx)
	if err != nil {
		return fromBrowser(err)
	}
	text, where := g.Text, "on the page"
	if c.In != nil {
		m, err := k.one(ctx, *c.In, "")
		if err != nil {
			return err
		}
		text, where = m.Text, "in "+c.In.String()
	}
	f := k.compare(c, g, text, where)
	if at := slices.IndexFunc(c.NoText, func(p phrase) bool { return p.in(g.Text) }); g.Dialog != "" && at >= 0 {
		return &Failure{Message: fmt.Sprintf("expected no text %s, and a dialog says %q: if it should, answer it first with dialog", c.NoText[at], g.Text)}
	}
	// A dialog's message can answer for what is shown, but it says nothing of the page behind it.
	if g.Dialog != "" && (f != nil || c.NoText != nil) {
		f = notYet("the page keeps opening dialogs")
		f.covered = true
	}
	if f != nil {
		return f
	}
	return nil
}

func (k *checker) compare(c check, g browser.Glance, text, where string) *Failure {
	for _, p := range c.Text {
		if !p.in(text) {
			return missingText(notYet("expected the text %s %s", p, where), p, text)
		}
	}
	for _, p := range c.NoText {
		if p.in(text) {
			lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return !p.in(line) })
			return notYet("expected no text %s %s", p, where).with("It is in", quoted(lines))
		}
	}
	for _, p := range c.Appeared {
		if shown := append(g.Shown, g.Text); !slices.ContainsFunc(shown, p.in) {
			return missingText(notYet("expected %s to have appeared since the last action began", p), p, strings.Join(shown, "\n"))
		}
	}
	switch {
	case c.URL != nil && !c.URL.isAt(g.URL):
		return notYet("expected the URL %s, and it is %s", c.URL, g.URL)
	case c.Title != nil && !c.Title.in(g.Title):
		return notYet("expected the title %s, and it is %q", c.Title, g.Title)
	case c.Download != nil:
		return k.claimDownload(*c.Download, g.Downloads)
	}
	return nil
}

func missingText(f *Failure, p phrase, text string) *Failure {
	f.nearest = func(context.Context) []string { return quoted(nearestLines(p.Words+p.Pattern, text)) }
	return f
}

// nearestLines compares wanted with each run of as many words, in the first part of a long page.
func nearestLines(wanted, text string) []string {
	size, budget, seen := len(strings.Fields(wanted)), 50_000, map[string]bool{}
	return spelling.Nearest(strings.Split(text, "\n"), 3, 0.9, func(line string) float64 {
		least, words := 1.0, strings.Fields(line)
		for i := 0; i <= max(0, len(words)-size) && budget > 0 && !seen[line]; i, budget = i+1, budget-1-len(wanted)/40 {
			least = min(least, spelling.Distance(wanted, strings.Join(words[i:min(i+size, len(words))], " ")))
		}
		seen[line] = true
		return least
	})
}

func quoted(lines []string) (all []string) {
	for _, line := range lines[:min(len(lines), listedNearest)] {
		all = append(all, strconv.Quote(tokens.Shorten(fold(line), 40)))
	}
	return all
}

// copyNumber is what tells a second download of the same name from the first.
var copyNumber = regexp.MustCompile(` \(\d+\)(\.[^.]*)?$`)

func (k *checker) claimDownload(wanted phrase, paths []string) *Failure {
	var names []string
	for _, path := range paths {
		if at, claimed := k.claimed[path]; claimed && at != k.actions {
			continue
		}
		name := filepath.Base(path)
		names = append(names, name)
		if wanted.in(name) || wanted.in(copyNumber.ReplaceAllString(name, "$1")) {
			if k.claimed == nil {
				k.claimed = map[string]int{}
			}
			k.claimed[path] = k.actions
			return nil
		}
	}
	return notYet("expected a download named %s", wanted).with("Downloaded", quoted(names))
}

func (k *checker) onElements(ctx context.Context, c check) (err error) {
	expect := func(t *target, purpose browser.Purpose, test func(browser.Match) *Failure) {
		if t != nil && err == nil {
			var m browser.Match
			if m, err = k.one(ctx, *t, purpose); err == nil {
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
	matches, total, err := k.all(ctx, c.target, "")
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
