package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"time"

	"webagent/internal/testkit/testsite"
)

type page struct {
	path string
	// targets are clicked in turn.
	targets []string
}

var pages = []page{
	{"/todo/index.html", []string{"Active", "All"}},
	{"/docs/library/stdtypes.html", []string{"Truth Value Testing", "Comparisons"}},
	{"/table?rows=5000", []string{"Refund 3", "Refund 4"}},
}

// clickCounter reports once, at the last click, so that no other step pays for a request.
const clickCounter = `<script>let benchClicks = 0;
addEventListener('click', () => { if (++benchClicks == %d) navigator.sendBeacon('/clicked') }, true)</script>`

const someTodos = `<script>addEventListener('load', () => setTimeout(() => ['Buy milk', 'Water the plants', 'Call the bank'].forEach(text => {
  const field = document.querySelector('#new-todo');
  field.value = text;
  field.dispatchEvent(new Event('change'));
})))</script>`

const lateUpdates = `<!doctype html><p></p><script>const land = () => document.querySelector('p').textContent = 'Landed at ' + Date.now()</script>
<button onclick="fetch('/slow').then(r => r.text()).then(land)">a 300 ms request</button><button onclick="setTimeout(land, 400)">a 400 ms timer</button>`

type site struct {
	*httptest.Server
	clicked chan struct{}
}

func serve() *site {
	s := &site{clicked: make(chan struct{}, 1)}
	routes := http.NewServeMux()
	html := func(pattern string, body func(*http.Request) string) {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			fmt.Fprint(w, body(r), fmt.Sprintf(clickCounter, *stepCount+1))
		})
	}
	folder := func(prefix, folder, page, extra string) {
		routes.Handle(prefix, http.StripPrefix(prefix, http.FileServer(http.Dir(folder))))
		html(prefix+page, func(*http.Request) string {
			text, _ := os.ReadFile(folder + "/" + page)
			return string(text) + extra
		})
	}
	folder("/todo/", *tools+"/peers/node_modules/todomvc/examples/vanillajs", "index.html", someTodos)
	folder("/docs/", *docs, "library/stdtypes.html", "")
	html("/table", func(r *http.Request) string {
		rows, _ := strconv.Atoi(r.FormValue("rows"))
		return "<!doctype html><title>Orders</title><table>" + testsite.Repeat(rows,
			`<tr><td>Order %[1]d<td>Customer %[1]d<td>%[1]d euros<td>0<td><button onclick="parentNode.previousSibling.textContent++">Refund %[1]d</button>`) + "</table>"
	})
	html("/late", func(*http.Request) string { return lateUpdates })
	routes.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) { time.Sleep(300 * time.Millisecond) })
	routes.HandleFunc("/clicked", func(http.ResponseWriter, *http.Request) {
		select {
		case s.clicked <- struct{}{}:
		default:
		}
	})
	s.Server = httptest.NewServer(routes)
	return s
}

func (s *site) forgetClicks() {
	select {
	case <-s.clicked:
	default:
	}
}

func (s *site) sawEveryClick() bool {
	select {
	case <-s.clicked:
		return true
	case <-time.After(5 * time.Second):
		return false
	}
}
