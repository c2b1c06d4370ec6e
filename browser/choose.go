package browser

import (
	"context"
	"fmt"
	"runtime"

	"webagent/internal/safety/untrusted"
)

// Select chooses an option, by its text, from a native list or a custom dropdown.
// In a native list that takes several choices it adds to them, and an empty text clears them.
func (p *Page) Select(ctx context.Context, ref, option string) (Outcome, error) {
	return p.choose(ctx, ref, option, false)
}

// SelectExactly is Select, but part of an option's text is not enough.
func (p *Page) SelectExactly(ctx context.Context, ref, option string) (Outcome, error) {
	return p.choose(ctx, ref, option, true)
}

func (p *Page) choose(ctx context.Context, ref, option string, exact bool) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		if err := p.aimToWork(ctx, a, "select "+untrusted.Quote(option)+" in", ref); err != nil {
			return err
		}
		f, err := p.fieldOf(ctx, a.target)
		if err != nil {
			return err
		}
		if f.Kind == "select" {
			return p.chooseNative(ctx, a, f, option, exact)
		}
		// Opening a list takes a click, which on anything else could buy or delete something.
		if !f.Opens {
			return refuse(Invalid, "%s is not a list of options. Use click or type on it.", a.target)
		}
		return p.chooseCustom(ctx, a, f, option, exact)
	})
}

func (p *Page) chooseNative(ctx context.Context, a *action, f field, option string, exact bool) error {
	r := a.target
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
	choice, err := call[struct {
		Label, Key string
		Joins      bool
	}](ctx, p, r.world, "beginChoice", r.Ref, optionMatcher(option), exact, runtime.GOOS != "darwin")
	if err != nil {
		return err
	}
	a.did, a.option = fmt.Sprintf("Selected %s in %s", untrusted.Quote(choice.Label), r), choice.Label
	if choice.Joins {
		a.notes = append(a.notes, `The list keeps its earlier choices. To clear them, select the option "".`)
	}
	if choice.Key != "" {
		if err := p.pressNamed(ctx, choice.Key); err != nil || p.isNavigating() {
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

func (p *Page) chooseCustom(ctx context.Context, a *action, f field, option string, exact bool) error {
	r := a.target
	closed, err := call[bool](ctx, p, r.world, "beforeOpening", r.Ref)
	if err == nil && closed {
		if err = p.click(ctx, a, r, ClickOptions{}, "Opened "+r.String()); err == nil {
			err = p.settle(ctx, r.world)
		}
	}
	if err != nil {
		return err
	}
	found, err := callForRefs[Element](ctx, p, r.world, "findOption", optionMatcher(option), exact)
	// A searchable list may offer the option only once it has been typed.
	if hasCause(err, Invalid) && f.Kind == "text" {
		if err = p.run(ctx, r.world, "selectContent", r.Ref, 0); err == nil {
			err = p.typeText(ctx, option)
		}
		if err == nil {
			err = p.settle(ctx, r.world)
		}
		if err == nil {
			found, err = callForRefs[Element](ctx, p, r.world, "findOption", optionMatcher(option), exact)
		}
	}
	if err != nil {
		return err
	}
	a.plain, a.option = true, found.Name
	return p.click(ctx, a, p.remember(r.world, found), ClickOptions{}, fmt.Sprintf("Selected %s in %s", untrusted.Quote(found.Name), r))
}
