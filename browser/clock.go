package browser

import (
	_ "embed" // For the bundle.
	"fmt"
	"time"

	"github.com/chromedp/cdproto/page"

	"webagent/browser/internal/devtools"
)

//go:embed bundle/clock.js
var clockBundle string

// clockShift is what to add to the real time, in milliseconds. A Duration would overflow at 292 years.
func (o PageOptions) clockShift() int64 {
	if o.Clock.IsZero() {
		return 0
	}
	return o.Clock.UnixMilli() - time.Now().UnixMilli()
}

// Now returns the time as the Page's scripts read it, in their time zone.
func (p *Page) Now() time.Time {
	now := time.UnixMilli(time.Now().UnixMilli() + p.clockShift)
	if zone, err := time.LoadLocation(p.options.TimeZone); err == nil && p.options.TimeZone != "" {
		return now.In(zone)
	}
	return now
}

// setClock gives each document the same shift, so the time runs on through a reload and agrees between tabs.
func (p *Page) setClock(s *devtools.Session) {
	if p.clockShift == 0 {
		return
	}
	source := fmt.Sprintf("(() => {'use strict';\n%s\nbundle.shiftClock(%d)})()", clockBundle, p.clockShift)
	// The observer needs it too, to know a time on the page for the present one.
	for _, world := range []string{"", worldName} {
		devtools.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source, WorldName: world, RunImmediately: new(true)})
	}
}
