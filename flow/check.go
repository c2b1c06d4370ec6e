package flow

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"webagent/internal/text/yamlfile"
)

// check holds when all of its parts do.
type check struct {
	Text      []phrase       `key:"text,short" doc:"The page shows this, or each of these, as whole words."`
	Contains  string         `key:"contains" doc:"Short for text: {contains: …}."`
	NoText    []phrase       `key:"no_text" doc:"The page shows none of these."`
	In        *target        `key:"in" doc:"Look for text and no_text in this element only."`
	Exact     bool           `key:"exact" doc:"Each text must be all of a block or a cell, or with in, all of that element."`
	AnySpaces bool           `key:"ignore_spaces" doc:"With exact: it makes no difference where the spaces are, as in an account number."`
	Appeared  []phrase       `key:"appeared" doc:"This was shown at some time since the last action began."`
	Visible   *target        `key:"visible" doc:"This element can be seen."`
	Hidden    *target        `key:"hidden" doc:"No such element can be seen."`
	Value     *valueCheck    `key:"value" doc:"What a field holds."`
	Count     *countCheck    `key:"count" doc:"How many elements match."`
	Checked   *target        `key:"checked" doc:"This is ticked."`
	Unchecked *target        `key:"unchecked" doc:"This is not ticked."`
	Enabled   *target        `key:"enabled" doc:"This can be used."`
	Disabled  *target        `key:"disabled" doc:"This refuses input."`
	URL       *phrase        `key:"url" doc:"A path or address that the page is at, or words in its address."`
	NoURL     *phrase        `key:"no_url" doc:"A path or address that the page is not at."`
	Status    int            `key:"status" doc:"The HTTP status that the page came with."`
	Title     *phrase        `key:"title" doc:"Words in the page's title."`
	Download  *downloadCheck `key:"download" doc:"Words in the name of a downloaded file, or its name and text."`
	Focused   *target        `key:"focused" doc:"This has the focus."`
	InView    *target        `key:"in_view" doc:"Some of this is in the window, with no scrolling."`
	OutOfView *target        `key:"out_of_view" doc:"This is on the page, and one has to scroll to see it."`

	Element   *target           `key:"element" doc:"The element that style, attribute, class, no_class, number and scroll are about."`
	Style     map[string]wanted `key:"style" doc:"With element: computed styles, as in {color: red}."`
	Attribute map[string]wanted `key:"attribute" doc:"With element: attributes, as in {href: /help}."`
	Class     []string          `key:"class" doc:"With element: it has these classes."`
	NoClass   []string          `key:"no_class" doc:"With element: it has none of these classes."`
	Number    *wanted           `key:"number" doc:"With element: the one number in its text, as in {min: 5}."`
	Scroll    *scrollCheck      `key:"scroll" doc:"How far the page, or with element that pane, is scrolled."`

	Request *sentCheck        `key:"request" doc:"The page has sent this since the last action began."`
	Cookie  []cookieCheck     `key:"cookie" doc:"A cookie, as in {name: theme, is: dark}, or several."`
	Local   map[string]wanted `key:"local_storage" doc:"Items of the site's local storage, as in {theme: dark}."`
	Session map[string]wanted `key:"session_storage" doc:"Items of the page's session storage."`
	Empty   []string          `key:"empty" enum:"cookies local_storage session_storage" doc:"These hold nothing for the page's site."`

	Snapshot   *snapshotCheck   `key:"snapshot" doc:"The page looks as it does in a stored picture."`
	Accessible *accessibleCheck `key:"accessible" doc:"axe-core finds no fault at this level of WCAG."`

	AI      string         `key:"ai" doc:"A statement that the model judges, each time."`
	Timeout *time.Duration `key:"timeout" doc:"How long to retry."`
}

func (c check) Validate() error {
	parts := slices.DeleteFunc(yamlfile.Given(c), func(key string) bool { return key == "in" || key == "timeout" || key == "exact" })
	ofElement := count(c.Style != nil, c.Attribute != nil, c.Class != nil, c.NoClass != nil, c.Number != nil)
	switch {
	case len(parts) == 0 || yamlfile.HasEmptyList(c):
		return errors.New("this checks nothing: say what must hold, as in {text: Saved}")
	case c.Element == nil && ofElement > 0:
		return errors.New("say which element is meant, as in {element: Save, style: {color: red}}")
	case c.Element != nil && ofElement == 0 && c.Scroll == nil:
		return errors.New("element goes with style, attribute, class, no_class, number or scroll; to see that it is there, use visible")
	case c.AnySpaces && !c.Exact:
		return errors.New("ignore_spaces needs exact: true, since without spaces nothing says where a word ends")
	case c.Exact && c.texts() == nil && c.NoText == nil:
		return errors.New("exact goes with text or no_text; for an element, put it in the target")
	case c.Exact && slices.ContainsFunc(slices.Concat(c.texts(), c.NoText), func(p phrase) bool { return p.Words == "" }):
		return errors.New("exact does not go with contains or pattern: put ^ and $ round a pattern")
	case c.In != nil && c.texts() == nil && c.NoText == nil:
		return errors.New("in goes with text or no_text; for an element, put it in the target")
	}
	return checkStatus(c.Status)
}

func (c check) texts() []phrase {
	if c.Contains == "" {
		return c.Text
	}
	return append(slices.Clip(c.Text), phrase{Contains: c.Contains})
}

// assertsAbsence reports whether something that is still on its way could make it untrue.
func (c check) assertsAbsence() bool {
	least := 1
	if c.Count != nil {
		least, _, _ = c.Count.bounds()
	}
	return c.NoText != nil || c.Hidden != nil || least == 0 || (c.Count != nil && c.Count.Max != "")
}

// awaitsRequests is assertsAbsence for the checks that have always waited, whatever a flow's version.
func (c check) awaitsRequests() bool {
	absent := slices.ContainsFunc(c.Cookie, func(each cookieCheck) bool { return each.isAbsence() }) ||
		slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(c.Local)), slices.Collect(maps.Values(c.Session))), wanted.isAbsence)
	return c.NoURL != nil || c.Empty != nil || absent || (c.Request != nil && c.Request.Times != nil) || c.Accessible != nil
}

// targets returns the elements that it is about.
func (c *check) targets() []*target {
	all := []*target{c.In, c.Visible, c.Hidden, c.Checked, c.Unchecked, c.Enabled, c.Disabled, c.Focused, c.InView, c.OutOfView, c.Element}
	if c.Value != nil {
		all = append(all, &c.Value.target)
	}
	if c.Count != nil {
		all = append(all, &c.Count.target)
	}
	return slices.DeleteFunc(all, func(t *target) bool { return t == nil })
}

// isNegative reports whether a page that showed nothing would pass.
func (c check) isNegative() bool {
	return !slices.ContainsFunc(yamlfile.Given(c), func(key string) bool { return key != "no_text" && key != "hidden" && key != "timeout" })
}

type valueCheck struct {
	target
	Is      *string `key:"is" doc:"The whole value."`
	Pattern string  `key:"pattern" doc:"A regular expression, instead of is."`
}

func (v valueCheck) Validate() error {
	if count(v.Is != nil, v.Pattern != "") != 1 {
		return errors.New("value takes a field and either is or pattern, as in {label: Quantity, is: 2}")
	}
	return errors.Join(v.target.Validate(), checkPattern(v.Pattern))
}

type countCheck struct {
	target
	Is  string `key:"is" doc:"Exactly this many."`
	Min string `key:"min" doc:"At least this many."`
	Max string `key:"max" doc:"At most this many."`
}

func (c countCheck) Validate() error {
	if (c.Is == "") == (c.Min+c.Max == "") {
		return errors.New("count takes a target and either is, or min and max, as in {role: row, is: 3}")
	}
	if _, _, err := c.bounds(); err != nil && referenced(c.Is+c.Min+c.Max) == nil {
		return err
	}
	return c.target.Validate()
}

func (c countCheck) bounds() (least, most int, err error) {
	number := func(text string, unset int) int {
		n, failure := strconv.ParseUint(text, 10, 31)
		if text == "" {
			return unset
		} else if failure != nil {
			err = fmt.Errorf("a count is a whole number, not %q", text)
		}
		return int(n)
	}
	if c.Is+c.Min+c.Max == "" {
		return 0, 0, errors.New("the count to compare with is empty")
	}
	least, most = number(c.Is+c.Min, 0), number(c.Is+c.Max, 1<<30)
	return least, most, err
}
