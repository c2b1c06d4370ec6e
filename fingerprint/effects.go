package fingerprint

import (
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
	target string
	enter  bool
}

// ledger follows a whole run, since a write does harm however long ago it was first made.
type ledger struct {
	sent, shapes map[Fingerprint]sending
	// barred counts the tries of each attempt that has made one write twice.
	barred map[attempt]int
	// entered has the latest entry for each field, and entries is their sum.
	entered map[string]uint64
	entries uint64
}

func newLedger() ledger {
	return ledger{sent: map[Fingerprint]sending{}, shapes: map[Fingerprint]sending{}, barred: map[attempt]int{}, entered: map[string]uint64{}}
}

// attemptOf counts what the step itself enters.
func (l *ledger) attemptOf(step Step, address Fingerprint) attempt {
	return attempt{step.key(), l.entries - l.entered[step.field()] + l.entryOf(step), address}
}

func (l *ledger) entryOf(step Step) uint64 {
	has := func(roles ...string) bool {
		return step.Action == "click" && slices.ContainsFunc(roles, func(role string) bool { return strings.HasPrefix(step.Target, role+" ") })
	}
	switch {
	case slices.Contains([]string{"type", "select", "upload"}, step.Action):
		return Step{Target: step.Target, Args: map[string]string{"": step.Args["text"] + step.Args["option"] + step.Args["file"]}}.key()
	case has("checkbox", "switch", "radio", "option"):
		return l.entered[step.field()] + step.key()
	}
	return l.entered[step.field()]
}

// take reports whether a step had a new effect, and else which write it made once more.
func (l *ledger) take(step Step, address Fingerprint, change Change) (isNew bool, repeated string) {
	if len(l.sent)+len(l.entered) > maxEffects {
		*l = newLedger()
	}
	now := sending{l.attemptOf(step, address), step.Target, step.Action == "press" || step.Args["submit"] != ""}
	if entry := l.entryOf(step); entry != 0 && step.Error == "" && !step.Withheld {
		l.entries, l.entered[step.field()] = now.entries, entry
	}
	var earlier []attempt
	for _, e := range step.Effects {
		if e.Failed || e.Digest == 0 || (e.Write != "" && step.Complaint != "") {
			continue
		}
		before, known := l.sent[e.Digest]
		if alike, ok := l.shapes[e.Shape]; !known && ok && e.Shape != 0 && alike.attempt == now.attempt && change.Words == 0 {
			before, known = alike, true
		}
		l.sent[e.Digest], l.shapes[e.Shape], isNew = now, now, isNew || !known
		// Enter stands for a form's button. Other actions that share a write are more likely keeping a session alive.
		if known && e.Write != "" && (before.target == now.target || before.enter || now.enter) {
			repeated, earlier = e.Write, append(earlier, before.attempt)
		}
	}
	// Asked the same twice, a site that answers with rows that were never seen is being read.
	if isNew || repeated == "" || step.Again || change.Words >= manyLines || change.Lines >= 2*manyLines {
		return isNew, ""
	}
	for _, each := range append(earlier, now.attempt) {
		l.barred[each] = max(2, l.barred[each])
	}
	return false, repeated
}

// WouldRepeat says why a step has to be withheld: it has made one write twice, and would make it again. Otherwise it returns "".
func (d *Detector) WouldRepeat(step Step) string {
	if step.Again || d.ledger.barred[d.ledger.attemptOf(step, d.address)] == 0 {
		return ""
	}
	return fmt.Sprintf("%s twice, and the site took the same request both times", step)
}
