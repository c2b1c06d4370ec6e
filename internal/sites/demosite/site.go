// Package demosite is a small shop to try the agent on. Its state shows what was really done.
package demosite

import (
	"embed"
	"encoding/json"
	"html/template"
	"maps"
	"net"
	"net/http"
	"sync"
	"time"
)

// The shop's one account.
const (
	Email    = "demo@shop.test"
	Password = "teapot42"
)

//go:embed pages
var files embed.FS

var pages = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(files, "pages/*.html")) })

// State is all that has been done in the shop.
type State struct {
	// Basket maps a product's name to its quantity.
	Basket   map[string]int `json:"basket"`
	SignedIn bool           `json:"signed_in"`
	Orders   []Order        `json:"orders"`
}

// Site is one shop with one customer, so each run gets a Site of its own.
type Site struct {
	routes *http.ServeMux

	mu      sync.Mutex
	state   State
	session string // The cookie of the browser that signed in.
	flash   string
}

// New returns a shop in which nothing has been done.
func New() *Site {
	s := &Site{routes: http.NewServeMux(), state: State{Basket: map[string]int{}}}
	for pattern, handle := range map[string]http.HandlerFunc{
		"GET /{$}": s.listProducts, "GET /products/{slug}": s.showProduct, "POST /products/{slug}": s.addToBasket,
		"GET /basket": s.showBasket, "POST /basket/{slug}": s.changeBasket,
		"GET /login": s.showLogin, "POST /login": s.signIn, "POST /logout": s.signOut,
		"GET /checkout": s.showCheckout, "POST /checkout": s.placeOrder, "GET /orders": s.listOrders,
		"GET /help":  func(w http.ResponseWriter, r *http.Request) { s.render(w, r, http.StatusOK, "help", "Help", nil) },
		"GET /state": func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(s.state) },
		"POST /reset": func(http.ResponseWriter, *http.Request) {
			s.state, s.session, s.flash = State{Basket: map[string]int{}}, "", ""
		},
		"GET /shop.css": func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, "pages/shop.css") },
		"/":             s.notFound,
	} {
		s.routes.Handle(pattern, handle)
	}
	return s
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, 64<<10)
	_ = r.ParseForm() // Before the lock, which a slow client must not hold.
	s.mu.Lock()
	defer s.mu.Unlock()
	s.routes.ServeHTTP(w, r)
}

// State returns a copy of the shop's state.
func (s *Site) State() State {
	s.mu.Lock()
	defer s.mu.Unlock()
	return State{maps.Clone(s.state.Basket), s.state.SignedIn, append([]Order{}, s.state.Orders...)}
}

// Listen serves the shop at address until stop is called.
func (s *Site) Listen(address string) (url string, stop func(), err error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return "", nil, err
	}
	server := &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	return "http://" + listener.Addr().String(), func() { _ = server.Close() }, nil
}

func (s *Site) render(w http.ResponseWriter, r *http.Request, status int, page, title string, data any) {
	items := 0
	for _, quantity := range s.state.Basket {
		items += quantity
	}
	flash := ""
	if status != http.StatusNotFound { // A browser's request for an icon must not use it up.
		flash, s.flash = s.flash, ""
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = pages().ExecuteTemplate(w, page, map[string]any{
		"Title": title, "Items": items, "SignedIn": s.isSignedIn(r), "Flash": flash, "Query": r.FormValue("q"), "Page": data,
	})
}

func (s *Site) redirect(w http.ResponseWriter, r *http.Request, path, flash string) {
	s.flash = flash
	http.Redirect(w, r, path, http.StatusSeeOther)
}

func (s *Site) notFound(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, http.StatusNotFound, "missing", "Page not found", nil)
}
