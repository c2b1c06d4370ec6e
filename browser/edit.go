package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"

	"webagent/internal/safety/untrusted"
)

// A text that is longer than this, or has more lines, is worth a warning when it is replaced whole.
const shortText, shortLines = 200, 3

// held is all that a field holds.
type held struct {
	Text string `json:"unmasked"`
	// Secret says that it may not be read, and Partial that Text is only what a code editor has in sight.
	Secret, Partial bool
	Formats         map[string]int
}

func (p *Page) heldBy(ctx context.Context, r referent, f field) (held, error) {
	if f.Kind == "code" {
		return p.heldCode(ctx, r)
	}
	return call[held](ctx, p, r.world, "heldText", r.Ref)
}

// editable is heldBy for an action that needs all of the text. Whether a piece occurs would give a secret away, letter by letter.
func (p *Page) editable(ctx context.Context, r referent, f field) (held, error) {
	if _, err := p.reach(ctx, r, false); err != nil {
		return held{}, err
	}
	h, err := p.heldBy(ctx, r, f)
	switch {
	case err != nil:
		return h, err
	case h.Secret || p.Mask(h.Text) != h.Text:
		return h, refuse(Refused, "%s holds a password or a secret, so it can only be replaced whole.", r)
	case h.Partial:
		return h, refuse(Invalid, "%s does not give out the lines that are out of sight, so nothing was changed.", r).advise("Click into it and use press.")
	}
	return h, nil
}

// edit changes one piece of a field, or adds to its end.
func (p *Page) edit(ctx context.Context, a *action, f field, text string, options TypeOptions, did string) error {
	r := a.target
	if !slices.Contains([]string{"text", "code"}, f.Kind) {
		return refuse(Invalid, "%s is not a text that can be edited in part%s.", r, when(f.Kind == "readonly", ": it is read-only")).advise("Leave out replace and append.")
	}
	before, err := p.editable(ctx, r, f)
	if err != nil {
		return err
	}
	at := span{len(before.Text), len(before.Text)}
	if piece := strings.ReplaceAll(options.Replace, "\r\n", "\n"); !options.Append {
		// A model copies a tag as it was shown it.
		if occurrences(before.Text, piece) == nil && untrusted.WithTags(piece) != piece {
			piece, text = untrusted.WithTags(piece), untrusted.WithTags(text)
		}
		if at, err = onePiece(before.Text, piece, r); err != nil {
			return err
		}
		if found := before.Text[at.from:at.to]; found != piece {
			text = respaced(found, piece, text)
		}
	}
	if untrusted.WithTags(text) != text {
		a.notes = append(a.notes, "The four characters &lt; went in as they are. For a tag, write its bracket itself.")
	}
	wanted := before.Text[:at.from] + text + before.Text[at.to:]
	switch {
	case !f.Multiline:
		return p.replaceWhole(ctx, a, f, wanted, did)
	case wanted == before.Text && !options.Append:
		return p.selectSpan(ctx, a, f, before.Text, at)
	case f.Kind == "code":
		err = p.replaceCode(ctx, a, wanted, did)
	case options.Append:
		a.did = did
		if err = p.run(ctx, r.world, "moveToEnd", r.Ref); err == nil {
			err = p.putOverSelection(ctx, a, text)
		}
	default:
		a.did = did
		for _, each := range patches(before.Text, at, text) {
			if err = p.replaceSpan(ctx, a, before.Text, each.span, each.text); err != nil {
				break
			}
		}
	}
	if err != nil {
		return err
	}
	return p.checkEdit(ctx, a, f, before, wanted, span{at.from, at.from + len(text)})
}

func (p *Page) replaceSpan(ctx context.Context, a *action, whole string, at span, text string) error {
	from, to := units(whole[:at.from]), units(whole[:at.to])
	put := func(from, to int, text string) error {
		if err := p.run(ctx, a.target.world, "selectPiece", a.target.Ref, from, to); err != nil {
			return err
		}
		return p.putOverSelection(ctx, a, text)
	}
	strays, err := call[bool](ctx, p, a.target.world, "selectPiece", a.target.Ref, from, to)
	if err != nil {
		return err
	}
	_, size := utf8.DecodeRuneInString(whole[at.from:])
	if !strays || at.from == at.to || text == "" || strings.Contains(text, "\n") || whole[at.from] == '\n' {
		return p.putOverSelection(ctx, a, text)
	}
	// What is typed at the edge of a link, for one, falls outside it. So the new text goes into the middle, and then the old goes.
	middle := from + units(whole[at.from:at.from+size])
	if err := put(middle, middle, text); err != nil {
		return err
	}
	if middle < to {
		if err := put(middle+units(text), to+units(text), ""); err != nil {
			return err
		}
	}
	return put(from, middle, "")
}

// putOverSelection sends no keys for the text, since an editor would make a list of "- " and close each bracket.
func (p *Page) putOverSelection(ctx context.Context, a *action, text string) error {
	w := a.target.world
	// Editors take a new selection on board only after an event of their own.
	err := p.settle(ctx, w)
	pasted := false
	if err == nil && strings.Contains(text, "\n") && !a.secret {
		pasted, err = p.paste(ctx, w, text, false)
	}
	switch {
	case err != nil || pasted:
		return err
	case text == "":
		err = p.pressNamed(ctx, "Backspace")
	case a.secret:
		err = p.enter(ctx, a, text)
	default:
		err = dispatch(ctx, p, input.InsertText, input.InsertTextParams{Text: text})
	}
	if err != nil {
		return err
	}
	return p.settle(ctx, w)
}

// checkEdit reads the whole text again. put is where the new piece should be in it.
func (p *Page) checkEdit(ctx context.Context, a *action, f field, before held, wanted string, put span) error {
	now, err := p.heldBy(ctx, a.target, f)
	if hasCause(err, Stale) {
		return nil // The page has taken the text and put the field away.
	}
	if err != nil || now.Secret || now.Partial {
		return err
	}
	a.plain, a.effective = true, now.Text != before.Text
	// Only a rich text has its own ideas about white space.
	if now.Text == wanted || (now.Formats != nil && slices.Equal(strings.Fields(now.Text), strings.Fields(wanted))) {
		a.notes = append(a.notes, "There it now reads "+excerpt(wanted, put)+".")
	} else {
		at := 0
		for at < min(len(wanted), len(now.Text)) && wanted[at] == now.Text[at] {
			at++
		}
		a.differ(fmt.Sprintf("But where it should read %s, it reads %s.", excerpt(wanted, span{at, at}), excerpt(now.Text, span{at, at})))
	}
	if lost := lostFormats(before, now); lost != "" {
		a.notes = append(a.notes, "With the old piece went "+lost+".")
	}
	return nil
}

// noteRemoved says what was lost when a long or formatted text was replaced whole.
func (p *Page) noteRemoved(a *action, before held, text string) {
	lost, old := lostFormats(before, held{}), strings.TrimSpace(p.Mask(before.Text))
	lines := strings.Count(old, "\n") + 1
	if old == "" && lost == "" || lost == "" && (len(old) <= shortText && lines <= shortLines || old == strings.TrimSpace(text)) {
		return
	}
	a.notes = append(a.notes, fmt.Sprintf("That removed all that it held before: %s%s in %s%s, beginning %s. To change only a piece, use replace or append.",
		when(before.Partial, "at least "), counted(utf8.RuneCountInString(old), "character"), counted(lines, "line"), when(lost != "", ", with "+lost), quoteShort(old)))
}

var formatNouns = [][2]string{
	{"heading", "heading"}, {"link", "link"}, {"bold", "bold piece"}, {"italic", "italic piece"}, {"item", "list item"},
	{"quote", "quotation"}, {"code", "code piece"}, {"picture", "picture"}, {"table", "table"}, {"styled", "otherwise styled piece"},
}

func lostFormats(before, after held) string {
	var lost []string
	for _, format := range formatNouns {
		if count := before.Formats[format[0]] - after.Formats[format[0]]; count > 0 {
			lost = append(lost, counted(count, format[1]))
		}
	}
	return strings.Join(lost, ", ")
}

// selectText selects a piece of a text area or an editor, for a toolbar or a key to work on.
func (p *Page) selectText(ctx context.Context, a *action, f field, piece string) error {
	if piece == "" {
		return refuse(Invalid, "Give the piece of text to select in %s.", a.target)
	}
	h, err := p.editable(ctx, a.target, f)
	if err != nil {
		return err
	}
	at, err := onePiece(h.Text, piece, a.target)
	if err != nil {
		return err
	}
	return p.selectSpan(ctx, a, f, h.Text, at)
}

func (p *Page) selectSpan(ctx context.Context, a *action, f field, whole string, at span) (err error) {
	r := a.target
	if f.Kind == "code" {
		err = p.selectCode(ctx, r, whole, at)
	} else {
		err = p.run(ctx, r.world, "selectPiece", r.Ref, units(whole[:at.from]), units(whole[:at.to]))
	}
	if err == nil {
		a.did, a.plain, a.effective = fmt.Sprintf("Selected the text %s in %s", quoteShort(whole[at.from:at.to]), r), true, true
	}
	return err
}
