package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"

	"webagent/browser/internal/devtools"
	"webagent/browser/internal/wire"
	"webagent/internal/safety/untrusted"
	"webagent/internal/text/tokens"
)

// maxHeldRequests bounds what a page can pile up while nobody answers. Any more are aborted.
const maxHeldRequests = 100

// heldRequests are those that wait on the wire for a yes. Page.mu guards it.
// Whichever call is waiting for the page puts the questions, since the page may be waiting for the request in turn.
type heldRequests struct {
	waiting []*fetch.EventRequestPaused
	// underway have had their yes, and no answer from the server yet.
	underway map[fetch.RequestID]bool
	senders  map[cdp.FrameID]bool
	// denial is a no that the method under way has yet to return.
	denial error
	// askedFor is the time that questions have taken.
	askedFor time.Duration
	closed   bool
}

// judgeRequest runs under mu.
func (p *Page) judgeRequest(e *fetch.EventRequestPaused) {
	switch {
	case !p.needsYes(e):
		p.browser.release(e)
	case p.held.closed || len(p.held.waiting) >= maxHeldRequests:
		p.browser.abort(e)
	default:
		p.held.waiting = append(p.held.waiting, e)
	}
}

// workTime is a clock for time limits. It stands still while a person is being asked.
func (p *Page) workTime() time.Time { return time.Now().Add(-p.askedFor()) }

func (p *Page) askedFor() time.Duration {
	return locked(p, func() time.Duration { return p.held.askedFor })
}

func (p *Page) holdsAny() bool { return locked(p, func() bool { return len(p.held.waiting) > 0 }) }

// ReviewHeld asks the approver of ctx about the requests that have been held since the last action, and waits until those
// with a yes have been answered. Actions and Observe do so by themselves. What is still held when the Page closes is never sent.
func (p *Page) ReviewHeld(ctx context.Context) error {
	if !p.holdsAny() {
		return nil
	}
	p.turn.Lock()
	defer p.turn.Unlock()
	return p.withDenial(p.reviewHeld(ctx))
}

func (p *Page) reviewHeld(ctx context.Context) error {
	if err := p.askAboutHeld(ctx); err != nil {
		return err
	}
	_, err := p.atMost(ctx, requestLimit, func() bool { return len(p.held.underway) == 0 })
	p.update(func() { clear(p.held.underway) })
	if errors.Is(err, errDialog) {
		return nil
	}
	return err
}

// askAboutHeld leaves those that arrive meanwhile for later, so that a page that never stops sending cannot keep it forever.
// Its error is a no that ends the run.
func (p *Page) askAboutHeld(ctx context.Context) error {
	if approverOf(ctx) == nil {
		return nil
	}
	var batch []*fetch.EventRequestPaused
	p.update(func() { batch, p.held.waiting = p.held.waiting, nil })
	for i, e := range batch {
		began := time.Now()
		err := p.awaitApproval(ctx, p.questionAbout(wireRequest(e)))
		p.update(func() {
			p.held.askedFor += time.Since(began)
			if err != nil {
				p.held.denial, p.held.waiting = err, append(p.held.waiting, batch[i:]...)
				p.abortHeld()
			}
		})
		if isFatal(err) {
			return err
		} else if err != nil {
			return nil
		}
		p.sendHeld(ctx, e)
	}
	return nil
}

func (p *Page) sendHeld(ctx context.Context, e *fetch.EventRequestPaused) {
	p.update(func() { p.held.underway[e.RequestID] = true })
	_, err := reply(ctx, devtools.Send(p.browser.root, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID, InterceptResponse: new(true)}))
	if err != nil {
		p.update(func() { delete(p.held.underway, e.RequestID) }) // The page has given up on it.
	}
}

// abortHeld runs under mu.
func (p *Page) abortHeld() {
	for _, e := range p.held.waiting {
		p.browser.abort(e)
	}
	p.held.waiting = nil
}

// withDenial puts a no in the place of err, since a step that tolerates errors may have dropped it.
func (p *Page) withDenial(err error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	denial := p.held.denial
	p.held.denial = nil
	if isFatal(err) && !isFatal(denial) {
		return err
	}
	return cmp.Or(denial, err)
}

func wireRequest(e *fetch.EventRequestPaused) wire.Request {
	return wire.Request{Method: e.Request.Method, URL: e.Request.URL, ContentType: headerOf(e.Request, "Content-Type"), Body: bodyOf(e.Request)}
}

func (p *Page) questionAbout(r wire.Request) string {
	address := r.URL
	if u, err := url.Parse(address); err == nil {
		u.User = nil // A long name there could push the host out of sight.
		address = u.String()
	}
	what := tokens.Shorten(r.Method, 10) + " " + tokens.Shorten(p.Mask(address), 100)
	if body := wire.Summary(r, p.Mask); body != "" {
		what += " with " + body
	}
	return untrusted.Escape(fmt.Sprintf("May the agent send %s?", what))
}

// permitCall waits for a yes to a request that does not pass through the browser.
func (p *Page) permitCall(ctx context.Context, call Call) error {
	if !p.options.ApproveWrites || !isWrite(cmp.Or(call.Method, "GET")) {
		return nil
	}
	request := wire.Request{Method: call.Method, URL: call.URL, ContentType: call.Header.Get("Content-Type"), Body: []byte(call.Body)}
	return approverOf(orNobody(ctx))(ctx, p.questionAbout(request))
}
