package flow

import (
	"context"
	"errors"
	"path/filepath"

	"webagent/browser"
	"webagent/internal/text/textfile"
	"webagent/internal/text/tokens"
	"webagent/internal/text/yamlfile"
	"webagent/loop"
)

// NewRecorder records a task on a page that was opened with options, to be saved as a flow at path.
func NewRecorder(page *browser.Page, options browser.PageOptions, task loop.Task, path string) *Recorder {
	r := &Recorder{finder: finder{page: page, strict: true}, task: page.Mask(task.Text), base: task.URL, files: options.Files, folder: filepath.Dir(path)}
	r.draft = file{At: yamlfile.Place{File: path}, Version: fileVersion, Name: tokens.Shorten(fold(r.task), 30)}
	if task.URL != "" {
		r.draft.URL = &address{Text: page.Mask(task.URL)}
	}
	for _, secret := range options.Secrets {
		if r.draft.Secrets == nil {
			r.draft.Secrets = map[string][]string{}
		}
		r.draft.Secrets[secret.Name] = secret.Hosts
	}
	if settings := settingsOf(options); yamlfile.Given(settings) != nil {
		r.draft.Browser = &settings
	}
	return r
}

// Save writes the flow. It ends in the checks, or if there are none, in one for the path where the run ended.
func (r *Recorder) Save(finalURL string, checks ...Check) error {
	if r.gap != "" {
		return errors.New(r.gap)
	}
	r.followTab()
	f := r.draft
	f.Steps = r.steps
	for _, c := range checks {
		f.Steps = append(f.Steps, step{Expect: r.asItHolds(c.check)})
	}
	if end := r.routeOf(finalURL); len(checks) == 0 && end != "" {
		f.Steps = append(f.Steps, step{Expect: &check{URL: &phrase{Words: end}}})
	}
	if len(f.Steps) == 0 {
		return errors.New("the run took no action")
	}
	f.Steps = generalise(f.Steps, nil)
	return textfile.Replace(f.At.File, yamlfile.Marshal(f), 0o644)
}

// asItHolds asks for parts wherever a check has held only by the rules of version 1, which a task's own checks go by.
func (r *Recorder) asItHolds(written check) *check {
	ctx, cancel := context.WithTimeout(context.Background(), defaultTimeout)
	defer cancel()
	c, k := clone(written), newChecker(r.page, nil)
	k.strict = true
	k.own.add(r.base)
	if holds := func() bool { return k.look(ctx, c) == nil }; !holds() && loosen(c.phrases(), holds) == nil && c.Count != nil {
		c.Count.Exact = new(true)
	}
	return &c
}
