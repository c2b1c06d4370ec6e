package browser

import (
	"net/http"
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
	// Began is when it was sent. Ended is zero until its answer is whole. A stream of events counts as whole at once.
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
		if r.tab == p.current || (!r.Earlier && r.Method != http.MethodGet) {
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

// openRequest returns a spare one if none with that id is under way.
func (j *journal) openRequest(id network.RequestID) *loggedRequest {
	if at := slices.IndexFunc(j.log, func(r *loggedRequest) bool { return r.id == id && r.Ended.IsZero() }); at >= 0 {
		return j.log[at]
	}
	return &loggedRequest{}
}

func (p *Page) logRequest(t *tab, e devtools.Event) {
	j := &p.journal
	devtools.On(e, network.RequestWillBeSent, func(e *network.EventRequestWillBeSent) {
		if e.RedirectResponse != nil {
			r := j.openRequest(e.RequestID)
			r.Status, r.Ended = int(e.RedirectResponse.Status), time.Now()
		}
		document := e.Type == network.ResourceTypeDocument
		// A worker's script has no loader, and its end is reported to the worker.
		fetches := e.Type == network.ResourceTypeFetch || e.Type == network.ResourceTypeXHR || (e.Type == network.ResourceTypeScript && e.LoaderID != "")
		if (document || fetches) && strings.HasPrefix(e.Request.URL, "http") {
			sent := Request{Method: e.Request.Method, URL: p.Mask(e.Request.URL), Document: document, Began: time.Now()}
			j.log = append(j.log[max(0, len(j.log)-maxRoutine+1):], &loggedRequest{sent, e.RequestID, t})
		}
	})
	devtools.On(e, network.ResponseReceived, func(e *network.EventResponseReceived) {
		r := j.openRequest(e.RequestID)
		r.Status, r.Failed = int(e.Response.Status), e.Response.Status >= 400
		if r.Status != 200 || r.Document || e.Response.MimeType == "text/event-stream" {
			r.Ended = time.Now()
		}
		// The old document's requests end without a word.
		for _, old := range j.log {
			if e.Type == network.ResourceTypeDocument && e.FrameID == t.main.id && old.tab == t && old.Ended.IsZero() {
				old.Ended = time.Now()
			}
		}
	})
	devtools.On(e, network.LoadingFinished, func(e *network.EventLoadingFinished) { j.openRequest(e.RequestID).Ended = time.Now() })
	devtools.On(e, network.LoadingFailed, func(e *network.EventLoadingFailed) {
		r := j.openRequest(e.RequestID)
		r.Failed, r.Ended = !e.Canceled, time.Now()
	})
}
