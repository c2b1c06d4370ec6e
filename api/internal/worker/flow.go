package worker

import (
	"context"
	"fmt"

	"webagent/api/internal/request"
	"webagent/api/internal/store"
	"webagent/browser"
	"webagent/flow"
	"webagent/loop"
	"webagent/model"
	"webagent/planner"
)

var flowStatuses = map[flow.Status]loop.Status{
	flow.Passed: loop.Succeeded, flow.Healed: loop.Succeeded, flow.Failed: loop.Failed, flow.Errored: loop.Errored, flow.Skipped: loop.Cancelled,
}

func (a *attempt) runFlow(ctx context.Context) error {
	asked, scratch := a.Request.Flow, newFolder()
	defer scratch.remove()
	suite, texts, err := asked.Suite()
	if err != nil {
		return err
	}
	c, err := a.chromes.acquire(ctx)
	if err != nil {
		return err
	}
	defer c.release()
	steps := 0
	options := flow.Options{
		Browser: func(context.Context) (*browser.Browser, error) { return c.Browser, nil },
		Page:    a.Request.Page(a.AllowPrivate, a.ContextWindow), Settings: a.options().Settings(), Vars: asked.Vars, Frozen: asked.Frozen,
		// A teardown goes on after a cancel, but never once the run is another's.
		Abort: a.lost,
		OnStep: func(_, step string) {
			steps++
			a.journal.note(store.FlowStep, steps, step)
			a.fence(a.lost)
		},
	}
	options.State, _ = asked.State()
	options.Page.Downloads = scratch.downloads()
	if asked.Screenshots != request.NoScreenshots {
		options.Report = string(scratch)
	}
	if a.Model != nil {
		options.Models = a.fencedModels
	}
	if options.Page.Files, err = a.fetchUploads(ctx, scratch); err != nil {
		return err
	}
	late := fmt.Errorf("reached the time limit of %s", options.Settings.MaxTime)
	limited, cancel := context.WithTimeoutCause(ctx, options.Settings.MaxTime, late)
	defer cancel()
	results, err := suite.Run(limited, options)
	if err != nil {
		return err
	}
	a.concludeFlow(ctx, results[0], texts[request.LockName])
	if a.ending.Status == loop.Cancelled && ctx.Err() == nil {
		a.ending.Status, a.ending.Reason = loop.OutOfBudget, late.Error()
	}
	ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastLookLimit)
	defer cancel()
	a.keepDownloads(ending, scratch)
	return nil
}

func (a *attempt) concludeFlow(ctx context.Context, result flow.Result, lock string) {
	for i, step := range result.Steps {
		if step.Screenshot != nil && a.lost.Err() == nil && (a.Request.Flow.Screenshots != request.LastScreenshot || i == len(result.Steps)-1) {
			a.keepScreenshot(ctx, step.Screenshot, i+1)
		}
	}
	e := &a.ending
	e.Flow, e.Lock, e.Status, e.Warnings = &result, lock, flowStatuses[result.Status], result.Warnings
	e.Result = &loop.Result{
		Version: loop.FormatVersion, Steps: len(result.Steps), Usage: result.Usage, Seconds: result.Seconds, Plan: []planner.Item{}, Guidance: []planner.Guidance{},
	}
	if len(result.Failures) > 0 {
		e.Reason = result.Failures[0].Error()
	}
}

// fencedModels check the lease before each call that a model makes in an ai step, where there is no hook for it.
func (a *attempt) fencedModels(ctx context.Context) (main, fallback model.Model, err error) {
	main, fallback, err = a.models(ctx)
	if fallback != nil {
		fallback = fenced{fallback, a}
	}
	return fenced{main, a}, fallback, err
}

type fenced struct {
	model.Model
	attempt *attempt
}

// Complete also holds the whole flow to a limit on cost, since each ai step is a turn of its own.
func (f fenced) Complete(ctx context.Context, r model.Request, stream func(model.Chunk)) (model.Reply, error) {
	a := f.attempt
	limit := a.options().MaxCost
	if limit > 0 && a.cost() >= limit {
		a.stop(errFlowsCost)
		return model.Reply{}, errFlowsCost
	}
	a.checkTeamsCost(ctx)
	reply, err := f.Model.Complete(ctx, r, func(chunk model.Chunk) {
		if chunk.Call != nil {
			a.fence(ctx)
		}
		if stream != nil {
			stream(chunk)
		}
	})
	if limit > 0 {
		a.addCost(reply.Usage.Cost)
		a.journal.add(store.Event{Event: loop.Event{Kind: loop.Remarked, Text: "The model was asked.", Usage: &reply.Usage}})
	}
	return reply, err
}

func (f fenced) Guided() bool { return model.IsGuided(f.Model) }

func (f fenced) KeepsPages() bool { return model.KeepsPages(f.Model) }
