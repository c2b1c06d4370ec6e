package guided

import (
	"regexp"
	"slices"
	"strings"

	"webagent/browser"
	"webagent/internal/safety/untrusted"
)

var (
	namedPress = regexp.MustCompile(`\b(?:click|press|hit|tap)(?: on)?(?: the)? ["'“]?`)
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
	return ""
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
