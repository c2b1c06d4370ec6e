package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"

	"webagent/browser/internal/devtools"
	"webagent/browser/internal/wire"
	"webagent/internal/safety/untrusted"
	"webagent/internal/text/tokens"
)

const (
	// maxHeldRequests bounds what a page can pile up while nobody answers. Any more are aborted.
	maxHeldRequests = 100
	// maxPromptQuestions are put as their requests come. Later ones wait for the action's end, which a page that never stops sending would put off forever.
	maxPromptQuestions = 10
)

// heldRequests are those that wait on the wire for a yes. Page.mu guards it.
// Whichever call is waiting for the page puts the questions, since the page may be waiting for the request in turn.
type heldRequests struct {
	waiting []*fetch.EventRequestPaused
	// asked is the one whose question is being put.
	asked *fetch.EventRequestPaused
	// unsent has a sentence for each that was lost without a no, until the caller has been told.
	unsent []string
	// underway have had their yes, and no answer from the server yet.
	underway map[fetch.RequestID]bool
	senders  map[cdp.FrameID]bool
	// denial is a no that the method under way has yet to return.
	denial error
	// askedFor is the time that questions have taken.
	askedFor time.Duration
	// questions counts those of the method under way.
	questions int
	closed    bool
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
// An ActionError names the requests that were lost while they waited.
func (p *Page) ReviewHeld(ctx context.Context) error {
	if p.holdsAny() {
		p.turn.Lock()
		defer p.turn.Unlock()
		if err := p.withDenial(p.reviewHeld(ctx)); err != nil {
			return err
		}
	}
	if unsent := p.takeUnsent(); unsent != nil {
		return refuse(Refused, "%s", strings.Join(unsent, " "))
	}
	return nil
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
	for range locked(p, func() int { return len(p.held.waiting) }) {
		e := locked(p, p.nextToAsk)
		if e == nil {
			break
		}
		began, voided := time.Now(), false
		err := p.awaitApproval(ctx, p.questionAbout(wireRequest(e)))
		p.update(func() {
			p.held.askedFor += time.Since(began)
			voided, p.held.asked = p.held.asked == nil && !isFatal(err), nil
			if err != nil && !voided {
				p.held.denial, p.held.waiting = err, append(p.held.waiting, e)
				p.abortHeld()
			}
		})
		if isFatal(err) {
			return err
		} else if err == nil && !voided {
			p.sendHeld(ctx, e)
		}
	}
	return nil
}

// nextToAsk runs under mu.
func (p *Page) nextToAsk() *fetch.EventRequestPaused {
	if len(p.held.waiting) == 0 {
		return nil
	}
	p.held.asked, p.held.waiting = p.held.waiting[0], p.held.waiting[1:]
	p.held.questions++
	return p.held.asked
}

func (p *Page) sendHeld(ctx context.Context, e *fetch.EventRequestPaused) {
	p.update(func() { p.held.underway[e.RequestID] = true })
	_, err := reply(ctx, devtools.Send(p.browser.root, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID, InterceptResponse: new(true)}))
	if err != nil {
		p.update(func() {
			delete(p.held.underway, e.RequestID)
			if ctx.Err() == nil {
				p.noteUnsent(e, "the page gave up on it while it waited for approval")
			}
		})
	}
}

// noteUnsent runs under mu.
func (p *Page) noteUnsent(e *fetch.EventRequestPaused, why string) {
	if len(p.held.unsent) < maxProblems {
		p.held.unsent = append(p.held.unsent, fmt.Sprintf("The request %s was not sent: %s.", untrusted.Escape(p.requestLine(wireRequest(e))), why))
	}
}

func (p *Page) takeUnsent() (unsent []string) {
	p.update(func() { unsent, p.held.unsent = p.held.unsent, nil })
	return unsent
}

// voidHeld runs under mu, as a person takes over at a request's question. The page may be stuck until the requests end.
func (p *Page) voidHeld() {
	if p.held.asked == nil {
		return
	}
	p.held.asked, p.held.waiting = nil, append([]*fetch.EventRequestPaused{p.held.asked}, p.held.waiting...)
	for _, e := range p.held.waiting {
		p.noteUnsent(e, "a person used the browser while this waited for approval")
	}
	p.abortHeld()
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
	p.held.denial, p.held.questions = nil, 0
	if isFatal(err) && !isFatal(denial) {
		return err
	}
	return cmp.Or(denial, err)
}

func wireRequest(e *fetch.EventRequestPaused) wire.Request {
	return wire.Request{Method: e.Request.Method, URL: e.Request.URL, ContentType: headerOf(e.Request, "Content-Type"), Body: bodyOf(e.Request)}
}

func (p *Page) requestLine(r wire.Request) string {
	address := r.URL
	if u, err := url.Parse(address); err == nil {
		u.User = nil // A long name there could push the host out of sight.
		address = u.String()
	}
	return tokens.Shorten(r.Method, 10) + " " + tokens.Shorten(p.Mask(address), 100)
}

func (p *Page) questionAbout(r wire.Request) string {
	what := p.requestLine(r)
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
