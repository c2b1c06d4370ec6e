package flow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"webagent/internal/text/spelling"
	"webagent/internal/text/yamlfile"
)

type target struct {
	Spot     yamlfile.Spot
	Any      *phrase  `key:",short"`
	Contains string   `key:"contains" doc:"Part of the accessible name or of the visible text."`
	Role     string   `key:"role" doc:"Such as button, link, textbox, checkbox, heading or row."`
	Name     *phrase  `key:"name" doc:"The accessible name."`
	Like     string   `key:"like" doc:"The name, apart from counts, relative times and generated ids."`
	Label    *phrase  `key:"label" doc:"A field's label or placeholder."`
	Text     *phrase  `key:"text" doc:"The visible text."`
	TestID   string   `key:"testid" doc:"The data-testid, data-test, data-cy or data-qa attribute."`
	CSS      string   `key:"css" doc:"A CSS selector."`
	Row      []phrase `key:"row" doc:"Text in the same table row, list item or card, or several."`
	Near     []phrase `key:"near" doc:"Text in the same row, on the same line, in a heading above, or close by."`
	In       *target  `key:"in" doc:"The form, dialog, section or other element that it is in."`
	Frame    string   `key:"frame" doc:"The title, name or path of the frame that it is in, or top. Default: any."`
	Nth      string   `key:"nth" doc:"Which of several matches: from 1, or last."`
	Of       int      `key:"of" doc:"With nth: fail unless there are this many matches."`
	Exact    *bool    `key:"exact" doc:"true takes no part of a name or text for a match, and false takes any."`
}

var roles = strings.Fields(`alert alertdialog article banner button cell checkbox clickable columnheader combobox complementary contentinfo
	dialog draggable figure form grid gridcell group heading img link list listbox listitem log main menu menubar menuitem menuitemcheckbox
	menuitemradio meter navigation note option paragraph progressbar radio radiogroup region row rowheader scrollable search searchbox
	separator slider spinbutton status switch tab table tablist tabpanel textbox timer toolbar tooltip tree treegrid treeitem`)

func (t target) given() bool { return yamlfile.Given(t) != nil }

func (target) Advice(key string) string {
	return map[string]string{"timeout": "put it on a line of its own, in line with the step's first key", "within": "use in"}[key]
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
func (t target) words() *phrase { return cmp.Or(t.any(), t.Name, t.Label, t.Text, t.like()) }

func (t target) any() *phrase {
	if t.Contains != "" {
		return &phrase{Contains: t.Contains}
	}
	return t.Any
}

func (t target) like() *phrase {
	if t.Like == "" {
		return nil
	}
	return &phrase{Words: t.Like}
}

func (t target) isExact() bool { return t.Exact != nil && *t.Exact }
func (t target) isLoose() bool { return t.Exact != nil && !*t.Exact }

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
