package audit

import (
	"context"
	"slices"
	"strings"
)

var controlRoles = strings.Fields(`button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem
	textbox searchbox combobox slider spinbutton DisclosureTriangle Date DateTime InputTime ColorWell`)

// control is something that a person could work now, without scrolling.
type control struct {
	*node
	// place is where a pointer reaches it.
	place box
}

func (n *node) isDeclaredControl() bool {
	// The options of a native list are worked through the list.
	return (slices.Contains(controlRoles, n.role) && n.tag != "option") || (n.tag == "select" && n.role != "")
}

// isUndeclaredControl is true where the pointer turns into a hand, and of a small element that Chrome knows to take clicks.
func (n *node) isUndeclaredControl() bool {
	if n.style == nil || n.isText() || strings.HasPrefix(n.tag, "::") || n.tag == "option" || n.box.area() > screen.area()/4 || isTransparent(n) {
		return false
	}
	// What lies in a label, an editor or a declared control is part of that.
	if n.closest(func(each *node) bool {
		return each.isDeclaredControl() || each.tag == "label" || each.states["editable"] != ""
	}) != nil {
		return false
	}
	outer := n.parent.closest(func(each *node) bool { return each.style != nil })
	if n.style["cursor"] == "pointer" && outer != nil && outer.style["cursor"] != "pointer" {
		return true
	}
	return n.listens && n.style["cursor"] == "pointer" && n.box.area() < screen.area()/20
}

// findControls keeps those that a hit test reaches, on themselves or on a label.
func (p *page) findControls(ctx context.Context) error {
	labels := map[string]*node{}
	for _, n := range p.nodes {
		if n.tag == "label" && n.attributes["for"] != "" {
			labels[n.attributes["for"]] = n
		}
	}
	var candidates, surfaces []*node
	var places []box
	for _, n := range p.nodes {
		if !n.isDeclaredControl() && !n.isUndeclaredControl() {
			continue
		}
		own := []*node{n}
		if n.tag == "input" {
			own = append(own, labels[n.attributes["id"]], n.closest(func(each *node) bool { return each.tag == "label" }))
		}
		for _, surface := range own {
			// A transparent field is still worked, through the drawing under it.
			if surface == nil || (isTransparent(surface) && (surface.tag != "input" || isTransparent(surface.parent))) {
				continue
			}
			if place := surface.box.meet(screen); place.width() > 3 && place.height() > 3 {
				candidates, surfaces, places = append(candidates, n), append(surfaces, surface), append(places, place)
			}
		}
	}
	hits, err := p.hits(ctx, places)
	for i, n := range candidates {
		known := len(p.controls) > 0 && p.controls[len(p.controls)-1].node == n
		if !known && hits[i] != nil && hits[i].within(surfaces[i]) {
			p.controls = append(p.controls, control{n, places[i]})
		}
	}
	return err
}
