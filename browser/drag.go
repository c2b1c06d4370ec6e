package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/input"

	"webagent/browser/internal/devtools"
)

const dragSteps = 8

// Drag moves an element onto another, whether the page uses drag events or follows the mouse.
// to is a ref or, for a place that has none, a text that only it shows.
func (p *Page) Drag(ctx context.Context, ref, to string) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		if err := p.aimToWork(ctx, a, "drag", ref); err != nil {
			return err
		}
		goal, err := p.dropTarget(ctx, a.target.world, to)
		if err == nil {
			_, err = p.permit(ctx, goal.world, "drop "+a.target.String()+" on", "ref", goal.Ref)
		}
		if err != nil {
			return err
		}
		// Both are checked before the button goes down, and the goal again once it is.
		end, err := p.reach(ctx, goal, false)
		if err != nil {
			return err
		}
		start, err := p.reach(ctx, a.target, false)
		if err != nil {
			return err
		}
		a.did, a.mustShow = fmt.Sprintf("Dragged %s to %s", a.target, goal), true
		return p.drag(ctx, start, []point{{3, 6}, {6, 12}}, func() point {
			// The thing being dragged may lie over the goal now, which is no obstacle.
			if moved, err := p.reach(ctx, goal, false); err == nil {
				return moved
			}
			return end
		})
	})
}

// DropTarget returns the element that Drag would drop on.
func (p *Page) DropTarget(ctx context.Context, ref, to string) (goal Element, err error) {
	err = p.probe(ctx, func(*world) error {
		r, err := p.resolve(ref)
		if err == nil {
			r, err = p.dropTarget(ctx, r.world, to)
		}
		goal = r.Element
		return err
	})
	return goal, err
}

// DragBy moves an element by so many pixels to the right and down.
func (p *Page) DragBy(ctx context.Context, ref string, dx, dy float64) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		if dx == 0 && dy == 0 {
			return refuse(Invalid, "Say where to drag it: give to, or dx and dy.")
		}
		if err := p.aimToWork(ctx, a, "drag", ref); err != nil {
			return err
		}
		start, err := p.reach(ctx, a.target, false)
		if err != nil {
			return err
		}
		end := point{start.X + dx, start.Y + dy}
		if width, height := float64(p.options.Width), float64(p.options.Height); end.X < 0 || end.Y < 0 || end.X >= width || end.Y >= height {
			return refuse(Invalid, "That would end outside the window. From where %s is, dx can be %.0f to %.0f, and dy %.0f to %.0f.",
				a.target, 1-start.X, width-start.X-1, 1-start.Y, height-start.Y-1)
		}
		if err := p.permitDropAt(ctx, a, end); err != nil {
			return err
		}
		a.did, a.mustShow = fmt.Sprintf("Dragged %s by (%g, %g)", a.target, dx, dy), true
		share := min(1, 12/max(dx, -dx, dy, -dy))
		return p.drag(ctx, start, []point{{dx * share / 2, dy * share / 2}, {dx * share, dy * share}}, func() point { return end })
	})
}

func (p *Page) permitDropAt(ctx context.Context, a *action, at point) error {
	if len(p.guardedNames()) == 0 {
		return nil
	}
	top, err := p.topWorld(ctx)
	if err == nil {
		_, err = p.elementAt(ctx, top, at, "drop "+a.target.String()+" on")
	}
	return err
}

func (p *Page) dropTarget(ctx context.Context, w *world, to string) (referent, error) {
	// A bare number is a text here, such as a day of a calendar.
	if cleanRef(to) != "" && strings.Trim(to, "0123456789 ") != "" {
		return p.resolve(to)
	}
	found, err := callForRefs[Element](ctx, p, w, "elementShowing", to)
	if err != nil {
		return referent{}, err
	}
	return p.remember(w, found), nil
}

func (p *Page) pressDown(ctx context.Context, at point) error {
	return dispatch(ctx, p, input.DispatchMouseEvent,
		mouse(input.DispatchMouseEventTypeMouseMoved, at, input.MouseButtonNone, 0), mouse(input.DispatchMouseEventTypeMousePressed, at, input.MouseButtonLeft, 1))
}

func (p *Page) letUp(ctx context.Context, at point) error {
	return dispatch(ctx, p, input.DispatchMouseEvent, mouse(input.DispatchMouseEventTypeMouseReleased, at, input.MouseButtonLeft, 1))
}

// drag presses at start, makes the short moves that begin a drag, and then goes to where goal says.
func (p *Page) drag(ctx context.Context, start point, firstMoves []point, goal func() point) error {
	s := p.session()
	devtools.Send(s, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	defer devtools.Send(s, input.SetInterceptDrags, input.SetInterceptDragsParams{})
	err := p.pressDown(ctx, start)
	// The page's timers get to run, as some libraries wait for a hold.
	for _, move := range append([]point{{}}, firstMoves...) {
		if err == nil && move != (point{}) {
			err = p.moveMouse(ctx, point{start.X + move.X, start.Y + move.Y}, input.MouseButtonLeft)
		}
		if err == nil {
			err = p.settle(ctx, nil)
		}
	}
	if err != nil {
		return errors.Join(err, p.letUp(ctx, start))
	}
	end := goal()
	if data := locked(p, func() *input.DragData { return p.activity.drag }); data != nil {
		if err := p.dragEvents(ctx, end, data, dragEnter, dragOver, dragOver, drop); err != nil {
			return err
		}
		return p.letUp(ctx, end)
	}
	var path []point
	for i := range dragSteps {
		share := float64(i+1) / dragSteps
		path = append(path, point{start.X + (end.X-start.X)*share, start.Y + (end.Y-start.Y)*share})
	}
	// Some lists take note of a place only at the second move there.
	for _, at := range append(path, point{end.X, end.Y + 1}, end) {
		if err := p.moveMouse(ctx, at, input.MouseButtonLeft); err != nil {
			return err
		}
	}
	return errors.Join(p.settle(ctx, nil), p.letUp(ctx, end))
}

const (
	dragEnter  = input.DispatchDragEventTypeDragEnter
	dragOver   = input.DispatchDragEventTypeDragOver
	drop       = input.DispatchDragEventTypeDrop
	dragCancel = input.DispatchDragEventTypeDragCancel
)

func (p *Page) dragEvents(ctx context.Context, at point, data *input.DragData, kinds ...input.DispatchDragEventType) error {
	for _, kind := range kinds {
		if err := dispatch(ctx, p, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: at.X, Y: at.Y, Data: data}); err != nil {
			return err
		}
		if err := p.settle(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}
