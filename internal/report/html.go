package report

import (
	"bytes"
	_ "embed" // For the page and its style.
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
)

var (
	//go:embed report.html
	pageSource string
	//go:embed report.css
	style string
)

var page = template.Must(template.New("report").Funcs(template.FuncMap{
	"style": func() template.CSS { return template.CSS(style) },
	"jpeg": func(image []byte) template.URL {
		return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(image))
	},
	"time": func(seconds float64) string {
		if seconds < 1 {
			return fmt.Sprintf("%.0f ms", seconds*1000)
		}
		return fmt.Sprintf("%.1f s", seconds)
	},
}).Parse(pageSource))

// HTML returns the suite as a page, with what went wrong first.
func (s Suite) HTML() ([]byte, error) {
	order := []Outcome{Broken, Bad, Doubtful, NotRun, Good}
	s.Cases = slices.SortedStableFunc(slices.Values(s.Cases), func(a, b Case) int {
		return slices.Index(order, a.Outcome) - slices.Index(order, b.Outcome)
	})
	var text bytes.Buffer
	err := page.Execute(&text, s)
	return text.Bytes(), err
}
