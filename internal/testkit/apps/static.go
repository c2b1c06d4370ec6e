package apps

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"path/filepath"
	"time"
)

// sameOriginOnly stops the browser from fetching the web fonts, videos and maps that some pages ask other hosts for.
const sameOriginOnly = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"

// serve makes handler the site.
func (s *Site) serve(handler http.Handler) error {
	listener, err := net.Listen("tcp", "127.0.0.1:"+cmp.Or(s.place.Port, "0"))
	if err != nil {
		return err
	}
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", sameOriginOnly)
		handler.ServeHTTP(w, r)
	})}
	go func() { _ = server.Serve(listener) }()
	s.onStop(func() { _ = server.Close() })
	s.URL = "http://" + listener.Addr().String()
	return nil
}

// static serves an installed app's public folder.
func static(_ context.Context, name string, site *Site) error {
	dir, err := installed(name)
	if err != nil {
		return err
	}
	return site.serve(files(filepath.Join(dir, "public")))
}

// files serves a folder. Like most static hosts, it finds page.html at /page.
func files(dir string) *http.ServeMux {
	root := http.Dir(dir)
	exists := func(path string) bool {
		file, err := root.Open(path)
		return err == nil && file.Close() == nil
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/favicon.ico", noContent)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if !exists(r.URL.Path) && exists(r.URL.Path+".html") {
			r = r.Clone(r.Context())
			r.URL.Path += ".html"
		}
		http.FileServer(root).ServeHTTP(w, r)
	})
	return mux
}

func noContent(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) }

func writeJSON(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write([]byte(body))
}
