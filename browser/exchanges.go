package browser

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"webagent/browser/internal/devtools"
)

// maxLoggedBytes bounds the bodies that the journal holds on to.
const maxLoggedBytes = 16 << 20

// Exchange is a request with what it carried, and what came back. Secrets are masked in all of it.
type Exchange struct {
	Request
	// Header has those that the page set, and not its cookies.
	Header http.Header
	// Body is nil if it is not known, as for a file or a body over 256 KiB.
	Body *string
	// Answer has no Body unless that was asked for, and Chrome still has it.
	Answer Answer
}

// KeepAnswers has Chrome hold on to the bodies of answers from now on, for Exchanges.
func (p *Page) KeepAnswers(ctx context.Context) error {
	p.turn.Lock()
	defer p.turn.Unlock()
	p.update(func() { p.keepsAnswers = true })
	return inEachSession(ctx, p, p.watchNetwork)
}

// Exchanges returns the requests of every kind that were sent since the last action began, and that match.
// It needs PageOptions.Journal. matches must not call the Page.
func (p *Page) Exchanges(ctx context.Context, matches func(Request) bool, withAnswers bool) (all []Exchange, err error) {
	var logged []loggedRequest
	var stubbed map[network.RequestID][]byte
	p.update(func() {
		stubbed = maps.Clone(p.journal.stubBodies)
		for _, r := range p.journal.log {
			if !r.Earlier && matches(r.Request) {
				logged = append(logged, *r)
			}
		}
	})
	for _, r := range logged {
		e := Exchange{Request: r.Request, Header: p.maskedHeader(r.sent.Headers), Answer: Answer{Status: r.Status, Header: p.maskedHeader(r.answered)}}
		if body := bodyOf(r.sent); !r.sent.HasPostData || len(body) > 0 {
			e.Body = new(p.Mask(string(body)))
		}
		// Chrome keeps one body for all the hops of a redirect: the last.
		if body, is := stubbed[r.id]; is && withAnswers && r.Status != 0 {
			e.Answer.Body = append([]byte{}, p.Mask(string(body))...)
		} else if withAnswers && r.Status != 0 && r.Status/100 != 3 {
			answer, err := ask(ctx, p, r.session, network.GetResponseBody, network.GetResponseBodyParams{RequestID: r.id})
			if isFatal(err) {
				return nil, err
			} else if err == nil {
				e.Answer.Body = append([]byte{}, p.Mask(string(answer.Body))...)
			}
		}
		all = append(all, e)
	}
	return all, nil
}

func (p *Page) maskedHeader(headers network.Headers) http.Header {
	all := http.Header{}
	for name, value := range headers {
		all[http.CanonicalHeaderKey(name)] = strings.Split(p.Mask(fmt.Sprint(value)), "\n")
	}
	return all
}

// The methods below run under mu.

// watchNetwork spares Chrome the keeping of bodies, unless they will be read.
func (p *Page) watchNetwork(s *devtools.Session) devtools.Pending[cdp.Empty] {
	each := int64(1)
	if p.keepsAnswers {
		each = maxAnswerBytes
	}
	return devtools.Send(s, network.Enable, network.EnableParams{MaxTotalBufferSize: new(4 * each), MaxResourceBufferSize: &each, MaxPostDataSize: new(int64(maxBodyBytes))})
}

// affordable drops a request's body once an action has sent too many.
func (j *journal) affordable(sent *network.Request) *network.Request {
	for _, entry := range sent.PostDataEntries {
		j.loggedBytes += len(entry.Bytes)
	}
	if j.loggedBytes > maxLoggedBytes {
		sent.PostDataEntries = nil
	}
	return sent
}
