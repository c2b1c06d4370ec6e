package worker

import (
	"context"
	"errors"
	"math"

	"webagent/agent"
	"webagent/api/internal/store"
)

var (
	errTeamsCost = errors.New("its team has reached its limit on a day's cost")
	errFlowsCost = errors.New("it has reached its limit on cost, or what its team had left of the day's")
)

// options are the request's, within what the server allows and its team has left.
func (a *attempt) options() agent.Options {
	o := a.Request.ForServer(a.AllowPrivate, a.ContextWindow)
	if !math.IsInf(a.CostLeft, 1) && (o.MaxCost == 0 || o.MaxCost > a.CostLeft) {
		o.MaxCost = a.CostLeft
	}
	return o
}

// checkTeamsCost stops the run once its team's other runs have used up what was left when it began.
// What it spends by itself is the loop's to limit, which leaves it a closing call.
func (a *attempt) checkTeamsCost(ctx context.Context) {
	if math.IsInf(a.CostLeft, 1) || a.cost() >= a.CostLeft || a.flush(ctx) != nil {
		return
	}
	if left, err := a.Store.CostLeft(ctx, a.Run.Team); err == nil && left <= 0 {
		a.stop(errTeamsCost)
	}
}

func (a *attempt) cost() float64 { return math.Float64frombits(a.spent.Load()) }

// addCost is called for one reply at a time.
func (a *attempt) addCost(more float64) { a.spent.Store(math.Float64bits(a.cost() + more)) }

// teamLessons is one team's site memory.
type teamLessons struct {
	store *store.Store
	team  string
}

func (t teamLessons) Lessons(ctx context.Context, site string) ([]agent.Lesson, error) {
	return t.store.Lessons(store.As(ctx, store.Caller{Team: t.team}), site)
}

func (t teamLessons) Learn(ctx context.Context, lessons []agent.Lesson) error {
	return t.store.Learn(store.As(ctx, store.Caller{Team: t.team}), lessons)
}

func (w *Worker) memoryOf(team string) *agent.Memory {
	memory, _ := w.memories.LoadOrStore(team, &agent.Memory{
		Store: teamLessons{w.Store, team}, Failed: func(err error) { w.Log.Warn("lessons were not saved", "error", err) },
	})
	return memory.(*agent.Memory)
}

func (w *Worker) awaitLessons() {
	for _, memory := range w.memories.Range {
		memory.(*agent.Memory).Wait()
	}
}
