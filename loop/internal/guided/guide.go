// Package guided helps a model of a few billion parameters to work a page.
//
// Such a model is held to a JSON Schema for each reply. This package narrows that schema to the calls that make
// sense on the current page, shows the model examples, and reminds it of what it tends to forget.
package guided

import (
	"slices"

	"webagent/browser"
)

// Scene is where a run stands before a step.
type Scene struct {
	// Task is the user's text, with whatever they have added since.
	Task string
	// Amended says that the user has added something.
	Amended bool
	// StartURL may be empty.
	StartURL string
	View     browser.View
	// Found are elements outside the view that the last step's results named.
	Found []browser.Element
	// Files are the names that may be uploaded.
	Files []string
	// Downloads are the names of those that the run has saved.
	Downloads []string
	// Notes are the facts that the model has saved.
	Notes []string
	// JustThought says that the last step only took a note or changed the plan.
	JustThought bool
	// MayPlan says that there is a plan, or guidance that could call for one.
	MayPlan bool
	// Circling says that the ladder has warned the model, and there has been no progress since.
	Circling bool
	// WayBack is the address that a change of strategy has offered, if any.
	WayBack string
	// MayRepeat says that the model has been told of a write that it made twice.
	MayRepeat bool
}

// Guide follows one run. The zero value is ready to use.
type Guide struct {
	// used holds the elements that have been acted on, by role and name.
	used map[string]bool
	// typed holds the refs of the fields that have been typed into, and unsent those whose form has not been sent since.
	typed, unsent map[string]bool
	// ticked holds the refs of the boxes that the latest actions, one after another, have ticked or cleared.
	ticked []string
	// searched is the text that the last action sent from a search field.
	searched string
	// numbers are those that the task, a page or a result has held.
	numbers map[string]bool
	doubted bool
}

// Action is a call that worked on an element.
type Action struct {
	Tool   string
	Target browser.Element
	// Text is what was typed, and Enter says that the key was pressed after it or alone.
	Text  string
	Enter bool
}

// Record takes in an action, and the view that it was taken on.
func (g *Guide) Record(a Action, before browser.View) {
	if g.used == nil {
		g.used, g.typed, g.unsent = map[string]bool{}, map[string]bool{}, map[string]bool{}
	}
	g.used[a.Target.String()], g.searched = true, ""
	target := before.Details[a.Target.Ref]
	if a.Tool == "click" && slices.Contains([]string{"checkbox", "radio", "switch"}, a.Target.Role) {
		g.ticked = append(g.ticked, a.Target.Ref)
	} else {
		g.ticked = nil
	}
	if a.Tool == "type" {
		g.typed[a.Target.Ref], g.unsent[a.Target.Ref] = true, true
	}
	if !a.Enter && (a.Tool != "click" || !target.Submits) {
		return
	}
	for _, e := range before.Elements {
		field := before.Details[e.Ref]
		if e.Ref != a.Target.Ref && (field.Form == "" || field.Form != target.Form) {
			continue
		}
		delete(g.unsent, e.Ref)
		if e.Role == "searchbox" && e.Ref == a.Target.Ref {
			g.searched = a.Text
		} else if e.Role == "searchbox" {
			g.searched = field.Value
		}
	}
}
