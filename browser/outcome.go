package browser

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"webagent/internal/safety/untrusted"
)

// Outcome is what an action did. It is filled in when the action failed with an ActionError, too.
type Outcome struct {
	// Summary says what was done and what changed, for a model to read. "Nothing changed" is a result.
	Summary string
	// Target is the element that was acted on, if any.
	Target Element
	// Option is the whole text of what Select chose.
	Option string
	// View is the page once the action's effects have landed.
	View View
	// Changed reports whether the action had any effect that could be seen.
	Changed bool
	// Confirmed reports that the page answered with words of success, even if the same were there before.
	Confirmed bool
	// NewDocument reports that another document or tab is current, so earlier refs are void.
	NewDocument bool
	// Differs reports that the field or list does not hold what was put in it.
	Differs bool
	// Missed reports that the action did not have the effect that it asked for. Most clicks and keys ask for none that could be checked.
	Missed bool
	// Loading reports that something which the action started had not ended when the wait for it did.
	Loading bool
	// Messages appeared and vanished again before View was taken.
	Messages []string
	// Problems are the failed requests and script errors that the action caused.
	Problems []string
	// Downloads are the paths of the files that finished downloading.
	Downloads []string
	// Writes are the requests that the action caused and that may have changed something on the site.
	Writes []Write
	// Complaint names the field for which the browser kept a form from being sent, and why.
	Complaint string
	// Notices are the alerts and toasts that the action brought, or wrote once more.
	Notices []string
	// Busy reports that after a wait the page's markup says that it is still working.
	Busy bool
}

func (p *Page) outcome(a *action, before observation, how manner) Outcome {
	after := p.last
	seen := locked(p, func() activity { return p.activity })
	o := Outcome{
		Target: a.target.Element, Option: a.option, View: after.View, Messages: after.vanished, Problems: seen.problems,
		NewDocument: after.world != before.world, Differs: a.differs, Loading: seen.stalled,
		Writes: locked(p, p.activity.sentWrites), Complaint: after.complaint,
	}
	o.Notices = slices.DeleteFunc(slices.Clone(after.Notices), func(notice string) bool {
		return !o.NewDocument && slices.Contains(before.Notices, notice) && !strings.Contains(after.wrote, notice)
	})
	c := p.changeBetween(before, after, how)
	c.targetState = newState(a.target.Ref, before, after)
	slight := c.slight != noSlightChange
	if a.plain {
		c.slight = noSlightChange
	}
	if a.quiet {
		c.added, c.removed = nil, nil
	}
	effects := c.sentences(after.View)
	if len(o.Messages) > 0 {
		effects = append(effects, "A message came and went: "+list(o.Messages)+".")
	}
	o.Confirmed = how == acting && len(o.Problems) == 0 && confirmation.MatchString(after.wrote) && !denial.MatchString(after.wrote)
	if o.Confirmed && len(effects) == 0 {
		effects = append(effects, "The page says again: "+list([]string{after.wrote})+".")
	}
	var downloads []string
	o.Downloads, downloads = p.collectDownloads()
	effects = append(effects, downloads...)
	// The fingerprint ignores the offset of a page that also scrolls by itself.
	if after.scrolled && len(effects) == 0 && !a.plain {
		effects = append(effects, "The page scrolled.")
	}
	o.Changed = len(effects) > 0 || slight || a.effective
	o.Missed = a.differs || (a.mustShow && !o.Changed) || (a.mustSwitch && !o.NewDocument && keptItsState(a.target.Ref, before, after))
	// A page that stands still has not failed if the site took what it sent.
	if at := slices.IndexFunc(o.Writes, func(w Write) bool { return !w.Failed && w.Status != 0 }); at >= 0 && !o.Changed && !a.plain {
		o.Missed = a.differs
		a.notes = append(a.notes, fmt.Sprintf("That sent %s, which answered %d.", untrusted.Escape(o.Writes[at].Request), o.Writes[at].Status))
	}
	// Typing moves the caret too, and a click that does more has better news than that.
	if moved := after.moved; moved != nil && !o.NewDocument && !a.plain && !a.differs && (!o.Changed || a.byKey || slight) {
		effects = append(effects, strings.TrimSpace(moved.String()+" "+when(!o.Changed, a.hint)))
		o.Changed = o.Changed || a.byKey || moved.Selected != ""
	}
	if seen.chooser != nil && !a.effective {
		effects = append(effects, "It opens a file chooser: use upload on it.")
	} else if !o.Changed && len(effects) == 0 {
		effects = append(effects, strings.TrimSpace(noEffect(before, after)+" "+a.hint))
	}
	if after.complaint != "" {
		effects = append(effects, "The form does not accept "+untrusted.Escape(after.complaint)+".")
	}
	if len(o.Problems) > 0 {
		effects = append(effects, "Problems: "+untrusted.Escape(strings.Join(o.Problems, "; "))+".")
	}
	if seen.stalled {
		effects = append(effects, "The page is still loading or working: wait if something is missing.")
	}
	o.Summary = strings.Join(slices.Concat([]string{a.did + "."}, a.notes, effects), " ")
	return o
}

// noEffect words an action that did nothing. Moving the pointer may still have brought up a row's own buttons.
func noEffect(before, after observation) string {
	var shown []string
	for _, l := range after.lines {
		for _, r := range l.elements {
			// A control that was only drawn again may have a new ref.
			wasThere := func(e Element) bool {
				return e.Ref == r.Ref || (e.Role == r.Role && e.Name == r.Name && e.Row == r.Row)
			}
			if r.besidePointer && !slices.ContainsFunc(before.Elements, wasThere) {
				shown = append(shown, r.String())
			}
		}
	}
	if shown == nil {
		return "Nothing changed."
	}
	return "Beside the pointer, the page now shows " + strings.Join(shown[:min(len(shown), listedLines)], ", ") + when(len(shown) > listedLines, " and more") + ". Nothing else changed."
}

var (
	confirmation = regexp.MustCompile(`(?i)\b(saved|sent|added|created|updated|submitted|invited|copied|deleted|removed|recorded|approved|success\w*|thanks?|done)\b`)
	denial       = regexp.MustCompile(`(?i)\b(not|no|nothing|never|cannot|error|failed|already)\b|n['’]t`)
)
