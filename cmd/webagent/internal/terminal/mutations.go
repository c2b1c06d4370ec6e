package terminal

import (
	"fmt"

	"webagent/flow"
)

// remedies say how a flow could come to notice each kind of breakage.
var remedies = map[flow.MutationKind]string{
	flow.DroppedHandler: "Check what this step brings about.",
	flow.LostValue:      "Check that the value arrives.",
	flow.ServerError:    "Check what that request brings, or add problems: fail.",
	flow.DroppedWrite:   "Reload, and check for a value that no earlier run has left there.",
	flow.Renamed:        "Use version 2, and give the target's whole name.",
	flow.Replaced:       "Use version 2, and check what this step brings about.",
	flow.ChangedDigit:   "Check the text in the one element that should have it, with in.",
	flow.SwappedRows:    "Check afterwards that the right row was changed, by another of its texts.",
}

// MutationScreen prints what a flow did not notice, under a status line.
type MutationScreen struct {
	*FlowScreen
	file  string
	count int
}

// Mutation shows one that has been tried, if it calls for something or all are asked for.
func (screen *MutationScreen) Mutation(m flow.Mutation, of int) {
	if m.File != screen.file {
		screen.file, screen.count = m.File, 0
		screen.Print(Normal, "%s: %d changes to try", m.File, of)
	}
	screen.count++
	screen.status.Begin(fmt.Sprintf("%d/%d tried", screen.count, of))
	where := m.At + "  " + m.Step
	switch {
	case m.Unnoticed():
		screen.Print(Bad, "  unnoticed  %s", m.Change)
		screen.Print(Normal, "    %s", where)
		screen.Print(Faint, "    %s", remedies[m.Kind])
	case !m.Applied && m.Kind != flow.Harmless:
		screen.Print(Faint, "  not tried  %s: that change did not take hold", m.Change)
	case m.Kind == flow.Harmless && m.Failure != nil:
		screen.Print(Warning, "  brittle    it fails if %s", m.Change)
		screen.showFailure(m.Failure)
	case screen.verbose && m.Failure != nil:
		screen.Print(Good, "  caught     %s (at %s)", m.Change, m.Failure.At)
	}
}

// Finish ends the status line, and prints the summary.
func (screen *MutationScreen) Finish(all []flow.Mutation) {
	screen.stop()
	var breakages, caught, harmless, brittle int
	for _, m := range all {
		failed := map[bool]int{true: 1}[m.Failure != nil]
		if m.Applied && m.Kind == flow.Harmless {
			harmless, brittle = harmless+1, brittle+failed
		} else if m.Applied {
			breakages, caught = breakages+1, caught+failed
		}
	}
	if all != nil {
		screen.Print(Normal, "")
		screen.Print(Normal, "%d of %d breakages caught, and %d of %d harmless changes failed a flow", caught, breakages, brittle, harmless)
	}
}
