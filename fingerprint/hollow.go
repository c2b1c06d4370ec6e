package fingerprint

import (
	"fmt"
	"math"
	"slices"
)

// hollow is a way in which a step changes the page and gets nowhere.
type hollow struct {
	pattern Pattern
	// Such steps are Suspect from first, and one level higher for every further stride.
	first, stride int
	// evidence takes the step in words, how often, and the complaint.
	evidence string
}

var (
	failedAgain = &hollow{SameError, 3, 1, "%s %d times and it failed: %s"}
	rejected    = &hollow{SameError, 3, 2, "tried %[2]d times and got the same complaint: %[3]s"}
	missing     = &hollow{Guessing, 4, 2, "opened %[2]d addresses in a row that gave an error: %[3]s"}
	sameRows    = &hollow{Repeat, 3, 3, "%[1]s %[2]d times and only got rows that were there already"}
	pastTheEnd  = &hollow{PastEnd, 3, 2, "%[1]s, and the last %[2]d pages had no rows"}
	reloaded    = &hollow{Cycle, 6, 3, "loaded pages that were seen before %[2]d times, and they hardly differed"}
	// Each address could be a question of its own, so this never goes beyond a suspicion.
	sameAnswer = &hollow{Guessing, 8, math.MaxInt, "opened %[2]d addresses that all showed the same"}
)

// hollowness says in which way a step is hollow, or nil. It may set the record's complaint.
func (d *Detector) hollowness(r *record, step Step, seen Sighting) *hollow {
	if step.Kind != Act || seen.Change == nil || step.Error != "" {
		return nil
	}
	var previous record
	if len(d.window) > 0 {
		previous = d.window[len(d.window)-1]
	}
	if kind, failed := d.failure(r, step, seen); failed {
		if step.Asked || previous.asked {
			return nil
		}
		return kind
	}
	c, again := *seen.Change, previous.manner == r.manner
	r.hadRows = c.Lines >= manyLines || (again && previous.hadRows)
	switch {
	case step.Reloaded && c.Lines == c.Timings && !d.knows(r.after):
		return reloaded
	case c.Falls:
		return nil
	case again && c.Words == 0 && c.Lines < 2 && c.Grown >= manyLines && c.Copies >= manyLines:
		return sameRows
	case again && previous.hadRows && previous.thinned && c.Words == 0 && c.Lines < manyLines && c.Grown == 0 && r.after != r.before:
		r.thinned = true
		return pastTheEnd
	case step.Reloaded && c.Words == 1 && c.Lines < manyLines:
		return reloaded
	case step.Action == "navigate" && again && c == Change{} && !slices.ContainsFunc(d.window, func(earlier record) bool { return earlier.action == r.action }):
		r.thinned = previous.thinned
		if previous.hadRows && previous.thinned {
			return pastTheEnd
		}
		return sameAnswer
	}
	r.thinned = c.Lines < manyLines && (c.Grown <= 1-manyLines || (again && previous.thinned))
	return nil
}

// failure goes by the wire and the markup. A failure that shows new words is news, and so not hollow.
func (d *Detector) failure(r *record, step Step, seen Sighting) (kind *hollow, failed bool) {
	switch at := slices.IndexFunc(step.Effects, func(e Effect) bool { return e.Failed }); {
	case at >= 0 && !slices.ContainsFunc(step.Effects, func(e Effect) bool { return !e.Failed }):
		e := step.Effects[at]
		kind, r.write, r.complaint = rejected, e.Digest, shorten(e.Write+" did not get through")
		if e.Status != 0 {
			r.complaint = shorten(fmt.Sprint(e.Write, " answered ", e.Status))
		}
		if slices.ContainsFunc(d.window, func(earlier record) bool { return earlier.write == e.Digest && e.Digest != 0 }) {
			kind = failedAgain
		}
	case step.Complaint != "":
		kind, r.complaint = rejected, shorten(step.Complaint)
	case seen.Status >= 400 && step.Action == "navigate":
		r.complaint = fmt.Sprint("HTTP ", seen.Status)
		return missing, true
	default:
		return nil, false
	}
	r.rejected = true
	// A complaint may quote what was typed.
	known := slices.ContainsFunc(d.window, func(earlier record) bool { return earlier.rejected && earlier.complaint == r.complaint })
	// And beside the very same write that fails again, a new line is more likely an advert than an explanation.
	news := seen.Change.Words > count(kind == failedAgain) && !d.onlyEchoes(seen)
	if !known || news {
		return nil, true
	}
	return kind, true
}

// onlyEchoes reports whether the page is one that was seen before, but for what was typed into it.
func (d *Detector) onlyEchoes(seen Sighting) bool {
	return seen.Outcome != 0 && slices.ContainsFunc(d.window, func(earlier record) bool { return earlier.outcome == seen.Outcome })
}

// retypes reports whether a step only fills in once more a field whose form has just been turned down.
func (d *Detector) retypes(r record, step Step) bool {
	if step.Action != "type" || step.Args["submit"] != "" || step.Error != "" || len(d.window) == 0 {
		return false
	}
	previous := d.window[len(d.window)-1]
	return (previous.rejected || previous.retyped) && slices.ContainsFunc(d.window, func(earlier record) bool {
		return earlier.typed != "" && earlier.target == r.target && earlier.action != r.action
	})
}

// judgeHollow counts the steps since the last progress that were hollow in the way of the latest.
func (d *Detector) judgeHollow(last record) (Level, string) {
	times := len(filter(d.window[len(d.window)-d.sinceProgress:], func(r record) bool { return r.hollow == last.hollow }))
	return rung(times, last.hollow.first, last.hollow.stride), fmt.Sprintf(last.hollow.evidence, last.said, times, last.complaint)
}
