// Package midturn lets a hook or a tool reach the turn that called it, without making that a public promise.
package midturn

import (
	"context"

	"webagent/model"
	"webagent/planner"
)

// Turn is a running turn.
type Turn interface {
	Standing() Standing
	// Remark publishes a line about work beside the loop, and adds what that spent to the turn's usage.
	Remark(text string, spent model.Usage)
	// Approve puts a question to the turn's user, one at a time. Its error should end the turn.
	Approve(ctx context.Context, question string) error
	// SetPlan and AddDownloads are for hooks, and for tools that do not run beside others.
	SetPlan([]planner.Item) error
	AddDownloads(paths []string)
}

// Standing is how far a turn has come.
type Standing struct {
	URL           string
	Plan          []planner.Item
	ContextWindow int
	StepsLeft     int
	// TokensLeft is 0 without a limit, and else at least 1.
	TokensLeft int
	// Closing says that only the closing call is left.
	Closing bool
}

type key struct{}

// With returns the context for a turn's hooks and tools.
func With(ctx context.Context, turn Turn) context.Context { return context.WithValue(ctx, key{}, turn) }

// Of returns the turn that gave a hook or a tool this context.
func Of(ctx context.Context) Turn { return ctx.Value(key{}).(Turn) }
