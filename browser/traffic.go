package browser

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"webagent/browser/internal/devtools"
	"webagent/internal/safety/netguard"
)

const maxRoutine = 1000

// traffic follows the requests made during an action. Page.mu guards it.
// Fetches are waited for by the hook, which knows who started them.
type traffic struct {
	requests map[network.RequestID]*request
	// routine holds the requests and errors seen between actions, which no action is blamed for.
	routine map[string]bool
	// visited holds the addresses that actions have fetched.
	visited map[string]bool
	// loads counts the requests that have ended. A picture or a font changes the page with no mutation.
	loads    int
	document struct {
		loader cdp.LoaderID
		status int64
	}
}

type request struct {
	name, host string
	main       bool // It is for the tab's next document.
	blocking   bool // The page cannot go on without it: a script or a style sheet.
}

func newTraffic() traffic {
	return traffic{requests: map[network.RequestID]*request{}, routine: map[string]bool{}, visited: map[string]bool{}}
}

func (t *traffic) isRoutine(name string, acting bool) bool {
	if !acting {
		if len(t.routine) >= maxRoutine {
			clear(t.routine)
		}
		t.routine[name] = true
	}
	return t.routine[name]
}

func (t *traffic) blocked() bool {
	for _, r := range t.requests {
		if r.blocking {
			return true
		}
	}
	return false
}

func (t *traffic) documentStatus(loader cdp.LoaderID) int64 {
	if t.document.loader == loader {
		return t.document.status
	}
	return 0
}

// onTrafficEvent runs under mu.
func (p *Page) onTrafficEvent(t *tab, s *devtools.Session, e devtools.Event) {
	requests := p.traffic.requests
	devtools.On(e, network.RequestWillBeSent, func(e *network.EventRequestWillBeSent) {
		p.noteRequest(t, e)
		main := e.Type == network.ResourceTypeDocument && e.FrameID == t.main.id
		if main {
			t.posted = e.Request.Method != http.MethodGet
		}
		if main && t == p.current {
			clear(requests) // The old document's requests end without a word.
		}
		blocking := e.Type == network.ResourceTypeScript || e.Type == network.ResourceTypeStylesheet
		if !blocking && !slices.Contains([]network.ResourceType{network.ResourceTypeDocument, network.ResourceTypeFetch, network.ResourceTypeXHR}, e.Type) {
			return
		}
		address, _, _ := strings.Cut(p.Mask(e.Request.URL), "?")
		if name := e.Request.Method + " " + address; (main || !p.traffic.isRoutine(name, p.activity.acting)) && t == p.current {
			// A worker's script has no loader, and its end is reported to the worker.
			requests[e.RequestID] = &request{name: name, host: hostOf(e.Request.URL), main: main, blocking: blocking && e.LoaderID != "" && e.FrameID == t.main.id}
		}
	})
	devtools.On(e, network.ResponseReceived, func(e *network.EventResponseReceived) {
		p.activity.answerWrite(e.RequestID, int(e.Response.Status))
		if e.Type == network.ResourceTypeDocument && e.FrameID == t.main.id {
			p.traffic.document.loader, p.traffic.document.status = e.LoaderID, e.Response.Status
		} else if f := p.frames[e.FrameID]; f != nil && e.Type == network.ResourceTypeDocument && e.Response.MimeType == "application/pdf" {
			f.pdf = e.Response.URL
		} else if r := requests[e.RequestID]; r != nil && e.Response.Status >= 400 {
			p.problem(fmt.Sprintf("%s answered %d", r.name, e.Response.Status))
		}
	})
	devtools.On(e, network.LoadingFinished, func(e *network.EventLoadingFinished) {
		p.traffic.loads++
		delete(requests, e.RequestID)
	})
	devtools.On(e, network.LoadingFailed, func(e *network.EventLoadingFailed) {
		p.traffic.loads++
		if !e.Canceled {
			p.activity.answerWrite(e.RequestID, 0)
		}
		if r := requests[e.RequestID]; r != nil && !e.Canceled {
			p.noteFailure(r, e.ErrorText)
		}
		delete(requests, e.RequestID)
		for _, f := range p.frames {
			// A download or an empty answer leaves the old document in place.
			if e.Canceled && string(f.loader) == string(e.RequestID) {
				f.navigating = false
			}
		}
	})
	devtools.On(e, fetch.RequestPaused, func(e *fetch.EventRequestPaused) {
		if !p.screen(t, s, e) {
			p.passOn(s, e)
		}
	})
	devtools.On(e, fetch.AuthRequired, func(e *fetch.EventAuthRequired) {
		devtools.Send(s, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{
			RequestID: e.RequestID, AuthChallengeResponse: &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseCancelAuth},
		})
	})
}

// noteFailure runs under mu.
func (p *Page) noteFailure(r *request, code string) {
	refusal, refused := errors.AsType[*netguard.Refusal](p.guard.causeOf(r.host, code))
	why := p.guard.explainFailure(r.host, code)
	if r.main {
		p.activity.refusal, p.activity.failure = refusal, why
	}
	if refused {
		p.noteRefusal(refusal)
	} else {
		p.problem(r.name + " failed: " + why)
	}
}

// intercept runs under mu. A service worker would answer before a stub could.
func (p *Page) intercept(s *devtools.Session) devtools.Pending[cdp.Empty] {
	devtools.Send(s, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: len(p.stubs) > 0})
	if patterns := p.patterns(); patterns != nil {
		return devtools.Send(s, fetch.Enable, fetch.EnableParams{Patterns: patterns, HandleAuthRequests: new(true)})
	}
	return devtools.Send(s, fetch.Disable, cdp.Empty{})
}

// patterns pause the requests that may need a stub, extra headers or screening. Each hop of a redirect is judged anew.
func (p *Page) patterns() []*fetch.RequestPattern {
	patterns := p.options.Tap.patterns()
	if len(p.stubs) > 0 {
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: "*"})
	}
	if p.options.isGuarded() && screenNavigations {
		patterns = append(patterns, &fetch.RequestPattern{ResourceType: network.ResourceTypeDocument})
	}
	for _, h := range p.options.Headers {
		name := (&url.URL{Host: strings.ToLower(h.Host)}).Hostname()
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: "*" + name + "*"})
	}
	return patterns
}

// withHeaders returns the request's headers with those that are meant for its host, or nil if there are none.
func withHeaders(r *network.Request, extra []Header) []*fetch.HeaderEntry {
	u, err := url.Parse(r.URL)
	if err != nil {
		return nil
	}
	var headers []*fetch.HeaderEntry
	for _, h := range extra {
		if h.appliesTo(u) {
			headers = append(headers, &fetch.HeaderEntry{Name: h.Name, Value: h.Value})
		}
	}
	if headers == nil {
		return nil
	}
	for name, value := range r.Headers {
		if !slices.ContainsFunc(headers, func(h *fetch.HeaderEntry) bool { return strings.EqualFold(h.Name, name) }) {
			headers = append(headers, &fetch.HeaderEntry{Name: name, Value: fmt.Sprint(value)})
		}
	}
	return headers
}

var netErrors = map[string]string{
	"NAME_NOT_RESOLVED":        "there is no such host",
	"CONNECTION_REFUSED":       "nothing is listening there",
	"CONNECTION_TIMED_OUT":     "the host does not answer",
	"INTERNET_DISCONNECTED":    "this machine is offline",
	"EMPTY_RESPONSE":           "the server closed the connection",
	"TOO_MANY_REDIRECTS":       "it redirects in a circle",
	"UNSAFE_PORT":              "browsers refuse that port",
	"SSL_PROTOCOL_ERROR":       "the server does not speak HTTPS",
	"CERT_AUTHORITY_INVALID":   "its certificate is not trusted",
	"CERT_COMMON_NAME_INVALID": "its certificate is for another host",
	"CERT_DATE_INVALID":        "its certificate is out of date",
	"INVALID_AUTH_CREDENTIALS": "it asks for a user name and password",
}

func explainNetError(code string) string {
	if plain, ok := netErrors[strings.TrimPrefix(code, "net::ERR_")]; ok {
		return plain
	}
	return code
}
