package flow

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"webagent/browser"
	"webagent/internal/text/yamlfile"
	"webagent/model"
)

// Check is one of a flow's checks, for use on any page.
type Check struct{ check check }

var firstKey = regexp.MustCompile(`^\s*(\w+):(\s|$)`)

// ParseCheck reads what follows expect in a flow, as YAML or JSON. Any other text is looked for on the page.
// name stands for the text in errors. Variables are not filled in.
func ParseCheck(name, text string) (Check, error) {
	var c Check
	if key := firstKey.FindStringSubmatch(text); strings.HasPrefix(strings.TrimSpace(text), "{") || (key != nil && key[1] == strings.ToLower(key[1]) && yamlfile.HasKey[check](key[1])) {
		err := yamlfile.Parse(name, []byte(text), &c.check)
		if err == nil && c.check.Snapshot != nil {
			err = yamlfile.Place{File: name}.Errorf("a snapshot works only in a flow, beside which its baseline is kept")
		}
		return c, err
	}
	c.check.Text = []phrase{{Words: text}}
	return c, placed(yamlfile.Place{File: name}, c.check.Text[0].Validate())
}

// Verify returns a function for loop.Task.Verify. A check that has appeared or request needs a page with PageOptions.Journal,
// and one that has ai needs judge, which may be nil otherwise.
func Verify(page *browser.Page, judge model.Model, checks ...Check) func(context.Context) error {
	options := &Options{}
	if judge != nil {
		options.Models = func(context.Context) (model.Model, model.Model, error) { return judge, nil, nil }
	}
	k := newChecker(page, (&modelSteps{page: page, options: options}).judge)
	for _, c := range checks {
		if c.check.Request != nil && c.check.Request.Answer.readsBody() {
			_ = page.KeepAnswers(context.Background()) // Without them the check says that it cannot know.
		}
	}
	return func(ctx context.Context) error {
		for _, c := range checks {
			if err := k.await(ctx, c.check, defaultTimeout, 0); err != nil {
				return errors.New(page.Mask(fold(err.Error())))
			}
		}
		return nil
	}
}
