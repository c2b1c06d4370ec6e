package browser

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"webagent/internal/safety/untrusted"
	"webagent/internal/text/tokens"
)

const (
	listedLines = 3
	listedSize  = 30 // Tokens.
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
	// Loading reports that something which the action started had not ended when the wait for it did.
	Loading bool
	// Messages appeared and vanished again before View was taken.
	Messages []string
	// Problems are the failed requests and script errors that the action caused.
	Problems []string
	// Downloads are the paths of the files that finished downloading.
	Downloads []string
}

func (p *Page) outcome(a *action, before observation, how manner) Outcome {
	after := p.last
	seen := locked(p, func() activity { return p.activity })
	o := Outcome{
		Target: a.target.Element, Option: a.option, View: after.View, Messages: after.vanished, Problems: seen.problems,
		NewDocument: after.world != before.world, Differs: a.differs, Loading: seen.stalled,
	}
	effects, slight := p.describeChange(before, after, how)
	if state := newState(a.target.Ref, before, after); state != "" {
		effects = append([]string{"It is now " + state + "."}, effects...)
	} else if slight && !a.plain {
		effects = append(effects, describeRest(before, after))
	}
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
	o.Changed = len(effects) > 0 || slight || a.effective
	if seen.chooser != nil && !a.effective {
		effects = append(effects, "It opens a file chooser: use upload on it.")
	} else if !o.Changed {
		effects = append(effects, strings.TrimSpace("Nothing changed. "+a.hint))
	}
	if after.complaint != "" {
		effects = append(effects, "The form does not accept "+untrusted.Escape(after.complaint)+".")
	}
	if len(o.Problems) > 0 {
		effects = append(effects, "Problems: "+untrusted.Escape(strings.Join(o.Problems, "; "))+".")
	}
	if seen.stalled {
		effects = append(effects, "The page is still loading: wait if something is missing.")
	}
	o.Summary = strings.Join(slices.Concat([]string{a.did + "."}, a.notes, effects), " ")
	return o
}

// describeChange says what is different now. slight reports a change with no text to quote.
func (p *Page) describeChange(before, after observation, how manner) (effects []string, slight bool) {
	if after.dialog != nil && after.dialog != before.dialog {
		return []string{after.dialog.String() + "."}, false
	}
	place := untrusted.Escape(tokens.Shorten(after.URL, 60))
	if after.Title != "" {
		place = untrusted.Quote(tokens.Shorten(after.Title, listedSize)) + " at " + place
	}
	replaced := after.world != before.world
	switch {
	case after.tab == nil:
		return nil, false
	case before.tab != nil && after.tab != before.tab:
		if locked(p, func() bool { return !slices.Contains(p.tabs, before.tab) }) {
			effects = append(effects, fmt.Sprintf("Tab %d closed.", before.tab.number))
		}
		return append(effects, fmt.Sprintf("Now in tab %d: %s.", after.tab.number, place)), false
	case after.URL != before.URL || (replaced && after.Title != before.Title):
		effects = append(effects, "Now on "+place+".")
	case replaced:
		effects = append(effects, "The page loaded again.")
	case how == waiting && after.Content == before.Content && after.Look == before.Look:
		return nil, false
	case how != waiting && !after.affected && (before.dialog != nil || slices.Equal(before.frames, after.frames)):
		return nil, false
	}
	if status := locked(p, func() int64 { return after.tab.status }); replaced && status >= 400 {
		effects = append(effects, fmt.Sprintf("The server answered with HTTP status %d.", status))
	}
	if replaced && pathOf(after.URL) != pathOf(before.URL) {
		// A confirmation on the next page is gone a step later, and with it the proof of what was done.
		if notices := newLines(before.noticesOnly(), after.noticesOnly()); len(notices) > 0 {
			effects = append(effects, "The page says: "+list(notices)+".")
		}
		return effects, false
	}
	if added := newLines(before, after); len(added) > 0 {
		effects = append(effects, "New text: "+list(added)+".")
	} else if removed := newLines(after, before); len(removed) > 0 {
		effects = append(effects, "Gone: "+list(removed)+".")
	}
	return effects, len(effects) == 0
}

// newState returns the target's tick or fold if the action changed it, so that nobody toggles it back by mistake.
func newState(ref string, before, after observation) string {
	stateIn := func(o observation) string {
		for _, l := range o.lines {
			if i := slices.IndexFunc(l.elements, func(r referent) bool { return r.Ref == ref }); i >= 0 {
				return l.elements[i].toggle
			}
		}
		return ""
	}
	if now := stateIn(after); now != stateIn(before) {
		return now
	}
	return ""
}

func pathOf(address string) string {
	path, _, _ := strings.Cut(address, "?")
	return path
}

func describeRest(before, after observation) string {
	switch {
	case after.Content == before.Content:
		return "The page looks different, with the same text."
	case !slices.Equal(sortedWords(before.Content), sortedWords(after.Content)):
		return "The page changed outside the view."
	case slices.Equal(controlState.FindAllString(before.Content, -1), controlState.FindAllString(after.Content, -1)):
		return "The same text is in another order."
	default:
		return "A value or state changed."
	}
}

// sortedWords ignores order, as choosing often moves a text from one list to another.
func sortedWords(content string) []string {
	return slices.Sorted(strings.FieldsSeq(controlState.ReplaceAllString(content, " ")))
}

var (
	confirmation = regexp.MustCompile(`(?i)\b(saved|sent|added|created|updated|submitted|invited|copied|deleted|removed|recorded|approved|success\w*|thanks?|done)\b`)
	denial       = regexp.MustCompile(`(?i)\b(not|no|nothing|never|cannot|error|failed|already)\b|n['’]t`)
)

// controlState matches what survey.js puts in the text for a control's value and state.
var controlState = regexp.MustCompile(` ?⟦[^⟧\n]*⟧ ?`)

// newLines returns the lines that after has and before has not. Content includes text that is
// hidden in ways that are costly to check, so only lines that the view shows are given.
func newLines(before, after observation) []string {
	old := map[string]int{}
	for text := range strings.Lines(before.Content) {
		old[withoutStates(text)]++
	}
	var shown strings.Builder
	for _, l := range after.lines {
		shown.WriteString(squeeze(l.words))
	}
	var added []string
	for text := range strings.Lines(after.Content) {
		text = withoutStates(text)
		if old[text]--; old[text] < 0 && squeeze(text) != "" && strings.Contains(shown.String(), squeeze(text)) {
			if added = append(added, text); len(added) > listedLines {
				break
			}
		}
	}
	return added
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

func list(texts []string) string {
	var items []string
	for _, text := range texts[:min(len(texts), listedLines)] {
		items = append(items, untrusted.Quote(tokens.Shorten(text, listedSize)))
	}
	if len(texts) > listedLines {
		return strings.Join(items, ", ") + " and more"
	}
	return strings.Join(items, ", ")
}
