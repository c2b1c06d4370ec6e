// Package viewer writes the pages on which people follow the service's runs.
//
// Each view is HTML from a template, which is what keeps page and model text as text. The script only fetches views,
// because a link cannot carry the token, and sends the forms to the API.
package viewer

import (
	"bytes"
	"embed"
	"html/template"
	"strings"
	"sync"

	"webagent/internal/safety/untrusted"
	"webagent/internal/text/render"
	"webagent/loop"
	"webagent/report"
)

// Policy is the Content-Security-Policy of the viewer's page.
const Policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; " +
	"frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types view"

var (
	//go:embed pages/*.html
	sources embed.FS
	//go:embed assets/index.html
	page []byte
	//go:embed assets/*.js
	scripts embed.FS
	//go:embed assets/viewer.css
	style string
)

// Asset is a file that holds nobody's data.
type Asset struct {
	Type    string
	Content []byte
}

// Assets returns them by path.
func Assets() map[string]Asset {
	assets := map[string]Asset{
		"/":                  {"text/html; charset=utf-8", page},
		"/viewer/viewer.css": {"text/css; charset=utf-8", []byte(render.Style() + style)},
	}
	modules, _ := scripts.ReadDir("assets")
	for _, module := range modules {
		script, _ := scripts.ReadFile("assets/" + module.Name())
		assets["/viewer/"+module.Name()] = Asset{"text/javascript; charset=utf-8", script}
	}
	return assets
}

var views = sync.OnceValue(func() *template.Template {
	return template.Must(render.Templates().Funcs(template.FuncMap{
		"outcome": report.Outcome,
		"plural":  render.Plural,
		"deed":    func(kind string) string { return strings.ToUpper(kind[:1]) + strings.ReplaceAll(kind[1:], "_", " ") },
		"plain":   untrusted.Plain,
		"words":   func(status loop.Status) string { return strings.ReplaceAll(string(status), "_", " ") },
	}).ParseFS(sources, "pages/*.html"))
})

func renderPage(name string, data any) ([]byte, error) {
	var text bytes.Buffer
	err := views().ExecuteTemplate(&text, name, data)
	return text.Bytes(), err
}

// Start returns the form that starts a run.
func Start() ([]byte, error) { return renderPage("start.html", nil) }
