package browser

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
)

// A code editor keeps its text to itself and draws a part of it. It is worked by the keys that all of them know, and by copy and paste.

// walkLimit is how long the caret may take to get to a piece, a line at a time.
const walkLimit = 30 * time.Second

func (p *Page) selectAllCode(ctx context.Context, r referent) error {
	if err := p.run(ctx, r.world, "focusCodeEditor", r.Ref); err != nil {
		return err
	}
	return p.pressInEditor(ctx, r, shortcutKey+"+a", 1)
}

func (p *Page) pressInEditor(ctx context.Context, r referent, chord string, times int) error {
	if err := p.pressRepeatedly(ctx, chord, times); err != nil {
		return err
	}
	return p.run(ctx, r.world, "nextPaint") // Its timers only redraw its marks and hints, and would take a second.
}

// heldCode leaves the caret at the start, with nothing selected.
func (p *Page) heldCode(ctx context.Context, r referent) (h held, err error) {
	if err = p.selectAllCode(ctx, r); err == nil {
		h, err = call[held](ctx, p, r.world, "heldText", r.Ref)
	}
	// With nothing selected, the arrow could take the focus out of the editor.
	if err == nil && (h.Text != "" || h.Secret) {
		err = p.pressInEditor(ctx, r, "ArrowLeft", 1)
	}
	return h, err
}

// replaceCode pastes over all that the editor holds. Typed key by key, it would close brackets and indent by itself.
func (p *Page) replaceCode(ctx context.Context, a *action, text, did string) error {
	if err := p.selectAllCode(ctx, a.target); err != nil {
		return err
	}
	a.did = did
	switch {
	case text == "":
		return p.pressNamed(ctx, "Backspace")
	case a.secret:
		return p.enter(ctx, a, text)
	}
	if pasted, err := p.paste(ctx, a.target.world, text, true); pasted || err != nil {
		return err
	}
	return dispatch(ctx, p, input.InsertText, input.InsertTextParams{Text: text})
}

// selectCode takes the caret from the start, where heldCode left it, to the piece and over it.
func (p *Page) selectCode(ctx context.Context, r referent, whole string, at span) (err error) {
	deadline := time.Now().Add(walkLimit)
	if at.from > 0 {
		if err = p.extendSelection(ctx, r, whole[:at.from], deadline); err == nil {
			err = p.pressInEditor(ctx, r, "ArrowRight", 1)
		}
	}
	if err != nil {
		return err
	}
	return p.extendSelection(ctx, r, whole[at.from:at.to], deadline)
}

// extendSelection presses Shift and arrows until the selection is the wanted text. A wrapped line takes more than one
// press and a folded block fewer, so it asks the editor after each round how far it has come.
func (p *Page) extendSelection(ctx context.Context, r referent, wanted string, deadline time.Time) error {
	const batch, mostRounds = 200, 400
	selected := ""
	for round := 0; round < mostRounds && time.Now().Before(deadline); round++ {
		key, lineKey, gap := "ArrowRight", "ArrowDown", strings.TrimPrefix(wanted, selected)
		if len(selected) > len(wanted) {
			key, lineKey, gap = "ArrowLeft", "ArrowUp", selected[len(wanted):]
		}
		times := utf8.RuneCountInString(gap)
		if lines := strings.Count(gap, "\n"); lines > 1 {
			key, times = lineKey, lines-1
		}
		if err := p.pressInEditor(ctx, r, "Shift+"+key, min(times, batch)); err != nil {
			return err
		}
		now, err := call[held](ctx, p, r.world, "selectedCode", r.Ref)
		if err != nil || now.Text == wanted {
			return err
		}
		if now.Text == selected {
			break
		}
		selected = now.Text
	}
	return refuse(Invalid, "The caret of %s could not be brought to that piece.", r).advise("To change it, use type with replace.")
}
