package browser

import (
	"maps"
	"regexp"
	"strconv"
	"strings"

	"webagent/internal/safety/untrusted"
)

// Element is something on a page that can be acted on.
type Element struct {
	// Ref names the control, and follows it through a redraw that leaves no doubt. No other control of the Page ever has it.
	Ref  string
	Role string
	Name string
	// Row is the start of the table row, list item or card that holds the element, if any.
	Row string
	// Nth counts the elements before it in the same view that have the same role, name and row.
	Nth int
}

// String gives the element's role and name, as in: button "Save".
func (e Element) String() string { return untrusted.Escape(e.Role + " " + untrusted.Quote(e.Name)) }

// Detail is the state of an Element in one View.
type Detail struct {
	// Value is a field's content as the view shows it: shortened if it is long, and dots for a password.
	Value                        string
	Disabled, ReadOnly, Password bool
	// Long says that it holds more than Value shows: further text, or formatting.
	Long bool
	// Invalid says that the page or the browser marks its value as wrong.
	Invalid bool
	// Closed says that it is collapsed, or a tab that is not the chosen one.
	Closed bool
	// NativeList says that it is a select element.
	NativeList bool
	// Form is the same for all the controls of one form element, and empty outside any.
	Form string
	// Submits says that it is a button that sends its form.
	Submits bool
}

// described is an element as the observer reports it.
type described struct {
	Element
	States  [][]string
	Form    string
	Submits bool
	Rich    bool
	// Alike are the refs of the nameless elements after it that look the same.
	Alike         []string
	BesidePointer bool
}

type referent struct {
	Element
	world  *world
	toggle string // Such as checked or collapsed.
	detail Detail
	alike  []string
	// besidePointer says that the pointer rests in its row or card.
	besidePointer bool
	// spot is where to click it, from its top left corner, if not in its middle.
	spot *point
	// shownAt is how many refs had been given out when it was last shown.
	shownAt int
}

// keptRefs is how many newer refs may be given out before one that is not shown again can be forgotten.
var keptRefs = 10_000

// Models write a ref as e12, [e12], E12 or 12, sometimes with the rest of its line, or as Save [e12].
var writtenRef = regexp.MustCompile(`^(?:[^[]+\[e|\[?e?)(\d{1,9})(\]|$| )`)

func cleanRef(ref string) string {
	if match := writtenRef.FindStringSubmatch(strings.ToLower(strings.TrimSpace(ref))); match != nil {
		return "e" + match[1]
	}
	return ""
}

// Element returns what ref named when it was last shown.
func (p *Page) Element(ref string) (Element, bool) {
	p.turn.Lock()
	defer p.turn.Unlock()
	r, ok := p.refs[cleanRef(ref)]
	return r.Element, ok
}

// UsedRefs counts the refs that have been given out.
func (p *Page) UsedRefs() int {
	p.turn.Lock()
	defer p.turn.Unlock()
	return p.nextRef - 1
}

func (p *Page) remember(w *world, e Element) referent {
	// An app that keeps redrawing never leaves its document, so nothing else would clear its refs.
	if p.nextRef-p.refsSweptAt > keptRefs {
		maps.DeleteFunc(p.refs, func(_ string, r referent) bool { return r.shownAt < p.refsSweptAt })
		p.refsSweptAt = p.nextRef
	}
	p.refs[e.Ref] = referent{Element: e, world: w, shownAt: p.nextRef}
	return p.refs[e.Ref]
}

func (p *Page) forgetDeadRefs() {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.refs, func(_ string, r referent) bool { return r.world.frame.world != r.world })
}

func (p *Page) resolve(written string) (referent, error) {
	ref := cleanRef(written)
	if ref == "" {
		return referent{}, refuse(Invalid, "%s is not a ref. A ref is the code in square brackets before an element, such as e12.", untrusted.Quote(written))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	r, known := p.refs[ref]
	number, _ := strconv.Atoi(ref[1:])
	switch {
	case number >= p.nextRef:
		return r, refuse(Stale, "There is no element %s.", ref).advise("Use a ref from the current page.")
	case !known && number < p.refsSweptAt-keptRefs:
		return r, refuse(Stale, "%s was shown too long ago.", ref).advise("Use a ref from the current page.")
	case !known || r.world.frame.world != r.world:
		return r, refuse(Stale, "%s was on an earlier page.", ref).advise("Use a ref from the current page.")
	case r.world.frame.tab != p.current:
		return r, refuse(Stale, "%s is in tab %d. Switch to that tab first.", ref, r.world.frame.tab.number)
	}
	return r, nil
}
