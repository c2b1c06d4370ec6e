package fingerprint

import (
	"fmt"
	"slices"
	"strings"
)

// Level says how sure the detector is that the run is going nowhere.
type Level int

// The levels, in rising order.
const (
	Healthy Level = iota
	Suspect
	Stalled
	Stuck
)

// Pattern names the kind of loop.
type Pattern string

// The patterns.
const (
	Repeat    Pattern = "repeat"     // The same action with no effect.
	SameError Pattern = "same_error" // The same error again.
	Cycle     Pattern = "cycle"      // The same few steps, round and round.
	NoEffect  Pattern = "no_effect"  // Different actions, none with an effect.
	Wander    Pattern = "wander"     // Moving among pages already seen.
	Rephrase  Pattern = "rephrase"   // A search in other words, with the same outcome.
	Waiting   Pattern = "waiting"    // Waiting past the patience.
	Inaction  Pattern = "inaction"   // Planning, talking or looking, and not acting.
	Busy      Pattern = "busy"       // Waiting far past it, on a page that shows that it is working.
	SameWrite Pattern = "same_write" // The same write to the site again.
	Guessing  Pattern = "guessing"   // One address after another, with an error or the same page each time.
	PastEnd   Pattern = "past_end"   // Paging on when there are no more rows.
	Drift     Pattern = "drift"      // Scrolling on and on. Never more than Suspect.
)

// Verdict is how a run stands after a step.
type Verdict struct {
	Level   Level
	Pattern Pattern
	// Evidence says what happened in plain words, with the agent as its unspoken subject:
	// clicked button "Save" 3 times and the page never changed.
	Evidence string
	// Tried lists what was done since the last progress, each thing once.
	Tried []string
	// Targets are the targets of those steps.
	Targets []string
	// Progress reports that the step brought something new.
	Progress bool
	// Useful reports that the step was not in vain: it was Progress, it read something new, or the site confirmed it.
	// Reports, evals and the site memory count by this.
	Useful bool
	// Seen is the page after the step.
	Seen Sighting
}

const (
	driftScrolls = 10
	// Going back through known pages, and forward again, is not circling yet.
	leastCircles = 3
	listedSteps  = 4
)

// rung turns a count into a Level: Suspect from first, and one higher for every further stride.
func rung(count, first, stride int) Level {
	if count < first {
		return Healthy
	}
	return min(Stuck, Suspect+Level((count-first)/stride))
}

// tally is what the steps since the last progress add up to.
type tally struct {
	steps     []record
	acts      int
	moves     int // Steps that changed the page.
	revisits  int // Steps that ended where the run had already been since its last progress.
	circles   int // Those of them that stood still, or came for the third time.
	retries   int // Steps whose (page, action) pair had already come since the last progress.
	recalls   int // The same, in the whole window.
	rephrases int
}

func (d *Detector) tally() tally {
	t := tally{steps: d.idle()}
	earlier := d.window[:len(d.window)-d.sinceProgress]
	for i, r := range t.steps {
		retry := r.kind != Think && slices.ContainsFunc(t.steps[:i], r.samePair)
		t.acts += count(r.kind == Act)
		t.moves += count(r.after != r.before)
		t.rephrases += count(r.rephrase)
		t.retries += count(retry)
		t.recalls += count(retry || (r.kind != Think && slices.ContainsFunc(earlier, r.samePair)))
		visits := count(t.steps[0].before == r.after)
		for j := range i {
			visits += count(t.steps[j].after == r.after)
		}
		t.revisits += count(r.rephrase || r.after == r.before || visits > 0)
		t.circles += count(r.rephrase || r.after == r.before || visits > 1)
	}
	return t
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// judge applies every rule and keeps the gravest finding; among equals, the first.
func (d *Detector) judge() Verdict {
	var v Verdict
	find := func(level Level, pattern Pattern, evidence func() string) {
		if level > v.Level {
			v = Verdict{Level: level, Pattern: pattern, Evidence: evidence()}
		}
	}
	last, c := d.window[len(d.window)-1], d.config
	t := d.tally()
	if last.hollow != nil && d.sinceProgress > 0 {
		level, evidence := d.judgeHollow(last)
		find(level, last.hollow.pattern, func() string { return evidence })
	}
	switch {
	case d.sinceProgress == 0:
		find(Level(count(d.scrolls > 0 && d.scrolls%driftScrolls == 0)), Drift, func() string {
			return fmt.Sprintf("scrolled %d times in a row and did nothing else", d.scrolls)
		})
		// Each could be a question of its own, so this never goes beyond a suspicion.
		misses := len(filter(d.window[max(0, len(d.window)-4*c.Repeats):], func(r record) bool { return r.echo && r.typed != "" }))
		find(Level(count(last.echo && last.typed != "" && misses == c.Repeats+1)), Rephrase, func() string {
			return fmt.Sprintf("entered %d different texts and got nowhere with any", misses+1)
		})
	case last.tries > 0:
		find(rung(last.tries, 2, 1), SameWrite, func() string {
			return last.said + " twice with the same effect on the site, and kept trying to do it again"
		})
	case last.repeated.times > 0:
		find(rung(last.repeated.times, 2, 1), SameWrite, func() string {
			return fmt.Sprintf("%s again, so the same request has now been sent %d times (%s)", last.said, last.repeated.times, shorten(last.repeated.write))
		})
	case last.kind == Wait && d.busy:
		find(rung(d.overdue, 1, 1), Busy, func() string { return fmt.Sprintf("waited %.4g s and the page is still working", d.waited.Seconds()) })
	case last.kind == Wait:
		find(rung(d.overdue, 1, 1), Waiting, func() string { return fmt.Sprintf("waited %.4g s and nothing new appeared", d.waited.Seconds()) })
	case !last.excused:
		if last.kind != Think {
			uses := filter(t.steps, last.samePair)
			pattern := repeatPattern(uses)
			if pattern == Cycle {
				find(rung(len(uses), c.Repeats, 1), Cycle, t.evidence)
			}
			find(rung(len(uses), c.Repeats, 1), pattern, func() string { return repeatEvidence(uses) })
			failures := filter(t.steps, func(r record) bool { return r.failure != 0 && r.failure == last.failure })
			find(rung(len(failures), c.Repeats, 1), SameError, func() string {
				return fmt.Sprintf("got the same error %d times: %s", len(failures), last.complaint)
			})
		}
		find(d.droughtLevel(t, last), t.pattern(), t.evidence)
	}
	for _, r := range t.steps {
		if r.kind != Think && !slices.Contains(v.Tried, r.said) {
			v.Tried, v.Targets = append(v.Tried, r.said), append(v.Targets, r.target)
		}
	}
	return v
}

func (d *Detector) droughtLevel(t tally, last record) Level {
	c := d.config
	level := rung(t.retries, 2*c.Repeats-3+count(c.Repeats == 2), 1)
	if t.circles >= min(leastCircles, c.Idle) {
		level = max(level, rung(t.acts, c.Idle, 2), rung(len(t.steps), c.Idle+2, 2))
	}
	// A second lap begins as soon as the first has ended. Going back through known pages, and then forward again, does not.
	if len(t.steps)-t.recalls <= 2 && t.moves*2 > len(t.steps) {
		level = max(level, rung(t.recalls, c.Idle+2, 2))
	}
	// Weaker signs: a known step among several fruitless ones, or a fruitless pair that keeps coming back.
	// Steps that at least move get one more, since looking at a page twice is common.
	circles := t.revisits > 0 && t.recalls > 0 && len(t.steps) >= c.Repeats+count(t.moves*2 > len(t.steps))
	returns := t.revisits > 0 && last.kind != Think && len(filter(d.window, last.samePair)) >= c.Repeats
	rephrases := len(filter(t.steps, func(r record) bool { return r.rephrase && r.typed != "" })) >= c.Repeats
	// Back, forth and back again between two states. Another way back may be another answer, as to a dialog.
	swings := last.after != last.before && len(filter(t.steps, last.samePair)) > 1 && len(filter(t.steps, func(r record) bool {
		return (r.before == last.before && r.after == last.after) || (r.before == last.after && r.after == last.before)
	})) >= c.Repeats
	return max(level, Level(count(circles || returns || rephrases || swings)))
}

func repeatPattern(uses []record) Pattern {
	switch {
	case uses[0].failure != 0:
		return SameError
	case uses[0].after != uses[0].before:
		return Cycle
	}
	return Repeat
}

func repeatEvidence(uses []record) string {
	first, times := uses[0], fmt.Sprintf("%d times", len(uses))
	if len(uses) == 1 {
		times = "once"
	}
	switch {
	case first.failure != 0:
		return fmt.Sprintf("%s %s and it failed: %s", first.said, times, first.complaint)
	case first.kind == Probe:
		return fmt.Sprintf("%s %s and learnt nothing new", first.said, times)
	case first.after != first.before:
		return fmt.Sprintf("%s %s from this page and it only led to a page already seen", first.said, times)
	}
	return fmt.Sprintf("%s %s and the page never changed", first.said, times)
}

func (t tally) pattern() Pattern {
	switch {
	case t.rephrases*2 > t.acts:
		return Rephrase
	case t.acts*3 < len(t.steps):
		return Inaction
	case t.moves == 0:
		return NoEffect
	case t.retries*3 >= len(t.steps), len(t.steps)-t.recalls <= 2:
		return Cycle
	}
	return Wander
}

func (t tally) evidence() string {
	var things []string
	for _, r := range t.steps {
		if r.kind != Think && !slices.Contains(things, r.said) {
			things = append(things, r.said)
		}
	}
	if len(things) > listedSteps {
		things = append(things[:listedSteps], "…")
	}
	listed := ""
	if len(things) > 0 {
		listed = " (" + strings.Join(things, ", ") + ")"
	}
	return fmt.Sprintf(map[Pattern]string{
		Rephrase: "spent %d steps on the same search in other words%s, with the same outcome each time",
		Inaction: "spent %d steps planning, talking or looking%s without getting any further",
		NoEffect: "took %d steps%s and the page never changed",
		Cycle:    "went round in a circle for %d steps%s and saw nothing new",
		Wander:   "spent %d steps among pages already seen%s",
	}[t.pattern()], len(t.steps), listed)
}
