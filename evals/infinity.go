package evals

import (
	"context"
	"fmt"

	"webagent/evals/internal/infinity"
	"webagent/internal/process/child"
)

// infinitySteps is the limit that the benchmark's own runner sets.
const infinitySteps = 50

// Infinity returns all the tasks of WebArena-Infinity, from a checkout of it. Each has its app and its difficulty as tags.
// Suite.Prepare downloads an icon font once into cache, if a chosen app needs it.
func Infinity(checkout, cache string) (*Suite, error) {
	benchmark, err := infinity.Open(checkout, cache)
	if err != nil {
		return nil, err
	}
	suite := &Suite{Name: "WebArena-Infinity"}
	for _, each := range benchmark.Tasks {
		task := &suiteTask{
			Name: each.App + "." + each.ID, Text: each.Instruction, Tags: []string{each.App, each.Difficulty},
			Site:     &site{Command: &command{Run: []string{each.App}, launcher: benchmark.Server}},
			limits:   limits{MaxSteps: infinitySteps},
			calendar: calendar{Clock: each.Clock()},
			graders:  graders{Command: &command{Run: []string{each.App, each.Verifier}, launcher: benchmark.Verifier}},
			unfair:   each.IsUnfair(),
		}
		if err := task.Validate(); err != nil {
			return nil, fmt.Errorf("the task %s in %s: %w", task.Name, checkout, err)
		}
		suite.tasks = append(suite.tasks, task)
	}
	suite.provide = func(ctx context.Context, chosen []*suiteTask) error {
		var apps []string
		for _, task := range chosen {
			apps = append(apps, task.Site.Command.Run[0])
		}
		return benchmark.Prepare(ctx, apps, child.Environment(harmlessVariables...))
	}
	return suite, nil
}
