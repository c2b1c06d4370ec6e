// Package netguard is the proxy that all of a browser context's traffic goes through, and the rules that it enforces.
//
// Intercepting requests in the browser misses workers, WebSockets and a popup's first request. A proxy misses none.
package netguard

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
)

// Proxy is an HTTP proxy on loopback.
type Proxy struct {
	// Address is its host and port.
	Address string

	dialer    dialer
	report    func(host string, err error)
	transport *Transport
	server    *http.Server
	stop      context.CancelFunc
}

// Start runs a proxy. report hears of each request that is refused or fails, before the browser does.
func Start(rules Rules, report func(host string, err error)) (*Proxy, error) {
	return start(newDialer(rules), report)
}

var silent = log.New(io.Discard, "", 0) // The usual log would print addresses, which may hold secrets.

func start(d dialer, report func(string, error)) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Proxy{Address: listener.Addr().String(), dialer: d, transport: newTransport(d), report: report, stop: stop}
	p.server = &http.Server{Handler: http.HandlerFunc(p.serve), ErrorLog: silent, BaseContext: func(net.Listener) context.Context { return ctx }}
	go func() { _ = p.server.Serve(listener) }()
	return p, nil
}

// ProbeStatus answers a request for ProbeURL that came by way of the proxy, and not straight to it.
const ProbeStatus = http.StatusNoContent

// ProbeURL is an address with which to find out whether a client uses the proxy.
func (p *Proxy) ProbeURL() string { return "http://" + p.Address + "/probe" }

// Close ends the proxy and every connection through it.
func (p *Proxy) Close() {
	p.stop()
	_ = p.server.Close()
	p.transport.CloseIdleConnections()
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	target := *r.URL
	if r.Method == http.MethodConnect {
		target.Scheme = "https"
	}
	if target.Host == "" {
		http.Error(w, "This is a proxy.", http.StatusBadRequest)
	} else if r.RequestURI == p.ProbeURL() {
		w.WriteHeader(ProbeStatus)
	} else if err := p.dialer.rules.Check(&target); err != nil {
		p.fail(w, r, err)
	} else if r.Method == http.MethodConnect {
		p.tunnel(w, r, &target)
	} else {
		w.Header()["Content-Type"] = nil // Guessing a missing type is the browser's business.
		(&httputil.ReverseProxy{
			Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
			Transport: p.transport, FlushInterval: -1, ErrorLog: silent, ErrorHandler: p.fail,
		}).ServeHTTP(w, r)
	}
}

// fail drops a plain request's connection, because an error page of ours would pass for the site's.
func (p *Proxy) fail(w http.ResponseWriter, r *http.Request, err error) {
	if r.Context().Err() == nil {
		p.report(r.URL.Hostname(), err)
	}
	if r.Method != http.MethodConnect {
		panic(http.ErrAbortHandler)
	}
	w.WriteHeader(http.StatusForbidden)
}

func (p *Proxy) tunnel(w http.ResponseWriter, r *http.Request, target *url.URL) {
	far, err := p.dialer.dial(r.Context(), target)
	if err != nil {
		p.fail(w, r, err)
		return
	}
	defer far.Close()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	if _, err := io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	ended := make(chan error, 2)
	go func() { ended <- p.forward(far, near, buffered, target) }()
	go func() { _, err := io.Copy(near, far); ended <- err }()
	select {
	case <-ended:
	case <-r.Context().Done():
	}
}

func (p *Proxy) forward(far io.Writer, near net.Conn, sent io.Reader, target *url.URL) error {
	if p.dialer.rules.RefuseSockets {
		socket, whole := opensSocket(near, sent)
		if socket {
			refusal := &Refusal{Host: target.Host, Socket: true}
			p.report(target.Hostname(), refusal)
			return refusal
		}
		sent = whole
	}
	_, err := io.Copy(far, sent)
	return err
}
