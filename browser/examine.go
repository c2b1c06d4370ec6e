package browser

import (
	"context"
	"fmt"
)

// Looks is how an element stands on its page.
type Looks struct {
	// Styles has the computed value of each property that was asked for, or "" for one that the browser does not know.
	Styles     map[string]string
	Attributes map[string]string
	Focused    bool
	// InView says that some of it is in the window, and is not scrolled out of a pane.
	InView bool
	// ScrollX and ScrollY say how far its content is scrolled, and RoomBelow how much further it could be.
	ScrollX, ScrollY, RoomBelow float64
}

// Examine looks at an element, or with no ref at the page. styles has the properties to compute, each with
// the values that it will be compared with: a colour that is one of those is returned in that spelling.
func (p *Page) Examine(ctx context.Context, ref string, styles map[string][]string) (looks Looks, err error) {
	err = p.probe(ctx, func(top *world) (err error) {
		r := referent{world: top}
		if ref != "" {
			r, err = p.resolve(ref)
		}
		if err == nil {
			looks, err = receive[Looks](ctx, p, p.send(r.world, "examine", r.Ref, styles), stillnessLimit)
		}
		return err
	})
	return looks, err
}

// Focus gives an element the focus, without a click.
func (p *Page) Focus(ctx context.Context, ref string) (Outcome, error) {
	return p.onElement(ctx, ref, "Put the focus on %s", "focusRef")
}

// ScrollIntoView scrolls the page and its panes until an element is in the middle of the window, as far as it can be.
func (p *Page) ScrollIntoView(ctx context.Context, ref string) (Outcome, error) {
	return p.onElement(ctx, ref, "Scrolled to %s", "bringIntoView", "center")
}

// ScrollTo scrolls a pane, or with no ref the page. x and y are pixels, a share such as "50%", or "" to stay as it is.
func (p *Page) ScrollTo(ctx context.Context, ref, x, y string) (Outcome, error) {
	return p.onElement(ctx, ref, "Scrolled %s", "scrollToPlace", x, y)
}

// onElement is an action that one call into the observer carries out. did has a place for the element.
func (p *Page) onElement(ctx context.Context, ref, did, name string, args ...any) (Outcome, error) {
	return p.act(ctx, func(a *action) (err error) {
		var w *world
		what := "the page"
		if ref == "" {
			w, err = p.topWorld(ctx)
		} else {
			err = p.aimAt(a, ref)
			w, what = a.target.world, a.target.String()
		}
		if err == nil {
			_, err = receive[any](ctx, p, p.send(w, name, append([]any{a.target.Ref}, args...)...), stillnessLimit)
		}
		if err == nil {
			a.did, a.effective = fmt.Sprintf(did, what), true
		}
		return err
	})
}

// Reveal scrolls no further than it takes to have an element in view. It is no action.
func (p *Page) Reveal(ctx context.Context, ref string) error {
	return p.probe(ctx, func(*world) error {
		r, err := p.resolve(ref)
		if err == nil {
			_, err = receive[any](ctx, p, p.send(r.world, "bringIntoView", r.Ref, "nearest"), stillnessLimit)
		}
		return err
	})
}
