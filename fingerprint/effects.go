package fingerprint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Effect is what a step did beyond the page: a write to the site, or a download.
type Effect struct {
	// Write is the request's method and address. It is empty for a download.
	Write  string `json:"write,omitempty"`
	Status int    `json:"status,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	// Digest is the same for the same write or the same file, and 0 if that cannot be told.
	Digest Fingerprint `json:"digest,omitempty"`
	// Shape is the same for writes that differ only in values that look random, which may be nonces or the ids of different items.
	Shape Fingerprint `json:"shape,omitempty"`
}

const maxEffects = 10_000

// attempt is an action together with all that decides which write it makes.
type attempt struct {
	action, entries uint64
	address         Fingerprint
}

// sending is the latest time that a write was made.
type sending struct {
	attempt
	// lead is the action before it, such as the click that chose a row.
	lead   uint64
	target string
	enter  bool
	times  int
}

// ledger follows a whole run, since a write does harm however long ago it was first made.
type ledger struct {
	sent, shapes map[Fingerprint]sending
	// barred counts the tries of each attempt that has made one write twice.
	barred map[attempt]int
	// entered has the entry for each field since the last write, and entries is their sum.
	entered   map[string]uint64
	entries   uint64
	latest    attempt
	lastWrite Fingerprint
}

func newLedger() ledger {
	return ledger{sent: map[Fingerprint]sending{}, shapes: map[Fingerprint]sending{}, barred: map[attempt]int{}, entered: map[string]uint64{}}
}

// attemptOf counts what the step itself enters.
func (l *ledger) attemptOf(step Step, address Fingerprint) attempt {
	return attempt{step.key(), l.entries - l.entered[step.field()] + l.entryOf(step), address}
}

func (l *ledger) entryOf(step Step) uint64 {
	is := func(roles ...string) bool {
		return slices.ContainsFunc(roles, func(role string) bool { return strings.HasPrefix(step.Target, role+" ") })
	}
	switch {
	case slices.Contains([]string{"type", "select", "upload", "drag"}, step.Action) && !is("searchbox"):
		return Step{Target: step.Target, Args: map[string]string{"": step.Args["text"] + step.Args["option"] + step.Args["file"] + step.Args["to"]}}.key()
	case step.Action == "click" && is("checkbox", "switch", "radio", "option"):
		return l.entered[step.field()] ^ step.key()
	}
	return l.entered[step.field()]
}

// repetition is a write that was made once more, and how often in all.
type repetition struct {
	write string
	times int
}

// take reports whether a step had a new effect, or else which write it repeated. from is the address that it began at.
func (l *ledger) take(step Step, from Fingerprint, seen Sighting, polls bool) (isNew bool, repeated repetition) {
	if step.Kind != Act || step.Withheld || step.Error != "" {
		return false, repeated
	}
	if len(l.sent)+len(l.entered) > maxEffects {
		*l = newLedger()
	}
	change, previous := *cmp.Or(seen.Change, &Change{}), l.latest
	now := sending{l.attemptOf(step, from), previous.action, step.Target, step.Action == "press" || step.Args["submit"] != "", 1}
	l.latest, l.entries, l.entered[step.field()] = now.attempt, now.entries, l.entryOf(step)
	var attempts []attempt
	for _, e := range step.Effects {
		if e.Failed || e.Digest == 0 || (e.Write != "" && step.Complaint != "") {
			continue
		}
		before, known := l.sent[e.Digest]
		if alike := l.shapes[e.Shape]; !known && e.Shape != 0 && alike.attempt == now.attempt && alike.lead == now.lead && change.Words == 0 && change.Grown >= 0 {
			before, known = alike, true
		}
		made := now
		// Enter stands for a form's button. Other actions that share a write are more likely keeping a session alive.
		if known && e.Write != "" && !step.Again && !polls && (before.target == now.target || before.enter || now.enter) {
			made.times = before.times + 1
			repeated, attempts = repetition{e.Write, made.times}, append(attempts, before.attempt)
		}
		// A dead button may still be logged, with a new body each time.
		onlyLogged := e.Write != "" && previous == now.attempt && change == Change{} && l.sent[l.lastWrite].attempt == previous
		l.sent[e.Digest], l.shapes[e.Shape], isNew = made, made, isNew || (!known && !onlyLogged)
		if e.Write != "" {
			l.lastWrite, l.entries = e.Digest, 0
			clear(l.entered)
		}
	}
	// Asked the same twice, a page that answers with rows that were never seen is being read.
	reads := (change.Words >= manyLines || change.Lines >= 2*manyLines) && cmp.Or(seen.Address, from) == from
	if repeated.times == 0 || reads || (isNew && (change.Words > 0 || change.Grown < 0 || change == Change{})) {
		if isNew {
			delete(l.barred, attempt{now.action, 0, from}) // The form now holds something else.
		}
		return isNew, repetition{}
	}
	// A write may end at another address each time, from which the next would begin.
	for _, each := range append(attempts, now.attempt, attempt{now.action, now.entries, cmp.Or(seen.Address, from)}) {
		l.barred[each] = max(repeated.times, l.barred[each])
	}
	return false, repeated
}

// WouldRepeat says why a step has to be withheld: it has made one write twice, and would make it again. Otherwise it returns "".
func (d *Detector) WouldRepeat(step Step) string {
	if step.Again || d.ledger.barred[d.ledger.attemptOf(step, d.address)] == 0 {
		return ""
	}
	return fmt.Sprintf("%s twice, and that sent the same request both times", step)
}
