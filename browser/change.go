package browser

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// change is how the page differs after an action. summary.go puts it into words.
type change struct {
	// dialog has just opened. Nothing else can be known while it is open.
	dialog *dialog
	// closedTab and currentTab are the numbers of a tab that closed, and of one that became current.
	closedTab, currentTab int
	moved, reloaded       bool
	// errorStatus is the HTTP status of a new document, if that is an error.
	errorStatus int64
	// added and removed are lines of text, and notices are the alerts that came with a new page.
	added, removed, notices []string
	// targetState is the target's tick or fold, if the action changed it.
	targetState string
	slight      slightChange
}

// slightChange is a change with no text to quote.
type slightChange int

const (
	noSlightChange slightChange = iota
	lookChanged
	changedOutOfView
	reordered
	stateChanged
)

func (p *Page) changeBetween(before, after observation, how manner) (c change) {
	replaced := after.world != before.world
	switch {
	case after.dialog != nil && after.dialog != before.dialog:
		return change{dialog: after.dialog}
	case after.tab == nil:
		return c
	case before.tab != nil && after.tab != before.tab:
		if locked(p, func() bool { return !slices.Contains(p.tabs, before.tab) }) {
			c.closedTab = before.tab.number
		}
		c.currentTab = after.tab.number
		return c
	case after.URL != before.URL || (replaced && after.Title != before.Title):
		c.moved = true
	case replaced:
		c.reloaded = true
	case how == waiting && after.Content == before.Content && after.Look == before.Look:
		return c
	case how != waiting && !after.affected && (before.dialog != nil || slices.Equal(before.frames, after.frames)):
		return c
	}
	if status := locked(p, func() int64 { return after.tab.status }); replaced && status >= 400 {
		c.errorStatus = status
	}
	if replaced && pathOf(after.URL) != pathOf(before.URL) {
		// A confirmation on the next page is gone a step later, and with it the proof of what was done.
		c.notices = newLines(before.noticesOnly(), after.noticesOnly())
		return c
	}
	before.Content, after.Content = withoutSharedLines(before.Content, after.Content)
	c.added = newLines(before, after)
	if c.added == nil {
		c.removed = newLines(after, before)
	}
	if !c.moved && !c.reloaded && c.added == nil && c.removed == nil {
		c.slight = slightChangeBetween(before, after)
	}
	return c
}

func slightChangeBetween(before, after observation) slightChange {
	switch {
	case after.Content == before.Content:
		return lookChanged
	case !slices.Equal(sortedWords(before.Content), sortedWords(after.Content)):
		return changedOutOfView
	case slices.Equal(controlState.FindAllString(before.Content, -1), controlState.FindAllString(after.Content, -1)):
		return reordered
	}
	return stateChanged
}

// newState returns the target's tick or fold if the action changed it, so that nobody toggles it back by mistake.
func newState(ref string, before, after observation) string {
	if now := after.stateOf(ref); now != before.stateOf(ref) {
		return now
	}
	return ""
}

func keptItsState(ref string, before, after observation) bool {
	return after.stateOf(ref) != "" && after.stateOf(ref) == before.stateOf(ref)
}

func (o observation) stateOf(ref string) string {
	for _, l := range o.lines {
		if i := slices.IndexFunc(l.elements, func(r referent) bool { return r.Ref == ref }); i >= 0 {
			return l.elements[i].toggle
		}
	}
	return ""
}

func pathOf(address string) string {
	path, _, _ := strings.Cut(address, "?")
	return path
}

// sortedWords ignores order, as choosing often moves a text from one list to another.
func sortedWords(content string) []string {
	return slices.Sorted(strings.FieldsSeq(controlState.ReplaceAllString(content, " ")))
}

// controlState matches what print.js puts in the text for a control's value and state.
var controlState = regexp.MustCompile(` ?⟦[^⟧\n]*⟧ ?`)

// newLines returns the lines that after has and before has not. Content includes text that is
// hidden in ways that are costly to check, so only lines that the view shows are given.
func newLines(before, after observation) []string {
	old := map[string]int{}
	for text := range strings.Lines(before.Content) {
		old[withoutStates(text)]++
	}
	var shown strings.Builder
	gaps := map[int]bool{}
	for _, l := range after.lines {
		for word := range strings.FieldsSeq(l.words) {
			gaps[shown.Len()] = true
			shown.WriteString(squeeze(word))
		}
	}
	var added []string
	for text := range strings.Lines(after.Content) {
		text = withoutStates(text)
		old[text]--
		if old[text] >= 0 || squeeze(text) == "" {
			continue
		}
		if at := strings.Index(shown.String(), squeeze(text)); at >= 0 {
			added = append(added, withGaps(text, gaps, at))
			if len(added) > listedLines {
				break
			}
		}
	}
	return added
}

// withGaps parts the words that Content glues together and the view does not. gaps marks where the view's words begin,
// counted in its letters and digits, and at is where text begins by that count.
func withGaps(text string, gaps map[int]bool, at int) string {
	var parted strings.Builder
	inWord := false
	for _, r := range text {
		letter := squeeze(string(r))
		if inWord && letter != "" && gaps[at] {
			parted.WriteByte(' ')
		}
		parted.WriteRune(r)
		inWord, at = letter != "", at+len(letter)
	}
	return parted.String()
}

// noticesOnly returns the observation with its alerts and toasts for its whole content.
func (o observation) noticesOnly() observation {
	o.Content = strings.Join(o.Notices, "\n")
	return o
}

func withoutStates(text string) string {
	if strings.Contains(text, "⟦") {
		text = strings.Join(strings.Fields(controlState.ReplaceAllString(text, " ")), " ")
	}
	return strings.TrimSpace(text)
}

func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}
