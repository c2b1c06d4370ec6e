package render

import (
	"bytes"
	"embed"
	"encoding/base64"
	"fmt"
	"html"
	"html/template"
	"slices"
	"strings"
	"sync"
	"time"

	"webagent/internal/safety/urlpassword"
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
		"date":    Date,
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

// Date writes a moment, or nothing if it is not known.
func Date(moment time.Time) string {
	if moment.IsZero() {
		return ""
	}
	return moment.UTC().Format(time.DateTime + " UTC")
}

// Plural returns the form of a regular noun that goes with a count.
func Plural(count int, noun string) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}

func execute(name string, data any) ([]byte, error) {
	var page strings.Builder
	err := pages().ExecuteTemplate(&page, name, data)
	return withoutPasswords(page.String()), err
}

// withoutPasswords masks the URLs in each text and attribute of a finished page, so that no field can be forgotten.
func withoutPasswords(page string) []byte {
	var masked bytes.Buffer
	masked.Grow(len(page))
	for page != "" {
		end := strings.IndexAny(page, `<>"`)
		if end < 0 {
			end = len(page)
		}
		masked.WriteString(maskEscaped(page[:end]))
		next := min(end+1, len(page))
		masked.WriteString(page[end:next])
		page = page[next:]
	}
	return masked.Bytes()
}

func maskEscaped(escaped string) string {
	text := html.UnescapeString(escaped)
	if masked := urlpassword.Mask(text); masked != text {
		return html.EscapeString(masked)
	}
	return escaped
}

// HTML returns the suite as a page, with what went wrong first.
func (s Suite) HTML() ([]byte, error) {
	order := []Outcome{Broken, Bad, Doubtful, NotRun, Good}
	s.Cases = slices.SortedStableFunc(slices.Values(s.Cases), func(a, b Case) int {
		return slices.Index(order, a.Outcome) - slices.Index(order, b.Outcome)
	})
	return execute("suite.html", s)
}
