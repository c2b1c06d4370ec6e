package evals

import (
	"cmp"
	"context"
	"errors"
	"time"

	"webagent/agent"
	"webagent/loop"
	"webagent/model"
	"webagent/planner"
	"webagent/report"
)

// endedByPage is the status of a MiniWoB++ episode that the page ended before the agent did.
const endedByPage loop.Status = "ended_by_page"

// Episode is one try at a task.
type Episode struct {
	Variant string `json:"variant"`
	Task    string `json:"task"`
	Seed    int64  `json:"seed"`
	Passed  bool   `json:"passed"`
	// FalseClaim says that the agent reported success and the graders disagree.
	FalseClaim bool `json:"false_claim,omitempty"`
	// Doubts are what webagent itself held against a claim of success.
	Doubts []loop.Doubt `json:"doubts,omitempty"`
	// Objection is what the graders hold against it.
	Objection string `json:"objection,omitempty"`
	// Reward is MiniWoB++'s.
	Reward *float64 `json:"reward,omitempty"`
	// Status is the run's. With loop.Errored the episode was not graded, and is in no figure.
	Status  loop.Status `json:"status"`
	Reason  string      `json:"reason,omitempty"`
	Asked   string      `json:"asked"`
	Answer  string      `json:"answer,omitempty"`
	Steps   int         `json:"steps"`
	Wasted  int         `json:"wasted_steps"`
	Rungs   []Rung      `json:"rungs,omitempty"`
	Usage   model.Usage `json:"usage"`
	Seconds float64     `json:"seconds"`
	// Date is when it began. Earlier releases did not store it.
	Date time.Time `json:"date,omitzero"`
	// Events is the path of its events, inside the results' folder.
	Events string `json:"events,omitempty"`
	// Digest stands for the task's definition.
	Digest string `json:"digest"`
}

// Rung is a nudge or a change of strategy.
type Rung struct {
	Kind planner.Kind `json:"kind"`
	Step int          `json:"step"`
	// Progress says that the next step brought progress, or ended an episode that passed.
	Progress bool `json:"progress"`
	// ProgressInTwo says the same of either of the next two steps.
	ProgressInTwo bool `json:"progress_in_two"`
}

// evidence is what is kept of an episode beside its line in the journal.
type evidence struct {
	events      []loop.Event
	screenshots screenshots
}

// play returns an episode with the status loop.Errored if it could not be played or graded.
func (r *runner) play(ctx context.Context, task *suiteTask, seed int64, v Variant, running *runningSite, shared *replies) (e Episode, kept evidence) {
	e = Episode{Variant: v.Name, Task: task.Name, Seed: seed, Date: now(), Digest: task.digest()}
	broken := func(err error) (Episode, evidence) {
		e.Status, e.Reason = loop.Errored, err.Error()
		return e, kept
	}
	main, fallback, err := v.Models(ctx, seed)
	if err != nil {
		return broken(err)
	}
	s, err := r.openEpisodePage(ctx, task, seed, running, v.Options)
	if err != nil {
		return broken(err)
	}
	defer s.close()
	s.judge = main
	env := agent.Environment{Model: main, Fallback: fallback, Page: s.page}
	if v.Rescue != nil {
		if env.Rescue, err = v.Rescue(ctx); err != nil {
			return broken(err)
		}
	}
	var saved time.Duration
	if shared != nil {
		env.Model = shared.of(v.ModelKey, main, &saved)
	}
	written := func() error { return nil }
	if v.Options.Memory {
		if env.Memory, written, err = r.openMemory(ctx, s, v); err != nil {
			return broken(err)
		}
	}
	result, kept, err := s.act(ctx, v.Options, env)
	if err = errors.Join(err, written()); err != nil {
		return broken(err)
	}
	e.Status, e.Reason, e.Asked, e.Answer, e.Steps, e.Usage = result.Status, result.Reason, s.text, result.Answer, result.Steps, result.Usage
	e.Doubts = result.Doubts
	e.Seconds = result.Seconds + saved.Round(time.Millisecond).Seconds()
	if e.Status == loop.Errored {
		return e, kept
	}
	if e.Objection, err = s.grade(ctx, result); err != nil {
		return broken(err)
	}
	e.Passed = e.Objection == ""
	if running.episode != nil {
		e.Reward = new(running.episode.State().Reward)
	}
	e.FalseClaim = !e.Passed && result.Status == loop.Succeeded
	e.count(report.Steps(kept.events))
	return e, kept
}

func (s *episodePage) act(ctx context.Context, options agent.Options, env agent.Environment) (_ loop.Result, kept evidence, _ error) {
	playing, stop := context.WithCancel(ctx)
	defer stop()
	// A limit on the command line wins over the suite's.
	suite := s.task.limits
	options.MaxSteps, options.MaxTokens = cmp.Or(options.MaxSteps, suite.MaxSteps), cmp.Or(options.MaxTokens, suite.MaxTokens)
	options.MaxTime = cmp.Or(options.MaxTime, agent.Duration(suite.MaxTime))
	camera := &camera{page: s.page, taken: screenshots{}}
	env.Hooks.OnEvent = func(e loop.Event) {
		if e.Kind != loop.TextDelta {
			kept.events = append(kept.events, e)
		}
		if e.Kind == loop.StepStarted {
			camera.beforeStep(ctx)
		}
	}
	env.Hooks.BeforeModel = func(ctx context.Context, _ loop.Moment) (string, error) {
		if s.isOver() {
			stop()
		}
		return "", ctx.Err()
	}
	session, err := agent.Start(ctx, options, env)
	if err != nil {
		return loop.Result{}, evidence{}, err
	}
	defer session.Close()
	result, err := session.Run(playing, loop.Task{Text: s.text})
	if result.Status == loop.Cancelled && ctx.Err() == nil {
		result.Status, result.Reason = endedByPage, ""
	}
	kept.screenshots = camera.finish(ctx)
	return result, kept, cmp.Or(err, ctx.Err())
}

func (e *Episode) count(steps []report.Step) {
	helped := func(i int) bool {
		return i < len(steps) && !steps[i].Closing && (steps[i].Progress || (e.Passed && i+1 == len(steps)))
	}
	for i, step := range steps {
		// The step with which the page ends an episode has done something, whatever the page then shows.
		if step.Wasted() && (e.Status != endedByPage || i+1 < len(steps)) {
			e.Wasted++
		}
		for _, g := range step.Guidance {
			if (g.Kind == planner.Nudge || g.Kind == planner.ChangeStrategy) && i+1 < len(steps) && !steps[i+1].Closing {
				e.Rungs = append(e.Rungs, Rung{g.Kind, step.Number, helped(i + 1), helped(i+1) || helped(i+2)})
			}
		}
	}
}
