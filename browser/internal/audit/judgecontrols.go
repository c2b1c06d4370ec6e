package audit

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// judgeControls checks that each control has a ref of its own, and the name and states that Chrome gives it.
func (v *verdicts) judgeControls(p *page, view string, refs map[*node]*claim) {
	owners := map[*node][]control{}
	var order []*node
	for _, c := range p.controls {
		owner := ownerOf(c, refs)
		if !v.check(NoRef, owner != nil, "%s %s", c.markup(), quote(c.name+" "+c.seenText())) {
			v.check(NoRoom, !strings.Contains(view, "(The screen holds more than fits"), "%s", c.markup())
			continue
		}
		if owners[owner] == nil {
			order = append(order, owner)
		}
		owners[owner] = append(owners[owner], c)
	}
	for _, owner := range order {
		all := owners[owner]
		// One control is often drawn as several elements, one inside the other.
		main := all[max(0, slices.IndexFunc(all, func(c control) bool { return c.node == owner }))]
		for _, c := range all {
			same := c == main || (owner.within(c.node) && main.within(c.node)) || c.place.meet(main.place).area() > max(c.place.area(), main.place.area())/2
			v.check(SharedRef, same, "%s %s lies under %s", c.markup(), quote(c.name+" "+c.seenText()), refs[owner].line)
		}
		if main.node == owner {
			v.judgeName(p, main, refs, view)
			v.judgeStates(main, refs[owner])
		}
	}
}

// ownerOf returns the node whose ref works c: itself, the control that it merely wraps, or what lies around it.
func ownerOf(c control, refs map[*node]*claim) *node {
	if refs[c.node] != nil {
		return c.node
	}
	own := squeeze(c.seenText())
	for _, inner := range c.subtree() {
		if said := refs[inner]; said != nil && said.role != "scrollable" {
			if covered := squeeze(inner.seenText() + said.name + said.states["value"]); strings.Contains(covered, own) || inner.box.area() > c.box.area()/2 {
				return inner
			}
		}
	}
	return c.closest(func(each *node) bool { return refs[each] != nil && refs[each].role != "scrollable" })
}

func (v *verdicts) judgeName(p *page, c control, refs map[*node]*claim, view string) {
	said := refs[c.node]
	ours, chromes, shown := squeeze(said.name), squeeze(c.name), squeeze(c.laidText())
	if chromes == "" && !c.isDeclaredControl() {
		chromes = shown
	}
	if chromes == "" {
		fair := (c.name != "" && strings.Contains(said.name, c.name)) || (ours != "" && strings.Contains(shown, ours)) || (said.name != "" && !p.showsOnlyFarFrom(ours, c))
		v.check(UnfairName, fair, "%s is called %s", c.markup(), said.line)
		return
	}
	right := ours == chromes
	switch {
	case right || ours == "":
	case strings.Contains(ours, chromes):
		// An element with no role has no name in Chrome's tree, and its text may go on beyond what is seen.
		right = !c.isDeclaredControl() || strings.Contains(shown, ours)
	case ours == shown:
		right = !c.isDeclaredControl()
	default:
		// A name may be cut or be a heading, if the rest follows in the view or the part that is left tells it from the others.
		head, tail, cut := strings.Cut(said.name, "…")
		part := strings.Contains(chromes+shown, squeeze(head)) && strings.Contains(chromes+shown, squeeze(tail))
		part = part || (!c.isDeclaredControl() && holdsWords(shown, said.name)) // A card's name leaves out its buttons.
		right = part && (showsAllOf(view, c) || (cut && !hasTwin(c, refs)))
	}
	v.check(WrongName, right, "%s %s is called %s", c.markup(), quote(c.name+" / "+c.laidText()), said.line)
}

func holdsWords(text, name string) bool {
	return !slices.ContainsFunc(strings.Fields(name), func(word string) bool { return !strings.Contains(text, squeeze(word)) })
}

func showsAllOf(view string, c control) bool {
	all := squeeze(withoutElements(view, true))
	return c.seenText() != "" && !slices.ContainsFunc(c.subtree(), func(n *node) bool { return n.seen && !strings.Contains(all, squeeze(n.text)) })
}

// hasTwin reports whether another control, which Chrome tells from c, has the same name in the view.
func hasTwin(c control, refs map[*node]*claim) bool {
	for n, other := range refs {
		if own := refs[c.node]; n != c.node && other.name == own.name && other.states["rest"] == own.states["rest"] && (n.name != c.name || n.seenText() != c.seenText()) {
			return true
		}
	}
	return false
}

// showsOnlyFarFrom reports whether a name is a text of the page that stands neither level with c nor just above it.
func (p *page) showsOnlyFarFrom(name string, c control) bool {
	const above, level = 60, 12
	far := false
	for _, n := range p.nodes {
		if n.seen && squeeze(n.text) == name {
			if n.box.bottom > c.place.top-above && n.box.top < c.place.bottom+level {
				return false
			}
			far = true
		}
	}
	// A word for an icon may happen to be a text elsewhere.
	return far && !strings.Contains(squeeze(fmt.Sprint(attributesIn(c.node))), name)
}

func attributesIn(n *node) (values []string) {
	for _, each := range n.subtree() {
		values = slices.AppendSeq(values, maps.Values(each.attributes))
	}
	return values
}

func (v *verdicts) judgeStates(c control, said *claim) {
	var wrong []string
	compare := func(state string, chromes bool) {
		if chromes != said.has(state) {
			wrong = append(wrong, fmt.Sprintf("%s is %t", state, chromes))
		}
	}
	if sort := c.closest(func(n *node) bool { return n.attributes["aria-sort"] != "" }); sort != nil && strings.HasSuffix(sort.attributes["aria-sort"], "scending") && !strings.Contains(v.view, sort.attributes["aria-sort"]) {
		wrong = append(wrong, "sorted "+sort.attributes["aria-sort"])
	}
	if c.isDeclaredControl() {
		compare("checked", c.states["checked"] == "true")
		compare("mixed", c.states["checked"] == "mixed")
		compare("selected", c.states["selected"] == "true")
		compare("pressed", c.states["pressed"] == "true")
		compare("disabled", c.states["disabled"] == "true")
		if c.tag != "select" {
			compare("expanded", c.states["expanded"] == "true")
		}
		if !sameValue(c, said) {
			wrong = append(wrong, "the value is "+quote(c.value))
		}
	}
	v.check(WrongState, wrong == nil, "%s: %s, but the view has %s", c.markup(), strings.Join(wrong, ", "), said.line)
}

func sameValue(c control, said *claim) bool {
	// An editor's content follows it as text, and is judged as that.
	if said.has("editor") || said.has("password") || c.attributes["type"] == "file" || c.role == "link" || c.role == "ColorWell" || c.states["multiselectable"] == "true" {
		return true
	}
	value := said.states["value"]
	if ours, err := strconv.ParseFloat(value, 32); err == nil {
		if chromes, err := strconv.ParseFloat(c.value, 32); err == nil {
			return ours == chromes
		}
	}
	head, _, cut := strings.Cut(value, "…")
	chromes := squeeze(c.value)
	// Chrome has no value for many a widget that draws its own.
	// For others it has words that only a screen reader gets, and then the text that is drawn counts.
	return chromes == "" || squeeze(value) == chromes || (c.tag != "input" && value != "" && squeeze(value) == squeeze(c.laidText())) || squeeze(value) == squeeze(c.states["valuetext"]+c.attributes["aria-valuetext"]) ||
		squeeze(value) == squeeze(c.attributes["aria-valuetext"]) && value != "" || (cut && strings.HasPrefix(chromes, squeeze(head)))
}
