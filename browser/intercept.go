package browser

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"webagent/browser/internal/devtools"
)

// Requests that may need a yes are paused for the whole browser, since a tab's own interception
// misses workers, a popup's first request and what is sent as a page closes. This file finds the Page of each.

const (
	maxSenders = 5000
	// A frame's first request can overtake the news of that frame.
	senderTries, senderPause = 20, 50 * time.Millisecond
)

// muteSockets covers a WebSocket that rides on an open HTTP/2 connection, where the proxy cannot see it.
const muteSockets = `WebSocket.prototype.send = function send() { throw new DOMException('WebSockets are off while writes need approval', 'InvalidStateError') };
delete globalThis.WebSocketStream`

func (o PageOptions) holdsRequests() bool { return o.ApproveWrites || len(o.Approve) > 0 }

// interceptAll holds for documents and workers that start from now on. It is never undone, which would let the paused requests go.
func (b *Browser) interceptAll(ctx context.Context, options PageOptions) error {
	if !options.holdsRequests() {
		return nil
	}
	if options.ApproveWrites {
		b.stopsStrays.Store(true)
	}
	_, err := reply(ctx, devtools.Send(b.root, fetch.Enable, fetch.EnableParams{}))
	return err
}

// interceptOpenDocuments relies on Chrome rebuilding a document's loaders when its own interception is switched.
func (p *Page) interceptOpenDocuments(ctx context.Context) error {
	return inEachSession(ctx, p, func(s *devtools.Session) devtools.Pending[cdp.Empty] {
		devtools.Send(s, fetch.Enable, fetch.EnableParams{})
		return p.intercept(s)
	})
}

func isWrite(method string) bool {
	return !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, method)
}

func (b *Browser) onPaused(e *fetch.EventRequestPaused) {
	if e.ResponseStatusCode != 0 || e.ResponseErrorReason != "" {
		b.release(e)
		b.eachPage(func(p *Page) { delete(p.held.underway, e.RequestID) })
		return
	}
	switch {
	case b.handToSender(e):
	case isWrite(e.Request.Method) || b.anyPageWouldHold(e):
		go b.trace(e)
	default:
		b.release(e)
	}
}

func (b *Browser) handToSender(e *fetch.EventRequestPaused) (known bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, root := range b.pages {
		for _, p := range root.family() {
			if locked(p, func() bool { return p.frames[e.FrameID] != nil || p.held.senders[e.FrameID] }) {
				p.update(func() { p.judgeRequest(e) })
				return true
			}
		}
	}
	return false
}

func (b *Browser) anyPageWouldHold(e *fetch.EventRequestPaused) (holds bool) {
	b.eachPage(func(p *Page) { holds = holds || p.needsYes(e) })
	return holds
}

// trace deals with a request from no known frame. A worker has its own id in place of a frame's.
func (b *Browser) trace(e *fetch.EventRequestPaused) {
	found, err := reply(context.Background(), devtools.Send(b.root, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: target.ID(e.FrameID)}))
	if err == nil && e.FrameID != "" && b.handToContext(e, found.TargetInfo) {
		return
	}
	for range senderTries {
		if b.handToSender(e) {
			return
		}
		select {
		case <-time.After(senderPause):
		case <-b.conn.Closed():
			return
		}
	}
	if b.stopsStrays.Load() && isWrite(e.Request.Method) {
		b.abort(e)
	} else {
		b.release(e)
	}
}

func (b *Browser) handToContext(e *fetch.EventRequestPaused, sender *target.Info) (known bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	p := b.pageOf(sender)
	if p != nil {
		p.update(func() { p.judgeRequest(e) })
	} else if b.process == nil {
		b.release(e) // It is from a tab of whoever else uses this Chrome.
	}
	return p != nil || b.process == nil
}

func (b *Browser) release(e *fetch.EventRequestPaused) {
	devtools.Send(b.root, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
}

// abort leaves a form's page in place, where any other reason would bring an error page.
func (b *Browser) abort(e *fetch.EventRequestPaused) {
	devtools.Send(b.root, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
}

// noteSender runs under mu. A frame is remembered after it has gone, for what it sends as it closes.
func (p *Page) noteSender(id cdp.FrameID) {
	if p.held.senders == nil || len(p.held.senders) >= maxSenders {
		p.held.senders = map[cdp.FrameID]bool{}
	}
	p.held.senders[id] = true
}
