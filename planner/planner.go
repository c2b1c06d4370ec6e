// Package planner keeps a run's plan and budget, and says which guidance is due after each step.
//
// Planning is deferred: most tasks end before a plan would pay for itself, so one is asked for
// only after five steps. When the detector finds a loop, guidance climbs a ladder from nudge
// through change_strategy to terminate. The package does no I/O.
package planner

import (
	"fmt"

	"webagent/fingerprint"
)

const (
	planAfter   = 5
	replanAfter = 3
	maxSilent   = 5
)

// Config sets a Planner's limits.
type Config struct {
	// MaxSteps is the budget. Zero means none.
	MaxSteps int
	// Flash turns planning off.
	Flash bool
	// NoDone words the ladder for an agent that has no done tool, and that nobody here can stop.
	NoDone bool
}

// Step is how one reply of the model went.
type Step struct {
	// Silent means that the reply held no tool call.
	Silent bool
	// Failed means that one of its calls failed.
	Failed bool
	// Verdicts are the detector's, one for each thing that was done, in order.
	Verdicts []fingerprint.Verdict
	// Available names what can be acted on now, the way that steps name their targets.
	Available []string
	// WayBack is the address of an earlier page that was progress, if opening it again writes nothing.
	WayBack string
}

// Ending says why a run has to stop.
type Ending struct {
	// Stuck is true for a loop, and false for a spent budget.
	Stuck bool
	// Reason tells a person what happened.
	Reason string
}

// Planner follows one run. It is not safe for concurrent use.
type Planner struct {
	config      Config
	plan        []Item
	steps       int
	failures    int
	silences    int
	rung        fingerprint.Level
	askedToPlan bool
	ending      *Ending
}

// New returns a planner for a run that has taken no step.
func New(config Config) *Planner { return &Planner{config: config} }

// Ending returns why the run has to stop, or nil while it may go on.
func (p *Planner) Ending() *Ending { return p.ending }

// Refusing reports whether the ladder has reached change_strategy, from where on the actions
// that the detector knows to be fruitless should be refused.
func (p *Planner) Refusing() bool { return p.rung >= fingerprint.Stalled }

// Review counts a step and returns the guidance for the next request.
func (p *Planner) Review(step Step) []Guidance {
	p.steps++
	p.failures, p.silences = streak(p.failures, step.Failed), streak(p.silences, step.Silent)
	due := p.climb(step)
	switch budget := p.config.MaxSteps; {
	case p.ending != nil:
	case p.silences >= maxSilent:
		p.ending = &Ending{Stuck: true, Reason: fmt.Sprintf("%d replies in a row held no tool call", p.silences)}
	case budget > 0 && p.steps >= budget:
		p.ending = (&Ending{Reason: fmt.Sprintf("reached the limit of %d step", budget)})
		if budget > 1 {
			p.ending.Reason += "s"
		}
	default:
		due = append(due, p.routine(step)...)
	}
	for i := range due {
		due[i].Step = p.steps
	}
	return due
}

func streak(length int, goesOn bool) int {
	if goesOn {
		return length + 1
	}
	return 0
}

// climb takes at most one rung, so that the model has read each before the next.
func (p *Planner) climb(step Step) []Guidance {
	var gravest fingerprint.Verdict
	for _, verdict := range step.Verdicts {
		if verdict.Progress {
			p.rung, gravest = fingerprint.Healthy, verdict
		} else if verdict.Level >= gravest.Level {
			gravest = verdict
		}
	}
	if gravest.Level <= p.rung {
		return nil
	}
	p.rung++
	if p.rung == fingerprint.Stuck {
		p.ending = &Ending{Stuck: true, Reason: gravest.Evidence}
		if gravest.Pattern == fingerprint.Waiting || gravest.Pattern == fingerprint.Busy {
			p.ending.Reason += "; if the site is just slow, raise --patience"
		}
	}
	return []Guidance{p.ladderGuidance(gravest, step)}
}

func (p *Planner) routine(step Step) (due []Guidance) {
	if step.Silent {
		due = append(due, Guidance{Kind: UseTool, Message: "Your reply had no tool call, so nothing happened. Call a tool now. If you have finished, call done."})
	}
	switch {
	case p.config.Flash:
	case p.failures >= replanAfter:
		p.failures = 0
		due = append(due, Guidance{Kind: Replan, Message: "Three steps in a row failed. Read the errors and the page, then call plan_update with a different approach."})
	case p.steps >= planAfter && len(p.plan) == 0 && !p.askedToPlan:
		p.askedToPlan = true
		due = append(due, Guidance{Kind: MakePlan, Message: "If the task is complete, call done. If little is left, just take the next action. Only if much is left, call plan_update with the remaining steps, and take the next action in the same reply."})
	}
	if budget := p.config.MaxSteps; budget > 0 && p.steps == (budget*3+3)/4 {
		due = append(due, Guidance{Kind: Budget, Message: fmt.Sprintf("%d of %d steps are used. Do what matters most, and call done before they run out.", p.steps, budget)})
	}
	return due
}
