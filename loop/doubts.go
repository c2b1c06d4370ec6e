package loop

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"webagent/browser"
	"webagent/fingerprint"
)

// Verification says how a claim of success is questioned.
type Verification string

// The ways to question a claim.
const (
	VerifyRules Verification = "rules" // By the wire and the markup, with no call of a model.
	VerifyJudge Verification = "judge" // By those, and by two more calls of the model.
	VerifyOff   Verification = "off"
)

// Doubt is something that speaks against a claim of success.
type Doubt struct {
	Text string `json:"text"`
	// Path is a JSON Pointer into the output, or empty.
	Path string `json:"path"`
}

// witness keeps what the doubts will need of a call.
func (t *turn) witness(e effect) {
	if t.settings.Verify != VerifyOff {
		t.session.shown.add(e.shows, t.view.URL, t.step)
	}
	if e.step.Kind == fingerprint.Act {
		t.missed = ""
		if e.outcome != nil && e.outcome.Missed {
			t.missed = e.step.String()
		}
		t.failedLast = ""
		if e.step.Error != "" {
			t.failedLast = e.step.String()
		}
	}
	t.achieved = t.achieved || slices.ContainsFunc(e.step.Effects, func(each fingerprint.Effect) bool { return !each.Failed })
	writes := slices.DeleteFunc(slices.Clone(e.step.Effects), func(each fingerprint.Effect) bool { return each.Write == "" })
	if len(writes) > 0 {
		t.lastWrite = writes[len(writes)-1]
	}
}

// keepShown runs whenever the turn has a new view.
func (t *turn) keepShown() {
	if t.settings.Verify != VerifyOff {
		t.session.shown.add(t.view.Content, t.view.URL, t.step)
		t.session.shown.add(withoutRefs(t.view.Text), t.view.URL, t.step)
	}
}

// failedWrite says how the run's last write failed, or "".
func (t *turn) failedWrite() string {
	switch w := t.lastWrite; {
	case !w.Failed || t.settings.Verify == VerifyOff:
		return ""
	case w.Status == 0:
		return "The last request to change something, " + w.Write + ", did not get through."
	default:
		return fmt.Sprintf("The last request to change something, %s, answered %d.", w.Write, w.Status)
	}
}

// poorEnding says what speaks against a claim in the way that the run came to it, or "".
func (t *turn) poorEnding() string {
	switch {
	case t.isClosing():
		return "The model claimed success only when it was told that no more actions were possible."
	case t.achieved:
		return "" // A model often blunders on after its work is done.
	case t.circling != "":
		return "The model claimed success with no progress since it " + strings.TrimSuffix(t.circling, ".") + "."
	case t.failedLast != "":
		return "The last action failed: " + t.failedLast + "."
	}
	return ""
}

// question fills in a claim's doubts and sources.
func (t *turn) question(ctx context.Context, c *claim) error {
	if t.settings.Verify == VerifyOff {
		return nil
	}
	if err := t.refresh(ctx); err != nil {
		return err
	}
	doubt := func(text string) { c.doubts = append(c.doubts, Doubt{Text: t.page.Mask(text)}) }
	var unseen []Doubt
	c.sources, unseen = t.session.shown.trace(ctx, c.output, t.session.config.Earlier != nil)
	if !c.success {
		return nil
	}
	if failure := t.failedWrite(); failure != "" {
		doubt(failure)
	}
	for _, field := range t.entries.invalid(t.view) {
		doubt(field + " is still marked as invalid.")
	}
	for _, field := range t.entries.unsent {
		if slices.ContainsFunc(t.view.Elements, func(e browser.Element) bool { return e.Ref == field.Ref }) && t.view.Details[field.Ref].Value != "" {
			doubt("What was typed into " + field.String() + " was never sent.")
		}
	}
	if t.missed != "" {
		doubt("The last action did not have the effect that it asked for: " + t.missed + ".")
	}
	if ending := t.poorEnding(); ending != "" {
		doubt(ending)
	}
	c.doubts = append(c.doubts, unseen...)
	if t.settings.Verify != VerifyJudge {
		return nil
	}
	objection, err := t.judgeClaim(ctx, c)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		doubt("The judge could not be asked: " + err.Error() + ".")
	} else if objection != "" {
		doubt("The judge: " + objection)
	}
	return nil
}
