package viewer

import (
	"fmt"
	"slices"

	"webagent/api/internal/store"
	"webagent/flow"
	"webagent/internal/text/render"
	"webagent/loop"
)

// flowSteps are only titles until the flow has ended.
func flowSteps(result *flow.Result, events []loop.Event) (steps []render.Step) {
	if result != nil {
		for _, s := range result.Steps {
			steps = append(steps, render.Step{
				At: s.At, Title: s.Step, Label: s.Label(result.Status), Depth: s.Depth, Failed: s.Status != flow.Passed,
				Seconds: s.Seconds, Details: s.Details, Removed: s.Old, Added: s.New, Problems: s.Problems,
			})
		}
		return steps
	}
	for _, e := range events {
		if e.Kind == store.FlowStep {
			steps = append(steps, render.Step{At: fmt.Sprint("Step ", e.Step), Title: e.Text, Unfinished: true})
		}
	}
	return steps
}

// failedStep returns the number of the step at which a flow first failed, or 0.
func failedStep(result *flow.Result) int {
	if len(result.Failures) == 0 {
		return 0
	}
	// The branches, loops and subflows around a step fail with it.
	exact := slices.IndexFunc(result.Steps, func(s flow.StepResult) bool { return s.Status != flow.Passed && s.At == result.Failures[0].At })
	if exact >= 0 {
		return exact + 1
	}
	return slices.IndexFunc(result.Steps, func(s flow.StepResult) bool { return s.Status != flow.Passed }) + 1
}

func failuresAt(result *flow.Result, step int) (messages []string) {
	if result == nil || step < 1 || result.Steps[step-1].Status == flow.Passed {
		return nil
	}
	for i, failure := range result.Failures {
		if failure.At == result.Steps[step-1].At || (i == 0 && step == failedStep(result)) {
			messages = append(messages, failure.Error())
		}
	}
	return messages
}
