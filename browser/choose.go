package browser

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"webagent/internal/safety/untrusted"
)

// choice is what to do in a list.
type choice struct {
	option      string
	exact, undo bool
}

func (c choice) verb() string { return when(c.undo, "Deselected") + when(!c.undo, "Selected") }

// Select chooses an option, by its text, from a native list or a custom dropdown.
// In a native list that takes several choices it adds to them, and an empty text clears them.
// In a text area or an editor it selects that piece of the text, which must occur once.
func (p *Page) Select(ctx context.Context, ref, option string) (Outcome, error) {
	return p.choose(ctx, ref, choice{option: option})
}

// SelectExactly is Select, but part of an option's text is not enough.
func (p *Page) SelectExactly(ctx context.Context, ref, option string) (Outcome, error) {
	return p.choose(ctx, ref, choice{option: option, exact: true})
}

// Deselect takes one choice back in a list that takes several.
func (p *Page) Deselect(ctx context.Context, ref, option string) (Outcome, error) {
	return p.choose(ctx, ref, choice{option: option, undo: true})
}

// DeselectExactly is Deselect, but part of an option's text is not enough.
func (p *Page) DeselectExactly(ctx context.Context, ref, option string) (Outcome, error) {
	return p.choose(ctx, ref, choice{option: option, exact: true, undo: true})
}

func (p *Page) choose(ctx context.Context, ref string, c choice) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		if err := p.aimToWork(ctx, a, when(c.undo, "de")+"select "+untrusted.Quote(c.option)+" in", ref); err != nil {
			return err
		}
		f, err := p.fieldOf(ctx, a.target)
		if err != nil {
			return err
		}
		if f.Kind == "select" {
			return p.chooseNative(ctx, a, f, c)
		}
		if f.Prose && f.Kind != "readonly" && !c.undo {
			return p.selectText(ctx, a, f, c.option)
		}
		// Opening a list takes a click, which on anything else could buy or delete something.
		if !f.Opens || f.Prose {
			return refuse(Invalid, "%s is not a list of options. Use click or type on it.", a.target)
		}
		return p.chooseCustom(ctx, a, f, c)
	})
}

func (p *Page) chooseNative(ctx context.Context, a *action, f field, c choice) error {
	r, option := a.target, c.option
	if c.undo && !f.Several {
		return onlyOneChoice(r)
	}
	if _, err := p.reach(ctx, r, false); err != nil {
		return err
	}
	if _, err := p.permit(ctx, r.world, "select", "option", r.Ref, optionMatcher(option)); err != nil {
		return err
	}
	if f.Several && option == "" {
		return p.clearChoices(ctx, a)
	}
	// On macOS an arrow key opens the list instead of moving in it.
	begun, err := call[struct {
		Label, Key string
		Joins      bool
	}](ctx, p, r.world, "beginChoice", r.Ref, optionMatcher(option), c.exact, runtime.GOOS != "darwin", c.undo)
	if err != nil {
		return err
	}
	a.did, a.option = fmt.Sprintf("%s %s in %s", c.verb(), untrusted.Quote(begun.Label), r), begun.Label
	if begun.Joins && !c.undo {
		a.notes = append(a.notes, `The list keeps its earlier choices. Take one back with deselect, or all with the option "".`)
	}
	if begun.Key != "" {
		if err := p.pressNamed(ctx, begun.Key); err != nil || p.isNavigating() {
			return err
		}
	}
	held, err := call[*string](ctx, p, r.world, "finishChoice")
	a.listShows(held)
	return err
}

func (p *Page) clearChoices(ctx context.Context, a *action) error {
	a.did = "Cleared " + a.target.String()
	held, err := call[*string](ctx, p, a.target.world, "clearChoices", a.target.Ref)
	a.listShows(held)
	return err
}

// listShows takes what a list holds if the page has undone the action.
func (a *action) listShows(held *string) {
	a.plain = held == nil
	if held != nil {
		a.differ("But the list now shows " + untrusted.Quote(*held) + ".")
	}
}

func onlyOneChoice(r referent) error {
	return refuse(Invalid, "%s holds one choice, which cannot be taken back.", r).advise("Select another option.")
}

// optionState is what the markup says of an option in a custom list.
type optionState struct {
	// Several says that the list takes several choices, and InPlace that it is always open.
	Several, InPlace bool
	// Undeclared says that the markup gives no state, so that the list may or may not take several choices.
	Undeclared bool
	// Chosen is nil if that cannot be told.
	Chosen *bool
}

func (s optionState) is(chosen bool) bool { return s.Chosen != nil && *s.Chosen == chosen }

func (p *Page) chooseCustom(ctx context.Context, a *action, f field, c choice) error {
	r := a.target
	found, err := p.openToOption(ctx, a, f, c)
	if failure, ok := errors.AsType[*ActionError](err); ok && c.undo && failure.Cause == Invalid {
		return failure.advise("If the choice shows as a tag, click its own button to remove it.")
	} else if err != nil {
		return err
	}
	option, name := p.remember(r.world, found), untrusted.Quote(found.Name)
	state, err := call[optionState](ctx, p, r.world, "optionState", option.Ref)
	if err != nil {
		return err
	}
	a.plain, a.option = true, found.Name
	// In such a list a click switches the option, whichever way it stands.
	switch {
	case state.Several && state.is(!c.undo):
		a.did, a.effective = fmt.Sprintf("%s was %sselected already in %s", name, when(c.undo, "de"), r), true
		return nil
	case state.Undeclared && state.is(true):
		return p.chooseTicked(ctx, a, option, c)
	case c.undo && !state.Several && !state.Undeclared:
		return onlyOneChoice(r)
	case c.undo && state.Chosen == nil:
		return refuse(Invalid, "%s does not say whether %s is selected.", r, name).advise("If it is, click it.")
	}
	did := fmt.Sprintf("%s %s in %s", c.verb(), name, r)
	if !state.Several {
		a.mustShow = !state.is(true)
		return p.chooseOne(ctx, a, option, did)
	}
	// In a list that is always open, a plain click may clear the other choices.
	if err := p.click(ctx, a, option, ClickOptions{Hold: when(state.InPlace, shortcutKey)}, did); err != nil {
		return err
	}
	if err = p.settle(ctx, r.world); err == nil {
		state, err = call[optionState](ctx, p, r.world, "optionState", option.Ref)
	}
	if err == nil && state.is(c.undo) {
		a.differ("But the list does not show it so.")
	}
	return err
}

// chooseOne clicks an option, and says so if the list's field goes on showing another.
func (p *Page) chooseOne(ctx context.Context, a *action, option referent, did string) error {
	before, err := call[struct {
		Itself bool
		Rival  string
	}](ctx, p, option.world, "choiceBeside", option.Ref)
	rival := before.Rival
	if err == nil {
		a.mustShow = a.mustShow && !before.Itself
		err = p.click(ctx, a, option, ClickOptions{}, did)
	}
	if err != nil || rival == "" {
		return err
	}
	if err := p.settle(ctx, option.world); err != nil {
		return err
	}
	shown, err := call[string](ctx, p, option.world, "shownChoice")
	if err == nil && shown == rival {
		a.differ("But the list still shows " + untrusted.Quote(shown) + ".")
	}
	return err
}

// chooseTicked deals with an option that only its class shows as chosen. What a click does to it has to be tried.
func (p *Page) chooseTicked(ctx context.Context, a *action, option referent, c choice) error {
	did := fmt.Sprintf("%s %s in %s", c.verb(), untrusted.Quote(option.Name), a.target)
	err := p.click(ctx, a, option, ClickOptions{}, did)
	if err == nil {
		err = p.settle(ctx, option.world)
	}
	if err != nil {
		return err
	}
	switch state, err := call[optionState](ctx, p, option.world, "optionState", option.Ref); {
	case err != nil:
		return err
	case !c.undo && state.Undeclared && state.Chosen == nil:
		return p.click(ctx, a, option, ClickOptions{}, did) // The first click took it back.
	case c.undo && state.is(true):
		a.differ("But the list does not show it so.")
	case c.undo && !state.Undeclared:
		a.did, a.plain = fmt.Sprintf("Clicked %s in %s", untrusted.Quote(option.Name), a.target), false
		a.differ("The list closed, so check whether that took the choice back.")
	}
	return nil
}

// openToOption opens a custom list, if it is not open, and finds the option in it.
func (p *Page) openToOption(ctx context.Context, a *action, f field, c choice) (Element, error) {
	r := a.target
	find := func() (Element, error) {
		return callForRefs[Element](ctx, p, r.world, "findOption", optionMatcher(c.option), c.exact)
	}
	toggle := func() error {
		if err := p.click(ctx, a, r, ClickOptions{}, "Opened "+r.String()); err != nil {
			return err
		}
		return p.settle(ctx, r.world)
	}
	closed, err := call[bool](ctx, p, r.world, "beforeOpening", r.Ref)
	if err == nil && closed {
		err = toggle()
	}
	// A list that does not say that it is open may just have been closed. Then it is opened again.
	if err == nil && closed {
		if closed, err = call[bool](ctx, p, r.world, "hasClosed"); closed {
			err = toggle()
		}
	}
	if err != nil {
		return Element{}, err
	}
	found, err := find()
	if !hasCause(err, Invalid) || f.Kind != "text" {
		return found, err
	}
	// A searchable list may offer the option only once it has been typed.
	if err = p.run(ctx, r.world, "selectContent", r.Ref, 0); err == nil {
		err = p.typeText(ctx, c.option)
	}
	if err == nil {
		err = p.settle(ctx, r.world)
	}
	if err != nil {
		return Element{}, err
	}
	return find()
}
