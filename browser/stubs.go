package browser

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
)

// Stub answers some of a Page's requests in the server's place. A request that the rules on addresses refuse gets no stub.
type Stub struct {
	// Matches must return at once, and must not call the Page.
	Matches func(Request) bool
	// Answer's body may hold references to secrets, which are filled in for a page that may have them.
	Answer Answer
	// Times limits how many requests it answers. Default: all.
	Times int

	used atomic.Int64
}

// Used returns how many requests it has answered.
func (s *Stub) Used() int { return int(s.used.Load()) }

// SetStubs replaces the Page's stubs. Where several match a request, the last one answers.
func (p *Page) SetStubs(ctx context.Context, stubs ...*Stub) error {
	p.turn.Lock()
	defer p.turn.Unlock()
	p.update(func() { p.stubs = slices.Clone(stubs) })
	return inEachSession(ctx, p, p.intercept)
}

// The methods below run under mu.

// stubFor returns nil if the request is to go on.
func (p *Page) stubFor(e *fetch.EventRequestPaused, request Request) *Answer {
	if u, err := url.Parse(e.Request.URL); err != nil || p.offline || p.guard.rules.Check(u) != nil {
		return nil
	}
	intended := headerOf(e.Request, "Access-Control-Request-Method")
	request.Method = cmp.Or(intended, request.Method)
	for _, stub := range slices.Backward(p.stubs) {
		if (stub.Times != 0 && stub.Used() >= stub.Times) || !stub.Matches(request) {
			continue
		}
		answer, origin := stub.Answer, headerOf(e.Request, "Origin")
		switch {
		case intended != "" && answer.Status == 0 && !answer.Abort:
			return nil
		case intended != "":
			allowed := http.Header{"Access-Control-Allow-Methods": {intended}, "Access-Control-Allow-Headers": {headerOf(e.Request, "Access-Control-Request-Headers")}, "Access-Control-Max-Age": {"0"}}
			return &Answer{Status: http.StatusNoContent, Header: readableBy(origin, allowed)}
		}
		stub.used.Add(1)
		if answer.Status != 0 || answer.Abort {
			p.journal.noteStubbed(e.NetworkID, answer.Body)
		}
		if filled, err := p.fillBody(string(answer.Body), answer.Header.Get("Content-Type"), cmp.Or(origin, originOf(e.Request.URL))); err == nil {
			answer.Body = []byte(filled)
		}
		answer.Header = readableBy(origin, answer.Header)
		return &answer
	}
	return nil
}

// readableBy lets a page on another origin read an answer, as the server that is stood in for would.
func readableBy(origin string, header http.Header) http.Header {
	if origin == "" || header.Get("Access-Control-Allow-Origin") != "" {
		return header
	}
	all := http.Header{"Access-Control-Allow-Origin": {origin}, "Access-Control-Allow-Credentials": {"true"}}
	for name, values := range header {
		all[name] = values
		all.Add("Access-Control-Expose-Headers", name)
	}
	return all
}

func (j *journal) noteStubbed(id network.RequestID, body []byte) {
	if j.stubBodies == nil || len(j.stubBodies) >= maxRoutine {
		j.stubBodies = map[network.RequestID][]byte{}
	}
	j.stubBodies[id] = body // Chrome has it only if the page reads it.
	j.stubbed = append(j.stubbed[max(0, len(j.stubbed)-maxRoutine+1):], id)
}
