package flow

import (
	"cmp"
	"context"
	"fmt"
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
	// before is the page's text as the last action began, if that was kept.
	before *string
	pages  errorPages
	own    sites
	// known are the words of the problems that the flow puts up with, and endless the addresses that have never answered.
	known   []phrase
	endless map[string]bool
	warn    func(text string)
	// remarks are what the check under way has to say even if it holds.
	remarks []string
}

func newChecker(page *browser.Page, judge func(context.Context, string) error) *checker {
	return &checker{finder: finder{page: page}, judge: judge, claimed: map[string]int{}, endless: map[string]bool{}, warn: func(string) {}}
}

// await returns a Failure unless the check holds within the limit. The model, if any, is asked last and once.
// patience is how long it waits for the page's requests before it says that something is absent.
func (k *checker) await(ctx context.Context, c check, limit, patience time.Duration) error {
	deadline := time.Now().Add(*cmp.Or(c.Timeout, &patience))
	var stuck []browser.Request
	err := retry(ctx, k.page, *cmp.Or(c.Timeout, &limit), func() (err error) {
		if (k.strict && c.assertsAbsence()) || c.awaitsRequests() {
			stuck, err = k.awaitRequests(ctx, deadline, func(browser.Request) bool { return true })
		}
		if err != nil {
			return err
		}
		return k.look(ctx, c)
	})
	if err == nil && len(stuck) > 0 {
		err = k.judgeUnanswered(ctx, stuck)
	}
	if err == nil && c.AI != "" {
		return k.judge(ctx, c.AI)
	}
	return err
}

// look tries once. An error page explains more than whatever is missing on it.
func (k *checker) look(ctx context.Context, c check) error {
	err := k.onPage(ctx, c)
	for _, part := range []func() error{
		func() error { return k.onElements(ctx, c) }, func() error { return k.onLooks(ctx, c) }, func() error { return k.onStores(ctx, c) },
		func() error { return k.onSent(ctx, c.Request) }, func() error { return k.onAccessibility(ctx, c.Accessible) },
	} {
		if err == nil {
			err = part()
		}
	}
	if f := failureIn(err); err != nil && (f == nil || f.covered) {
		return err
	}
	pages := k.pages
	if f := pages.judge(k.page.Document(), c.Status, k.strict); f != nil {
		return f
	}
	if err == nil {
		k.pages = pages
	}
	return err
}

// passage is the text that a check looks at.
type passage struct {
	blocks, where string
	// shown is the extent that text needs, and absent the one that no_text does.
	shown, absent extent
}

func (k *checker) extent() extent { return map[bool]extent{true: wholeWords}[k.strict] }

func (k *checker) passageOf(ctx context.Context, c check, g browser.Glance) (passage, error) {
	p := passage{g.Blocks, "on the page", k.extent(), k.extent()}
	// On a target with no words of its own, exact can only be about the text in it.
	exact := c.Exact || (c.In != nil && c.In.isExact() && c.In.words() == nil && c.In.Row == nil && c.In.Near == nil)
	if c.In != nil {
		m, err := k.toRead().described().one(ctx, *c.In, "")
		if err != nil {
			return p, err
		}
		p.blocks, p.where = m.Blocks, "in "+c.In.String()
		if (exact && c.Text != nil) || !k.strict {
			p.blocks = m.Text
		}
	}
	if exact && c.Text != nil {
		p.shown, p.where = wholeText, "as a whole "+p.where
	}
	if c.Exact {
		p.absent = wholeText
	}
	if c.AnySpaces {
		p.shown, p.absent = anySpacing, anySpacing
	}
	return p, nil
}

func (k *checker) onPage(ctx context.Context, c check) error {
	if len(c.texts())+len(c.NoText)+len(c.Appeared)+count(c.URL != nil, c.NoURL != nil, c.Title != nil, c.Download != nil, c.Status != 0) == 0 {
		return nil
	}
	g, err := k.glance(ctx)
	if err != nil {
		return err
	}
	text, err := k.passageOf(ctx, c, g)
	if err != nil {
		return err
	}
	f := k.compare(c, g, text)
	if f == nil && c.Download != nil {
		f = k.claimDownload(ctx, *c.Download, g.Downloads)
	}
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

func (k *checker) compare(c check, g browser.Glance, text passage) *Failure {
	for _, p := range c.texts() {
		if !p.within(text.blocks, text.shown) {
			return missingText(notYet("expected the text %s %s", p, text.where), p, text.blocks)
		}
	}
	for _, p := range c.NoText {
		if p.within(text.blocks, text.absent) {
			lines := slices.DeleteFunc(strings.Split(text.blocks, "\n"), func(line string) bool { return !p.within(line, text.absent) })
			return notYet("expected no text %s %s", p, text.where).with("It is in", quoted(lines))
		}
	}
	for _, p := range c.Appeared {
		if hasAppeared(p, g, k.before, k.extent()) {
			continue
		} else if p.within(g.Blocks, k.extent()) {
			return notYet("expected %s to have appeared since the last action began, and it was there before", p)
		}
		return missingText(notYet("expected %s to have appeared since the last action began", p), p, strings.Join(append(g.Shown, g.Blocks), "\n"))
	}
	switch {
	case c.URL != nil && k.strict && !c.URL.isStrictlyAt(g.URL, k.own), c.URL != nil && !k.strict && !c.URL.isAt(g.URL):
		return notYet("expected the URL %s, and it is %s", c.URL, g.URL)
	case c.Title != nil && !c.Title.within(g.Title, k.extent()):
		return notYet("expected the title %s, and it is %q", c.Title, g.Title)
	// On another site the same path counts too, as that of a login service does.
	case c.NoURL != nil && c.NoURL.isStrictlyAt(g.URL, nil):
		return notYet("expected the URL not to be %s, and it is %s", c.NoURL, g.URL)
	}
	return nil
}

// hasAppeared takes a text that was on show before the action only if the page has written it anew, or shows it once more.
func hasAppeared(p phrase, g browser.Glance, before *string, e extent) bool {
	has := func(text string) bool { return p.within(text, e) }
	times := func(text string) int {
		return len(slices.DeleteFunc(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' }), func(line string) bool { return !has(line) }))
	}
	if e != anyPart {
		g.Shown = g.ShownHere
	}
	if before == nil || !has(*before) {
		return has(g.Blocks) || slices.ContainsFunc(g.Shown, has)
	}
	return slices.ContainsFunc(g.Written, has) || times(g.Blocks) > times(*before)
}

func missingText(f *Failure, p phrase, text string) *Failure {
	f.nearest = func(context.Context) []string { return quoted(nearestLines(p.text(), text)) }
	if p.in(text) {
		f.advice = func(context.Context) string {
			return "It is there only within a longer text or word, or over several blocks. If that is meant, write {contains: " + p.String() + "}."
		}
	}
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
