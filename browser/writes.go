package browser

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"webagent/browser/internal/wire"
	"webagent/internal/safety/hosts"
	"webagent/internal/text/tokens"
)

const (
	// maxBodyBytes is the largest body that Chrome is asked to report.
	maxBodyBytes = 256 << 10
	maxWrites    = 20
	// unpromptedMark is the function through which the hook sends a request that no action is behind.
	unpromptedMark = "webagentUnprompted"
)

// Write is a request to the page's own site that an action caused, and that may have changed something there.
type Write struct {
	// Request is its method and its address without the query: POST https://shop.test/orders.
	Request string
	// Status is 0 if no answer had come when the action ended.
	Status int
	// Failed says that the status is 400 or more, or that the request did not get through.
	Failed bool
	// Digest is the same for the same write, whatever tokens and time it carries. Shape also ignores all values that look random.
	// They can be compared only within one process, and are 0 if the body is not known: a file, or over 256 KB.
	Digest, Shape uint64
}

// sentWrite is a Write whose action is still under way.
type sentWrite struct {
	Write
	id     network.RequestID
	script bool
}

// The methods below run under mu.

func (p *Page) noteRequest(t *tab, e *network.EventRequestWillBeSent) {
	a, r := &p.activity, e.Request
	if e.RedirectResponse != nil {
		a.answerWrite(e.RequestID, int(e.RedirectResponse.Status))
		return
	}
	script := e.Type == network.ResourceTypeFetch || e.Type == network.ResourceTypeXHR
	if e.Type == network.ResourceTypeDocument && e.FrameID == t.main.id {
		a.arrival = e.LoaderID
	}
	// What a new document sends as it starts is its own business.
	if !a.acting || (script && e.LoaderID == a.arrival) || (!script && e.Type != network.ResourceTypeDocument) || isUnprompted(e.Initiator) || !p.isOwnSite(t, e) {
		return
	}
	if r.Method == http.MethodGet {
		// A page that asks for something new without waiting for the answer has only reported the click.
		if script && p.traffic.isFirstVisit(r.URL) {
			a.writes = slices.DeleteFunc(a.writes, func(w sentWrite) bool { return w.script && w.Status == 0 && !w.Failed })
		}
		return
	}
	write, writes := wire.AsWrite(wire.Request{Method: r.Method, URL: r.URL, ContentType: headerOf(r, "Content-Type"), Body: bodyOf(r)}, p.now())
	if address, _, _ := strings.Cut(p.Mask(r.URL), "?"); writes && len(a.writes) < maxWrites {
		a.writes = append(a.writes, sentWrite{Write{Request: r.Method + " " + tokens.Shorten(address, 40), Digest: write.Digest, Shape: write.Shape}, e.RequestID, script})
	}
}

// isOwnSite holds for a form wherever it is sent, since the visitor goes there too.
func (p *Page) isOwnSite(t *tab, e *network.EventRequestWillBeSent) bool {
	site, main := hosts.Site(e.Request.URL), e.Type == network.ResourceTypeDocument && e.FrameID == t.main.id
	f := p.frames[e.FrameID]
	return main || site == hosts.Site(t.main.url) || (f != nil && f == p.activity.frame && site == hosts.Site(f.url))
}

// answerWrite takes 0 for a request that did not get through.
func (a *activity) answerWrite(id network.RequestID, status int) {
	if i := slices.IndexFunc(a.writes, func(w sentWrite) bool { return w.id == id }); i >= 0 {
		w := &a.writes[i]
		// The page that a form is redirected to says nothing of the write. A 307 or a 308 sends the write itself on.
		if w.Status == 0 || w.Status == 307 || w.Status == 308 {
			w.Status, w.Failed = status, status == 0 || status >= 400
		}
	}
}

func (a *activity) sentWrites() (writes []Write) {
	for _, w := range a.writes {
		writes = append(writes, w.Write)
	}
	return writes
}

// isFirstVisit goes by the address as it is, so one that only defeats a cache counts as new.
func (t *traffic) isFirstVisit(address string) bool {
	if len(t.visited) >= maxRoutine {
		clear(t.visited)
	}
	first := !t.visited[address]
	t.visited[address] = true
	return first
}

func isUnprompted(initiator *network.Initiator) bool {
	return initiator != nil && initiator.Stack != nil && slices.ContainsFunc(initiator.Stack.CallFrames, func(f *runtime.CallFrame) bool { return f.FunctionName == unpromptedMark })
}

func headerOf(r *network.Request, name string) string {
	for key, value := range r.Headers {
		if strings.EqualFold(key, name) {
			return fmt.Sprint(value)
		}
	}
	return ""
}

// bodyOf returns nil if Chrome has left all or part of the body out.
func bodyOf(r *network.Request) []byte {
	if r.HasPostData && len(r.PostDataEntries) == 0 {
		return nil
	}
	body := []byte{}
	for _, entry := range r.PostDataEntries {
		if len(entry.Bytes) == 0 {
			return nil
		}
		body = append(body, entry.Bytes...)
	}
	return body
}
