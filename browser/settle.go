package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"webagent/browser/internal/devtools"
)

// How long each kind of work is waited for. Every wait ends as soon as the work does.
var (
	navigationLimit = 25 * time.Second // Until the server answers.
	parseLimit      = 10 * time.Second // From then until the document is whole.
	requestLimit    = 5 * time.Second  // The action's requests, timers and scripts together.
	startupLimit    = 3 * time.Second  // The same for a new document, which often opens a request that never ends.
	frameLimit      = 3 * time.Second
	loadLimit       = 1500 * time.Millisecond // Pictures, which only delay the load event.
	announceLimit   = time.Second             // Between asking for a navigation or a window and its start.
	downloadLimit   = 30 * time.Second
)

type settled struct {
	Waited, Unfinished, Download bool
	Unread                       int
	Printout                     *printout
}

// settle waits for what the action started. Each round can start more: a request, then a redirect, then a script.
func (p *Page) settle(ctx context.Context, target *world) error {
	var top *world
	var deadline time.Time
	for range 12 {
		if err := p.awaitLoads(ctx); err != nil {
			return err
		}
		now, err := p.topWorld(ctx)
		if now != top {
			top, deadline = now, time.Now().Add(requestLimit)
			if top != p.last.world {
				deadline = time.Now().Add(startupLimit)
			}
		}
		var results map[*world]settled
		asked := p.askedFor()
		if left := max(time.Until(deadline), 50*time.Millisecond); err == nil {
			results, err = everywhere[settled](ctx, p, left, func(w *world) scriptCall {
				return p.send(w, "settle", left.Milliseconds(), w == top || w == target)
			})
		}
		if errors.Is(err, errGone) || (errors.Is(err, errNoAnswer) && p.isNavigating()) {
			continue
		}
		if err != nil {
			return err
		}
		// The page's own limit has run on while a person was asked.
		if p.askedFor() != asked {
			deadline = time.Now().Add(requestLimit)
			continue
		}
		if again, err := p.needsAnotherRound(ctx, results, deadline); err != nil || !again {
			return err
		}
	}
	return nil
}

func (p *Page) needsAnotherRound(ctx context.Context, results map[*world]settled, deadline time.Time) (bool, error) {
	var all settled
	for w, r := range results {
		w.unread = r.Unread
		if r.Printout != nil {
			p.update(func() { p.activity.printout = r.Printout })
		}
		all = settled{Waited: all.Waited || r.Waited, Unfinished: all.Unfinished || r.Unfinished, Download: all.Download || r.Download}
	}
	if all.Download {
		if _, err := p.atMost(ctx, time.Until(deadline), func() bool { return p.activity.downloads > 0 }); err != nil {
			return false, err
		}
	}
	if _, err := p.atMost(ctx, downloadLimit, func() bool { return !p.isDownloading() }); err != nil {
		return false, err
	}
	hadScripts := locked(p, p.traffic.blocked)
	loaded, err := p.atMost(ctx, time.Until(deadline), func() bool { return !p.traffic.blocked() })
	if err != nil {
		return false, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.activity.stalled = p.activity.stalled || all.Unfinished || !loaded || (hadScripts && time.Now().After(deadline))
	t := p.current
	if t == nil || t.main.requested || t.main.navigating || t.main.parsing || len(p.activity.popups) > 0 {
		return true, nil
	}
	if _, asked := results[t.main.world]; !asked {
		return true, nil
	}
	// One frame's work may have set off another's.
	return time.Now().Before(deadline) && (hadScripts || p.framesLoading(t) || (all.Waited && len(results) > 1)), nil
}

// atMost is until for work that may never end.
func (p *Page) atMost(ctx context.Context, limit time.Duration, ready func() bool) (bool, error) {
	err := p.until(ctx, limit, ready)
	if errors.Is(err, errNoAnswer) {
		return false, nil
	}
	return err == nil, err
}

func (p *Page) framesLoading(t *tab) bool {
	for _, f := range p.frames {
		if f.tab == t && f.parent != nil && !f.unprompted && (f.requested || f.navigating || f.parsing) {
			return true
		}
	}
	return false
}

func (p *Page) isNavigating() bool {
	return locked(p, func() bool { return p.current != nil && p.current.main.navigating && !p.current.crashed })
}

// awaitLoads waits for the windows, documents and frames that the action asked for.
func (p *Page) awaitLoads(ctx context.Context) error {
	began, err := p.atMost(ctx, announceLimit, func() bool {
		return len(p.activity.popups) == 0 && (p.current == nil || !p.current.main.requested)
	})
	if err != nil {
		return err
	}
	if !began {
		p.update(func() {
			p.activity.popups = nil
			for _, t := range p.tabs {
				t.main.requested = false
			}
		})
	}
	if err := p.ready(ctx); err != nil {
		return err
	}
	t := p.currentTab()
	gone := func() bool { return !slices.Contains(p.tabs, t) || t.main.navigating }
	if _, err := p.atMost(ctx, frameLimit, func() bool { return gone() || !p.framesLoading(t) }); err != nil {
		return err
	}
	if _, err := p.atMost(ctx, loadLimit, func() bool { return gone() || !t.main.loading }); err != nil {
		return err
	}
	p.update(func() {
		for _, f := range p.frames {
			// What has not come by now is not waited for again.
			f.loading = false
			if f.parent != nil && f.navigating {
				f.unprompted = true
			} else if f.parent != nil {
				f.idle()
			}
		}
	})
	return p.ready(ctx)
}

// ready waits until there is a current tab whose document can be asked.
func (p *Page) ready(ctx context.Context) error {
	if p.currentTab() == nil {
		if err := p.openTab(ctx); err != nil {
			return err
		}
	}
	main := func(busy func(*frame) bool) func() bool {
		return func() bool { return p.current == nil || p.current.crashed || !busy(p.current.main) }
	}
	arrived, err := p.atMost(ctx, navigationLimit, main(func(f *frame) bool { return f.navigating }))
	if err != nil {
		return err
	}
	parsed, err := p.atMost(ctx, parseLimit, main(func(f *frame) bool { return f.parsing }))
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	t := p.current
	if t == nil {
		return nil
	}
	if !arrived {
		devtools.Send(t.session, page.StopLoading, cdp.Empty{})
		p.problem("the next page did not come in " + navigationLimit.String() + ", so loading was stopped")
	}
	if !arrived || !parsed {
		t.main.idle()
		p.activity.stalled = !parsed
	}
	if t.crashed {
		return errNoAnswer
	}
	return nil
}
