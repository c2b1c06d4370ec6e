package browser

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"webagent/internal/safety/untrusted"
)

const (
	maxWait = 2 * time.Minute
	// recheckEvery bounds how late text is noticed when it shows through a style or in a child frame.
	recheckEvery = 250 * time.Millisecond
)

// Wait leaves the page to itself for the given time, at most two minutes.
// With text it returns as soon as the page shows that, and fails if it never does.
func (p *Page) Wait(ctx context.Context, duration time.Duration, text string) (Outcome, error) {
	duration = min(max(duration, 0), maxWait)
	return p.perform(ctx, waiting, func(a *action) error {
		a.did = fmt.Sprintf("Waited %.4g s", duration.Seconds())
		if text == "" {
			_, err := p.atMost(ctx, duration, func() bool { return false })
			return err
		}
		for deadline := p.workTime().Add(duration); ; {
			began := p.workTime()
			shown, err := p.shows(ctx, text)
			if shown {
				a.did, a.effective = "The page shows "+untrusted.Quote(text), true
				return nil
			}
			if err == nil && !p.workTime().Before(deadline) {
				return refuse(TimedOut, "%s did not appear in %.4g s.", untrusted.Quote(text), duration.Seconds())
			}
			if err == nil {
				err = p.nextChange(ctx, min(deadline.Sub(p.workTime()), recheckEvery), p.workTime().Sub(began))
			}
			if err != nil && (!errors.Is(err, errGone) || !p.workTime().Before(deadline)) {
				return err
			}
		}
	})
}

func (p *Page) shows(ctx context.Context, text string) (bool, error) {
	if err := p.ready(ctx); err != nil {
		return false, err
	}
	results, err := everywhere[bool](ctx, p, 0, func(w *world) scriptCall { return p.send(w, "shows", text) })
	for _, shown := range results {
		if shown {
			return true, nil
		}
	}
	return false, err
}

// nextChange waits for the page to change, after a rest that keeps a busy page from being searched all the time.
func (p *Page) nextChange(ctx context.Context, limit, rest time.Duration) error {
	if _, err := p.atMost(ctx, min(rest, limit), func() bool { return false }); err != nil {
		return err
	}
	top, err := p.topWorld(ctx)
	if err != nil {
		return err
	}
	return p.run(ctx, top, "nextChange", max(limit-rest, 0).Milliseconds())
}

// Busy reports whether the page's markup says that it is working, as a spinner does.
func (p *Page) Busy(ctx context.Context) bool {
	p.turn.Lock()
	defer p.turn.Unlock()
	return p.looksBusy(ctx)
}

func (p *Page) looksBusy(ctx context.Context) bool {
	busy, _ := everywhere[bool](ctx, p, 0, func(w *world) scriptCall { return p.send(w, "showsBusy") })
	return slices.Contains(slices.Collect(maps.Values(busy)), true)
}
