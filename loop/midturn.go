package loop

import (
	"context"

	"webagent/internal/midturn"
	"webagent/model"
	"webagent/planner"
)

// The methods here make a turn a midturn.Turn.

func (t *turn) Standing() midturn.Standing {
	given := t.result.Guidance
	s := midturn.Standing{
		URL: t.view.URL, Plan: t.planner.Plan(), ContextWindow: t.settings.ContextWindow, StepsLeft: t.settings.MaxSteps - t.step + 1,
		Closing: len(given) > 0 && given[len(given)-1].Kind == planner.LastCall,
	}
	if used, limit := t.spend(model.Usage{}), t.settings.MaxTokens; limit > 0 {
		s.TokensLeft = max(1, limit-used.InputTokens-used.OutputTokens)
	}
	return s
}

func (t *turn) Remark(text string, spent model.Usage) {
	event := Event{Kind: Remarked, Text: t.page.Mask(text)}
	if t.spend(spent); spent != (model.Usage{}) {
		event.Usage = &spent
	}
	t.emit(event)
}

func (t *turn) Approve(ctx context.Context, question string) error { return t.approve(ctx, question) }

func (t *turn) SetPlan(items []planner.Item) error {
	err := t.planner.SetPlan(items)
	if err == nil {
		t.emit(Event{Kind: PlanChanged, Plan: t.planner.Plan()})
	}
	return err
}

func (t *turn) AddDownloads(paths []string) {
	t.result.Downloads = append(t.result.Downloads, paths...)
}

// spend returns the total so far. A tool may spend while its reply is still arriving.
func (t *turn) spend(more model.Usage) model.Usage {
	t.spending.Lock()
	defer t.spending.Unlock()
	t.result.Usage = t.result.Usage.Add(more)
	return t.result.Usage
}
