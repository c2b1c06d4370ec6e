package netguard

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/url"
	"time"
)

// Transport sends the requests that its rules allow. Any other fails with a *Refusal.
type Transport struct {
	rules Rules
	inner *http.Transport
}

// NewTransport holds requests of webagent's own to the same rules as a browser's.
func NewTransport(rules Rules) *Transport { return newTransport(newDialer(rules)) }

func newTransport(d dialer) *Transport {
	inner := &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 8, IdleConnTimeout: time.Minute}
	if d.rules.RefusePrivate {
		inner.DialContext = func(ctx context.Context, _, address string) (net.Conn, error) {
			return d.dial(ctx, &url.URL{Scheme: ctx.Value(schemeKey{}).(string), Host: address})
		}
	} else {
		// Many proxies tunnel to port 443 only, so plain requests are handed on as they are.
		inner.Proxy = func(r *http.Request) (*url.URL, error) { return d.upstream(r.URL) }
		inner.DialContext = func(ctx context.Context, _, address string) (net.Conn, error) {
			return dialer{upstream: func(*url.URL) (*url.URL, error) { return nil, nil }}.dial(ctx, &url.URL{Host: address})
		}
	}
	return &Transport{d.rules, inner}
}

// schemeKey tells the dialer which of the user's proxies applies.
type schemeKey struct{}

// RoundTrip implements http.RoundTripper.
func (t *Transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := t.rules.Check(r.URL); err != nil {
		return nil, err
	}
	r = r.Clone(context.WithValue(r.Context(), schemeKey{}, r.URL.Scheme))
	if t.rules.RefuseAPI {
		r.Header.Set(AgentHeader, "1")
	}
	response, err := t.inner.RoundTrip(r)
	if err == nil && t.rules.RefuseAPI && response.StatusCode == http.StatusForbidden && response.Header.Get(AgentHeader) != "" {
		_ = response.Body.Close()
		return nil, &Refusal{Host: r.URL.Host, API: true}
	}
	return response, err
}

// CloseIdleConnections releases the connections that no request is using.
func (t *Transport) CloseIdleConnections() { t.inner.CloseIdleConnections() }

// AcceptAnyCertificate is for a user who has asked to ignore certificate errors. Call it before the first request.
func (t *Transport) AcceptAnyCertificate() {
	t.inner.TLSClientConfig = &tls.Config{InsecureSkipVerify: true}
}
