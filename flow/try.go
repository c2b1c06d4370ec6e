package flow

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"webagent/browser"
)

// legacy is what a flow passes on to those that need it.
type legacy struct {
	vars  variables
	url   string
	state browser.State
}

// beginning is what a flow starts with.
type beginning struct {
	vars variables
	url  string
	page browser.PageOptions
}

// prepare ranks variables: those given to the run, then the flow's own, then those that it inherits.
func (f *flow) prepare(options Options, inherited []legacy) (b beginning, err error) {
	b.vars = f.source.variables()
	for _, each := range inherited {
		maps.Copy(b.vars, each.vars)
		b.url = cmp.Or(each.url, b.url)
	}
	b.vars.addUniques()
	for name := range f.Vars {
		delete(b.vars, canonical(name))
	}
	for name, value := range options.Vars {
		b.vars.set(name, value)
	}
	if err := b.vars.define(f.Vars); err != nil {
		return b, err
	}
	if f.URL != nil {
		if _, err := b.vars.beforeSetUp(f.file).expand("goto", f.URL.Text); err != nil {
			return b, placed(f.URL.At, err)
		}
	}
	b.url = cmp.Or(startOf(f.file, b.vars), b.url)
	if f.URL == nil {
		b.url = cmp.Or(options.Base, b.url)
	}
	b.page, err = f.pageOptions(options.Page, b.vars, b.url)
	return b, err
}

// try runs a flow once, in a fresh page.
func (f *flow) try(ctx context.Context, options *Options, inherited []legacy, needed bool, result *Result) (left legacy) {
	began := time.Now()
	r := &run{flow: f, options: options, result: result, timeout: defaultTimeout, rounds: map[string]int{}, baselines: map[string][]byte{}, recordings: slices.Clone(f.recordings)}
	closePage, err := r.begin(ctx, inherited)
	defer closePage()
	if err == nil {
		err = r.body(ctx, f.file, func() (err error) {
			if err := r.finish(ctx); err != nil {
				return err
			}
			if needed {
				left, err = r.bequeath(ctx)
			}
			return err
		})
		result.Usage = r.agent.usage
		r.reportProblems()
		r.reportIdleStubs()
		r.restoreLentPage(ctx)
	}
	if err == nil {
		err = r.saveBaselines()
	}
	if err == nil && !options.Frozen {
		err = r.saveLock()
	}
	result.Status, result.Seconds = Passed, secondsSince(began)
	if slices.ContainsFunc(result.Steps, func(s StepResult) bool { return s.Old != nil }) {
		result.Status = Healed
	}
	result.note(ctx, err)
	result.hidePasswords()
	return left
}

// finish looks at what the last step has left behind.
func (r *run) finish(ctx context.Context) error {
	last := r.flow.Steps[len(r.flow.Steps)-1]
	// A question that is still open has held back the action that asked it.
	err := dismissAlert(ctx, r.page)
	if errors.Is(err, errNoDialog) || err == nil {
		err = r.awaitLastWrites(ctx)
	}
	if err == nil && last.strict {
		err = fromBrowser(r.page.ReturnToTab(ctx, r.tab))
	}
	if d := r.page.Document(); err == nil {
		switch f := r.checker.pages.judge(d, 0, true); {
		case f == nil:
		case last.strict:
			err = r.masked(f)
		default:
			r.differ(last, "fail after this step", f.Message)
		}
	}
	if failure := failureIn(err); failure != nil {
		failure.At = last.At.String()
	}
	if err != nil {
		return err
	}
	return r.problemFailure()
}

// note adds each of the errors that err joins to the result.
func (r *Result) note(ctx context.Context, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			r.note(ctx, each)
		}
		return
	}
	f, status := failureIn(err), Failed
	switch {
	case err == nil:
		return
	case f == nil && ctx.Err() != nil:
		f, status = &Failure{Message: "the run was cancelled"}, Skipped
	case f == nil:
		f, status = &Failure{Message: err.Error()}, Errored
	}
	r.Failures = append(r.Failures, f)
	if len(r.Failures) == 1 {
		r.Status = status
	}
}

// begin opens the page, with the login state and at the address that the flow inherits.
func (r *run) begin(ctx context.Context, inherited []legacy) (closePage func(), err error) {
	var scratch string
	closePage = func() {
		if r.page != r.options.In {
			r.page.Close()
		}
		_ = os.RemoveAll(scratch)
	}
	start, err := r.flow.prepare(*r.options, inherited)
	if err == nil && start.page.Downloads == "" {
		scratch, err = os.MkdirTemp("", "webagent-flow-")
		start.page.Downloads = scratch
	}
	r.page = r.options.In
	if err == nil && r.page == nil {
		var chrome *browser.Browser
		if chrome, err = r.options.Browser(ctx); err == nil {
			r.page, err = chrome.NewPage(ctx, start.page)
		}
	}
	if err != nil {
		return closePage, err
	}
	r.vars, r.base, r.files = start.vars, start.url, start.page.Files
	r.agent = &modelSteps{page: r.page, options: r.options}
	r.checker = newChecker(r.page, r.agent.judge)
	r.checker.own.add(r.base)
	r.needsBefore = r.flow.asksWhatAppeared()
	r.failOnProblems = r.options.FailOnProblems
	err = r.prepareFor(ctx)
	if r.options.State != nil {
		err = cmp.Or(err, r.page.LoadState(ctx, *r.options.State))
	}
	last := ""
	for _, each := range inherited {
		err, last = cmp.Or(err, r.page.LoadState(ctx, each.state)), cmp.Or(each.url, last)
	}
	if err == nil && r.flow.URL == nil && last != "" && r.flow.Steps[0].Goto == "" {
		err = r.step(ctx, step{At: r.flow.Needs.At, Goto: strings.ReplaceAll(last, "${", "$${")})
	}
	return closePage, err
}

// restoreLentPage keeps a flow's stubs from answering whoever uses its page next.
func (r *run) restoreLentPage(ctx context.Context) {
	if r.options.In != nil && r.stubs != nil {
		_ = r.clearStubs(ctx) // They are gone even if the page does not answer.
	}
}

func (r *run) bequeath(ctx context.Context) (legacy, error) {
	g, err := r.page.Glance(ctx)
	if err != nil {
		return legacy{}, err
	}
	state, err := r.page.State(ctx)
	left := legacy{vars: maps.Clone(r.vars), state: state}
	if strings.HasPrefix(g.URL, "http") {
		left.url = g.URL
	}
	return left, err
}
