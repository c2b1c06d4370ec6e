package browser

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/input"
)

// RemoteInput is one thing that a person does.
type RemoteInput struct {
	// Kind is down, move, up, wheel, text, key, accept or dismiss. The last two answer a dialog.
	Kind string `json:"kind"`
	// X and Y are in the pixels of Sight.Image, and so are DX and DY, by which a wheel scrolls.
	X  float64 `json:"x,omitempty"`
	Y  float64 `json:"y,omitempty"`
	DX float64 `json:"dx,omitempty"`
	DY float64 `json:"dy,omitempty"`
	// Count is 2 in the second press of a double click. In a move it is above 0 while the button is down.
	Count int `json:"count,omitempty"`
	// Text is what is typed, or a key as for Press.
	Text string `json:"text,omitempty"`
}

// Send carries out a person's input. Its errors never hold what was typed.
func (r Remote) Send(ctx context.Context, in RemoteInput) error {
	p := r.page
	return p.borrowTurn(ctx, func() error {
		if !p.remote.held.Load() {
			return errors.New("the browser has not been taken over")
		}
		if err := context.Cause(ctx); err != nil {
			return err
		}
		err := p.applyRemote(ctx, in)
		// A click that leaves the page or opens a dialog cuts off its own acknowledgement.
		if errors.Is(err, errGone) || errors.Is(err, errDialog) {
			return nil
		}
		return err
	})
}

func (p *Page) applyRemote(ctx context.Context, in RemoteInput) error {
	d, answers := p.dialogOpen(), in.Kind == "accept" || in.Kind == "dismiss"
	switch {
	case d != nil && answers:
		return p.answer(ctx, d, in.Kind == "accept", d.prompt)
	case d != nil || answers:
		return nil // It was meant for the page as it was a moment ago.
	case in.Kind == "text":
		return p.remoteText(ctx, in.Text)
	case in.Kind == "key":
		return p.remoteKey(ctx, in.Text)
	}
	return p.remoteMouse(ctx, in)
}

func (p *Page) remoteText(ctx context.Context, text string) error {
	if err := p.hideTyped(p.remote.typed.with(text)); err != nil {
		return err
	}
	p.tellAll("yieldToPerson") // The document may be a new one.
	return p.typeText(ctx, text)
}

func (p *Page) remoteKey(ctx context.Context, chord string) error {
	keys, err := parseChord(chord)
	if err != nil {
		return errors.New("that is not a key")
	}
	if p.checkPaste(keys) != nil {
		return errors.New("the browser's own clipboard is switched off while there are secrets")
	}
	switch last := keys[len(keys)-1]; {
	case last.Key == "Backspace" && len(keys) == 1:
		err = p.hideTyped(p.remote.typed.withoutLast())
	case last.Print && last.Key != "Enter" && (len(keys) == 1 || (len(keys) == 2 && keys[0].Key == "Shift")):
		return errors.New("a character is sent as text")
	default:
		err = p.finishTyped(ctx)
	}
	if err != nil {
		return err
	}
	return dispatch(ctx, p, input.DispatchKeyEvent, strokes(keys...)...)
}

var remoteMouseKinds = map[string]input.DispatchMouseEventType{
	"down": input.DispatchMouseEventTypeMousePressed, "move": input.DispatchMouseEventTypeMouseMoved,
	"up": input.DispatchMouseEventTypeMouseReleased, "wheel": input.DispatchMouseEventTypeMouseWheel,
}

func (p *Page) remoteMouse(ctx context.Context, in RemoteInput) error {
	kind, known := remoteMouseKinds[in.Kind]
	if !known {
		return errors.New("that is no kind of input")
	}
	top, err := p.topWorld(ctx)
	if err != nil {
		return err
	}
	at, err := call[point](ctx, p, top, "fromScreen", point{in.X, in.Y})
	if err != nil {
		return err
	}
	event := mouse(kind, at, input.MouseButtonLeft, min(max(in.Count, 1), 3))
	switch {
	case in.Kind == "down":
		if err := p.finishTyped(ctx); err != nil {
			return err
		}
		p.tellAll("yieldToPerson")
		return dispatch(ctx, p, input.DispatchMouseEvent, mouse(input.DispatchMouseEventTypeMouseMoved, at, input.MouseButtonNone, 0), event)
	case in.Kind == "wheel":
		event = mouse(kind, at, input.MouseButtonNone, 0)
		event.DeltaX, event.DeltaY = in.DX, in.DY
	case in.Kind == "move" && in.Count == 0:
		event = mouse(kind, at, input.MouseButtonNone, 0)
	case in.Kind == "move":
		event.ClickCount = 0
	}
	return dispatch(ctx, p, input.DispatchMouseEvent, event)
}
