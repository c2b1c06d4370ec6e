package guided

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"webagent/browser"
	"webagent/model"
)

var (
	textRoles  = []string{"textbox", "searchbox", "spinbutton"}
	fieldRoles = append([]string{"combobox", "slider"}, textRoles...)
	listRoles  = []string{"combobox", "listbox"}

	givenAddress = regexp.MustCompile(`(https?://[\w.:-]+|\b[\w-]+(\.[\w-]+)*\.[a-z]{2,}\b)(/\S*[\w/])?`)
	mailAddress  = regexp.MustCompile(`(^|[\s("'<,])[\w.+-]+@[\w.-]+`)
	notInLabel   = regexp.MustCompile(`[\s"\\[\]<>\pC]+`)
)

// Narrow sets the values that one of the built-in tools can take in this scene, and whether it is of any use.
func Narrow(tool *model.Tool, s Scene) {
	switch tool.Name {
	case "find":
		tool.Pointless = !s.View.Partial
	case "read":
		files := slices.Concat(s.Files, s.Downloads)
		tool.Choices, tool.Pointless = map[string][]string{"ref": s.longFields(), "file": files}, !s.View.Partial && files == nil && s.longFields() == nil
	case "extract":
		refs := choices("click", s)["ref"]
		tool.Choices, tool.Pointless = map[string][]string{"ref": nil, "next": refs}, !strings.Contains(strings.ToLower(s.Task), "csv")
	case "note":
		tool.Pointless = s.JustThought || s.Circling // Warned, a small model would only note the warning down.
	case "plan_update":
		tool.Pointless = s.JustThought || !s.MayPlan
	case "click", "type", "select", "press", "scroll", "navigate", "hover", "drag", "upload", "dialog", "tab", "ask":
		tool.Choices, tool.Pointless = choices(tool.Name, s), tool.Name == "scroll" && !s.View.Partial
	}
}

// BarUndoing changes the click tool, after Narrow. Asked to tick several boxes, a small model clicks the first again and again.
func (g *Guide) BarUndoing(click *model.Tool) { Bar(click, g.ticked) }

// Bar takes elements out of a tool's choices, after Narrow.
func Bar(click *model.Tool, refs []string) {
	click.Choices["ref"] = slices.DeleteFunc(click.Choices["ref"], func(label string) bool {
		return slices.ContainsFunc(refs, func(ref string) bool { return strings.HasSuffix(label, "["+ref+"]") })
	})
}

func choices(tool string, s Scene) map[string][]string {
	refs, label := []string{}, s.labeller()
	for _, e := range s.elements() {
		if suits(tool, e, s.View.Details[e.Ref]) {
			refs = append(refs, label(e))
		}
	}
	// Offered a count, a button or any address, a small model fills it in at random.
	given := addressesIn(s.Task)
	if len(s.View.Elements) == 0 && s.StartURL != "" {
		given = append(given, s.StartURL) // The way out of a dead end.
	}
	if s.WayBack != "" {
		given = append(given, s.WayBack)
	}
	choices := map[string][]string{"ref": refs, "file": s.Files, "url": given, "count": nil, "button": nil, "hold": nil, "deselect": nil, "dx": nil, "dy": nil}
	if s.longFields() == nil {
		choices["replace"], choices["append"] = nil, nil
	}
	if !s.MayRepeat {
		choices["again"] = nil
	}
	if !s.View.Dialog {
		choices["accept"] = nil
	}
	if s.View.Tabs < 2 {
		choices["id"] = nil
	}
	return choices
}

func suits(tool string, e browser.Element, detail browser.Detail) bool {
	switch tool {
	case "click":
		// A click on a field that can be typed into is a wasted step, which small models take again and again.
		return !slices.Contains(textRoles, e.Role) || detail.ReadOnly
	case "type":
		return slices.Contains(fieldRoles, e.Role) && !detail.NativeList
	case "select":
		return slices.Contains(listRoles, e.Role)
	case "scroll":
		return e.Role == "scrollable"
	}
	return true
}

// addressesIn leaves out the two halves of an email address, which look like hosts.
func addressesIn(task string) []string {
	return givenAddress.FindAllString(mailAddress.ReplaceAllString(task, " "), -1)
}

func (s Scene) elements() []browser.Element { return slices.Concat(s.View.Elements, s.Found) }

// longFields labels those that hold more than the view shows.
func (s Scene) longFields() (labels []string) {
	for _, e := range s.View.Elements {
		if s.View.Details[e.Ref].Long {
			labels = append(labels, s.labeller()(e))
		}
	}
	return labels
}

// labeller returns a function that puts an element's name before its ref. A small model that means the right element
// often writes a wrong number, and once it has written the name, only the right one can follow.
func (s Scene) labeller() func(browser.Element) string {
	namesakes := map[string]int{}
	for _, e := range s.elements() {
		namesakes[e.Name]++
	}
	return func(e browser.Element) string {
		label := fmt.Sprintf("%.40s", e.Name)
		if namesakes[e.Name] > 1 && e.Row != "" {
			label += fmt.Sprintf(" for %.30s", e.Row)
		}
		return strings.TrimSpace(notInLabel.ReplaceAllString(label+" ", " ") + "[" + e.Ref + "]")
	}
}
