package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"webagent/internal/safety/netguard"
	"webagent/internal/safety/secrets"
)

const (
	// maxAnswerBytes limits an answer that is read for a check.
	maxAnswerBytes = 8 << 20
	maxRedirects   = 20
)

// Call is a request of the caller's own. Its headers and its body may hold references to secrets.
type Call struct {
	Method, URL string
	Header      http.Header
	Body        string
}

// Send makes a call beside the page: with the Page's cookies, headers and rules on addresses, but past its stubs, and offline too.
// It follows redirects, and keeps the cookies that they set. Secrets are masked in the Answer.
func (p *Page) Send(ctx context.Context, call Call) (Answer, error) {
	p.turn.Lock()
	defer p.turn.Unlock()
	transport := netguard.NewTransport(p.options.rules())
	defer transport.CloseIdleConnections()
	if p.options.IgnoreCertificateErrors {
		transport.AcceptAnyCertificate()
	}
	left := navigationLimit
	for hops := range maxRedirects {
		if err := p.permitCall(ctx, call); err != nil {
			return Answer{}, err
		}
		began := time.Now()
		limited, cancel := context.WithTimeout(ctx, left)
		answer, err := p.sendOnce(limited, transport, call)
		cancel()
		left -= time.Since(began)
		if err != nil {
			return Answer{}, p.explainCall(ctx, call, err)
		}
		next, redirected := call.redirectedBy(answer)
		if !redirected {
			answer = p.maskedAnswer(answer)
			answer.RedirectedTo = when(hops > 0, p.Mask(call.URL))
			return answer, nil
		}
		call = next
	}
	return Answer{}, refuse(Unreachable, "%s redirects in a circle.", p.Mask(call.URL))
}

func (p *Page) sendOnce(ctx context.Context, transport http.RoundTripper, call Call) (Answer, error) {
	request, err := p.requestFor(ctx, call)
	if err != nil {
		return Answer{}, err
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	for _, c := range response.Cookies() {
		if err := p.keepCookie(ctx, request.URL, c); isFatal(err) {
			return Answer{}, err
		}
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes+1))
	if len(body) > maxAnswerBytes {
		return Answer{}, refuse(Invalid, "The answer is over the limit of 8 MiB: ask for less.")
	}
	return Answer{Status: response.StatusCode, Header: response.Header, Body: body}, err
}

// requestFor fills the secrets in for each address anew, so that no redirect carries one to a host that may not have it.
func (p *Page) requestFor(ctx context.Context, call Call) (*http.Request, error) {
	origin := originOf(call.URL)
	body, unfit := p.fillBody(call.Body, call.Header.Get("Content-Type"), origin)
	request, err := http.NewRequestWithContext(ctx, call.Method, call.URL, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"User-Agent": {p.browser.userAgent}, "Accept": {"application/json, */*;q=0.8"}}
	if p.options.Locale != "" {
		request.Header.Set("Accept-Language", p.options.Locale)
	}
	if password, _ := request.URL.User.Password(); request.URL.User != nil {
		request.SetBasicAuth(request.URL.User.Username(), password)
	}
	for _, h := range p.options.Headers {
		if h.appliesTo(request.URL) {
			request.Header.Set(h.Name, h.Value)
		}
	}
	cookies, err := p.cookieHeader(ctx, call.URL)
	if cookies != "" {
		request.Header.Set("Cookie", cookies)
	}
	for name := range call.Header {
		value, err := p.vault.Fill(call.Header.Get(name), origin)
		request.Header.Set(name, value)
		unfit = cmp.Or(unfit, err)
	}
	if unfit != nil {
		return nil, refuse(Refused, "Nothing was sent to %s: %s.", request.URL.Host, secrets.ForRequests(unfit))
	}
	return request, err
}

// fillBody escapes each secret for the kind of body that it stands in.
func (p *Page) fillBody(body, contentType, origin string) (filled string, err error) {
	return secrets.Reference.ReplaceAllStringFunc(body, func(reference string) string {
		value, failure := p.vault.Fill(reference, origin)
		err = cmp.Or(err, failure)
		switch quoted, _ := json.Marshal(value); {
		case strings.Contains(contentType, "json"):
			return string(quoted[1 : len(quoted)-1])
		case strings.Contains(contentType, "x-www-form-urlencoded"):
			return url.QueryEscape(value)
		}
		return value
	}), err
}

// redirectedBy goes on as a browser would. The caller's own headers stay with the origin that they were meant for.
func (c Call) redirectedBy(answer Answer) (next Call, redirected bool) {
	from, _ := url.Parse(c.URL)
	to, err := from.Parse(answer.Header.Get("Location"))
	if err != nil || answer.Status/100 != 3 || answer.Status == http.StatusNotModified || answer.Header.Get("Location") == "" {
		return c, false
	}
	next = Call{Method: c.Method, URL: to.String(), Header: http.Header{}, Body: c.Body}
	for name, values := range c.Header {
		if name == "Content-Type" || originOf(c.URL) == originOf(next.URL) {
			next.Header[name] = values
		}
	}
	if answer.Status == http.StatusSeeOther || (answer.Status < http.StatusSeeOther && c.Method == http.MethodPost) {
		next.Method, next.Body = http.MethodGet, ""
		next.Header.Del("Content-Type")
	}
	return next, true
}

func (p *Page) explainCall(ctx context.Context, call Call, err error) error {
	if _, worded := errors.AsType[*ActionError](err); worded || errors.Is(err, ErrClosed) || ctx.Err() != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	if refusal, ok := errors.AsType[*netguard.Refusal](err); ok {
		return refuse(Refused, "The request was refused, because %v.", refusal)
	}
	why := explainDialError(err)
	if errors.Is(err, context.DeadlineExceeded) {
		why = "no answer in " + navigationLimit.String()
	}
	address, _, _ := strings.Cut(call.URL, "?")
	return refuse(Unreachable, "%s", p.Mask(call.Method+" "+address+" failed: "+why+"."))
}

func (p *Page) maskedAnswer(answer Answer) Answer {
	for _, values := range answer.Header {
		for i := range values {
			values[i] = p.Mask(values[i])
		}
	}
	answer.Body = []byte(p.Mask(string(answer.Body)))
	return answer
}
