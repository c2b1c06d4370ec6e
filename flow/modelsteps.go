package flow

import (
	"cmp"
	"context"
	"strings"

	"webagent/browser"
	"webagent/loop"
	"webagent/model"
)

// lookingSteps is enough to search a long page and answer.
const lookingSteps = 8

// modelSteps puts a flow's questions and tasks to the model, each in a conversation of its own.
type modelSteps struct {
	page    *browser.Page
	options *Options
	usage   model.Usage
}

// unavailable says why no model may be asked, or is "".
func (a *modelSteps) unavailable() string {
	switch {
	case a.options.Frozen:
		return "--frozen allows no model"
	case a.options.Models == nil:
		return "no model is set: give --model or WEBAGENT_MODEL"
	}
	return ""
}

// run returns an error unless the model has had its say.
func (a *modelSteps) run(ctx context.Context, task string, settings loop.Settings, hooks loop.Hooks) (loop.Result, error) {
	if why := a.unavailable(); why != "" {
		return loop.Result{}, fail("this needs a model, and %s", why)
	}
	main, fallback, err := a.options.Models(ctx)
	if err != nil {
		return loop.Result{}, err
	}
	settings.Ask, settings.AskToRetry, settings.Schema = false, false, nil // Nobody is there to answer.
	session, err := loop.NewSession(loop.Config{Model: main, Fallback: fallback, Page: a.page, Settings: settings, Hooks: hooks})
	if err != nil {
		return loop.Result{}, err
	}
	defer session.Close()
	result, err := session.Run(ctx, loop.Task{Text: task})
	a.usage = a.usage.Add(result.Usage)
	switch {
	case err != nil:
		return result, fail("%v", err)
	case result.Status == loop.Succeeded || result.Status == loop.Failed:
		return result, nil
	case result.Status == loop.Errored || result.Status == loop.Cancelled:
		return result, cmp.Or(context.Cause(ctx), result.Err, context.Canceled)
	}
	return result, fail("the model ended %s: %s", strings.ReplaceAll(string(result.Status), "_", " "), result.Reason)
}

func (a *modelSteps) look(ctx context.Context, task string) (loop.Result, error) {
	settings := a.options.Settings
	settings.LookOnly, settings.Flash, settings.MaxSteps = true, true, lookingSteps
	return a.run(ctx, task, settings, loop.Hooks{})
}

func (a *modelSteps) judge(ctx context.Context, statement string) error {
	result, err := a.look(ctx, "Is this true of the current page? "+statement+"\nCall done with success true if it is, and false if it is not. In answer, say what you saw.")
	if err == nil && result.Status != loop.Succeeded {
		return &Failure{Message: "the model judged that this does not hold: " + fold(cmp.Or(result.Answer, statement))}
	}
	return err
}

func (a *modelSteps) lookUp(ctx context.Context, what string) (string, error) {
	result, err := a.look(ctx, "Read this from the current page: "+what+"\nCall done with only that value as the answer.")
	if err == nil && result.Status != loop.Succeeded {
		return "", fail("the model did not find it: %s", fold(result.Answer))
	}
	return strings.TrimSpace(result.Answer), err
}
