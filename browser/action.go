package browser

import (
	"context"
	"errors"
	"strings"

	"github.com/chromedp/cdproto/page"

	"webagent/browser/internal/devtools"
	"webagent/internal/safety/netguard"
)

// action is what one act has done so far.
type action struct {
	// did says it in words, without a full stop: Clicked button "Save".
	did    string
	target referent
	option string
	notes  []string
	// effective is set by an act whose effect the page need not show.
	effective bool
	// plain is set when did already says all about a change of value or position.
	plain   bool
	differs bool
	// mustShow is set by an act that has failed if the page shows no effect, and mustSwitch by one that has if its target keeps its state.
	mustShow, mustSwitch bool
	// quiet is set when the text that came and went is no news, as it has just been saved.
	quiet bool
	// inList is set when a text has chosen from a native list.
	inList bool
	// secret is set when what is typed holds a secret.
	secret bool
	// byKey is set for a key, of which it is always news where the focus went.
	byKey bool
	// hint says what to try if nothing changed.
	hint string
}

type manner int

const (
	acting    manner = iota
	waiting          // The page is left to itself, so its changes are its own.
	answering        // A dialog is open, and the action that opened it goes on.
)

// act runs do between the beginning of an action and the next view.
// The Outcome holds that view even when the error is an ActionError.
func (p *Page) act(ctx context.Context, do func(*action) error) (Outcome, error) {
	return p.perform(ctx, acting, do)
}

func (p *Page) perform(ctx context.Context, how manner, do func(*action) error) (Outcome, error) {
	p.turn.Lock()
	defer p.turn.Unlock()
	defer p.update(func() { p.activity.acting = false })
	ctx = orNobody(ctx)
	a, before := &action{}, p.last
	err := p.begin(ctx, how, a)
	if err == nil {
		err = do(a)
	}
	if a.did == "" {
		p.releaseOnce()
	}
	// A click that leaves the page or opens a dialog cuts off its own acknowledgement.
	if a.did != "" && (errors.Is(err, errGone) || errors.Is(err, errDialog) || (errors.Is(err, errNoAnswer) && p.isNavigating())) {
		err = nil
	}
	if a.did != "" && !isFatal(err) && !errors.Is(err, errNoAnswer) && how != waiting {
		if settleErr := p.settle(ctx, a.target.world); settleErr != nil && !errors.Is(settleErr, errDialog) {
			err = settleErr
		}
		if err == nil {
			err = p.releaseHeld(ctx)
		}
		if err == nil && p.holdsAny() {
			err = p.reviewHeld(ctx)
		}
		if err == nil {
			err = p.keepPrintout(ctx, a)
		}
	}
	return p.conclude(ctx, a, before, how, p.withDenial(err))
}

func (p *Page) conclude(ctx context.Context, a *action, before observation, how manner, err error) (Outcome, error) {
	failure, err := p.lookAfter(ctx, how, err)
	if err == nil && failure == nil {
		err = p.keepInlinePDFs(ctx, a)
	}
	err = p.withDenial(err)
	if late, refused := errors.AsType[*ActionError](err); refused {
		failure, err = late, nil
	}
	if err != nil {
		return Outcome{}, err
	}
	// The model may not know yet that its page is gone, and that says more than how this action fared.
	if untold := p.takeRecovery(); untold != nil && failure != nil && failure.Cause != Frozen {
		failure = untold
	} else if untold != nil && failure == nil {
		a.notes = append(a.notes, "Before that: "+untold.Message)
	}
	unsent := p.takeUnsent()
	a.notes = append(a.notes, unsent...)
	outcome := p.outcome(a, before, how)
	if outcome.Complaint != "" && outcome.Writes == nil {
		p.releaseOnce() // The browser has held the form back.
	}
	if how == waiting {
		outcome.Busy = p.looksBusy(ctx)
	}
	// What the caller passed in may hold a secret too.
	outcome.Summary = p.Mask(outcome.Summary)
	if failure != nil {
		failure.Message = strings.Join(append([]string{failure.Message}, unsent...), " ")
		outcome.Summary = failure.Message
		return outcome, failure
	}
	return outcome, nil
}

// explain turns the error that an action or a read ended with into what to report of it. It revives a frozen tab.
func (p *Page) explain(ctx context.Context, err error) (*ActionError, error) {
	switch {
	case isFatal(err):
		return nil, err
	case errors.Is(err, errNoAnswer):
		return p.revive(ctx, false)
	case errors.Is(err, errGone):
		return refuse(Stale, "The page changed before this could be done.").advise("Look at it again."), nil
	case errors.Is(err, errDialog):
		return refuse(Covered, "A dialog is open and blocks the page. Answer it with dialog first."), nil
	}
	failure, _ := errors.AsType[*ActionError](err)
	return failure, nil
}

// lookAfter takes the view that follows an action or a read, which ended with err. It returns what to report of that.
func (p *Page) lookAfter(ctx context.Context, how manner, err error) (*ActionError, error) {
	failure, err := p.explain(ctx, err)
	if err != nil {
		return nil, err
	}
	frozen, err := p.observe(ctx)
	if err != nil {
		return nil, err
	}
	if refusal := locked(p, func() *netguard.Refusal { return p.activity.refusal }); refusal != nil && how != waiting && (failure == nil || failure.Cause == Unreachable) {
		failure = refuse(Refused, "That leads to an address which was refused: %v.", refusal).advise("Find another way, or stop.")
		failure.underlying = refusal
	}
	if frozen != nil {
		failure = frozen
	}
	if failure != nil {
		failure.Message, failure.fact = p.Mask(failure.Message), p.Mask(failure.fact)
	}
	return failure, nil
}

// begin makes every frame start telling the action's work from the page's own.
func (p *Page) begin(ctx context.Context, how manner, a *action) error {
	p.once, _ = ctx.Value(onceKey{}).(*onceOnly)
	p.claimed = nil
	if err := context.Cause(ctx); err != nil {
		return err
	}
	if p.holdsAny() {
		err := p.withDenial(p.reviewHeld(ctx))
		if isFatal(err) {
			return err
		} else if err != nil {
			a.notes = append(a.notes, "Before that: "+err.Error()) // The page's own request is no failure of this action.
		}
	}
	d := locked(p, func() *dialog { return p.dialog })
	// An alert that has been shown holds no question, so going on is answer enough.
	if d != nil && how != answering && d.kind == page.DialogTypeAlert && d == p.last.dialog {
		if err := p.answer(ctx, d, true, ""); err != nil {
			return err
		}
		if err := p.settle(ctx, nil); err != nil {
			return err
		}
		a.notes = append(a.notes, "The alert was dismissed first.")
	}
	if how != answering {
		if err := p.ready(ctx); err != nil {
			return err
		}
	}
	p.update(func() {
		p.activity = activity{acting: how != waiting}
		clear(p.traffic.requests)
		if how == acting {
			p.journal.beginAction()
			p.beginIntent()
		}
	})
	if how == answering {
		return nil
	}
	noise, err := everywhere[[][2]int64](ctx, p, 0, func(w *world) scriptCall { return p.send(w, "begin", how == acting, p.namesToApprove()) })
	for w, cells := range noise {
		p.noise.store(p.urlOf(w), cells)
	}
	if errors.Is(err, errGone) {
		return nil // Whatever needs the document will find that out.
	}
	return err
}

// differ notes that the target holds something else than it was given.
func (a *action) differ(note string) { a.notes, a.differs = append(a.notes, note), true }

// aimAt makes ref the action's target.
func (p *Page) aimAt(a *action, ref string) (err error) {
	if a.target, err = p.resolve(ref); err == nil {
		p.update(func() {
			p.activity.frame = a.target.world.frame
			for f := a.target.world.frame; f != nil; f = f.parent {
				f.unprompted, f.reloads = false, 0
			}
		})
	}
	return err
}

// session returns where input goes: the browser routes it from the tab to the right frame.
func (p *Page) session() *devtools.Session {
	if t := p.currentTab(); t != nil {
		return t.session
	}
	return p.browser.root // Refuses input, which reads as a page that has gone.
}
