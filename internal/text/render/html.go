package render

import (
	"bytes"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"sync"
)

var (
	//go:embed *.html
	sources embed.FS
	//go:embed report.css
	style string
)

// Style returns the style sheet of the templates.
func Style() string { return style }

// maxIndent is how many levels the style sheet has classes for.
const maxIndent = 5

// Templates returns a fresh set of them, to add others to.
func Templates() *template.Template {
	return template.Must(template.New("report").Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(style) },
		"jpeg": func(image []byte) template.URL {
			return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(image))
		},
		"time":    Time,
		"add":     func(a, b int) int { return a + b },
		"indent":  func(depth int) int { return min(depth, maxIndent) },
		"percent": func(part, whole float64) string { return fmt.Sprintf("%.2f%%", 100*part/max(whole, 1e-12)) },
	}).ParseFS(sources, "*.html"))
}

var pages = sync.OnceValue(Templates)

// Time writes a length of time.
func Time(seconds float64) string {
	if seconds < 1 {
		return fmt.Sprintf("%.0f ms", seconds*1000)
	}
	return fmt.Sprintf("%.1f s", seconds)
}

// Plural returns the form of a regular noun that goes with a count.
func Plural(count int, noun string) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}

func execute(name string, data any) ([]byte, error) {
	var text bytes.Buffer
	err := pages().ExecuteTemplate(&text, name, data)
	return text.Bytes(), err
}

// HTML returns the suite as a page, with what went wrong first.
func (s Suite) HTML() ([]byte, error) {
	order := []Outcome{Broken, Bad, Doubtful, NotRun, Good}
	s.Cases = slices.SortedStableFunc(slices.Values(s.Cases), func(a, b Case) int {
		return slices.Index(order, a.Outcome) - slices.Index(order, b.Outcome)
	})
	return execute("suite.html", s)
}
