package browser

import (
	"context"
	"net/http"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"webagent/browser/internal/devtools"
)

// Tap stands between a Page and the network. Its functions must return at once, and must not call the Page.
type Tap struct {
	// Before may answer a request in the server's place. With nil, the request goes on.
	Before func(Request) *Answer
	// After is given the server's answer to each request other than a GET.
	After func(Request, Answer)
}

// Answer is a server's, or one that stands in for it.
type Answer struct {
	// Status is 0 to let the request go on to the server.
	Status int
	Header http.Header
	Body   []byte
	// Abort makes the request fail, as if the connection had broken.
	Abort bool
	// Delay holds the request back first.
	Delay time.Duration
	// RedirectedTo is where the answer to Page.Send has come from, if that was elsewhere.
	RedirectedTo string
}

func (t *Tap) patterns() (patterns []*fetch.RequestPattern) {
	if t != nil && t.Before != nil {
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: "*"})
	}
	if t != nil && t.After != nil {
		for _, kind := range []network.ResourceType{network.ResourceTypeDocument, network.ResourceTypeFetch, network.ResourceTypeXHR} {
			patterns = append(patterns, &fetch.RequestPattern{ResourceType: kind, RequestStage: fetch.RequestStageResponse})
		}
	}
	return patterns
}

// passOn runs under mu, for a request that the browser has paused and the guard has no objection to.
func (p *Page) passOn(s *devtools.Session, e *fetch.EventRequestPaused) {
	tap := p.options.Tap
	request := Request{Method: e.Request.Method, URL: p.Mask(e.Request.URL), Document: e.ResourceType == network.ResourceTypeDocument}
	if e.ResponseStatusCode != 0 || e.ResponseErrorReason != "" {
		go overhear(s, e, request, tap.After)
		return
	}
	send := func() {
		devtools.Send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID, Headers: withHeaders(e.Request, p.options.Headers)})
	}
	var answer *Answer
	if tap != nil && tap.Before != nil {
		answer = tap.Before(request)
	}
	if answer == nil {
		answer = p.stubFor(e, request)
	}
	if answer == nil {
		send()
		return
	}
	if answer.Abort {
		send = func() {
			devtools.Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonConnectionReset})
		}
	} else if answer.Status != 0 {
		params := fetch.FulfillRequestParams{RequestID: e.RequestID, ResponseCode: int64(answer.Status), Body: answer.Body}
		for name, values := range answer.Header {
			for _, value := range values {
				params.ResponseHeaders = append(params.ResponseHeaders, &fetch.HeaderEntry{Name: name, Value: value})
			}
		}
		send = func() { devtools.Send(s, fetch.FulfillRequest, params) }
	}
	time.AfterFunc(answer.Delay, send)
}

func overhear(s *devtools.Session, e *fetch.EventRequestPaused, request Request, tell func(Request, Answer)) {
	defer devtools.Send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
	if request.Method == http.MethodGet || e.ResponseStatusCode == 0 {
		return
	}
	answer := Answer{Status: int(e.ResponseStatusCode), Header: http.Header{}}
	for _, h := range e.ResponseHeaders {
		answer.Header.Add(h.Name, h.Value)
	}
	ctx, cancel := context.WithTimeout(context.Background(), navigationLimit)
	defer cancel()
	// A redirect has no body to give.
	if body, err := reply(ctx, devtools.Send(s, fetch.GetResponseBody, fetch.GetResponseBodyParams{RequestID: e.RequestID})); err == nil {
		answer.Body = body.Body
	}
	tell(request, answer)
}
