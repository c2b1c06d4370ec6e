package flow

import (
	"context"
	"errors"
	"strings"

	"webagent/internal/text/yamlfile"
)

// Pause is a moment at which a person may look at the page: before a step, or after a failure and before any teardown.
type Pause struct {
	// At and Step are the step's file:line, and the step.
	At, Step string
	// Failure is nil before a step.
	Failure *Failure

	run *run
}

// Try runs one step, written as in a flow, on the page as it is, and says what it did. The flow's result does not hold it.
func (p Pause) Try(ctx context.Context, written string) (string, error) {
	var s step
	if err := yamlfile.Parse("typed", []byte(strings.TrimPrefix(strings.TrimSpace(written), "- ")), &s); err != nil {
		return "", errors.New(failureIn(err).Message)
	}
	if (s.Stub != nil && s.Stub.File != "") || (s.Expect != nil && s.Expect.Snapshot != nil) || (!s.isAction() && !s.isSetUp() && s.Expect == nil && s.Extract == nil) {
		return "", errors.New("only an action, a set-up step, extract or expect can be tried here, and none that reads a file")
	}
	r := p.run
	result, problems, options, lastAction := r.result, r.problems, r.options, r.lastAction
	defer func() { r.result, r.problems, r.options, r.lastAction = result, problems, options, lastAction }()
	r.result, r.problems, r.options = &Result{}, nil, new(*options)
	r.options.OnPause, r.options.OnStep, r.options.Report, r.options.PictureFailures = nil, nil, "", false
	s.strict, s.At = true, r.flow.At
	err := r.step(ctx, s)
	if f := failureIn(err); f != nil {
		f.At = ""
		return "", f
	} else if err != nil {
		return "", err
	}
	return strings.Join(r.result.Steps[0].Details, " "), nil
}

// pause is told of a failure once, though it passes through each subflow around its step.
func (r *run) pause(ctx context.Context, at, step string, f *Failure) error {
	if r.options.OnPause == nil || (f != nil && r.paused) {
		return nil
	}
	r.paused = r.paused || f != nil
	r.options.OnPause(ctx, Pause{At: at, Step: step, Failure: f, run: r})
	return context.Cause(ctx)
}
