package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Status is how far an item of the plan has come.
type Status string

// The statuses of an Item.
const (
	Todo    Status = "todo"
	Doing   Status = "doing"
	Done    Status = "done"
	Skipped Status = "skipped"
)

const (
	maxItems     = 30
	maxItemBytes = 400
)

// Item is one step of a plan.
type Item struct {
	Text   string `json:"text"`
	Status Status `json:"status"`
}

// Other agents' words for the same statuses, which models have learnt.
var statusSynonyms = map[Status]Status{"": Todo, "pending": Todo, "in_progress": Doing, "in progress": Doing, "completed": Done, "complete": Done}

// SetPlan replaces the plan. Its error is written for the model.
func (p *Planner) SetPlan(items []Item) error {
	if len(items) == 0 || len(items) > maxItems {
		return fmt.Errorf("a plan has 1 to %d steps", maxItems)
	}
	plan := make([]Item, len(items))
	for i, item := range items {
		status := Status(strings.ToLower(strings.TrimSpace(string(item.Status))))
		plan[i] = Item{strings.TrimSpace(item.Text), cmp.Or(statusSynonyms[status], status)}
		if plan[i].Text == "" || len(plan[i].Text) > maxItemBytes {
			return fmt.Errorf("step %d needs a text of at most %d characters", i+1, maxItemBytes)
		}
		if !slices.Contains([]Status{Todo, Doing, Done, Skipped}, plan[i].Status) {
			return fmt.Errorf("the status of step %d must be todo, doing, done or skipped", i+1)
		}
	}
	p.plan = plan
	return nil
}

// Plan returns the current plan, which is empty until the model makes one.
func (p *Planner) Plan() []Item { return append([]Item{}, p.plan...) }
