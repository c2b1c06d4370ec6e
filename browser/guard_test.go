package browser

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"webagent/internal/testkit/testsite"
)

// escapes are the ways for a page to reach OUT, a server off the allow-list.
var escapes = map[string]string{
	"image":                  `Object.assign(new Image, {src: 'OUT'})`,
	"redirected image":       `Object.assign(new Image, {src: '/bounce'})`,
	"fetch":                  `fetch('OUT', {mode: 'no-cors'})`,
	"redirected fetch":       `fetch('/bounce', {mode: 'no-cors'})`,
	"beacon":                 `navigator.sendBeacon('OUT')`,
	"redirected beacon":      `navigator.sendBeacon('/bounce')`,
	"prefetch":               `add('link', {rel: 'prefetch', href: 'OUT'})`,
	"redirected prefetch":    `add('link', {rel: 'prefetch', href: '/bounce'})`,
	"frame":                  `add('iframe', {src: 'OUT'})`,
	"redirected frame":       `add('iframe', {src: '/bounce'})`,
	"image in other's frame": `add('iframe', {src: 'OTHER/picture'})`,
	"popup":                  `open('OUT')`,
	"redirected popup":       `open('/bounce', '', 'noopener')`,
	"script navigation":      `location = 'OUT'`,
	"redirected navigation":  `location = '/bounce'`,
	"meta navigation":        `add('meta', {httpEquiv: 'refresh', content: '0;url=OUT'})`,
	"redirected meta":        `add('meta', {httpEquiv: 'refresh', content: '0;url=/bounce'})`,
	"worker":                 `new Worker('/worker.js')`,
	"shared worker":          `new SharedWorker('/worker.js')`,
	"service worker":         `navigator.serviceWorker.register('/worker.js')`,
	"WebSocket":              `new WebSocket('OUT'.replace('http', 'ws'))`,
	"HTTPS":                  `fetch('SECURE', {mode: 'no-cors'})`,
	"secure WebSocket":       `new WebSocket('SECURE'.replace('http', 'ws'))`,
}

// outside counts connections, so that not even a handshake goes unnoticed.
type outside struct {
	plain, secure string
	connections   atomic.Int64
	requests      chan struct{}
}

func serveOutside(t *testing.T) *outside {
	o := &outside{requests: make(chan struct{}, 100)}
	for _, address := range []*string{&o.plain, &o.secure} {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { o.requests <- struct{}{} }))
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		server.Config.ConnState = func(net.Conn, http.ConnState) { o.connections.Add(1) }
		if address == &o.secure {
			server.StartTLS()
		} else {
			server.Start()
		}
		t.Cleanup(server.Close)
		*address = server.URL + "/"
	}
	return o
}

func allowing(site *testsite.Site) []string { return []string{site.URL, site.Other} }

func TestNoRequestLeavesTheAllowList(t *testing.T) {
	shorten(t, &screenNavigations, false)
	for _, guarded := range []bool{true, false} {
		t.Run(fmt.Sprint("guarded=", guarded), func(t *testing.T) {
			for name, script := range escapes {
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					tryToEscape(t, script, guarded)
				})
			}
		})
	}
}

func tryToEscape(t *testing.T, script string, guarded bool) {
	out := serveOutside(t)
	site := testsite.Serve(t, pages{
		"/": `<script>const add = (tag, props) => document.body.append(Object.assign(document.createElement(tag), props));
			function go() {` + strings.NewReplacer("OUT", out.plain, "SECURE", out.secure).Replace(script) + `}</script><button onclick=go()>Go</button>`,
		"/bounce":  http.RedirectHandler(out.plain, http.StatusTemporaryRedirect),
		"/picture": `<img src="` + out.plain + `">`,
		"/worker.js": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprintf(w, "fetch(%q, {mode: 'no-cors'})", out.plain)
		},
	})
	options := PageOptions{IgnoreCertificateErrors: true}
	if guarded {
		options.Allow = allowing(site)
	}
	f := blank(t, chrome, options)
	f.ok(f.Navigate(f.ctx, site.URL))
	_, _ = f.Click(f.ctx, f.ref("Go"), ClickOptions{})
	if !guarded {
		select {
		case <-out.requests:
		case <-time.After(30 * time.Second):
			t.Fatal("with no guard the request did not arrive, so this case shows nothing")
		}
		return
	}
	// Chrome does not speculate through a proxy at all.
	if !strings.Contains(script, "speculation") {
		if err := f.until(f.ctx, 20*time.Second, func() bool { return f.guard.failures["127.0.0.1"] != nil }); err != nil {
			t.Fatal("the proxy was never asked:", err)
		}
	}
	if n := out.connections.Load(); n > 0 {
		t.Fatalf("%d connections got through", n)
	}
}

func TestWebRTCSendsNoDatagram(t *testing.T) {
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	f := open(t, `<script>const peer = new RTCPeerConnection({iceServers: [{urls: 'stun:`+socket.LocalAddr().String()+`'}]});
		peer.onicegatheringstatechange = () => document.body.append(peer.iceGatheringState);
		peer.createDataChannel('x'); peer.setLocalDescription()</script><body>`, PageOptions{Allow: []string{"localhost:1", "127.0.0.1"}})
	f.ok(f.Wait(f.ctx, 10*time.Second, "complete"))
	if _, err := socket.WriteTo([]byte("end"), socket.LocalAddr()); err != nil {
		t.Fatal(err)
	}
	first := make([]byte, 100)
	if n, _, _ := socket.ReadFrom(first); string(first[:n]) != "end" {
		t.Fatal("a datagram arrived")
	}
}

func TestTheModelIsToldWhatWasRefusedAndKeepsItsPage(t *testing.T) {
	f := open(t, pages{
		"/": `<input aria-label=Note> <a href=OTHER/x>Link</a> <a href=/bounce>Redirect</a> <a href=OTHER/x target=_blank>Popup</a>
			<button onclick="fetch('OTHER/x').catch(() => {})">Load</button>`,
		"/bounce": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "https://"+strings.Replace(r.Host, "127.0.0.1", "localhost", 1), http.StatusFound)
		},
	}, PageOptions{Allow: []string{"127.0.0.1"}}).fill("Note", "kept")
	for _, name := range []string{"Link", "Redirect", "Popup"} {
		f.refused(Refused, "localhost:", "not on the user's allow-list")(f.Click(f.ctx, f.ref(name), ClickOptions{}))
		f.shows(`value="kept"`, "!Tabs")
	}
	f.refused(Refused, "allow-list")(f.Navigate(f.ctx, f.site.Other))
	for range 2 {
		f.click("Load").says("a request was refused, because localhost:")
	}
	closed := httptest.NewServer(nil)
	closed.Close()
	for _, address := range []string{closed.URL, strings.Replace(closed.URL, "http", "https", 1)} {
		f.refused(Unreachable, "nothing is listening there")(f.Navigate(f.ctx, address))
	}
}

func TestAllowedHTTPSPassesThroughTheProxy(t *testing.T) {
	out := serveOutside(t)
	f := blank(t, chrome, PageOptions{Allow: []string{out.secure}, IgnoreCertificateErrors: true})
	f.ok(f.Navigate(f.ctx, out.secure))
	if len(out.requests) == 0 {
		t.Fatal("no request arrived")
	}
}

func TestPrivateAddressesCanBeRefused(t *testing.T) {
	for _, screened := range []bool{true, false} {
		shorten(t, &screenNavigations, screened)
		out := serveOutside(t)
		f := blank(t, chrome, PageOptions{RefusePrivate: true})
		for _, address := range []string{out.plain, out.secure, strings.Replace(out.plain, "127.0.0.1", "app.localhost", 1), strings.Replace(out.plain, "127.0.0.1", "0x7f.1", 1)} {
			f.refused(Refused, "is a private address")(f.Navigate(f.ctx, address))
		}
		if out.connections.Load() > 0 {
			t.Fatal("a connection got through")
		}
	}
}
