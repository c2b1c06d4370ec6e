package render

import (
	"encoding/base64"
	"html/template"
	"net/http"
	"slices"
)

// Evidence is what may explain why a step failed.
type Evidence struct {
	Console, Requests []string
	// Before is a JPEG of the page as the action BeforeStep began.
	Before     []byte
	BeforeStep string
	// Baseline, Actual and Difference are the PNGs of a comparison.
	Baseline, Actual, Difference []byte
}

// Picture is an image, with a name for its file.
type Picture struct {
	Name, Caption string
	Content       []byte
}

// Source returns it for an img element.
func (p Picture) Source() template.URL {
	return template.URL("data:" + http.DetectContentType(p.Content) + ";base64," + base64.StdEncoding.EncodeToString(p.Content))
}

// Pictures returns those of a step with Evidence, in the order of reading.
func (s Step) Pictures() []Picture {
	e := s.Evidence
	if e == nil {
		return nil
	}
	return slices.DeleteFunc([]Picture{
		{"before.jpg", "Before " + e.BeforeStep, e.Before}, {"after.jpg", "When the step failed", s.Screenshot},
		{"baseline.png", "The baseline", e.Baseline}, {"actual.png", "This run", e.Actual}, {"difference.png", "The difference, in red", e.Difference},
	}, func(p Picture) bool { return len(p.Content) == 0 })
}

// FailurePictures begins with the one that says most, since GitLab shows only the first.
func (c Case) FailurePictures() (all []Picture) {
	for _, s := range c.Steps {
		pictures := s.Pictures()
		slices.Reverse(pictures)
		all = append(all, pictures...)
	}
	return all
}
