package loop

import (
	"context"

	"webagent/model"
	"webagent/planner"
)

// Turn is a running task, as the hooks and tools that it calls can reach it.
type Turn struct{ running *turn }

type turnKey struct{}

// CurrentTurn returns the turn that gave a hook or a tool this context. It panics on any other context.
func CurrentTurn(ctx context.Context) Turn { return Turn{ctx.Value(turnKey{}).(*turn)} }

// TurnState is how far a turn has come.
type TurnState struct {
	URL           string
	Plan          []planner.Item
	ContextWindow int
	StepsLeft     int
	// TokensLeft is 0 without a limit, and else at least 1.
	TokensLeft int
	// Closing says that only the closing call is left.
	Closing bool
	// CostLeft is 0 without a limit, and else above 0.
	CostLeft float64
}

// State returns how far the turn has come.
func (current Turn) State() TurnState {
	t := current.running
	s := TurnState{URL: t.view.URL, Plan: t.planner.Plan(), ContextWindow: t.settings.ContextWindow, StepsLeft: t.settings.MaxSteps - t.step + 1, Closing: t.isClosing()}
	if used, limit := t.spend(model.Usage{}), t.settings.MaxTokens; limit > 0 {
		s.TokensLeft = max(1, limit-used.InputTokens-used.OutputTokens)
	}
	if limit := t.settings.MaxCost; limit > 0 {
		s.CostLeft = max(limit/1e6, limit-t.spend(model.Usage{}).Cost)
	}
	return s
}

// Remark publishes a line about work beside the loop, and adds what that work spent to the turn's usage.
func (current Turn) Remark(text string, spent model.Usage) {
	t := current.running
	event := Event{Kind: Remarked, Text: t.page.Mask(text)}
	t.spend(spent)
	if spent != (model.Usage{}) {
		event.Usage = &spent
	}
	t.emit(event)
}

// Approve asks the turn's user for a yes. Ask one question at a time, and return its error so that the turn ends.
func (current Turn) Approve(ctx context.Context, question string) error {
	return current.running.approve(ctx, question)
}

// SetPlan replaces the plan. It is for hooks, and for tools that are not ReadOnly.
func (current Turn) SetPlan(items []planner.Item) error { return current.running.setPlan(items) }

// AddDownloads adds files to the result. It is for hooks, and for tools that are not ReadOnly.
func (current Turn) AddDownloads(paths []string) {
	current.running.result.Downloads = append(current.running.result.Downloads, paths...)
}

func (t *turn) isClosing() bool {
	given := t.result.Guidance
	return len(given) > 0 && given[len(given)-1].Kind == planner.LastCall
}

func (t *turn) setPlan(items []planner.Item) error {
	err := t.planner.SetPlan(items)
	if err == nil {
		t.emit(Event{Kind: PlanChanged, Plan: t.planner.Plan()})
	}
	return err
}

// spend returns the total so far. A tool may spend while its reply is still arriving.
func (t *turn) spend(more model.Usage) model.Usage {
	t.spending.Lock()
	defer t.spending.Unlock()
	t.result.Usage = t.result.Usage.Add(more)
	return t.result.Usage
}
