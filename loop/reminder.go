package loop

import (
	"regexp"
	"slices"
	"strings"

	"webagent/internal/tokens"
	"webagent/internal/untrusted"
	"webagent/planner"
)

// reminderTokens is the longest task that is repeated after the page. Small models lose sight of it otherwise.
const reminderTokens = 150

var (
	namedPress = regexp.MustCompile(`\b(?:click|press|hit|tap)(?: on)?(?: the)? ["'“]?`)
	// hedge marks a task that may not want the button pressed after all.
	hedge = regexp.MustCompile(`n['’]t\b|\b(not|never|no|without|avoid|if|unless|before|or)\b`)
)

// reminder repeats a short task. A model's commonest false claim is to stop short of a button that the task names, so it points those out.
func (t *turn) reminder() string {
	task := strings.Join(append([]string{strings.TrimSpace(t.job.task.Text)}, t.inputs...), " ")
	if tokens.Estimate(task) > reminderTokens {
		return ""
	}
	text, lower := "Task: "+untrusted.Escape(task), strings.ToLower(task)
	if len(t.used) == 0 || len(t.inputs) > 0 || hedge.MatchString(lower) {
		return text
	}
	for _, rest := range namedPress.Split(lower, -1)[1:] {
		for _, e := range t.view.Elements {
			after, named := strings.CutPrefix(rest+" ", strings.ToLower(e.Name))
			if named && e.Role == "button" && e.Name != "" && strings.IndexAny(after, ` ."'”,;!`) == 0 && !t.used[e.String()] {
				return text + "\nYou have not clicked " + e.String() + " yet."
			}
		}
	}
	return text
}

// standingWarning keeps the evidence in sight after a change of strategy, whose guidance is shown once.
// A model that answers it with a plan alone would otherwise take the plan for the deed.
func (t *turn) standingWarning() string {
	isChange := func(g planner.Guidance) bool { return g.Kind == planner.ChangeStrategy }
	if !t.planner.Refusing() || slices.ContainsFunc(t.due, isChange) {
		return ""
	}
	for _, g := range slices.Backward(t.result.Guidance) {
		if isChange(g) {
			return "Nothing has moved since you " + untrusted.Escape(strings.TrimSuffix(g.Evidence, ".")) + ". Only a different action can help. If there is none, the task has failed."
		}
	}
	return ""
}
