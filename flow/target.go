package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"webagent/browser"
	"webagent/internal/text/spelling"
	"webagent/internal/text/tokens"
	"webagent/internal/text/yamlfile"
)

type target struct {
	Any    *phrase  `key:",short"`
	Role   string   `key:"role" doc:"Such as button, link, textbox, checkbox, heading or row."`
	Name   *phrase  `key:"name" doc:"The accessible name."`
	Label  *phrase  `key:"label" doc:"A field's label or placeholder."`
	Text   *phrase  `key:"text" doc:"The visible text."`
	TestID string   `key:"testid" doc:"The data-testid, data-test, data-cy or data-qa attribute."`
	CSS    string   `key:"css" doc:"A CSS selector."`
	Row    []phrase `key:"row" doc:"Text in the same table row, list item or card, or several."`
	Near   []phrase `key:"near" doc:"Text in the same row, on the same line, in a heading above, or close by."`
	Frame  string   `key:"frame" doc:"The title, name or path of the frame that it is in, or top. Default: any."`
	Nth    string   `key:"nth" doc:"Which of several matches: from 1, or last."`
	Of     int      `key:"of" doc:"With nth: fail unless there are this many matches."`
	Exact  bool     `key:"exact" doc:"Part of a name or text is not enough."`
}

var roles = strings.Fields(`alert alertdialog article banner button cell checkbox clickable columnheader combobox complementary contentinfo
	dialog draggable figure form grid gridcell group heading img link list listbox listitem log main menu menubar menuitem menuitemcheckbox
	menuitemradio meter navigation note option paragraph progressbar radio radiogroup region row rowheader scrollable search searchbox
	separator slider spinbutton status switch tab table tablist tabpanel textbox timer toolbar tooltip tree treegrid treeitem`)

func (t target) given() bool { return yamlfile.Given(t) != nil }

func (target) Advice(key string) string {
	scope := "narrow a target with row, near or frame; what is in a modal dialog is preferred anyway"
	return map[string]string{"timeout": "put it on a line of its own, in line with the step's first key", "in": scope, "within": scope}[key]
}

func (t target) validateIfGiven() error {
	if !t.given() {
		return nil
	}
	return t.Validate()
}

func (t target) Validate() error {
	role := strings.ToLower(t.Role)
	switch _, err := t.skip(); {
	case t.words() == nil && role+t.TestID+t.CSS == "":
		return errors.New("say which element is meant, with role, name, label, text, testid or css")
	case role != "" && !slices.Contains(roles, role) && referenced(role) == nil:
		return fmt.Errorf("%q is not a role: %s", t.Role, spelling.Advice(role, roles))
	case referenced(t.Nth) == nil:
		return err
	}
	return nil
}

// words is what the element itself has to say.
func (t target) words() *phrase { return cmp.Or(t.Any, t.Name, t.Label, t.Text) }

func (t target) skip() (int, error) {
	n, err := strconv.Atoi(t.Nth)
	switch word := strings.ToLower(t.Nth); {
	case word == "" || word == "first":
		return 0, nil
	case word == "last":
		return -1, nil
	case err != nil || n < 1:
		return 0, fmt.Errorf("nth counts from 1, or is last; it cannot be %q", t.Nth)
	}
	return n - 1, nil
}

func (t target) String() string {
	if t.Any != nil {
		return t.Any.String()
	}
	return "{" + yamlfile.Inline(t) + "}"
}

// finder looks for targets on a page.
type finder struct {
	page *browser.Page
	// strict is for recordings: no partial match will do, and no other frame.
	strict bool
}

func (f finder) query(t target, purpose browser.Purpose) browser.Query {
	q := browser.Query{
		Role: strings.ToLower(t.Role), TestID: t.TestID, CSS: t.CSS, Frame: t.Frame, Exact: t.Exact || f.strict, Purpose: purpose,
		Any: t.Any.forBrowser(), Name: t.Name.forBrowser(), Label: t.Label.forBrowser(), Text: t.Text.forBrowser(),
	}
	for _, p := range t.Row {
		q.Row = append(q.Row, *p.forBrowser())
	}
	for _, p := range t.Near {
		q.Near = append(q.Near, *p.forBrowser())
	}
	if f.strict {
		q.Frame = cmp.Or(q.Frame, browser.TopFrame)
	}
	return q
}

// all returns some of the matches, and their number. With nth there is one at most.
func (f finder) all(ctx context.Context, t target, purpose browser.Purpose) ([]browser.Match, int, error) {
	q := f.query(t, purpose)
	var err error
	if q.Skip, err = t.skip(); err != nil {
		return nil, 0, fail("%v", err)
	}
	matches, total, err := f.page.Locate(ctx, q)
	switch {
	case err != nil:
		return nil, 0, fromBrowser(err)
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
		return browser.Match{}, missing
	case total > 1:
		return browser.Match{}, notYet("%s has %d matches: add role, near or nth to choose one", t, total).listing("The matches", matches).ambiguous()
	}
	return matches[0], nil
}

const listedNearest = 5

func (f finder) nearestTo(t target) func(context.Context) []string {
	return func(ctx context.Context) []string { return describeAll(f.nearest(ctx, t)) }
}

// nearest returns what matches once the target's place and role are let go, or else the controls with the likest names.
func (f finder) nearest(ctx context.Context, t target) []browser.Match {
	anywhere := finder{page: f.page}.query(t, "")
	anywhere.Row, anywhere.Near, anywhere.Frame, anywhere.Exact, anywhere.Limit = nil, nil, "", false, listedNearest
	for i, q := range []browser.Query{anywhere, {Any: t.words().forBrowser(), Limit: listedNearest}} {
		if matches, _, _ := f.page.Locate(ctx, q); len(matches) > 0 && (i == 0 || q.Any != nil) {
			return matches
		}
	}
	controls, _, _ := f.page.Locate(ctx, browser.Query{Limit: 300})
	wanted, place := cmp.Or(t.words(), &phrase{Words: t.TestID}), slices.Concat(t.Row, t.Near, []phrase{{}})[0]
	return spelling.Nearest(controls, listedNearest, 2, func(m browser.Match) float64 {
		distance := min(spelling.Distance(wanted.Words+wanted.Pattern, m.Name), spelling.Distance(t.TestID+" ", m.TestID)+0.1)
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
