// Package testsite serves pages on loopback for tests, and collects what those pages report.
package testsite

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Prelude begins every page. report is synchronous, so a report has arrived by the time its action ends.
const Prelude = `<!doctype html><meta charset="utf-8"><title>Test</title><link rel="icon" href="data:,"><script>
const $ = selector => document.querySelector(selector);
var report = value => {
  const request = new XMLHttpRequest();
  request.open('GET', '/report?value=' + encodeURIComponent(value), false);
  request.send();
};</script>`

// Pages maps a path to HTML, to a func(*http.Request) string that returns HTML, or to an http.HandlerFunc.
// OTHER in the HTML stands for the same server under another site's name.
type Pages map[string]any

// Site is a running server.
type Site struct {
	// URL and Other are the server as 127.0.0.1 and as localhost, which a browser takes for different sites.
	URL, Other string

	mu      sync.Mutex
	reports []string
}

// Serve runs a site until the test ends. pages is Pages, or the HTML of the only page.
func Serve(t testing.TB, pages any) *Site {
	routes, ok := pages.(Pages)
	if !ok {
		routes = Pages{"/": pages}
	}
	s := &Site{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.answer(w, r, routes[r.URL.Path]) }))
	s.URL = "http://" + server.Listener.Addr().String()
	s.Other = strings.Replace(s.URL, "127.0.0.1", "localhost", 1)
	server.Start()
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return s
}

func (s *Site) answer(w http.ResponseWriter, r *http.Request, page any) {
	if r.URL.Path == "/report" {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.reports = append(s.reports, r.FormValue("value"))
		return
	}
	if render, ok := page.(func(*http.Request) string); ok {
		page = render(r)
	}
	switch page := page.(type) {
	case string:
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, Prelude, strings.ReplaceAll(page, "OTHER", s.Other))
	case func(http.ResponseWriter, *http.Request):
		page(w, r)
	case http.Handler:
		page.ServeHTTP(w, r)
	default:
		http.NotFound(w, r)
	}
}

// Reports returns what the pages have reported, in order.
func (s *Site) Reports() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.reports)
}

// Repeat joins n copies of format, each given its number from 0 as %[1]d.
func Repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// Holds checks that text has each of parts, and none of those that start with "!".
func Holds(t testing.TB, text any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(fmt.Sprint(text), absent) == negated {
			t.Errorf("want %q in\n%v", part, text)
		}
	}
}
