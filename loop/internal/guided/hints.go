package guided

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"webagent/browser"
	"webagent/internal/safety/untrusted"
)

var (
	namedPress = regexp.MustCompile(`\b(?:click|press|hit|tap)(?: on)?(?: the)? ["'“]?`)
	// quotedTarget finds what an English task says to click, where it gives the very words.
	quotedTarget = regexp.MustCompile(`(?i)\b(?:click|press|tap|open)(?: on)?(?: the)?(?: link| button)? ["“]([^"”]{1,60})["”]`)
	// hedge marks a task that may not want the button pressed after all.
	hedge = regexp.MustCompile(`n['’]t\b|\b(not|never|no|without|avoid|if|unless|before|or)\b`)
)

// Hint returns a fact that a small model would overlook in this scene, or "".
func (g *Guide) Hint(s Scene) string {
	if button, ok := g.namedButton(s); ok {
		return "You have not clicked " + button.String() + " yet."
	}
	if field, button, ok := g.unsentField(s); ok {
		return "What you typed into " + field.String() + " has not been sent yet. " + button.String() + " sends it."
	}
	if g.searched != "" {
		return "You have searched for " + untrusted.Quote(g.searched) + ". This page is the result."
	}
	return g.quotedElement(s)
}

// quotedElement says whether the page has what the task quotes. A small model would click whatever it does have.
func (g *Guide) quotedElement(s Scene) string {
	match := quotedTarget.FindStringSubmatch(s.Task)
	if match == nil || s.Amended || s.View.Partial || hedge.MatchString(strings.ToLower(s.Task)) {
		return ""
	}
	mentions := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(match[1])) }
	if slices.ContainsFunc(slices.Collect(maps.Keys(g.used)), mentions) {
		return ""
	}
	// A button comes after the work that it sends, and namedButton waits for that.
	if at := slices.IndexFunc(s.View.Elements, func(e browser.Element) bool { return e.Name == match[1] && e.Role != "button" }); at >= 0 {
		return "This page has " + s.View.Elements[at].String() + "."
	}
	if slices.ContainsFunc(s.View.Elements, func(e browser.Element) bool { return mentions(e.Name) }) {
		return ""
	}
	hint := "Nothing here is named " + untrusted.Quote(match[1]) + "."
	for _, e := range s.View.Elements {
		// A tab is often a link within a tab.
		if s.View.Details[e.Ref].Closed && !g.used[e.String()] && !g.used[browser.Element{Role: "link", Name: e.Name}.String()] {
			return hint + " You have not opened " + e.String() + " yet."
		}
	}
	return hint
}

// namedButton finds a button that an English task says to press. The commonest false claim is to stop short of it.
func (g *Guide) namedButton(s Scene) (browser.Element, bool) {
	task := strings.ToLower(s.Task)
	if len(g.used) == 0 || s.Amended || hedge.MatchString(task) {
		return browser.Element{}, false
	}
	for _, rest := range namedPress.Split(task, -1)[1:] {
		for _, e := range s.View.Elements {
			after, named := strings.CutPrefix(rest+" ", strings.ToLower(e.Name))
			if named && e.Role == "button" && e.Name != "" && strings.IndexAny(after, ` ."'”,;!`) == 0 && !g.used[e.String()] {
				return e, true
			}
		}
	}
	return browser.Element{}, false
}

func (g *Guide) unsentField(s Scene) (field, button browser.Element, ok bool) {
	for i, field := range s.View.Elements {
		form, after := s.View.Details[field.Ref].Form, s.View.Elements[i:]
		if !g.unsent[field.Ref] || form == "" {
			continue
		}
		if at := slices.IndexFunc(after, func(e browser.Element) bool {
			return s.View.Details[e.Ref].Submits && s.View.Details[e.Ref].Form == form
		}); at >= 0 {
			return field, after[at], true
		}
	}
	return field, button, false
}
