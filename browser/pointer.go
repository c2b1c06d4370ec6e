package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"webagent/browser/internal/devtools"
	"webagent/internal/safety/untrusted"
	"webagent/internal/text/tokens"
)

const (
	invalidParams = -32602 // The protocol's error code.
	aimTries      = 4
	// stillnessLimit is the most that the observer waits for a moving element, with time to spare.
	stillnessLimit = 2 * time.Second
)

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// ClickOptions vary a click. The zero value is one click of the left button.
type ClickOptions struct {
	// Button is "left", "right" or "middle".
	Button string
	// Count is 2 for a double click and 3 for a triple click.
	Count int
	// Hold names the keys that are down during the click, such as "Shift" or "Control+Alt".
	Hold string
}

var buttonBits = map[input.MouseButton]int64{input.MouseButtonLeft: 1, input.MouseButtonRight: 2, input.MouseButtonMiddle: 4}

func (o ClickOptions) check() (verb string, err error) {
	if _, known := buttonBits[input.MouseButton(cmp.Or(o.Button, "left"))]; !known || o.Count < 0 || o.Count > 3 {
		return "", refuse(Invalid, "The button is left, right or middle, and the count 1, 2 or 3.")
	}
	if _, err := parseModifiers(o.Hold); err != nil {
		return "", err
	}
	return cmp.Or(map[int]string{2: "Double-clicked", 3: "Triple-clicked"}[o.Count], map[string]string{"right": "Right-clicked", "middle": "Middle-clicked"}[o.Button], "Clicked"), nil
}

func (o ClickOptions) held() string {
	return when(o.Hold != "", " with "+untrusted.Escape(o.Hold)+" held")
}

// Click scrolls to the element, waits until it is still, and clicks a point that reaches it.
func (p *Page) Click(ctx context.Context, ref string, options ClickOptions) (Outcome, error) {
	return p.clickSpot(ctx, ref, nil, options)
}

// ClickInside is Click at a point of the element, in pixels from its top left corner.
func (p *Page) ClickInside(ctx context.Context, ref string, x, y float64, options ClickOptions) (Outcome, error) {
	return p.clickSpot(ctx, ref, &point{x, y}, options)
}

func (p *Page) clickSpot(ctx context.Context, ref string, spot *point, options ClickOptions) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		verb, err := options.check()
		if err != nil {
			return err
		}
		if err := p.aimToWork(ctx, a, "click", ref); err != nil {
			return err
		}
		if err := p.refuseNativeList(ctx, a.target); err != nil {
			return err
		}
		if slices.Contains([]string{"textbox", "searchbox", "spinbutton"}, a.target.Role) {
			a.hint = "To enter a value there, use type."
		}
		a.target.spot = spot
		a.mustSwitch = slices.Contains([]string{"checkbox", "switch", "menuitemcheckbox"}, a.target.Role) && verb == "Clicked"
		return p.click(ctx, a, a.target, options, verb+" "+a.target.String()+options.held())
	})
}

// refuseNativeList keeps a click from opening a list that the browser draws outside the page, where nobody could see it.
func (p *Page) refuseNativeList(ctx context.Context, r referent) error {
	if r.Role != "combobox" && r.Role != "listbox" {
		return nil
	}
	field, err := p.fieldOf(ctx, r)
	if err == nil && field.Kind == "select" {
		return refuse(Invalid, "%s is a list: choose from it with select.", r)
	}
	return err
}

// ClickAt clicks a point of the viewport, given in the pixels of a screenshot.
func (p *Page) ClickAt(ctx context.Context, x, y float64, options ClickOptions) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		verb, err := options.check()
		if err != nil {
			return err
		}
		top, err := p.topWorld(ctx)
		if err != nil {
			return err
		}
		at, err := call[point](ctx, p, top, "fromScreen", point{x, y})
		if err != nil {
			return err
		}
		if a.target, err = p.elementAt(ctx, top, at, "click"); err != nil {
			return err
		}
		if err := cmp.Or(p.refuseDoubleClick(a.target, options), p.refuseNativeList(ctx, a.target)); err != nil {
			return err
		}
		a.did = fmt.Sprintf("%s (%g, %g), on %s%s", verb, x, y, a.target, options.held())
		return p.pressButton(ctx, at, options)
	})
}

// elementAt also gets the yes that doing verb to it may need.
func (p *Page) elementAt(ctx context.Context, w *world, at point, verb string) (referent, error) {
	hit, err := callForRefs[struct {
		Element Element
		Frame   cdp.FrameID
		Point   point
	}](ctx, p, w, "whatIsAt", at)
	if err != nil {
		return referent{}, err
	}
	if hit.Frame == "" {
		_, err := p.permit(ctx, w, verb, "point", at)
		return p.remember(w, hit.Element), err
	}
	w = p.childWorld(hit.Frame)
	if w == nil {
		return referent{}, refuse(Hidden, "The frame at that point is still loading or not responding.")
	}
	return p.elementAt(ctx, w, hit.Point, verb)
}

// click presses on r, again if the page moved so that the press was swallowed. It sets a.did once it has pressed.
func (p *Page) click(ctx context.Context, a *action, r referent, options ClickOptions, did string) error {
	earlier, strayed := a.did, ""
	for range aimTries {
		at, err := p.reachAgain(ctx, r, true, strayed != "")
		if err != nil {
			return err
		}
		if asked, err := p.permitPress(ctx, r.world, at); err != nil {
			return err
		} else if asked {
			continue // The page may have moved during the wait for a yes.
		}
		if err := p.refuseDoubleClick(r, options); err != nil {
			return err
		}
		a.did = did
		if err := p.pressButton(ctx, at, options); err != nil {
			return err
		}
		landed := true
		for _, w := range p.chain(r.world) {
			// The browser holds back calls while it navigates, and only a press that landed starts that.
			if p.isNavigating() {
				return nil
			}
			report, err := call[struct {
				Landed  bool
				Strayed string
			}](ctx, p, w, "pressReport")
			if err != nil {
				return err
			}
			landed = report.Landed
			if landed {
				return nil
			}
			strayed = cmp.Or(report.Strayed, strayed)
		}
		if !landed && strayed == "" && r.world.frame.parent == nil {
			return nil // Nothing took the press instead, so it must not be sent twice.
		}
		a.did = earlier
	}
	return refuse(Covered, "%s was not clicked: %s got in the way each time.", r.Element, cmp.Or(strayed, "something"))
}

// chain returns w and the worlds of the frames around it, innermost first.
func (p *Page) chain(w *world) []*world {
	return locked(p, func() []*world {
		worlds := []*world{w}
		for f := w.frame.parent; f != nil && f.world != nil; f = f.parent {
			worlds = append(worlds, f.world)
		}
		return worlds
	})
}

// reach returns a point of the tab's viewport that reaches r through all the frames around it.
func (p *Page) reach(ctx context.Context, r referent, press bool) (point, error) {
	return p.reachAgain(ctx, r, press, false)
}

func (p *Page) reachAgain(ctx context.Context, r referent, press, missed bool) (at point, err error) {
	worlds := p.chain(r.world)
	for try := range aimTries {
		at, err = receive[point](ctx, p, p.send(r.world, "aim", r.Ref, map[string]any{"press": press, "recentre": try > 0, "again": missed, "spot": r.spot}), stillnessLimit)
		if err != nil {
			return at, err
		}
		for i := 1; i < len(worlds) && err == nil; i++ {
			at, err = receive[point](ctx, p, p.send(worlds[i], "fromFrame", worlds[i-1].frame.id, at, press), stillnessLimit)
		}
		if !hasCause(err, Covered) {
			break
		}
	}
	return at, err
}

func mouse(kind input.DispatchMouseEventType, at point, button input.MouseButton, count int) input.DispatchMouseEventParams {
	event := input.DispatchMouseEventParams{Type: kind, X: at.X, Y: at.Y, Button: button, ClickCount: int64(count)}
	if kind != input.DispatchMouseEventTypeMouseReleased && button != input.MouseButtonNone {
		event.Buttons, event.Force = buttonBits[button], 0.5
	}
	return event
}

// dispatch sends input events together and waits for them all. Alone, each move would wait for a paint.
func dispatch[P any](ctx context.Context, p *Page, command cdp.Command[P, cdp.Empty], events ...P) error {
	defer p.letThrough(ctx)()
	s := p.session()
	var sent []devtools.Pending[cdp.Empty]
	for _, event := range events {
		sent = append(sent, devtools.Send(s, command, event))
	}
	for _, pending := range sent {
		_, err := await(ctx, p, answerLimit, pending)
		if rejected, ok := errors.AsType[*cdproto.Error](err); ok && rejected.Code == invalidParams {
			return refuse(Invalid, "The browser refused the input: %s.", rejected.Message)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (p *Page) moveMouse(ctx context.Context, to point, held input.MouseButton) error {
	return dispatch(ctx, p, input.DispatchMouseEvent, mouse(input.DispatchMouseEventTypeMouseMoved, to, held, 0))
}

func (p *Page) pressButton(ctx context.Context, at point, options ClickOptions) error {
	button := input.MouseButton(cmp.Or(options.Button, "left"))
	events := []input.DispatchMouseEventParams{mouse(input.DispatchMouseEventTypeMouseMoved, at, input.MouseButtonNone, 0)}
	for count := 1; count <= max(options.Count, 1); count++ {
		events = append(events, mouse(input.DispatchMouseEventTypeMousePressed, at, button, count), mouse(input.DispatchMouseEventTypeMouseReleased, at, button, count))
	}
	held, _ := parseModifiers(options.Hold)
	keys := strokes(held...)
	for i := range events {
		for _, key := range held {
			events[i].Modifiers |= modifierBits[key.Key]
		}
	}
	if err := dispatch(ctx, p, input.DispatchKeyEvent, keys[:len(held)]...); err != nil {
		return err
	}
	err := dispatch(ctx, p, input.DispatchMouseEvent, events...)
	for _, up := range keys[len(held):] {
		devtools.Send(p.session(), input.DispatchKeyEvent, up) // Not awaited, since the click may have opened a dialog.
	}
	return err
}

// Hover rests the pointer on the element.
func (p *Page) Hover(ctx context.Context, ref string) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		if err := p.aimAt(a, ref); err != nil {
			return err
		}
		at, err := p.reach(ctx, a.target, false)
		if err != nil {
			return err
		}
		if a.target.Role == "link" {
			if address, _ := call[string](ctx, p, a.target.world, "addressOf", a.target.Ref); address != "" {
				a.notes = append(a.notes, "It leads to "+untrusted.Escape(tokens.Shorten(address, 200))+".")
			}
		}
		a.did = "Hovered over " + a.target.String()
		return p.moveMouse(ctx, at, input.MouseButtonNone)
	})
}
