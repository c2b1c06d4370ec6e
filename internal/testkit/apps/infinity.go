package apps

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"sync/atomic"
)

// ErrNoCheckout is what starting an app of WebArena-Infinity fails with when WEBAGENT_INFINITY is not set.
var ErrNoCheckout = errors.New("set WEBAGENT_INFINITY to a checkout of WebArena-Infinity at commit 1ca77813")

var (
	iconFont = []byte("https://fonts.googleapis.com/icon?family=Material+Icons")
	webFonts = regexp.MustCompile(`(<link [^>]*|@import url\(')https://fonts\.googleapis\.com[^>\n]*>?`)
)

// infinity serves an app of WebArena-Infinity. Its own server listens on every interface, and gives away the tasks' verifiers.
func infinity(_ context.Context, name string, site *Site) error {
	checkout := os.Getenv("WEBAGENT_INFINITY")
	if checkout == "" {
		return ErrNoCheckout
	}
	dir := filepath.Join(checkout, "apps", name)
	index, err := os.ReadFile(filepath.Join(dir, "index.html"))
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	// Without this font, each icon is drawn as its name, which breaks the layout.
	if bytes.Contains(index, iconFont) {
		icons, err := installed("material-icons")
		if err != nil {
			return err
		}
		mux.Handle("GET /icons/", http.StripPrefix("/icons", files(filepath.Join(icons, "public"))))
		index = bytes.ReplaceAll(index, iconFont, []byte("/icons/filled.css"))
	}
	for _, path := range []string{"/{$}", "/index.html"} {
		mux.Handle("GET "+path, withoutWebFonts("text/html", index))
	}
	sheets, _ := filepath.Glob(filepath.Join(dir, "css", "*.css"))
	for _, sheet := range sheets {
		text, err := os.ReadFile(sheet)
		if err != nil {
			return err
		}
		mux.Handle("GET /css/"+filepath.Base(sheet), withoutWebFonts("text/css", text))
	}
	mux.Handle("GET /js/", http.StripPrefix("/js", files(filepath.Join(dir, "js"))))
	mux.HandleFunc("GET /favicon.ico", noContent)
	mux.HandleFunc("GET /api/events", idleEvents)
	keepState(mux)
	return site.serve(mux)
}

func withoutWebFonts(mediaType string, text []byte) http.HandlerFunc {
	text = webFonts.ReplaceAll(text, nil)
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
		_, _ = w.Write(text)
	}
}

// keepState holds the copy of its state that the page sends after each change.
func keepState(mux *http.ServeMux) {
	var state atomic.Pointer[[]byte]
	mux.HandleFunc("PUT /api/state", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil || !json.Valid(body) {
			http.Error(w, "invalid JSON", http.StatusBadRequest)
			return
		}
		state.Store(&body)
		writeJSON(w, http.StatusOK, `{"status":"ok"}`)
	})
	mux.HandleFunc("GET /api/state", func(w http.ResponseWriter, r *http.Request) {
		body := state.Load()
		if body == nil {
			http.NotFound(w, r)
			return
		}
		writeJSON(w, http.StatusOK, string(*body))
	})
}

func idleEvents(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache")
	_, _ = io.WriteString(w, "data: connected\n\n")
	_ = http.NewResponseController(w).Flush()
	<-r.Context().Done()
}
