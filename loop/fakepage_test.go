package loop

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"webagent/browser"
)

// fakeStepper stands in for the page stepper under `go test -short`. Without that flag, the same tests run in real Chrome.
// A method that it lacks panics.
type fakeStepper struct {
	page
	url    string
	guests int
}

var stepperElements = []browser.Element{{Ref: "e1", Role: "button", Name: "More"}, {Ref: "e2", Role: "button", Name: "Dead"}}

func (f *fakeStepper) view() browser.View {
	content := fmt.Sprint("Guests: ", f.guests)
	text := fmt.Sprintf("<page url=%q title=\"Test\">\n%s\n[e1] button \"More\" [e2] button \"Dead\"\n</page>", f.url, content)
	return browser.View{URL: f.url, Title: "Test", Text: text, Elements: stepperElements, Content: content, Controls: 2, Tabs: 1}
}

func (*fakeStepper) Files() []string         { return nil }
func (*fakeStepper) KeepsDownloads() bool    { return false }
func (*fakeStepper) Secrets() []string       { return nil }
func (*fakeStepper) Now() time.Time          { return time.Now() }
func (*fakeStepper) Mask(text string) string { return text }

func (f *fakeStepper) Observe(ctx context.Context) (browser.View, error) {
	return f.view(), context.Cause(ctx)
}

func (*fakeStepper) Element(ref string) (browser.Element, bool) {
	for _, e := range stepperElements {
		if e.Ref == ref {
			return e, true
		}
	}
	return browser.Element{}, false
}

func (f *fakeStepper) Navigate(ctx context.Context, address string) (browser.Outcome, error) {
	if address == "/" {
		address = f.url
	}
	if _, err := browser.ParseURL(address); err != nil {
		return browser.Outcome{}, &browser.ActionError{Cause: browser.Invalid, Message: err.Error()}
	}
	f.url, f.guests = strings.TrimSuffix(address, "/")+"/", 1
	return browser.Outcome{Summary: "Opened " + f.url + ".", View: f.view(), Changed: true, NewDocument: true}, context.Cause(ctx)
}

func (f *fakeStepper) Click(_ context.Context, ref string, _ browser.ClickOptions) (browser.Outcome, error) {
	target, known := f.Element(ref)
	if !known {
		return browser.Outcome{View: f.view()}, &browser.ActionError{Cause: browser.Stale, Message: "There is no element " + ref + "."}
	}
	if target.Name == "Dead" {
		return browser.Outcome{Summary: `Clicked button "Dead". Nothing changed.`, Target: target, View: f.view()}, nil
	}
	f.guests++
	reported, err := http.Head(fmt.Sprint(f.url, "report?value=", f.guests))
	if err != nil {
		return browser.Outcome{}, err
	}
	defer reported.Body.Close()
	return browser.Outcome{Summary: fmt.Sprintf(`Clicked button "More". New text: "Guests: %d".`, f.guests), Target: target, View: f.view(), Changed: true}, nil
}

// ClickAt knows one point, which is on the button "More" in the real page.
func (f *fakeStepper) ClickAt(ctx context.Context, x, y float64, options browser.ClickOptions) (browser.Outcome, error) {
	if x == 20 && y == 60 {
		return f.Click(ctx, "e1", options)
	}
	return browser.Outcome{Summary: "Clicked the page. Nothing changed.", View: f.view()}, nil
}

func (f *fakeStepper) FindElements(_ context.Context, text string) (string, []browser.Element, error) {
	if content := f.view().Content; strings.Contains(content, text) {
		return "1 match:\n" + content, nil, nil
	}
	return "No match on this page.", nil, nil
}

func (*fakeStepper) Screenshot(context.Context, bool) ([]byte, error) { return []byte("\xff\xd8"), nil }

func (f *fakeStepper) ReadWith(context.Context, browser.ReadOptions) (string, error) {
	return f.view().Content, nil
}

func (f *fakeStepper) Wait(ctx context.Context, duration time.Duration, _ string) (browser.Outcome, error) {
	select {
	case <-time.After(duration):
		return browser.Outcome{Summary: "Waited. Nothing changed.", View: f.view()}, nil
	case <-ctx.Done():
		return browser.Outcome{}, context.Cause(ctx)
	}
}
