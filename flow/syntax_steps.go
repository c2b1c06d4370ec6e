package flow

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"webagent/internal/text/table"
)

// maxRounds limits a repeat.
const maxRounds = 10_000

type click struct {
	target
	Button string   `key:"button" enum:"left right middle" doc:"The mouse button."`
	Count  int      `key:"count" doc:"2 for a double click."`
	Hold   []string `key:"hold" doc:"A key to hold down, such as Shift, or a list of them."`
	X      *float64 `key:"x" doc:"With y: where to click, in pixels from the element's left edge."`
	Y      *float64 `key:"y" doc:"With x: where to click, in pixels from the element's top edge."`
}

func (c click) Validate() error {
	if (c.X == nil) != (c.Y == nil) {
		return errors.New("a place to click needs both x and y")
	}
	if c.Count > 3 {
		return errors.New("count is for a double or triple click: use repeat for more")
	}
	return c.target.Validate()
}

type fill struct {
	target
	Value     string `key:"value,required" doc:"The text to type, as in {label: Email, value: a@shop.test}."`
	Submit    bool   `key:"submit" doc:"Press Enter afterwards."`
	Replace   string `key:"replace" doc:"The only piece that the value takes the place of. It must occur once."`
	Append    bool   `key:"append" doc:"Add the value at the end."`
	MustStick *bool  `key:"must_stick" doc:"false lets the page change or clear the value."`
}

func (f fill) Validate() error {
	if f.Append && f.Replace != "" {
		return errors.New("give either replace or append, not both")
	}
	return f.target.Validate()
}

type choice struct {
	target
	Option    string `key:"option,required" doc:"The option's text, as in {label: Size, option: Large}."`
	Deselect  bool   `key:"deselect" doc:"Take the choice back, in a list that takes several."`
	MustStick *bool  `key:"must_stick" doc:"false lets the page undo the choice."`
}

type press struct {
	Key string `key:"key,required,short" doc:"A key such as Enter or Control+a."`
	target
}

func (p press) Validate() error { return p.validateIfGiven() }

type scroll struct {
	Direction string `key:"direction,short" enum:"down up left right top bottom" doc:"Most of a screen down, up, left or right, or all the way to the top or bottom."`
	X         string `key:"x" doc:"In place of direction: pixels from the left, or a share such as 50%."`
	Y         string `key:"y" doc:"In place of direction: pixels from the top, or a share such as 50%."`
	target
}

var scrollPlace = regexp.MustCompile(`^(\d+(\.\d+)?%?)?$`)

func (s scroll) Validate() error {
	if (s.Direction == "") == (s.X+s.Y == "") {
		return errors.New("scroll needs either direction (down, up, left, right, top or bottom), or x and y; to bring an element into view, use scroll_to")
	}
	for _, place := range []string{s.X, s.Y} {
		if !scrollPlace.MatchString(place) && referenced(place) == nil {
			return fmt.Errorf("x and y are pixels, or a share such as 50%%, and not %q", place)
		}
	}
	return s.validateIfGiven()
}

type drag struct {
	From target  `key:"from,required" doc:"The element to pick up."`
	To   target  `key:"to" doc:"The element to drop it on."`
	DX   float64 `key:"dx" doc:"In place of to: how many pixels to move it to the right."`
	DY   float64 `key:"dy" doc:"In place of to: how many pixels to move it down."`
}

func (d drag) Validate() error {
	if d.To.given() == (d.DX != 0 || d.DY != 0) {
		return errors.New("a drag needs either to, or dx and dy")
	}
	return nil
}

type upload struct {
	target
	File []string `key:"file,required" doc:"A path or a list of them, relative to this file."`
}

type dialog struct {
	Answer string  `key:"answer,required,short" enum:"accept dismiss" doc:"Accept or dismiss."`
	Value  *string `key:"value" doc:"What to type into a prompt."`
	Says   *phrase `key:"says" doc:"Fail unless its message has this."`
}

type tab struct {
	Number int  `key:"number,required,short" doc:"Tabs count from 1, in the order that they opened."`
	Close  bool `key:"close" doc:"Close it instead of switching to it."`
}

type extract struct {
	target
	From      string `key:"from" enum:"url title page" doc:"Read this instead of an element."`
	Attribute string `key:"attribute" doc:"Read this attribute of the element, instead of its text."`
	Cookie    string `key:"cookie" doc:"Read the cookie with this name instead."`
	Local     string `key:"local_storage" doc:"Read this item of local storage instead."`
	Session   string `key:"session_storage" doc:"Read this item of session storage instead."`
	AI        string `key:"ai" doc:"Ask the model for this instead. It is never recorded."`
	Pattern   string `key:"pattern" doc:"A regular expression. Its first group is kept, or else its whole match."`
	Into      string `key:"into,required" doc:"The variable's name."`
}

func (e extract) Validate() error {
	if count(e.given(), e.From != "", e.AI != "", e.Cookie != "", e.Local != "", e.Session != "") != 1 || (e.Attribute != "" && !e.given()) {
		return errors.New("extract reads one thing: give it a target, from, cookie, local_storage, session_storage or ai")
	}
	return errors.Join(e.validateIfGiven(), checkName(e.Into), checkPattern(e.Pattern))
}

type repeat struct {
	Until check  `key:"until,required" doc:"The check that ends it, looked at before each round."`
	Max   int    `key:"max,required" doc:"The most rounds that it may take."`
	Steps []step `key:"steps,required" doc:"The steps of one round."`
}

func (r repeat) Validate() error {
	if r.Max < 1 || r.Max > maxRounds {
		return fmt.Errorf("max is between 1 and %d", maxRounds)
	}
	return nil
}

type forEach struct {
	In        []string `key:"in" doc:"A list of values."`
	CSV       string   `key:"csv" doc:"A CSV file with a header, relative to this file. Each column is a variable."`
	Delimiter string   `key:"delimiter" enum:"comma semicolon tab" doc:"What parts the columns, if the header leaves a doubt."`
	AllRows   bool     `key:"all_rows" doc:"Take every row for data, even one that looks like units or totals."`
	As        string   `key:"as" doc:"The item's name (default: item), or a prefix for the columns, as in ${row.email}."`
	Steps     []step   `key:"steps,required" doc:"The steps for one item."`

	table table.Table
}

func (f forEach) Validate() error {
	switch {
	case count(len(f.In) > 0, f.CSV != "") != 1:
		return errors.New("for_each takes either in, with a list that is not empty, or csv, with a file")
	case len(f.In) == 1 && strings.HasSuffix(strings.ToLower(f.In[0]), ".csv"):
		return errors.New("in takes the values themselves: write csv to read them from a file")
	case f.As != "":
		return checkName(f.As)
	}
	return nil
}

// items gives each round's variables.
func (f forEach) items() (items []variables) {
	for _, value := range f.In {
		items = append(items, variables{}.set(cmp.Or(f.As, "item"), value))
	}
	for _, row := range f.table.Rows {
		item := variables{}
		for i, column := range f.table.Columns {
			item.set(strings.TrimPrefix(f.As+"."+column, "."), row[i])
		}
		items = append(items, item)
	}
	return items
}

func count(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}
