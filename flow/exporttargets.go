package flow

import (
	"cmp"
	"slices"
	"strings"

	"webagent/browser"
)

// use is what a target is looked for as, which decides how much of a text its words must be.
type use int

const (
	toActOn use = iota
	toRead
	toCount
	// toUpload and toExamine may find what is not shown.
	toUpload
	toExamine
)

// ownRoles are webagent's names for what has no role in ARIA.
var ownRoles = []string{"clickable", "draggable", "scrollable"}

// formsOf gives the library's forms for names, labels and rows, and for text, as finder.extents does.
func (x *exporter) formsOf(t target, u use) (name, text code) {
	switch {
	case t.isExact() || x.recorded:
		return "whole", "whole"
	case t.isLoose():
		return "contains", "contains"
	case u == toActOn || u == toUpload:
		return "whole", "whole"
	}
	return "whole", "words"
}

// locator adds to the statements under way what must hold before the locator means anything.
func (x *exporter) locator(t target, u use) code { return x.locatorIn(x.scopeOf(t), t, u) }

// present asks for a locator's one match.
func (x *exporter) present(locator code) {
	if x.checking {
		x.do("await %s(%s).toBeVisible()", x.helper("expect"), locator)
	} else {
		x.do("await %s.waitFor()", locator)
	}
}

func (x *exporter) scopeOf(t target) code {
	scope := code("page")
	if referenced(t.Frame) != nil {
		x.refuse("a variable in frame", "write the frame's name")
	} else if t.Frame != "" && t.Frame != browser.TopFrame {
		frame := jsCall(x.helper("inFrame"), "page", x.text(t.Frame))
		x.present(frame)
		scope = frame + ".contentFrame()"
	}
	if t.In == nil {
		return scope
	}
	if t.In.Frame != "" || t.In.In != nil {
		inner := *t.In
		inner.Frame = cmp.Or(inner.Frame, t.Frame)
		scope = x.scopeOf(inner)
	}
	var holder code
	if t.In.Any != nil {
		holder = jsCall(x.helper("container"), scope, x.phrase(*t.In.Any, "whole"))
	} else {
		holder = x.locatorIn(scope, *t.In, toRead)
	}
	x.present(holder)
	if t.In.Role != "" && !strings.EqualFold(t.In.Role, "heading") {
		return holder
	}
	return jsCall(x.helper("section"), holder)
}

func (x *exporter) locatorIn(scope code, t target, u use) code {
	locator := x.matches(scope, t, u)
	rowForm, _ := x.formsOf(t, u)
	for _, cell := range t.Row {
		locator += js(".locator(%s(%s))", x.helper("inRow"), x.phrase(cell, rowForm))
	}
	if t.Of != 0 && u == toCount {
		x.refuse("of in hidden or count", "check the number with a count of its own")
	} else if t.Of != 0 && x.checking {
		x.do("await %s(%s).toHaveCount(%d)", x.helper("expect"), locator, t.Of)
	} else if t.Of != 0 {
		x.do("await %s(%s).toHaveCount(%d, { timeout: flow.actionTimeout || 1 })", x.helper("expect"), locator, t.Of)
	}
	switch skip, _ := t.skip(); {
	case t.Nth == "":
		return locator
	case referenced(t.Nth) != nil:
		return js("%s.nth(%s(%s))", locator, x.helper("position"), x.text(t.Nth))
	case skip < 0:
		return locator + ".last()"
	default:
		return js("%s.nth(%d)", locator, skip)
	}
}

// matches starts from the most telling key, and narrows that down by the others.
func (x *exporter) matches(scope code, t target, u use) (locator code) {
	nameForm, textForm := x.formsOf(t, u)
	labelForm, all := nameForm, jsField("all", jsIfSet(u == toCount))
	if u == toCount {
		nameForm = textForm
	}
	name, either := jsIfGiven(t.Name, func(p phrase) code { return x.phrase(p, nameForm) }), jsIfGiven(t.any(), func(p phrase) code { return x.phrase(p, textForm) })
	both := func(other code) {
		locator = cmp.Or(when(locator != "", js("%s.and(%s)", locator, other)), other)
	}
	role := strings.ToLower(t.Role)
	if slices.Contains(ownRoles, role) || referenced(role) != nil {
		x.refuse("the role "+t.Role, "Playwright knows only the roles of ARIA, written out; use text, testid or css")
	}
	if role != "" {
		// What aria-hidden hides is still shown, and so not absent.
		both(x.byRole(scope, role, jsOptions(jsField("name", cmp.Or(name, either)), jsField("includeHidden", jsIfSet(u == toCount)))))
		name, either = "", when(name != "", either)
	}
	if t.TestID != "" {
		both(jsCall(x.helper("byTestId"), scope, x.text(t.TestID)))
	}
	if t.CSS != "" {
		both(jsCall(scope+".locator", x.selector(t.CSS)))
	}
	if t.Label != nil {
		both(jsCall(x.helper("byLabel"), scope, x.phrase(*t.Label, labelForm), jsOptions(all)))
	}
	mayBeUnseen := u == toUpload || (u == toExamine && t.CSS != "")
	if locator != "" && !mayBeUnseen && (role == "" || u == toCount) {
		locator += ".filter({ visible: true })"
	}
	narrow := func(wanted, filter, finder, options code) {
		if wanted != "" && locator != "" {
			locator += js(".locator(%s(%s))", x.helper(filter), wanted)
		} else if wanted != "" {
			locator = jsCall(x.helper(finder), scope, wanted, options)
		}
	}
	narrow(name, "named", "byName", jsOptions(all))
	narrow(either, "named", "byName", jsOptions("orText: true", all))
	narrow(jsIfGiven(t.Text, func(p phrase) code { return x.phrase(p, textForm) }), "saying", "byText", jsOptions(all))
	return locator
}

func (x *exporter) byRole(scope code, role string, options code) code {
	if role == "button" {
		return jsCall(x.helper("byButton"), scope, options)
	}
	return jsCall(scope+".getByRole", jsString(role), options)
}

// locatorOrPage is for a step whose target may be left out.
func (x *exporter) locatorOrPage(t target, u use) code {
	if !t.given() {
		return "page.locator('body')"
	}
	return x.locator(t, u)
}
