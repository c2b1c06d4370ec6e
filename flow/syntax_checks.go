package flow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"webagent/internal/text/axe"
	"webagent/internal/text/spelling"
	"webagent/internal/text/yamlfile"
)

// The parts of a check that are about more than the page's text.

// dataCheck is about a request or an answer.
type dataCheck struct {
	JSON     *yamlfile.JSON         `key:"json" doc:"The body has these fields with these values. It may have others."`
	Pointers map[string]valueInJSON `key:"at" doc:"JSON Pointers into the body, each with what must be there, as in {/items/0/price: {min: 1}}."`
	Count    *wanted                `key:"count" doc:"How many items the body has, if it is a list."`
	Headers  map[string]wanted      `key:"headers" doc:"Headers, each with what it must be."`
}

func (d dataCheck) Validate() error {
	for _, pointer := range slices.Sorted(maps.Keys(d.Pointers)) {
		if err := checkPointer(pointer); err != nil {
			return err
		}
	}
	return nil
}

type valueInJSON struct {
	wanted
	Count *wanted `key:"count" doc:"How many items the list there has."`
}

func (v valueInJSON) Validate() error {
	if v.Count != nil && !v.given() {
		return nil
	}
	return v.wanted.Validate()
}

type answerCheck struct {
	Text []phrase `key:"text,short" doc:"The body has these words."`
	dataCheck
}

func (a answerCheck) Validate() error {
	if yamlfile.Given(a) == nil || yamlfile.HasEmptyList(a) {
		return errors.New("this says nothing of the answer: give text, json, at, count or headers")
	}
	return a.dataCheck.Validate()
}

type sentCheck struct {
	route
	Status int               `key:"status" doc:"The status that it was answered with."`
	Body   []phrase          `key:"body" doc:"Its body has these words."`
	Form   map[string]wanted `key:"form" doc:"Fields of a form that it carried, each with what it must be."`
	dataCheck
	Answer *answerCheck `key:"answer" doc:"What its answer held."`
	Times  *int         `key:"times" doc:"Exactly this many such requests were sent. Default: one or more."`
}

func (s sentCheck) Validate() error {
	if yamlfile.HasEmptyList(s) {
		return errors.New("an empty body, form, at or headers checks nothing: fill it in, or remove it")
	}
	return cmp.Or(s.route.Validate(), checkStatus(s.Status), s.dataCheck.Validate())
}

type cookieCheck struct {
	Name string `key:"name,required,short" doc:"The cookie's name. With nothing else, it only has to be there."`
	wanted
	Domain   string `key:"domain" doc:"The host whose cookie it is. Default: the page's."`
	Path     string `key:"path" doc:"The path that it has."`
	HTTPOnly *bool  `key:"http_only" doc:"Whether it is hidden from the page's scripts."`
	Secure   *bool  `key:"secure" doc:"Whether it is sent over HTTPS only."`
	SameSite string `key:"same_site" enum:"strict lax none" doc:"The SameSite that it was set with."`
}

func (c cookieCheck) Validate() error {
	if c.isAbsence() && (c.Path != "" || c.HTTPOnly != nil || c.Secure != nil || c.SameSite != "") {
		return errors.New("a cookie that is absent has no path, http_only, secure or same_site: remove them")
	}
	if !c.given() {
		return nil
	}
	return c.wanted.Validate()
}

func (cookieCheck) Advice(key string) string { return map[string]string{"value": "use is"}[key] }

type scrollCheck struct {
	Edge string  `key:"at,short" enum:"top bottom" doc:"It is scrolled to the top or to the bottom."`
	X    *wanted `key:"x" doc:"Pixels from the left."`
	Y    *wanted `key:"y" doc:"Pixels from the top."`
}

func (s scrollCheck) Validate() error {
	if yamlfile.Given(s) == nil {
		return errors.New("scroll takes top, bottom, or a position, as in {y: {min: 500}}")
	}
	return nil
}

type downloadCheck struct {
	phrase
	Name   *phrase  `key:"name" doc:"Words in the file's name."`
	Text   []phrase `key:"text" doc:"The file has these words. It may be text, PDF or XLSX."`
	NoText []phrase `key:"no_text" doc:"The file has none of these."`
}

func (d downloadCheck) Validate() error {
	switch {
	case d.text() != "" && d.Name != nil:
		return errors.New("the file is named twice: put contains or pattern under name")
	case d.text() == "" && (d.Name != nil || d.Text != nil || d.NoText != nil):
		return nil
	}
	return d.phrase.Validate()
}

// name is nil if any file will do.
func (d downloadCheck) name() *phrase {
	if d.text() != "" {
		return &d.phrase
	}
	return d.Name
}

type snapshotCheck struct {
	Name      string   `key:"name,required,short" doc:"Names the baseline's file."`
	Of        *target  `key:"of" doc:"Picture this element only. Default: the window."`
	FullPage  bool     `key:"full_page" doc:"Picture the whole page."`
	Mask      []target `key:"mask" doc:"Elements to paint over, such as a clock. Each may have many matches."`
	Tolerance string   `key:"tolerance" doc:"How many pixels may differ, as a number or a share such as 0.1%. Default: none."`
}

func (s snapshotCheck) Validate() error {
	if s.Of != nil && s.FullPage {
		return errors.New("give either of or full_page, not both")
	}
	if referenced(s.Tolerance) != nil {
		return nil
	}
	_, err := s.allowance(0)
	return err
}

// allowance is how many of a picture's pixels may differ.
func (s snapshotCheck) allowance(pixels int) (int, error) {
	share, isShare := strings.CutSuffix(s.Tolerance, "%")
	if percent, err := strconv.ParseFloat(strings.TrimSpace(share), 64); isShare && err == nil && percent >= 0 && percent < 100 {
		return int(percent * float64(pixels) / 100), nil
	}
	n, err := strconv.ParseUint(cmp.Or(s.Tolerance, "0"), 10, 31)
	if err != nil {
		return 0, fmt.Errorf("tolerance is a whole number of pixels, or a share below 100%% such as 0.1%%, and not %q", s.Tolerance)
	}
	return int(n), nil
}

type accessibleCheck struct {
	Level  string   `key:"level,short" enum:"a aa aaa" doc:"The level of WCAG 2.2 to meet. Default: aa."`
	Except []string `key:"except" doc:"Rules of axe-core to leave out, such as color-contrast."`
	Ignore []target `key:"ignore" doc:"Elements to leave out, with all that is in them."`
	In     *target  `key:"in" doc:"Look in this element only."`
}

func (a accessibleCheck) Validate() error {
	for _, rule := range a.Except {
		if !slices.Contains(axe.Rules(), canonical(rule)) && referenced(rule) == nil {
			return fmt.Errorf("%q is not a rule of axe-core: %s", rule, spelling.Advice(rule, axe.Rules()))
		}
	}
	return nil
}

var pointerShape = regexp.MustCompile(`^(/([^~/]|~[01])*)*$`)

func checkPointer(pointer string) error {
	if !pointerShape.MatchString(pointer) {
		return fmt.Errorf("%q is not a JSON Pointer: write one such as /id or /items/0/name, with ~0 for a ~ and ~1 for a / in a name", pointer)
	}
	return nil
}
