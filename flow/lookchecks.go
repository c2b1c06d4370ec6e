package flow

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"webagent/browser"
)

// examine finds an element, or with nil takes the page, and tells how it stands.
func (k *checker) examine(ctx context.Context, f finder, t *target, purpose browser.Purpose, styles map[string][]string) (m browser.Match, looks browser.Looks, err error) {
	if t != nil {
		m, err = f.one(ctx, *t, purpose)
	}
	if err == nil {
		looks, err = k.page.Examine(ctx, m.Ref, styles)
	}
	return m, looks, fromBrowser(err)
}

func (k *checker) onLooks(ctx context.Context, c check) (err error) {
	expect := func(t *target, purpose browser.Purpose, holds func(browser.Looks) bool, how string) {
		if t != nil && err == nil {
			m, looks, failure := k.examine(ctx, k.toRead(), t, purpose, nil)
			if err = failure; err == nil && !holds(looks) {
				err = notYet("expected %s to %s", describe(m), how)
			}
		}
	}
	expect(c.Focused, browser.ToClick, func(l browser.Looks) bool { return l.Focused }, "have the focus")
	expect(c.InView, "", func(l browser.Looks) bool { return l.InView }, "be in view")
	expect(c.OutOfView, "", func(l browser.Looks) bool { return !l.InView }, "be out of view")
	if err != nil || (c.Element == nil && c.Scroll == nil) {
		return err
	}
	styles, wantedStyles := map[string][]string{}, map[string]wanted{}
	for name, w := range c.Style {
		wantedStyles[cssProperty(name)], styles[cssProperty(name)] = w, []string{*cmp.Or(w.Is, new("")), *cmp.Or(w.Not, new(""))}
	}
	c.Style = wantedStyles
	m, looks, err := k.examine(ctx, k.toRead().evenUnseen(), c.Element, "", styles)
	if err != nil {
		return err
	}
	what := "the page"
	if c.Element != nil {
		what = describe(m)
	}
	if f := cmp.Or(c.compareMarkup(what, looks), c.compareNumber(what, m), c.Scroll.compare(what, looks)); f != nil {
		return f
	}
	return nil
}

var capitalInName = regexp.MustCompile(`([a-z])([A-Z])`)

// cssProperty takes backgroundColor and background_color for background-color.
func cssProperty(name string) string {
	if strings.HasPrefix(name, "--") {
		return name
	}
	return strings.ToLower(strings.ReplaceAll(capitalInName.ReplaceAllString(name, "$1-$2"), "_", "-"))
}

func (c check) compareMarkup(what string, looks browser.Looks) *Failure {
	for name, value := range looks.Styles {
		if value == "" && !strings.HasPrefix(name, "--") {
			return fail("the browser gives no value for the style %q: check its spelling, or name one of its parts, such as border-top-color", name)
		} else if value == "" {
			delete(looks.Styles, name)
		}
	}
	classes := strings.Fields(looks.Attributes["class"])
	for _, name := range strings.Fields(strings.Join(c.Class, " ")) {
		if !slices.Contains(classes, strings.TrimPrefix(name, ".")) {
			return notYet("expected %s to have the class %q, and it has %q", what, name, strings.Join(classes, " "))
		}
	}
	for _, name := range strings.Fields(strings.Join(c.NoClass, " ")) {
		if slices.Contains(classes, strings.TrimPrefix(name, ".")) {
			return notYet("expected %s not to have the class %q", what, name)
		}
	}
	what = strings.ReplaceAll(what, "%", "%%")
	return cmp.Or(
		compareEach(c.Style, "the style %q of "+what, entryOf(looks.Styles)),
		compareEach(c.Attribute, "the attribute %q of "+what, func(name string) *string { return entryOf(looks.Attributes)(strings.ToLower(name)) }))
}

var (
	// numberShape takes in all that may be one number, so that 1,500 is never read as 1.
	numberShape = regexp.MustCompile(`\d+(?:[.,' \x{a0}\x{202f}]\d+)*`)
	// These are for the text before a number, and after it.
	barePoint   = regexp.MustCompile(`(^|[^\pL.,])[.,]$`)
	minusSign   = regexp.MustCompile(`(^|[^\pL\pN-])[-−](\pL{0,3}\p{Sc}\pZ?)?$`)
	maybeMinus  = regexp.MustCompile(`[-−–]\pZ?(\pL{0,3}\p{Sc}|[A-Z]{3})?\pZ?$|\(\pL{0,3}\p{Sc}\pZ?$`)
	minusBehind = regexp.MustCompile(`^[-−]($|\pZ)`)
)

// numberAt reads a match of numberShape with its sign. A dash that may or may not be one, as in A-7 or 5.00-, leaves it unread.
func numberAt(text string, place []int) (float64, bool) {
	before, written := text[:place[0]], text[place[0]:place[1]]
	if last := len(before) - 1; barePoint.MatchString(before) {
		before, written = before[:last], "0"+before[last:]+written
	}
	if minusSign.MatchString(before) {
		written = "-" + written
	} else if maybeMinus.MatchString(before) || minusBehind.MatchString(text[place[1]:]) {
		return 0, false
	}
	return readNumber(written)
}

func (c check) compareNumber(what string, m browser.Match) *Failure {
	if c.Number == nil {
		return nil
	}
	text := *cmp.Or(m.Value, &m.Text)
	found := numberShape.FindAllStringIndex(text, 2)
	if len(found) != 1 {
		return notYet("expected one number in %s, and its text is %s", what, quoted([]string{text})[0]).ambiguous()
	}
	n, ok := numberAt(text, found[0])
	if !ok {
		return notYet("the number in %s can be read in different ways, so check its text instead: %s", what, quoted([]string{text})[0]).ambiguous()
	}
	return c.Number.compareNumber("the number in "+what, n)
}

// The ways to write a number that have one reading. 1,500 and 1.500 have two.
var (
	withPoint = regexp.MustCompile(`^-?(\d+|\d{1,3}([,' ]\d{3})+)(\.\d+)?$`)
	withComma = regexp.MustCompile(`^-?(\d+|\d{1,3}([.' ]\d{3})+)(,\d+)?$`)
)

func readNumber(written string) (float64, bool) {
	written = strings.NewReplacer("−", "-", "\u00a0", " ", "\u202f", " ").Replace(strings.TrimSpace(written))
	point, isPoint := numberIn(strings.NewReplacer(",", "", "'", "", " ", "").Replace(written))
	comma, isComma := numberIn(strings.NewReplacer(".", "", "'", "", " ", "", ",", ".").Replace(written))
	isPoint, isComma = isPoint && withPoint.MatchString(written), isComma && withComma.MatchString(written)
	// No group of thousands follows a zero.
	if strings.HasPrefix(strings.TrimPrefix(written, "-"), "0") && isPoint && isComma {
		isPoint, isComma = !strings.Contains(written, ","), strings.Contains(written, ",")
	}
	if isPoint && (!isComma || point == comma) {
		return point, true
	}
	return comma, isComma && !isPoint
}

func (s *scrollCheck) compare(what string, looks browser.Looks) (f *Failure) {
	switch {
	case s == nil:
		return nil
	case s.Edge == "top" && looks.ScrollY > 0:
		return notYet("expected %s to be scrolled to the top, and it is %g pixels down", what, looks.ScrollY)
	case s.Edge == "bottom" && looks.RoomBelow >= 1:
		return notYet("expected %s to be scrolled to the bottom, and %.0f pixels are left", what, looks.RoomBelow)
	case s.X != nil:
		f = s.X.compareNumber("the scroll position x of "+what, looks.ScrollX)
	}
	if f == nil && s.Y != nil {
		f = s.Y.compareNumber("the scroll position y of "+what, looks.ScrollY)
	}
	return f
}
