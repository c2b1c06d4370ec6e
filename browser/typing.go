package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"

	"webagent/internal/safety/secrets"
)

const (
	// keyedRunes is how much of a text's end goes key by key. What comes before is inserted at once.
	keyedRunes    = 120
	maxTypedBytes = 1 << 20
)

type field struct {
	Origin    string
	Kind      string
	Multiline bool
	Opens     bool // Whether it looks like the button of a dropdown.
	Several   bool // Whether it is a native list that takes several choices.
	Prose     bool // Whether it is a text area or an editor, and offers no options.
}

func (p *Page) fieldOf(ctx context.Context, r referent) (field, error) {
	return call[field](ctx, p, r.world, "describeField", r.Ref)
}

// TypeOptions vary TypeWith. The zero value replaces all that the field holds.
type TypeOptions struct {
	// Submit presses Enter afterwards, unless the field holds something else than it was given.
	Submit bool
	// Replace is the only piece that the text takes the place of. It must occur once.
	Replace string
	// Append adds the text at the end.
	Append bool
}

// Type replaces the content of a field, and says so if the field then holds something else.
// With submit it presses Enter afterwards, whatever the field holds.
func (p *Page) Type(ctx context.Context, ref, text string, submit bool) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		if err := p.putText(ctx, a, ref, text, TypeOptions{}); err != nil || !submit {
			return err
		}
		return p.submit(ctx, a)
	})
}

// TypeWith is Type with more to choose. A change to one piece leaves the rest as it is, with its formatting.
func (p *Page) TypeWith(ctx context.Context, ref, text string, options TypeOptions) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		if err := p.putText(ctx, a, ref, text, options); err != nil || !options.Submit {
			return err
		}
		if a.differs {
			a.notes = append(a.notes, "So Enter was not pressed.")
			return nil
		}
		return p.submit(ctx, a)
	})
}

func (p *Page) submit(ctx context.Context, a *action) error {
	if a.inList {
		return nil // Enter would open the list.
	}
	if err := p.permitKey(ctx, "Enter"); err != nil {
		return err
	}
	a.did += " and pressed Enter"
	a.plain = false
	return p.pressNamed(ctx, "Enter")
}

func (p *Page) putText(ctx context.Context, a *action, ref, text string, options TypeOptions) error {
	if err := p.aimAt(a, ref); err != nil {
		return err
	}
	if max(len(text), len(options.Replace)) > maxTypedBytes {
		return refuse(Invalid, "The text is over 1 MiB, which is the most that can be typed.")
	}
	if options.Append && options.Replace != "" {
		return refuse(Invalid, "Give either replace or append, not both.")
	}
	f, err := p.fieldOf(ctx, a.target)
	if err != nil {
		return err
	}
	shown := quoteShort(p.Mask(text))
	a.secret = secrets.Reference.MatchString(text)
	if a.secret && (f.Kind == "select" || f.Kind == "slider") {
		return refuse(Refused, "A secret can only be typed into a text field.")
	}
	if _, err := p.fillSecrets(text, f.Origin); err != nil {
		return err
	}
	if _, err := p.permit(ctx, a.target.world, "type "+shown+" into", "ref", a.target.Ref); err != nil {
		return err
	}
	text, _ = p.fillSecrets(text, f.Origin) // Only now, as a one-time code would not outlast the wait for a yes.
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if !f.Multiline {
		text = strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", " ")
	}
	switch {
	case options.Append:
		return p.edit(ctx, a, f, text, options, fmt.Sprintf("Added %s to the end of %s", shown, a.target))
	case options.Replace != "":
		return p.edit(ctx, a, f, text, options, fmt.Sprintf("Replaced %s with %s in %s", quoteShort(options.Replace), shown, a.target))
	}
	return p.replaceWhole(ctx, a, f, text, fmt.Sprintf("Typed %s into %s", shown, a.target))
}

func (p *Page) replaceWhole(ctx context.Context, a *action, f field, text, did string) (err error) {
	var before held
	if f.Prose && f.Kind != "readonly" {
		if _, err = p.reach(ctx, a.target, false); err == nil {
			before, err = p.heldBy(ctx, a.target, f)
		}
	}
	if err == nil {
		err = p.fill(ctx, a, f, text, did)
	}
	if err != nil || f.Kind == "select" {
		return err
	}
	// Masks and controlled fields rewrite the value a moment later.
	if err := p.settle(ctx, a.target.world); err != nil {
		return err
	}
	if err = p.readBack(ctx, a, text); !a.differs {
		p.noteRemoved(a, before, text)
	}
	return err
}

func (p *Page) fill(ctx context.Context, a *action, f field, text, did string) error {
	r := a.target
	switch f.Kind {
	case "select":
		a.inList = true
		return p.chooseNative(ctx, a, f, choice{option: text})
	case "file":
		return refuse(Invalid, "%s takes a file: use upload.", r)
	case "readonly":
		return refuse(Disabled, "%s is read-only. Click it to see whether it opens a picker.", r)
	case "none":
		return refuse(Invalid, "%s takes no text. Use click on it, or type into a textbox.", r)
	case "value", "slider", "segments":
		if _, err := p.reach(ctx, r, false); err != nil {
			return err
		}
		if f.Kind == "slider" {
			return p.slide(ctx, a, text, did)
		}
		if f.Kind == "segments" {
			return p.typeSegments(ctx, a, text, did)
		}
		return p.setValue(ctx, a, text, did)
	}
	if err := p.click(ctx, a, r, ClickOptions{}, "Clicked "+r.String()); err != nil {
		return err
	}
	if f.Kind == "code" {
		return p.replaceCode(ctx, a, text, did)
	}
	if f.Kind == "custom" {
		if err := p.settle(ctx, r.world); err != nil {
			return err
		}
	}
	pieces := []string{text}
	if f.Kind == "boxes" && text != "" {
		pieces = strings.Split(strings.NewReplacer(" ", "", "-", "").Replace(text), "")
	}
	for box, piece := range pieces {
		content, err := call[*struct{ Filled bool }](ctx, p, r.world, "selectContent", r.Ref, box)
		if err != nil || content == nil {
			return err
		}
		a.did = did
		// Editors take a new selection on board only after an event of their own.
		if content.Filled && f.Multiline {
			err = p.settle(ctx, r.world)
		}
		if err == nil && strings.Contains(piece, "\n") && !a.secret {
			if pasted, err := p.paste(ctx, r.world, piece, true); pasted || err != nil {
				return err
			}
		}
		if err == nil && content.Filled && (piece == "" || f.Multiline) {
			err = p.pressNamed(ctx, "Backspace")
		}
		if err == nil {
			err = p.enter(ctx, a, piece)
		}
		if err == nil && box < len(pieces)-1 {
			err = p.settle(ctx, r.world)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// setValue sets a native date, time, colour or range. A range's last step is a real key.
func (p *Page) setValue(ctx context.Context, a *action, text, did string) error {
	r := a.target
	key, err := call[string](ctx, p, r.world, "approachValue", r.Ref, when(!a.secret, text))
	if err == nil && key != "" {
		a.did = did
		if err = p.settle(ctx, r.world); err == nil {
			err = p.pressNamed(ctx, key)
		}
		if err == nil {
			err = p.settle(ctx, r.world)
		}
	}
	if err == nil {
		err = p.run(ctx, r.world, "setValue", r.Ref, text, a.secret)
	}
	if key != "" && (errors.Is(err, errGone) || hasCause(err, Stale)) {
		return nil // The page has taken the value and put the slider away.
	} else if err == nil {
		a.did = did
	}
	return err
}

// paste offers text to an editor in place of its selection, and reports whether that replaced it.
func (p *Page) paste(ctx context.Context, w *world, text string, whole bool) (bool, error) {
	before, err := call[*string](ctx, p, w, "pasteLines", text, whole)
	if err != nil || before == nil {
		return false, err
	}
	if err := p.settle(ctx, w); err != nil {
		return false, err
	}
	// A page that forbids pasting takes the event too.
	held, err := call[*struct{ Value string }](ctx, p, w, "readBack")
	return held == nil || held.Value != *before || held.Value == strings.TrimSpace(text), err
}

// typeSegments fills a date or time field whose parts each take their own keys.
func (p *Page) typeSegments(ctx context.Context, a *action, text, did string) error {
	r := a.target
	pieces, err := call[[]string](ctx, p, r.world, "splitForSegments", r.Ref, text)
	if err != nil {
		return err
	}
	for i, piece := range pieces {
		if err := p.run(ctx, r.world, "focusSegment", r.Ref, i); err != nil {
			return err
		}
		a.did = did
		if err := p.settle(ctx, r.world); err != nil {
			return err
		}
		if piece == "" {
			err = p.pressNamed(ctx, "Delete")
		} else {
			err = p.enter(ctx, a, piece)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// typeText sends real keys where it can. Enter and Tab would submit or leave the field, so they are inserted.
func (p *Page) typeText(ctx context.Context, text string) error {
	runes := []rune(text)
	keyed := func(i int) bool {
		return i >= len(runes)-keyedRunes && runes[i] >= ' ' && runes[i] != 0x7f && utf8.RuneLen(runes[i]) < 4
	}
	for from, to := 0, 0; from < len(runes); from = to {
		var events []input.DispatchKeyEventParams
		for ; to < len(runes) && keyed(to) == keyed(from); to++ {
			if keyed(to) {
				events = append(events, strokes(keyFor(runes[to]))...)
			}
		}
		var err error
		if events != nil {
			err = dispatch(ctx, p, input.DispatchKeyEvent, events...)
		} else {
			err = dispatch(ctx, p, input.InsertText, input.InsertTextParams{Text: string(runes[from:to])})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
