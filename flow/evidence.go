package flow

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"webagent/browser"
)

// What a report shows of a step: its screenshot, and for one that failed, all that may explain it.

const (
	// maxScreenshots bounds the size of a report.
	maxScreenshots = 300
	listedRequests = 30
)

// Evidence is gathered when a step fails.
type Evidence struct {
	// Console has the latest lines that the page logged, and Requests those that it sent since the last action began.
	Console  []string `json:"console,omitempty"`
	Requests []string `json:"requests,omitempty"`
	// Before is a JPEG of the page as the last action began, with its element marked, and BeforeStep is that action. They need Options.Report.
	Before     []byte `json:"-"`
	BeforeStep string `json:"-"`
	// Comparison is set for a snapshot.
	Comparison *Comparison `json:"-"`
}

// pictureBefore runs as an action begins. Only the latest picture is kept.
func (r *run) pictureBefore(ctx context.Context, s step, m browser.Match) {
	if r.options.Report == "" || s.Dialog != nil || (r.before.Before != nil && r.before.BeforeStep == r.page.Mask(s.String()) && r.lastAction == len(r.result.Steps)) {
		return
	}
	r.before = Evidence{BeforeStep: r.page.Mask(s.String())}
	// Without an element to mark, the last step's picture shows the same. A scroll step must find the page where it is.
	if last := len(r.result.Steps) - 1; m.Ref != "" && s.Scroll == nil && s.ScrollTo == nil {
		r.before.Before, _ = r.page.Spotlight(ctx, m.Ref)
	} else if last >= 0 {
		r.before.Before = r.result.Steps[last].Screenshot
	}
}

// illustrate runs after each step. f is nil unless it has failed.
func (r *run) illustrate(ctx context.Context, s step, shown *StepResult, f *Failure) {
	if f == nil {
		if r.options.Report != "" && s.Run == "" && s.ForEach == nil && !s.isSetUp() && len(r.result.Steps) < maxScreenshots {
			shown.Screenshot, _ = r.page.Screenshot(ctx, false) // There is none while a dialog is open.
		}
		return
	}
	requests := describeRequests(r.page.Requests())
	shown.Evidence = &Evidence{Console: r.page.Console(), Requests: requests[max(0, len(requests)-listedRequests):]}
	if s.isSetUp() || (r.options.Report == "" && !r.options.PictureFailures) {
		return
	}
	if f.comparison != nil {
		shown.Evidence.Comparison = f.comparison()
		return
	}
	shown.Evidence.Before, shown.Evidence.BeforeStep = r.before.Before, r.before.BeforeStep
	shown.Screenshot, _ = r.page.Spotlight(ctx, r.suspects(ctx, s)...)
}

// suspects returns the refs of what a step that failed was about, or else of the nearest things to it.
func (r *run) suspects(ctx context.Context, s step) (refs []string) {
	c := cmp.Or(s.Expect, s.condition(), &check{})
	own, _ := s.target()
	targets := append(c.targets(), &own, &cmp.Or(s.Extract, &extract{}).target)
	for _, p := range slices.Concat(c.NoText, c.texts(), c.Appeared) {
		targets = append(targets, &target{Text: &p})
	}
	for _, t := range targets {
		if !t.given() {
			continue
		}
		matches, _, _ := r.checker.toRead().all(ctx, *t, "")
		if len(matches) == 0 && t.Text != nil {
			g, _ := r.checker.glance(ctx)
			for _, line := range nearestLines(t.Text.text(), g.Blocks) {
				matches, _, _ = r.page.Locate(ctx, browser.Query{Text: &browser.Phrase{Text: fold(line)}, Limit: 1})
				break
			}
		} else if len(matches) == 0 {
			matches = r.checker.nearest(ctx, *t)
		}
		for _, m := range matches {
			refs = append(refs, m.Ref)
		}
	}
	return refs
}

var (
	notInFileName = regexp.MustCompile(`[^\pL\pN_-]+`)
	imageSuffix   = regexp.MustCompile(`(?i)^[./\\]+|\.(png|jpe?g|ya?ml)$`)
)

func plainName(text string) string {
	name := []rune(notInFileName.ReplaceAllString(imageSuffix.ReplaceAllString(text, ""), "-"))
	return string(name[:min(60, len(name))])
}

func (r *run) saveScreenshot(ctx context.Context, name string) (string, error) {
	if r.options.Report == "" {
		return "Not taken, because there is no --report folder.", nil
	}
	if r.vars.areEnclosed() {
		return "", nil // The step's own screenshot will do.
	}
	image, err := r.page.Screenshot(ctx, false)
	if err != nil {
		return "", fromBrowser(err)
	}
	path := filepath.Join(r.options.Report, "screenshots", plainName(r.result.File), plainName(r.page.Mask(name))+".jpg")
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return "", err
	}
	return "Saved " + path + ".", os.WriteFile(path, image, 0o640)
}
