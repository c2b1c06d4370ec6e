package browser

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
)

type direction struct {
	DX  float64 `json:"dx"`
	DY  float64 `json:"dy"`
	end string
}

var directions = map[string]direction{
	"up": {0, -1, "the top"}, "down": {0, 1, "the bottom"}, "left": {-1, 0, "the left edge"}, "right": {1, 0, "the right edge"},
}

// wheel replaces cdproto's parameters, which leave out a delta of 0 that the browser requires.
type wheel struct {
	Type   input.DispatchMouseEventType `json:"type"`
	X      float64                      `json:"x"`
	Y      float64                      `json:"y"`
	DeltaX float64                      `json:"deltaX"`
	DeltaY float64                      `json:"deltaY"`
}

var turnWheel = cdp.Command[wheel, cdp.Empty]{Method: input.DispatchMouseEvent.Method}

type scroller struct {
	Point    point
	Distance float64
	Area     float64
	Room     float64 // Negative if the element does not scroll natively, but may follow the wheel itself.
}

// Scroll turns the wheel by most of a screen: "up", "down", "left" or "right".
// ref names a pane or anything in it. Without one, whatever takes up most of the view is scrolled.
func (p *Page) Scroll(ctx context.Context, towards, ref string) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		towards = strings.ToLower(strings.TrimSpace(towards))
		d, known := directions[towards]
		if !known {
			return refuse(Invalid, "The direction is up, down, left or right.")
		}
		w, pane, err := p.chooseScroller(ctx, a, ref, d)
		if err != nil {
			return err
		}
		if pane.Room >= 0 && pane.Room < 1 {
			return refuse(Invalid, "Cannot scroll %s: this is already %s.", towards, d.end)
		}
		at := pane.Point
		for worlds, i := p.chain(w), 1; i < len(worlds) && err == nil; i++ {
			at, err = call[point](ctx, p, worlds[i], "fromFrame", worlds[i-1].frame.id, at, false)
		}
		a.did = "Scrolled " + towards
		if err == nil {
			err = dispatch(ctx, p, turnWheel, wheel{input.DispatchMouseEventTypeMouseWheel, at.X, at.Y, d.DX * pane.Distance, d.DY * pane.Distance})
		}
		if (err != nil && !hasCause(err, Covered)) || pane.Room < 0 {
			return err
		}
		after, err := receive[struct {
			Moved bool
			Room  float64
		}](ctx, p, p.send(w, "finishScroll", pane.Distance), stillnessLimit)
		a.plain = after.Moved
		if after.Moved && after.Room < 1 {
			a.did += " to " + d.end
		}
		return err
	})
}

func (p *Page) chooseScroller(ctx context.Context, a *action, ref string, d direction) (*world, scroller, error) {
	best := scroller{Point: point{float64(p.options.Width) / 2, float64(p.options.Height) / 2}, Distance: float64(p.options.Height) * 0.9, Room: -1}
	if ref != "" {
		if err := p.aimAt(a, ref); err != nil {
			return nil, best, err
		}
		pane, err := call[scroller](ctx, p, a.target.world, "chooseScroller", a.target.Ref, d)
		return a.target.world, pane, err
	}
	chosen, err := p.topWorld(ctx)
	if err != nil {
		return nil, best, err
	}
	for _, w := range p.last.onScreen(chosen) {
		pane, err := call[*scroller](ctx, p, w, "chooseScroller", "", d)
		if err != nil && (w == chosen || isFatal(err)) {
			return nil, best, err
		}
		if pane != nil && pane.Area > best.Area {
			chosen, best = w, *pane
		}
	}
	return chosen, best, nil
}

// onScreen lists top and the other worlds that have a line in the view.
func (o observation) onScreen(top *world) []*world {
	worlds, seen := []*world{top}, map[*world]bool{top: true, nil: true}
	for _, l := range o.lines {
		if !seen[l.world] && !l.near && o.world == top {
			seen[l.world] = true
			worlds = append(worlds, l.world)
		}
	}
	return worlds
}
