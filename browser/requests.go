package browser

import (
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"webagent/browser/internal/devtools"
)

// Request is one for a document, a script or data.
type Request struct {
	Method, URL string
	// Document says that it is for a page or a frame.
	Document bool
	// Status is 0 until an answer has come, and if none did.
	Status int
	// Failed says that the status is 400 or more, or that the request did not get through.
	Failed bool
	// Began is when it was sent. Ended is zero while it waits for its answer.
	Began, Ended time.Time
	// Earlier says that it was sent before the last action began.
	Earlier bool
}

type loggedRequest struct {
	Request
	id  network.RequestID
	tab *tab
}

// Requests returns those of the current tab that were sent since the last action began, or that were still unanswered then.
// It needs PageOptions.Journal, and keeps the latest 1,000.
func (p *Page) Requests() (requests []Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, r := range p.journal.log {
		// A form that opens a tab is still the action's.
		if r.tab == p.current || (!r.Earlier && r.Method != "GET") {
			requests = append(requests, r.Request)
		}
	}
	return requests
}

// The methods below run under mu.

func (j *journal) forgetRequests() {
	j.log = slices.DeleteFunc(j.log, func(r *loggedRequest) bool { return !r.Ended.IsZero() })
	for _, r := range j.log {
		r.Earlier = true
	}
}

func (j *journal) endRequest(id network.RequestID, status int, failed bool) {
	for _, r := range j.log {
		if r.id == id && r.Ended.IsZero() {
			r.Status, r.Failed, r.Ended = status, failed || status >= 400, time.Now()
		}
	}
}

func (p *Page) logRequest(t *tab, e devtools.Event) {
	j := &p.journal
	devtools.On(e, network.RequestWillBeSent, func(e *network.EventRequestWillBeSent) {
		if e.RedirectResponse != nil {
			j.endRequest(e.RequestID, int(e.RedirectResponse.Status), false)
		}
		document := e.Type == network.ResourceTypeDocument
		// A worker's script has no loader, and its end is reported to the worker.
		fetches := e.Type == network.ResourceTypeFetch || e.Type == network.ResourceTypeXHR || (e.Type == network.ResourceTypeScript && e.LoaderID != "")
		if (document || fetches) && strings.HasPrefix(e.Request.URL, "http") {
			sent := Request{Method: e.Request.Method, URL: p.Mask(e.Request.URL), Document: document, Began: time.Now()}
			j.log = append(j.log[max(0, len(j.log)-maxRoutine+1):], &loggedRequest{sent, e.RequestID, t})
		}
	})
	// The body may be a stream that never ends, so the answer's beginning counts as its end.
	devtools.On(e, network.ResponseReceived, func(e *network.EventResponseReceived) {
		j.endRequest(e.RequestID, int(e.Response.Status), false)
		if e.Type == network.ResourceTypeDocument && e.FrameID == t.main.id {
			// The old document's requests end without a word.
			for _, r := range j.log {
				if r.tab == t {
					j.endRequest(r.id, 0, false)
				}
			}
		}
	})
	devtools.On(e, network.LoadingFailed, func(e *network.EventLoadingFailed) { j.endRequest(e.RequestID, 0, !e.Canceled) })
}
