package browser

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"webagent/internal/safety/untrusted"
)

// maxHeld bounds the questions that one action can put, on a page that keeps changing what it asks for.
const maxHeld = 5

type approverKey struct{}

// WithApprover returns a context whose actions put the questions of PageOptions.Approve and ApproveWrites to approve.
// Nil is a yes. Any error stops the action, which returns it. Without an approver, such actions are refused.
func WithApprover(ctx context.Context, approve func(ctx context.Context, question string) error) context.Context {
	return context.WithValue(ctx, approverKey{}, approve)
}

func approverOf(ctx context.Context) func(context.Context, string) error {
	approve, _ := ctx.Value(approverKey{}).(func(context.Context, string) error)
	return approve
}

// orNobody gives a context without an approver one that refuses.
func orNobody(ctx context.Context) context.Context {
	if approverOf(ctx) != nil {
		return ctx
	}
	return WithApprover(ctx, func(_ context.Context, question string) error {
		return refuse(Refused, "This needs a person's approval, and there is nobody to ask: %s", untrusted.Plain(question))
	})
}

// splitNames reads "Buy, Delete" as two names. Taken as one, it would guard nothing.
func splitNames(written []string) (names []string) {
	for name := range strings.SplitSeq(strings.Join(written, ","), ",") {
		name = strings.TrimSpace(name)
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// unapproved is an element that needs a yes, or the frame to look for one in.
type unapproved struct {
	Element, Row string
	Frame        cdp.FrameID
	// Matches are the places among guardedNames of those that it has, in rising order.
	Matches   []int
	TakesText bool
}

// permit waits for a yes if what an action is about to reach needs one. reach and detail are findUnapproved's.
func (p *Page) permit(ctx context.Context, w *world, verb, reach string, detail ...any) (asked bool, err error) {
	if len(p.guardedNames()) == 0 {
		return false, nil
	}
	found, err := call[*unapproved](ctx, p, w, "findUnapproved", append([]any{p.namesToApprove(), reach}, detail...)...)
	if err != nil {
		return false, err
	}
	if found == nil {
		return false, p.noteUnclear(ctx, w, reach, detail)
	}
	if found.Frame == "" {
		return true, p.seekApproval(ctx, w, verb, found)
	}
	w = p.childWorld(found.Frame)
	if w == nil {
		return false, refuse(Hidden, "The frame that has the focus is still loading or not responding.")
	}
	return p.permit(ctx, w, verb, reach, detail...)
}

func (p *Page) seekApproval(ctx context.Context, w *world, verb string, g *unapproved) error {
	if err := p.claimOnce(g); err != nil {
		return err
	}
	if len(g.Matches) > 0 && g.Matches[0] >= len(p.options.Approve) {
		return p.run(ctx, w, "approve")
	}
	what := g.Element
	if g.Row != "" {
		what += " beside " + untrusted.Quote(g.Row)
	}
	if u, err := url.Parse(p.urlOf(w)); err == nil && u.Host != "" {
		what += " on " + u.Host
	}
	began := time.Now()
	err := p.awaitApproval(orNobody(ctx), untrusted.Escape(fmt.Sprintf("May the agent %s %s?", verb, what)))
	if err != nil {
		return err
	}
	p.update(func() {
		p.held.askedFor += time.Since(began)
		p.intent.approved = append(p.intent.approved, g.Matches...)
	})
	return p.run(ctx, w, "approve")
}

// aimToWork is aimAt for an action that does more than look at the element.
func (p *Page) aimToWork(ctx context.Context, a *action, verb, ref string) error {
	if err := p.aimAt(a, ref); err != nil {
		return err
	}
	_, err := p.permit(ctx, a.target.world, verb, "ref", a.target.Ref)
	return err
}

// permitPress judges what lies under the pointer, which may be a control inside the target, or read differently when hovered.
func (p *Page) permitPress(ctx context.Context, w *world, at point) (asked bool, err error) {
	if len(p.guardedNames()) == 0 {
		return false, nil
	}
	if err := p.moveMouse(ctx, at, input.MouseButtonNone); err != nil {
		return false, err
	}
	return p.permit(ctx, w, "click", "aim")
}

func (p *Page) permitKey(ctx context.Context, key string) error {
	if len(p.guardedNames()) == 0 {
		return nil
	}
	top, err := p.topWorld(ctx)
	if err == nil {
		_, err = p.permit(ctx, top, "press "+untrusted.Quote(key)+", which goes to", "key", key)
	}
	return err
}

// releaseHeld asks about the clicks that the page itself passed on to such an element, which the observer has held back.
func (p *Page) releaseHeld(ctx context.Context) error {
	for round := 0; round < maxHeld && len(p.guardedNames()) > 0; round++ {
		held, err := everywhere[*unapproved](ctx, p, 0, func(w *world) scriptCall { return p.send(w, "findUnapproved", p.namesToApprove(), "held") })
		if isFatal(err) {
			return err
		}
		released := false
		for w, found := range held {
			if found == nil {
				continue
			}
			if err = p.seekApproval(ctx, w, "let the page activate", found); err == nil {
				released, err = true, p.settle(ctx, w)
			}
			if isFatal(err) || hasCause(err, Refused) {
				return err
			}
		}
		if !released {
			break
		}
	}
	return nil
}
