package browser

import (
	"context"
	_ "embed" // For the bundle.
	"encoding/json"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/page"

	"webagent/browser/internal/devtools"
)

//go:embed bundle/clock.js
var clockBundle string

// clock is in milliseconds, since a Duration would overflow at 292 years. js/clock.js says what each field means.
type clock struct {
	Shift    int64  `json:"shift"`
	FrozenAt *int64 `json:"frozenAt"`
	Advanced *int64 `json:"advanced"`
}

func clockAt(at time.Time) clock {
	if at.IsZero() {
		return clock{}
	}
	return clock{Shift: at.UnixMilli() - time.Now().UnixMilli()}
}

// Now returns the time as the Page's scripts read it, in their time zone.
func (p *Page) Now() time.Time { return locked(p, p.now) }

// SetClock changes the time that scripts read, as PageOptions.Clock does. A frozen clock stands still, though timers go on.
func (p *Page) SetClock(ctx context.Context, at time.Time, frozen bool) error {
	p.turn.Lock()
	defer p.turn.Unlock()
	p.update(func() {
		next := clockAt(at)
		next.Advanced = new(p.clock.advancedBy(0))
		if frozen {
			next.FrozenAt = new(at.UnixMilli())
		}
		p.clock = next
	})
	return inEachSession(ctx, p, p.sendClock)
}

// AdvanceClock moves the time on, and runs the timers that fall due on the way. It knows only of those that were set after a call of SetClock.
func (p *Page) AdvanceClock(ctx context.Context, span time.Duration) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		p.update(func() {
			c := &p.clock
			c.Shift, c.Advanced = c.Shift+span.Milliseconds(), new(c.advancedBy(span))
			if c.FrozenAt != nil {
				c.FrozenAt = new(*c.FrozenAt + span.Milliseconds())
			}
		})
		a.did, a.effective = "Moved the clock on by "+span.String(), true
		return inEachSession(ctx, p, p.sendClock)
	})
}

func (c clock) advancedBy(span time.Duration) int64 {
	if c.Advanced == nil {
		return span.Milliseconds()
	}
	return *c.Advanced + span.Milliseconds()
}

// The methods below run under mu.

func (p *Page) now() time.Time {
	now := time.UnixMilli(time.Now().UnixMilli() + p.clock.Shift)
	if p.clock.FrozenAt != nil {
		now = time.UnixMilli(*p.clock.FrozenAt)
	}
	if zone, err := time.LoadLocation(p.options.TimeZone); err == nil && p.options.TimeZone != "" {
		return now.In(zone)
	}
	return now
}

// sendClock gives each document the same setting, so the time runs on through a reload and agrees between tabs.
func (p *Page) sendClock(s *devtools.Session) devtools.Pending[page.AddScriptToEvaluateOnNewDocumentResult] {
	send := func(c clock, world string) devtools.Pending[page.AddScriptToEvaluateOnNewDocumentResult] {
		setting, _ := json.Marshal(c)
		source := fmt.Sprintf("(() => {'use strict';\n%s\nbundle.setClock(%s)})()", clockBundle, setting)
		return devtools.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source, WorldName: world, RunImmediately: new(true)})
	}
	// The observer needs the date too, to know a time on the page for the present one. Its timers stay real.
	send(clock{Shift: p.clock.Shift, FrozenAt: p.clock.FrozenAt}, worldName)
	return send(p.clock, "")
}
