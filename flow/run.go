package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"webagent/browser"
	"webagent/internal/text/yamlfile"
)

const (
	defaultTimeout = 5 * time.Second
	// teardownTime is how long a teardown may go on once the run has been cancelled.
	teardownTime = 30 * time.Second
	// maxStepsRun bounds loops inside loops, and maxScreenshots the size of a report.
	maxStepsRun    = 200_000
	maxScreenshots = 300
)

// run is one try at a flow.
type run struct {
	flow    *flow
	options *Options
	page    *browser.Page
	checker *checker
	agent   *modelSteps
	vars    variables
	// base is the address that others are relative to.
	base    string
	files   []string
	timeout time.Duration
	depth   int
	// loading says that the last action's work had not ended, and that no check has seen it end.
	loading bool
	// tab is the one that the flow is on.
	tab int
	// needsBefore says that a check will ask what has appeared.
	needsBefore bool

	problems []problem
	// lastAction is the index of the step in which the last action began.
	lastAction int
	// complaints are those of the step under way. A flow may be there to provoke one, so they only help to explain a failure.
	complaints []string
	// expecting tell the problems that the step under way has turned out to expect.
	expecting      []func(browser.Problem) bool
	failOnProblems bool

	recordings []recording
	rounds     map[string]int
	result     *Result
}

// body runs a flow's or a subflow's steps, then finish if they passed, then its teardown.
func (r *run) body(ctx context.Context, f *file, finish func() error) (err error) {
	defer func(before time.Duration) { r.timeout = before }(r.timeout)
	r.timeout = *cmp.Or(f.Timeout, &r.timeout)
	restoreRules, err := r.addProblemRules(f)
	defer restoreRules()
	if f.URL != nil && err == nil {
		err = r.step(ctx, step{At: f.URL.At, Goto: f.URL.Text, strict: f.Version >= 2})
		defer func(before string) { r.base = before }(r.base)
		if written, _ := r.vars.expand("goto", f.URL.Text); err == nil && r.depth > 0 {
			r.base, _ = resolveAddress(r.base, written)
		}
	}
	if err == nil {
		err = r.steps(ctx, f.Steps)
	}
	if err == nil {
		err = finish()
	}
	if r.depth == 0 {
		r.options.watch.ended(err)
	}
	if len(f.Teardown) == 0 {
		return err
	}
	lasting, cancel := context.WithCancelCause(cmp.Or(r.options.Abort, context.WithoutCancel(ctx)))
	defer cancel(nil)
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(teardownTime, func() { cancel(context.Canceled) })
	})()
	if err != nil {
		_, _ = r.page.AnswerDialog(lasting, false, nil) // One that was left open would block every step.
	}
	for _, s := range f.Teardown {
		err = errors.Join(err, r.step(lasting, s))
	}
	return err
}

func (r *run) steps(ctx context.Context, steps []step) error {
	for _, s := range steps {
		if err := r.step(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

// step runs one step, and then those inside it.
func (r *run) step(ctx context.Context, written step) error {
	s, err := expandIn(r.vars, written.head())
	if err != nil {
		return r.show(ctx, written, func(*StepResult) error { return fail("%v", err) })
	}
	switch {
	case s.If != nil:
		return r.branch(ctx, s, written)
	case s.Repeat != nil:
		return r.repeat(ctx, written)
	case s.ForEach != nil:
		return r.forEach(ctx, s, written.ForEach.Steps)
	case s.Run != "":
		return r.subflow(ctx, s)
	}
	return r.show(ctx, s, func(shown *StepResult) (err error) {
		var summary string
		switch {
		case s.AI != "":
			return r.ai(ctx, written, s.AI, shown)
		case s.Expect != nil:
			shown.Mode = modeOf(s.Expect.AI)
			return r.expect(ctx, s)
		case s.Extract != nil:
			shown.Mode = modeOf(s.Extract.AI)
			summary, err = r.extract(ctx, s)
		case s.Screenshot != "":
			summary, err = r.saveScreenshot(ctx, s.Screenshot)
		default:
			summary, err = r.act(ctx, s)
		}
		if summary != "" {
			shown.Details = []string{summary}
		}
		return err
	})
}

func (r *run) expect(ctx context.Context, s step) error {
	if r.loading && s.Expect.isNegative() && !s.strict {
		r.warn(s, "the page was still loading, so this says little: check first for something that it shows in the end")
	}
	r.loading = false
	err := r.checker.await(ctx, *s.Expect, r.limitFor(s), r.limitFor(s))
	if err == nil || failureIn(err) != nil {
		r.compareCheck(ctx, s, *s.Expect, err == nil)
	}
	if err == nil {
		r.expectWhatIsChecked(*s.Expect)
		r.options.watch.checked(s)
	}
	return err
}

// useRulesOf sets the rules by which a step finds things.
func (r *run) useRulesOf(ctx context.Context, s step) error {
	err := r.chooseTab(ctx, s)
	r.checker.finder = finder{page: r.page, strict: s.strict, tab: r.tab * count(s.strict), describing: r.options.watch != nil}
	r.checker.warn = func(text string) { r.warn(s, text) }
	return err
}

func (r *run) warn(s step, text string) {
	text = s.At.String() + ": " + text
	if !slices.Contains(r.result.Warnings, text) {
		r.result.Warnings = append(r.result.Warnings, text)
	}
}

func modeOf(question string) Mode { return map[bool]Mode{true: ModeJudged}[question != ""] }

func (s step) isAction() bool {
	return s.AI+s.Run+s.Screenshot == "" && s.Expect == nil && s.If == nil && s.Extract == nil && s.Repeat == nil && s.ForEach == nil
}

// show runs do as a step of the result, and gives its failure the step's place.
func (r *run) show(ctx context.Context, s step, do func(*StepResult) error) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	shown, began := StepResult{At: s.At.String(), Step: r.page.Mask(s.String()), Depth: r.depth, Status: Passed}, time.Now()
	if r.options.OnStep != nil {
		r.options.OnStep(r.result.Name, shown.Step)
	}
	r.options.watch.began(shown)
	err := r.useRulesOf(ctx, s)
	if len(r.result.Steps) >= maxStepsRun {
		err = fail("the flow has run %d steps, which is the limit: split it", maxStepsRun)
	} else if err == nil {
		err = do(&shown)
	}
	if s.Tab != nil || s.AI != "" {
		r.tab = r.page.Document().Tab
	}
	shown.Seconds = secondsSince(began)
	if f := failureIn(err); f != nil {
		f.At, f.Step = cmp.Or(f.At, shown.At), shown.Step
		shown.Status, err = Failed, r.masked(f)
	} else if err != nil {
		shown.Status, err = Errored, fmt.Errorf("%s: %w", s.At, err)
	}
	pictured := s.Run == "" && s.ForEach == nil && (len(r.result.Steps) < maxScreenshots || err != nil)
	if r.options.Report != "" && pictured && shown.Status != Errored {
		shown.Screenshot, _ = r.page.Screenshot(ctx, false) // There is none while a dialog is open.
	}
	r.result.Steps = append(r.result.Steps, shown)
	r.takeProblems()
	return err
}

func (r *run) masked(f *Failure) *Failure {
	f.Message = r.page.Mask(f.Message)
	for i, line := range f.Details {
		f.Details[i] = r.page.Mask(line)
	}
	return f
}

func secondsSince(began time.Time) float64 {
	return time.Since(began).Round(time.Millisecond).Seconds()
}

var notInFileName = regexp.MustCompile(`[^\pL\pN_-]+`)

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
	plain := func(text string) string {
		text = notInFileName.ReplaceAllString(imageSuffix.ReplaceAllString(text, ""), "-")
		return string([]rune(text)[:min(60, len([]rune(text)))])
	}
	path := filepath.Join(r.options.Report, "screenshots", plain(r.result.File), plain(r.page.Mask(name))+".jpg")
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return "", err
	}
	return "Saved " + path + ".", os.WriteFile(path, image, 0o640)
}

var imageSuffix = regexp.MustCompile(`(?i)^[./\\]+|\.(png|jpe?g|ya?ml)$`)

// placed gives an error that has no place the given one.
func placed(at yamlfile.Place, err error) error {
	if _, has := errors.AsType[*yamlfile.Error](err); err == nil || has {
		return err
	}
	return at.Errorf("%v", err)
}
