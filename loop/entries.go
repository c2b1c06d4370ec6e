package loop

import (
	"slices"
	"strings"

	"webagent/browser"
	"webagent/fingerprint"
)

// entries follows what the model has put into forms, and what became of it.
type entries struct {
	// typed holds the fields that it has typed into, by role and name, since a form that comes back has new refs.
	typed map[string]bool
	// unsent are those of them whose form has a button, and has not been sent since.
	unsent []browser.Element
	// latest is the field that it typed into last, and justTyped says that it has done nothing since.
	latest    browser.Element
	justTyped bool
}

// pressesEnter takes the arguments submit and key of a call.
func pressesEnter(submit bool, key string) bool {
	return submit || strings.HasSuffix(strings.ToLower(key), "enter")
}

// note takes in an action, and reports whether it tried to send what was typed.
func (e *entries) note(step fingerprint.Step, o browser.Outcome, before browser.View) (sends bool) {
	target := before.Details[o.Target.Ref]
	if step.Action == "type" && step.Error == "" {
		if e.typed == nil {
			e.typed = map[string]bool{}
		}
		e.typed[o.Target.String()], e.latest = true, o.Target
		hasButton := slices.ContainsFunc(before.Elements, func(each browser.Element) bool {
			return before.Details[each.Ref].Submits && before.Details[each.Ref].Form == target.Form
		})
		// A search may filter the page as it is typed.
		if hasButton && o.Target.Role != "searchbox" && !slices.Contains(e.unsent, o.Target) {
			e.unsent = append(e.unsent, o.Target)
		}
	}
	enter := pressesEnter(step.Args["submit"] != "", step.Args["key"])
	if o.Writes != nil || o.NewDocument || ((enter || target.Submits) && o.Complaint == "" && !o.Differs) {
		e.unsent = nil
	}
	// With no form in the markup, the button that is pressed next is taken to be the field's.
	sends = enter || (step.Action == "click" && (target.Submits || (e.justTyped && slices.Contains([]string{"button", "clickable"}, o.Target.Role))))
	e.justTyped = step.Action == "type"
	return sends
}

// invalid names the fields in view that were typed into and are marked as wrong.
func (e *entries) invalid(view browser.View) (fields []string) {
	for _, each := range view.Elements {
		// A form that has been sent and cleared marks its required fields anew.
		if detail := view.Details[each.Ref]; detail.Invalid && detail.Value != "" && e.typed[each.String()] {
			fields = append(fields, each.String())
		}
	}
	return fields
}

// complaint says what the markup holds against an action that could have sent a form, or "".
func (e *entries) complaint(o browser.Outcome) string {
	if o.Complaint != "" {
		return "the form does not accept " + o.Complaint
	}
	if fields := e.invalid(o.View); fields != nil {
		return strings.Join(fields, ", ") + " is marked as invalid"
	}
	// A message, with nothing sent and the text left in its field.
	if o.Writes == nil && !o.NewDocument && o.View.Details[e.latest.Ref].Value != "" {
		return strings.Join(o.Notices, " ")
	}
	return ""
}
