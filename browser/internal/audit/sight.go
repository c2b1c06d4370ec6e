package audit

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/dom"
	cdppage "github.com/chromedp/cdproto/page"

	"webagent/browser/internal/devtools"
)

// hits says which node a pointer reaches at the middle of each box, or nil.
func (p *page) hits(ctx context.Context, boxes []box) ([]*node, error) {
	var asked []devtools.Pending[dom.GetNodeForLocationResult]
	for _, b := range boxes {
		x, y := b.centre()
		asked = append(asked, devtools.Send(p.session, dom.GetNodeForLocation, dom.GetNodeForLocationParams{X: int64(x + p.scrollX), Y: int64(y + p.scrollY)}))
	}
	found := make([]*node, len(boxes))
	for i, pending := range asked {
		if hit, err := await(ctx, pending); err == nil { // Chrome answers with an error where there is no node.
			found[i] = p.byID[hit.BackendNodeID]
		}
	}
	return found, ctx.Err()
}

// findSeenText sorts the texts on the screen. One is seen if it has left ink and nothing lies over it. It is unseen if its
// place is blank, though it is neither covered nor scrolled out of a pane. Any other is not judged.
func (p *page) findSeenText(ctx context.Context) error {
	shot, err := await(ctx, devtools.Send(p.session, cdppage.CaptureScreenshot, cdppage.CaptureScreenshotParams{OptimizeForSpeed: new(true)}))
	if err != nil {
		return err
	}
	p.picture = shot.Data
	pixels, err := png.Decode(bytes.NewReader(shot.Data))
	if err != nil {
		return err
	}
	var texts []*node
	var places []box
	for _, n := range p.nodes {
		i := slices.IndexFunc(n.stretches, func(s stretch) bool {
			return squeeze(s.text) != "" && s.box.area() > 0 && s.box.meet(screen).area() > s.box.area()*0.9
		})
		if i >= 0 && n.isText() {
			texts, places = append(texts, n), append(places, n.stretches[i].box)
		}
	}
	hits, err := p.hits(ctx, places)
	for i, n := range texts {
		hit, inked := hits[i], hasInk(pixels, places[i])
		holder := n.closest(func(each *node) bool {
			return each.style != nil && each.tag != "#text" && each.style["pointer-events"] != "none"
		})
		// Chrome names the element that a text belongs to in the DOM, which for a slotted one is its host.
		onTop := hit != nil && (hit == holder || hit == n.parent || (n.parent.tag == "slot" && n.within(hit) && strings.Contains(hit.tag, "-")))
		switch {
		case onTop && inked && !isTransparent(n) && !isCutOff(n, places[i]):
			n.seen = true
		case !inked && hit != nil && (n.within(hit) || hit.paintOrder < n.paintOrder) && !isScrolledOut(n, places[i]):
			p.unseen = append(p.unseen, n)
		}
	}
	return err
}

func hasInk(pixels image.Image, b box) bool {
	const contrast = 12 << 8
	area := image.Rect(int(b.left)+1, int(b.top)+2, int(b.right)-1, int(b.bottom)-2).Intersect(pixels.Bounds())
	r0, g0, b0, _ := pixels.At(area.Min.X, area.Min.Y).RGBA()
	differs := func(a, b uint32) bool { return max(a, b)-min(a, b) > contrast }
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if r, g, b, _ := pixels.At(x, y).RGBA(); differs(r, r0) || differs(g, g0) || differs(b, b0) {
				return true
			}
		}
	}
	return area.Empty()
}

func isTransparent(n *node) bool {
	return n.style["visibility"] != "visible" || n.closest(func(each *node) bool { return each.style["opacity"] == "0" }) != nil
}

// isCutOff tells a text for screen readers, in a box of one pixel, from one that only seems to have ink because it lies on another.
func isCutOff(n *node, place box) bool {
	return n.closest(func(each *node) bool {
		return each != n && each.style != nil && each.style["overflow-x"] == "hidden" && each.box.meet(place).area() < 4
	}) != nil
}

func isScrolledOut(n *node, place box) bool {
	return n.parent.closest(func(each *node) bool {
		return (scrolls(each.style["overflow-x"]) || scrolls(each.style["overflow-y"])) && each.box.meet(place).area() < place.area()*0.9
	}) != nil
}
