package loop

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"webagent/browser"
	"webagent/fingerprint"
)

var (
	fieldRoles   = []string{"textbox", "searchbox", "spinbutton", "combobox", "slider"}
	textRoles    = fieldRoles[:3]
	listRoles    = []string{"combobox", "listbox"}
	givenAddress = regexp.MustCompile(`(https?://[\w.:-]+|\b[\w-]+(\.[\w-]+)*\.[a-z]{2,}\b)(/\S*[\w/])?`)
	mailAddress  = regexp.MustCompile(`(^|[\s("'<,])[\w.+-]+@[\w.-]+`)
	partialView  = regexp.MustCompile(`\n\((More:|There is a little more|The screen holds more)|\] scrollable|…`)
	nativeList   = regexp.MustCompile(`\[(e\d+)\] combobox [^[\n]* options="`)
	shownRef     = regexp.MustCompile(`\[(e\d+)\] `)
)

// choicesFor lists the refs that a built-in tool could be used on now, for a model that can be held to them.
func (t *turn) choicesFor(each tool) map[string][]string {
	if each.kind != fingerprint.Act || each.params == nil {
		return nil
	}
	elements := slices.Clone(t.view.Elements)
	for _, match := range shownRef.FindAllStringSubmatch(t.session.conversation.latestResults(), -1) {
		if found, ok := t.page.Element(match[1]); ok && !slices.ContainsFunc(elements, func(e browser.Element) bool { return e.Ref == found.Ref }) {
			elements = append(elements, found)
		}
	}
	var lists []string
	for _, match := range nativeList.FindAllStringSubmatch(t.view.Text, -1) {
		lists = append(lists, match[1])
	}
	refs, names := []string{}, map[string]int{}
	for _, e := range elements {
		names[e.Name]++
	}
	for _, e := range elements {
		suits := map[string]bool{
			// A click on a field that can be typed into is a wasted step, which small models take again and again.
			"click":  !slices.Contains(textRoles, e.Role) || strings.Contains(t.view.Text, " readonly"),
			"type":   slices.Contains(fieldRoles, e.Role) && !slices.Contains(lists, e.Ref),
			"select": slices.Contains(listRoles, e.Role),
			"scroll": e.Role == "scrollable",
		}
		if suited, particular := suits[each.Name]; suited || !particular {
			refs = append(refs, labelled(e, names[e.Name] > 1))
		}
	}
	// Offered a count, a button or any address, they fill it in at random.
	given := addressesIn(strings.Join(append([]string{t.job.task.Text}, t.inputs...), " "))
	if len(t.view.Elements) == 0 && t.job.task.URL != "" {
		given = append(given, t.job.task.URL) // The way out of a dead end.
	}
	choices := map[string][]string{"ref": refs, "file": t.page.Files(), "url": given, "count": nil, "button": nil}
	if !strings.Contains(t.view.Text, "Answer it with dialog") {
		choices["accept"] = nil
	}
	if !strings.Contains(t.view.Text, "\n(Tabs: ") {
		choices["id"] = nil
	}
	return choices
}

// addressesIn leaves out the two halves of an email address, which look like hosts.
func addressesIn(task string) []string {
	return givenAddress.FindAllString(mailAddress.ReplaceAllString(task, " "), -1)
}

var notInLabel = regexp.MustCompile(`[\s"\\[\]<>\pC]+`)

// labelled puts an element's name before its ref. A small model that means the right element often
// writes a wrong number, and once it has written the name, only the right one can follow.
func labelled(e browser.Element, hasNamesake bool) string {
	label := fmt.Sprintf("%.40s", e.Name)
	if hasNamesake && e.Row != "" {
		label += fmt.Sprintf(" for %.30s", e.Row)
	}
	return strings.TrimSpace(notInLabel.ReplaceAllString(label+" ", " ") + "[" + e.Ref + "]")
}

// isPointless names the tools that a small model would idle with.
func (t *turn) isPointless(name string) bool {
	justThought := slices.Contains([]string{"Noted.", "Plan updated."}, strings.TrimSpace(t.session.conversation.latestResults()))
	switch name {
	case "find", "read", "scroll":
		return !partialView.MatchString(t.view.Text)
	case "note":
		return justThought
	case "plan_update":
		return justThought || (len(t.planner.Plan()) == 0 && len(t.due) == 0)
	}
	return false
}
