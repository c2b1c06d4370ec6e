package flow

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"webagent/browser"
	"webagent/internal/text/spelling"
	"webagent/internal/text/tokens"
)

// finder looks for targets on a page.
type finder struct {
	page *browser.Page
	// strict applies the rules of version 2.
	strict bool
	// recorded is for locks: no partial match will do, and no other frame.
	recorded bool
	// reading is for a target that is only looked at. Its text may be some words of a longer one.
	reading bool
	// counting keeps the partial matches beside an exact one, and describing asks for all that is known of each.
	counting, describing bool
	// unseen lets css find what is not shown.
	unseen bool
	// limit is how many matches to return, if not the usual few.
	limit int
	// tab is the one to look in, or 0 for whichever is in front.
	tab int
}

func (f finder) toRead() finder {
	f.reading = true
	return f
}

func (f finder) evenUnseen() finder {
	f.unseen = true
	return f
}

func (f finder) described() finder {
	f.describing = true
	return f
}

// extents gives that of names, labels and rows, that of a target's text, and that of the words near it.
func (f finder) extents(t target) (name, text, near extent) {
	switch {
	case !f.strict || t.isLoose():
		return anyPart, anyPart, anyPart
	case f.reading:
		return wholeText, wholeWords, wholeWords
	}
	return wholeText, wholeText, wholeWords
}

func (f finder) query(t target, purpose browser.Purpose) browser.Query {
	name, text, near := f.extents(t)
	own := name
	if f.counting {
		own = text // Otherwise Error would be hidden while Error 403 shows.
	}
	q := browser.Query{
		Role: strings.ToLower(t.Role), TestID: t.TestID, CSS: t.CSS, Frame: t.Frame, Exact: t.isExact() || f.recorded, Purpose: purpose,
		Any: t.any().forBrowser(text), Name: t.Name.forBrowser(own), Like: t.like().forBrowser(wholeText), Label: t.Label.forBrowser(name), Text: t.Text.forBrowser(text),
		All: f.counting && f.strict, Describe: f.describing, Unseen: f.unseen, Limit: f.limit,
	}
	for _, p := range t.Row {
		q.Row = append(q.Row, *p.forBrowser(name))
	}
	for _, p := range t.Near {
		q.Near = append(q.Near, *p.forBrowser(near))
	}
	if f.recorded {
		q.Frame = cmp.Or(q.Frame, browser.TopFrame)
	}
	return q
}

// onOwnTab reads the page, and again if a tab that opened meanwhile may have answered in its place.
func (f finder) onOwnTab(ctx context.Context, read func() error) (err error) {
	for range 3 {
		if err = f.page.ReturnToTab(ctx, f.tab); err == nil {
			err = read()
		}
		if d := f.page.Document(); err != nil || d.Tab == f.tab || !slices.Contains(d.Tabs, f.tab) {
			break
		}
	}
	return fromBrowser(err)
}

func (f finder) glance(ctx context.Context) (g browser.Glance, err error) {
	err = f.onOwnTab(ctx, func() (err error) {
		g, err = f.page.Glance(ctx)
		return err
	})
	return g, err
}

// all returns some of the matches, and their number. With nth there is one at most.
func (f finder) all(ctx context.Context, t target, purpose browser.Purpose) ([]browser.Match, int, error) {
	q := f.query(t, purpose)
	var err error
	if q.Skip, err = t.skip(); err != nil {
		return nil, 0, fail("%v", err)
	}
	if t.In != nil {
		container, err := f.container(ctx, *t.In)
		if err != nil {
			return nil, 0, err
		}
		q.Within = container.Ref
	}
	var matches []browser.Match
	var total int
	err = f.onOwnTab(ctx, func() (err error) {
		matches, total, err = f.page.Locate(ctx, q)
		return err
	})
	switch {
	case err != nil:
		return nil, 0, err
	case t.Of != 0 && total != t.Of && total > 0:
		return nil, 0, notYet("%s has %d matches, not %d", t, total, t.Of).listing("The matches", matches).ambiguous()
	case t.Nth != "":
		return matches[:min(1, len(matches))], min(1, len(matches)), nil
	}
	return matches, total, nil
}

// one returns the only match.
func (f finder) one(ctx context.Context, t target, purpose browser.Purpose) (browser.Match, error) {
	matches, total, err := f.all(ctx, t, purpose)
	switch {
	case err != nil:
		return browser.Match{}, err
	case len(matches) == 0:
		missing := notYet("nothing on the page matches %s", t)
		missing.nearest = f.nearestTo(t)
		if f.strict && !f.recorded {
			missing.advice = f.adviceOnParts(t, purpose)
		}
		return browser.Match{}, missing
	case total > 1:
		return browser.Match{}, notYet("%s has %d matches: add role, in, near or nth to choose one", t, total).listing("The matches", matches).ambiguous()
	}
	return matches[0], nil
}

// container finds an element that holds others. Plain words are first taken for its name, since the same words in it are only its title.
func (f finder) container(ctx context.Context, t target) (browser.Match, error) {
	f = finder{page: f.page, strict: f.strict, recorded: f.recorded, tab: f.tab, reading: true}
	if t.Any != nil {
		named, _, _ := f.all(ctx, target{Name: t.Any}, "")
		named = slices.DeleteFunc(named, func(m browser.Match) bool { return !slices.Contains(containerRoles, m.Role) })
		if len(named) == 1 {
			return named[0], nil
		}
		if headings, total, _ := f.all(ctx, target{Role: "heading", Name: t.Any}, ""); total == 1 {
			return headings[0], nil
		}
	}
	return f.one(ctx, t, "")
}

var containerRoles = strings.Fields(`alertdialog article banner complementary contentinfo dialog figure form grid group list listbox main
	menu menubar navigation radiogroup region search table tablist tabpanel toolbar tree treegrid`)

// adviceOnParts helps whoever meant a part of a name.
func (f finder) adviceOnParts(t target, purpose browser.Purpose) func(context.Context) string {
	return func(ctx context.Context) string {
		t.Exact = new(false)
		if _, total, _ := f.all(ctx, t, purpose); total > 0 {
			return "Something matches only in part. If that is meant, write its whole text, or ask for a part with {contains: …}."
		}
		return ""
	}
}

const listedNearest = 5

func (f finder) nearestTo(t target) func(context.Context) []string {
	return func(ctx context.Context) []string { return describeAll(f.nearest(ctx, t)) }
}

// nearest returns what matches once the target's place and role are let go, or else the controls with the likest names.
func (f finder) nearest(ctx context.Context, t target) []browser.Match {
	anywhere := finder{page: f.page}.query(t, "")
	anywhere.Row, anywhere.Near, anywhere.Frame, anywhere.Exact, anywhere.Limit = nil, nil, "", false, listedNearest
	for i, q := range []browser.Query{anywhere, {Any: t.words().forBrowser(anyPart), Limit: listedNearest}} {
		if matches, _, _ := f.page.Locate(ctx, q); len(matches) > 0 && (i == 0 || q.Any != nil) {
			return matches
		}
	}
	controls, _, _ := f.page.Locate(ctx, browser.Query{Limit: 300})
	wanted, place := cmp.Or(t.words(), &phrase{Words: t.TestID}), slices.Concat(t.Row, t.Near, []phrase{{}})[0]
	return spelling.Nearest(controls, listedNearest, 2, func(m browser.Match) float64 {
		distance := min(spelling.Distance(wanted.text(), m.Name), spelling.Distance(t.TestID+" ", m.TestID)+0.1)
		return distance + 0.4*float64(count(t.Role != "" && m.Role != t.Role, !place.in(strings.Join(m.RowTexts, "\n"))))
	})
}

func describeAll(matches []browser.Match) (lines []string) {
	for _, m := range matches {
		lines = append(lines, describe(m))
	}
	return lines
}

func describe(m browser.Match) string {
	text := m.Role
	if name := cmp.Or(m.Name, m.Text); name != "" {
		text += " " + strconv.Quote(tokens.Shorten(name, 25))
	}
	if m.Disabled {
		text += ", disabled"
	}
	if len(m.RowTexts) > 0 {
		text += " in the row " + strconv.Quote(tokens.Shorten(strings.Join(m.RowTexts, " "), 15))
	} else if len(m.Headings) > 0 {
		text += " under " + strconv.Quote(tokens.Shorten(m.Headings[0], 15))
	}
	if m.Frame != "" {
		text += " in the frame " + strconv.Quote(m.Frame)
	}
	return text
}
