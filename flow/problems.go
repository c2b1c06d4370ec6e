package flow

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"webagent/browser"
)

// listedProblems keeps a noisy page from burying the rest of a result.
const listedProblems = 10

// problem is one that the flow has not expected, with the step that it came in.
type problem struct {
	browser.Problem
	step int
	// fails says that the rules at that step make it fail the flow.
	fails bool
}

// takeProblems gives the page's latest problems to the last step of the result, and drops those that it has turned out to expect.
func (r *run) takeProblems() {
	last := len(r.result.Steps) - 1
	r.result.Steps[last].Problems, r.complaints = append(r.result.Steps[last].Problems, r.complaints...), nil
	for _, each := range r.page.TakeProblems() {
		if r.options.watch.claims(each) {
			continue
		}
		if each.Kind != browser.Alert {
			r.result.Steps[last].Problems = append(r.result.Steps[last].Problems, each.Text)
		}
		foreign := each.Kind == browser.FailedRequest && !r.checker.own.serve(each.URL)
		if each.Kind != browser.ConsoleError && !foreign && !r.checker.isKnown(each.Text) && len(r.problems) < maxStepsRun {
			r.problems = append(r.problems, problem{each, last, r.failOnProblems})
		}
	}
	for _, isExpected := range r.expecting {
		if at := lastIndexFunc(r.problems, func(p problem) bool {
			return isExpected(p.Problem) && (p.Kind != browser.Alert || p.step >= r.lastAction)
		}); at >= 0 {
			r.problems = slices.Delete(r.problems, at, at+1)
		}
	}
	r.expecting = nil
}

func lastIndexFunc[T any](all []T, test func(T) bool) int {
	for i, each := range slices.Backward(all) {
		if test(each) {
			return i
		}
	}
	return -1
}

func (r *run) expectAlert(saying ...phrase) {
	r.expecting = append(r.expecting, func(p browser.Problem) bool {
		return p.Kind == browser.Alert && (saying == nil || slices.ContainsFunc(saying, func(each phrase) bool { return each.in(strings.TrimPrefix(p.Text, "alert: ")) }))
	})
}

// expectWhatIsChecked runs once a check has held.
func (r *run) expectWhatIsChecked(c check) {
	if said := slices.Concat(c.texts(), c.Appeared); said != nil {
		r.expectAlert(said...)
	}
	if c.Status != 0 {
		r.expecting = append(r.expecting, func(p browser.Problem) bool { return p.Status == c.Status })
	}
}

func (k *checker) isKnown(text string) bool {
	return slices.ContainsFunc(k.known, func(p phrase) bool { return p.in(text) })
}

// addProblemRules puts a file's in force, until the function that it returns is called.
func (r *run) addProblemRules(f *file) (restore func(), err error) {
	fails, known := r.failOnProblems, r.checker.known
	rules, err := expandIn(r.vars, *cmp.Or(f.Problems, &problemRules{}))
	r.failOnProblems, r.checker.known = fails || rules.Then == "fail", slices.Concat(known, rules.Except)
	return func() { r.failOnProblems, r.checker.known = fails, known }, placed(f.At, err)
}

// awaitLastWrites keeps a flow from ending before the site has said whether it took them.
func (r *run) awaitLastWrites(ctx context.Context) error {
	stuck, err := r.checker.awaitRequests(ctx, time.Now().Add(r.timeout), func(q browser.Request) bool {
		return q.Method != http.MethodGet && q.Status == 0 && q.Ended.IsZero() && (!q.Earlier || r.flow.Version >= 2) && r.checker.own.serve(q.URL)
	})
	for _, q := range stuck {
		r.warn(r.flow.Steps[len(r.flow.Steps)-1], nameOf(q)+" had not been answered when the flow ended")
	}
	r.takeProblems()
	return err
}

// problemFailure runs when the flow's steps have passed.
func (r *run) problemFailure() error {
	at := slices.IndexFunc(r.problems, func(p problem) bool { return p.fails })
	if at < 0 {
		return nil
	}
	first := &r.result.Steps[r.problems[at].step]
	first.Status = Failed
	return &Failure{At: first.At, Step: first.Step, Message: r.problems[at].Text, Details: []string{"If that is known and harmless, name some of its words in problems: {except: […]}."}}
}

// reportProblems makes a warning of each, so that none passes in silence.
func (r *run) reportProblems() {
	var told []string
	for _, p := range r.problems {
		step := &r.result.Steps[p.step]
		if p.Kind == browser.Alert {
			p.Text = "unexpected " + p.Text
			step.Problems = append(step.Problems, p.Text)
		}
		if !slices.Contains(told, p.Text) {
			told = append(told, p.Text)
			if len(told) <= listedProblems {
				r.result.Warnings = append(r.result.Warnings, step.At+": "+p.Text)
			}
		}
	}
	if more := len(told) - listedProblems; more > 0 {
		r.result.Warnings = append(r.result.Warnings, fmt.Sprintf("%d more problems are listed with their steps, in --report and --json", more))
	}
}
