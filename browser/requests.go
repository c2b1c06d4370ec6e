package browser

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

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
	id       network.RequestID
	tab      *tab
	session  *devtools.Session
	sent     *network.Request
	answered network.Headers
	// awaited is false for what the page does not wait for, such as a picture or a beacon.
	awaited bool
}

// Requests returns those of the current tab that were sent since the last action began, or that were still unanswered then.
// It needs PageOptions.Journal, and keeps the latest 1,000.
func (p *Page) Requests() (requests []Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, r := range p.journal.log {
		// A form that opens a tab is still the action's.
		if r.awaited && (r.tab == p.current || (!r.Earlier && r.Method != http.MethodGet)) {
			requests = append(requests, r.Request)
		}
	}
	return requests
}

// The methods below run under mu.

func (j *journal) forgetRequests() {
	j.loggedBytes, j.stubBodies = 0, nil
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

// add makes room by dropping the oldest request, and first of those that nothing waits for.
func (j *journal) add(r *loggedRequest) {
	if len(j.log) >= maxRoutine {
		oldest := max(0, slices.IndexFunc(j.log, func(old *loggedRequest) bool { return !old.awaited }))
		j.log = slices.Delete(j.log, oldest, oldest+1)
	}
	j.log = append(j.log, r)
}

// logWorker follows a web worker's requests too. Nothing waits for them, and their failures are not the page's.
func (p *Page) logWorker(t *tab, id target.SessionID) {
	var s *devtools.Session
	s = p.browser.conn.Attach(id, func(e devtools.Event) {
		p.update(func() {
			p.logRequest(t, s, e, func(Request, string) {})
			devtools.On(e, network.RequestWillBeSent, func(e *network.EventRequestWillBeSent) { p.journal.openRequest(e.RequestID).awaited = false })
		})
	})
	p.watchNetwork(s)
	devtools.Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

// logRequest tells failed of each request that fails, unless the failure was asked for.
func (p *Page) logRequest(t *tab, s *devtools.Session, e devtools.Event, failed func(r Request, how string)) {
	j := &p.journal
	devtools.On(e, network.RequestWillBeSent, func(e *network.EventRequestWillBeSent) {
		if e.RedirectResponse != nil {
			r := j.openRequest(e.RequestID)
			r.Status, r.answered, r.Ended = int(e.RedirectResponse.Status), e.RedirectResponse.Headers, time.Now()
		}
		document := e.Type == network.ResourceTypeDocument
		// A worker's script has no loader, and its end is reported to the worker.
		fetches := e.Type == network.ResourceTypeFetch || e.Type == network.ResourceTypeXHR || (e.Type == network.ResourceTypeScript && e.LoaderID != "")
		if strings.HasPrefix(e.Request.URL, "http") {
			sent := Request{Method: e.Request.Method, URL: p.Mask(e.Request.URL), Document: document, Began: time.Now()}
			j.add(&loggedRequest{Request: sent, id: e.RequestID, tab: t, session: s, sent: j.affordable(e.Request), awaited: document || fetches})
		}
	})
	devtools.On(e, network.ResponseReceived, func(e *network.EventResponseReceived) {
		r := j.openRequest(e.RequestID)
		r.Status, r.answered, r.Failed = int(e.Response.Status), e.Response.Headers, e.Response.Status >= 400
		if r.Failed && r.sent != nil && !slices.Contains(j.stubbed, r.id) {
			failed(r.Request, fmt.Sprint("answered ", r.Status))
		}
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
		if r.Failed && r.Status == 0 && r.sent != nil && !slices.Contains(j.stubbed, r.id) && !p.offline {
			failed(r.Request, "failed: "+explainNetError(e.ErrorText))
		}
	})
}
