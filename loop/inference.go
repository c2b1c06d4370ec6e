package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"webagent/fingerprint"
	"webagent/planner"
)

// closingTime is the least that the closing call may take beyond a time limit.
const closingTime = 20 * time.Second

// infer is the ReAct loop. It takes steps until the model is done or a limit is reached.
func (t *turn) infer(ctx context.Context) (*ending, error) {
	working, cancel := t.withTimeLimit(ctx)
	defer cancel()
	for {
		if end := t.limitReached(working); end != nil {
			return t.closingCall(ctx, end)
		}
		calls, err := t.takeStep(working, t.tools)
		if calls.replied {
			t.result.Steps++
		}
		if end, ok := errors.AsType[*ending](err); ok && end.status == OutOfBudget {
			continue
		}
		if err != nil {
			return nil, err
		}
		if calls.claim != nil {
			return t.accept(calls.claim), nil
		}
		if err := t.review(working, calls); err != nil && working.Err() == nil {
			return nil, err
		}
	}
}

func (t *turn) withTimeLimit(ctx context.Context) (context.Context, context.CancelFunc) {
	if limit := t.settings.MaxTime; limit > 0 {
		return context.WithDeadlineCause(ctx, t.began.Add(limit), &ending{OutOfBudget, "reached the time limit of " + limit.String()})
	}
	return context.WithCancel(ctx)
}

func (t *turn) limitReached(working context.Context) *ending {
	used, limit := t.result.Usage.InputTokens+t.result.Usage.OutputTokens, t.settings.MaxTokens
	late, _ := errors.AsType[*ending](context.Cause(working))
	switch end := t.planner.Ending(); {
	case end != nil && end.Stuck:
		return &ending{Stuck, end.Reason}
	case end != nil:
		return &ending{OutOfBudget, end.Reason}
	case limit > 0 && used >= limit:
		return &ending{OutOfBudget, fmt.Sprintf("used %d tokens, and the limit is %d", used, limit)}
	case t.settings.MaxCost > 0 && t.result.Usage.Cost >= t.settings.MaxCost:
		return &ending{OutOfBudget, fmt.Sprintf("cost %.4g, and the limit is %g", t.result.Usage.Cost, t.settings.MaxCost)}
	case late != nil && late.status == OutOfBudget:
		return late
	}
	return nil
}

// takeStep asks the model once and runs its calls, each as soon as it is whole.
func (t *turn) takeStep(ctx context.Context, offered []tool) (*batch, error) {
	t.step = t.result.Steps + 1
	ctx = t.startStepSpan(ctx)
	t.joinInputs(false)
	calls := t.startBatch(ctx, offered)
	reply, err := t.complete(ctx, offered, calls)
	if fatal := calls.wait(); fatal != nil {
		err = fatal
	}
	t.session.conversation.addStep(t.sentPage, reply, calls.made(), calls.results())
	return calls, err
}

// closingCall gives a stopped run one chance to hand over what it has.
func (t *turn) closingCall(ctx context.Context, end *ending) (*ending, error) {
	t.addGuidance(t.planner.ClosingCall())
	t.stale = true
	brief := ctx
	if t.settings.MaxTime > 0 {
		var cancel context.CancelFunc
		brief, cancel = context.WithTimeout(ctx, max(closingTime, t.settings.MaxTime/4))
		defer cancel()
	}
	calls, err := t.takeStep(brief, slices.DeleteFunc(slices.Clone(t.tools), func(each tool) bool { return each.Name != "done" }))
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil || calls.claim == nil:
		t.result.Answer = cmp.Or(calls.said, t.result.Answer)
		return end, nil // The run's own ending says more than a failed afterthought.
	}
	if claimed := t.accept(calls.claim); claimed.status == Succeeded && end.status == OutOfBudget {
		return claimed, nil
	}
	return end, nil
}

// review tells the planner how the step went, and keeps the guidance that it answers with.
func (t *turn) review(ctx context.Context, calls *batch) error {
	if err := t.refresh(ctx); err != nil {
		return err
	}
	if len(calls.trace) == 0 {
		thought := fingerprint.Step{Kind: fingerprint.Think, Action: "plan"}
		if len(calls.calls) == 0 {
			thought.Action = "talk"
		}
		calls.judge(thought, true)
	}
	t.emit(Event{Kind: StepJudged, Trace: calls.trace, URL: t.view.URL})
	step := planner.Step{Silent: len(calls.calls) == 0, Failed: calls.failed, WayBack: t.wayBack()}
	if !t.settings.NoLoopDetection {
		step.Verdicts = calls.verdicts
	}
	for _, element := range t.view.Elements {
		step.Available = append(step.Available, element.String())
	}
	t.addGuidance(t.planner.Review(step)...)
	t.chooseModel()
	return nil
}

func (t *turn) addGuidance(due ...planner.Guidance) {
	for _, guidance := range due {
		t.due, t.result.Guidance = append(t.due, guidance), append(t.result.Guidance, guidance)
		if guidance.Evidence != "" && guidance.Pattern != fingerprint.Drift {
			t.circling = guidance.Evidence
		}
		t.traceGuidance(guidance)
		t.emit(Event{Kind: GuidanceGiven, Guidance: &guidance})
	}
}
