package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"webagent/browser"
	"webagent/internal/process/tracing"
	"webagent/internal/safety/urlpassword"
	"webagent/internal/text/yamlfile"
)

const (
	defaultTimeout = 5 * time.Second
	// teardownTime is how long a teardown may go on once the run has been cancelled.
	teardownTime = 30 * time.Second
	// maxStepsRun bounds loops inside loops.
	maxStepsRun = 200_000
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

	// current is the stage that the steps under way belong to.
	current Stage
	stubs   []*laidStub
	// before is how the page looked as the last action began.
	before Evidence
	// paused says that a person has been shown a failure.
	paused bool

	// baselines are the pictures to write if the flow passes, by their paths.
	baselines  map[string][]byte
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
	if f.URL != nil && r.depth > 0 {
		defer func(before string) { r.base = before }(r.base)
	}
	if err == nil {
		err = r.openAfterSetUp(ctx, f)
	}
	if err == nil {
		err = r.steps(ctx, f.Steps)
	}
	if err == nil {
		err = finish()
	}
	if f := failureIn(err); f != nil {
		_ = r.pause(ctx, f.At, f.Step, f) // The teardown runs even if the person gives up.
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
		err = errors.Join(err, r.stage(lasting, StageTeardown, []step{s}))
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
			err = r.expect(ctx, s)
			shown.Details = r.checker.remarks
		case s.isSetUp():
			summary, err = r.setUp(ctx, s)
		case s.Extract != nil:
			shown.Mode = modeOf(s.Extract.AI)
			summary, err = r.extract(ctx, s)
		case s.Screenshot != "":
			summary, err = r.saveScreenshot(ctx, s.Screenshot)
		default:
			summary, err = r.act(ctx, s)
		}
		if summary != "" {
			shown.Details = []string{r.page.Mask(summary)}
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
	if c := s.Expect.Snapshot; err == nil && c != nil {
		err = r.snapshot(ctx, *c, *cmp.Or(s.Expect.Timeout, new(r.limitFor(s))))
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
	r.checker.warn, r.checker.remarks = func(text string) { r.warn(s, text) }, nil
	return err
}

func (r *run) warn(s step, text string) {
	text = s.At.String() + ": " + text
	if !slices.Contains(r.result.Warnings, text) {
		r.result.Warnings = append(r.result.Warnings, text)
	}
}

func modeOf(question string) Mode { return map[bool]Mode{true: ModeJudged}[question != ""] }

// show runs do as a step of the result, and gives its failure the step's place.
func (r *run) show(ctx context.Context, s step, do func(*StepResult) error) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	shown := StepResult{At: s.At.String(), Step: urlpassword.Mask(r.page.Mask(s.String())), Depth: r.depth, Stage: r.current, Status: Passed}
	if err := r.pause(ctx, shown.At, shown.Step, nil); err != nil {
		return err
	}
	began := time.Now()
	if r.options.OnStep != nil {
		r.options.OnStep(r.result.Name, shown.Step)
	}
	r.options.watch.began(shown)
	err := r.useRulesOf(ctx, s)
	if len(r.result.Steps) >= maxStepsRun {
		err = fail("the flow has run %d steps, which is the limit: split it", maxStepsRun)
	} else if err == nil {
		_, span := tracing.Start(ctx, "flow step", trace.WithAttributes(attribute.String("webagent.flow.at", shown.At)))
		defer func() { endSpan(span, shown.Status) }()
		err = do(&shown)
	}
	if s.Tab != nil || s.AI != "" {
		r.tab = r.page.Document().Tab
	}
	shown.Seconds = secondsSince(began)
	if err != nil && (shown.Mode == ModeRecorded || shown.Mode == ModeHealed) {
		shown.Mode = ModeModel
	}
	if f := failureIn(err); f != nil {
		f.At, f.Step = cmp.Or(f.At, shown.At), shown.Step
		shown.Status, err = Failed, r.masked(f)
	} else if err != nil {
		shown.Status, err = Errored, fmt.Errorf("%s: %w", s.At, err)
	}
	if shown.Status != Errored {
		r.illustrate(ctx, s, &shown, failureIn(err))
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
	f.hidePasswords()
	return f
}

func secondsSince(began time.Time) float64 {
	return time.Since(began).Round(time.Millisecond).Seconds()
}

// placed gives an error that has no place the given one.
func placed(at yamlfile.Place, err error) error {
	if _, has := errors.AsType[*yamlfile.Error](err); err == nil || has {
		return err
	}
	return at.Errorf("%v", err)
}

func endSpan(span trace.Span, status Status) {
	span.SetAttributes(attribute.String("webagent.status", string(status)))
	if !status.OK() {
		tracing.Fail(span, string(status), "")
	}
	span.End()
}
