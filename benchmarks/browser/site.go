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
	title, path string
	// app names one of the view audit's apps, if the page is there and not on our own site.
	app string
	// targets are clicked in turn. Each click changes the DOM.
	targets []string
}

func table(rows int) page {
	return page{title: fmt.Sprintf("%d rows", rows), path: fmt.Sprint("/table?rows=", rows), targets: []string{"Refund 3", "Refund 4"}}
}

var pages = []page{
	{title: "TodoMVC", path: "/todo/index.html", targets: []string{"Add one"}},
	{title: "stdtypes.html", path: "/docs/library/stdtypes.html", targets: []string{"Add one"}},
	table(5000),
	{title: "MUI's grid", app: "mui", path: "/?page=orders", targets: []string{"Go to next page", "Go to previous page"}},
	{title: "Gentelella's table", app: "gentelella", path: "/1/production/tables_dynamic", targets: []string{"Next", "Previous"}},
}

// counter puts a button at the top of a page that others wrote.
const counter = `<script>document.body.insertAdjacentHTML('afterbegin',
  '<p style="position: relative; z-index: 9"><button onclick="nextSibling.textContent++">Add one</button><span>0</span></p>')</script>`

const someTodos = `<script>addEventListener('load', () => setTimeout(() => ['Buy milk', 'Water the plants', 'Call the bank'].forEach(text => {
  const field = document.querySelector('#new-todo');
  field.value = text;
  field.dispatchEvent(new Event('change'));
})))</script>`

const lateUpdates = `<!doctype html><p></p><script>const land = () => document.querySelector('p').textContent = 'Landed at ' + Date.now()</script>
<button onclick="fetch('/slow').then(r => r.text()).then(land)">a 300 ms request</button><button onclick="setTimeout(land, 400)">a 400 ms timer</button>`

func serve() *httptest.Server {
	routes := http.NewServeMux()
	html := func(pattern string, body func(*http.Request) string) {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			fmt.Fprint(w, body(r))
		})
	}
	folder := func(prefix, folder, page, extra string) {
		routes.Handle(prefix, http.StripPrefix(prefix, http.FileServer(http.Dir(folder))))
		html(prefix+page, func(*http.Request) string {
			text, _ := os.ReadFile(folder + "/" + page)
			return string(text) + extra + counter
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
	return httptest.NewServer(routes)
}
