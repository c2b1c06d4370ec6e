package planner

import (
	"slices"
	"strings"

	"webagent/fingerprint"
	"webagent/internal/safety/untrusted"
)

// Kind says why guidance is given.
type Kind string

// The kinds of guidance. The first three are the ladder.
const (
	Nudge          Kind = "nudge"
	ChangeStrategy Kind = "change_strategy"
	Terminate      Kind = "terminate"
	MakePlan       Kind = "plan"
	Replan         Kind = "replan"
	Budget         Kind = "budget"
	UseTool        Kind = "use_tool"
	LastCall       Kind = "last_call"
)

const listedThings = 8

// Guidance is something to tell the model.
type Guidance struct {
	// Step is how many steps had been taken when it became due.
	Step int  `json:"step"`
	Kind Kind `json:"kind"`
	// Pattern and Evidence are set for the rungs of the ladder.
	Pattern  fingerprint.Pattern `json:"pattern,omitempty"`
	Evidence string              `json:"evidence,omitempty"`
	// Message is what the model reads.
	Message string `json:"message,omitempty"`
}

// String returns the guidance as it stands in a prompt.
func (g Guidance) String() string {
	return `<guidance kind="` + string(g.Kind) + `">` + untrusted.Escape(g.Message) + "</guidance>"
}

// ClosingCall returns the guidance for the one request, offering only done, that follows an ending.
func (p *Planner) ClosingCall() Guidance {
	return Guidance{Step: p.steps, Kind: LastCall, Message: "No more actions are possible. Call done now with what you have found and done so far. " +
		"Set success to true only if the whole task is complete."}
}

// anotherElement measured best in benchmarks/replay. Asked to think, a small model takes a note, and reminded of done, it gives up.
const anotherElement = "Use another element of the page now."

var advice = map[fingerprint.Pattern]string{
	fingerprint.Repeat:    anotherElement,
	fingerprint.SameError: "Read the error and remove its cause, or take another way.",
	fingerprint.Cycle:     anotherElement,
	fingerprint.NoEffect:  anotherElement,
	fingerprint.Wander:    "Decide what is still missing, and go where you have not been.",
	fingerprint.Rephrase:  "Try one short word, or browse instead. It may not exist here.",
	fingerprint.Waiting:   "Reload the page, or take another way.",
	fingerprint.Busy:      "Do not reload it, or that work may be lost. Wait once more if it is known to be slow.",
	fingerprint.SameWrite: "Check whether that was meant, and tell the user if not. Only if the task needs it yet again, add again: true.",
	fingerprint.Guessing:  "Stop guessing addresses. Go back to a page that worked, and follow its links or its search.",
	fingerprint.PastEnd:   "The list has ended. Work with the rows that you have seen.",
	fingerprint.Inaction:  "Act on the page now.",
	fingerprint.Drift:     "If you are looking for something, find is quicker.",
}

// withinTask keeps a call for another way from being read as leave to do something else.
const withinTask = " Do not delete, remove, leave or pay for anything that the task does not name."

func (p *Planner) ladderGuidance(v fingerprint.Verdict, step Step) Guidance {
	g := Guidance{Pattern: v.Pattern, Evidence: v.Evidence, Message: "You " + strings.TrimSuffix(v.Evidence, ".") + ". "}
	nudge, giveUp, stop := " Call done only if the page shows that the task is complete, or that it is not allowed.", " If there is none, call done with success false and say what is in the way.", "The run is being stopped."
	if p.config.NoDone {
		nudge, giveUp, stop = "", " If there is none, tell the user what is in the way.", "Stop, and tell the user what is in the way."
	}
	switch p.rung {
	case fingerprint.Suspect:
		g.Kind = Nudge
		g.Message += advice[v.Pattern] + withinTask
		if advice[v.Pattern] != anotherElement {
			g.Message += nudge
		}
	case fingerprint.Stalled:
		g.Kind = ChangeStrategy
		if v.Pattern == fingerprint.Busy || v.Pattern == fingerprint.SameWrite {
			g.Message += advice[v.Pattern] + withinTask + " Otherwise report how things stand."
			break
		}
		if len(v.Tried) > 1 {
			g.Message += "Already tried: " + strings.Join(v.Tried[max(0, len(v.Tried)-listedThings):], "; ") + ". "
		}
		g.Message += "What led nowhere is now refused. "
		if untried := untried(step.Available, v.Targets); len(untried) > 0 {
			g.Message += "Not tried on this page: " + strings.Join(untried, ", ") + ". "
		}
		if step.WayBack != "" {
			g.Message += "To start again from where you last made progress, navigate to " + step.WayBack + " . "
		}
		if p.config.Flash {
			g.Message += "Take a different approach."
		} else {
			g.Message += "Take a different approach, and record it with plan_update."
		}
		g.Message += giveUp + withinTask
	default:
		g.Kind = Terminate
		g.Message += stop
	}
	return g
}

// untried picks the things nearest to one that was tried, since the way out is seldom in the site's header.
func untried(available, tried []string) (names []string) {
	centre := max(0, slices.IndexFunc(available, func(name string) bool { return slices.Contains(tried, name) }))
	for distance := 0; distance < len(available) && len(names) < listedThings; distance++ {
		for _, i := range []int{centre + distance, centre - distance} {
			if i >= 0 && i < len(available) && !slices.Contains(tried, available[i]) && !slices.Contains(names, available[i]) {
				names = append(names, available[i])
			}
		}
	}
	return names
}
