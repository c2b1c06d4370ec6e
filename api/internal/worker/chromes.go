package worker

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"webagent/browser"
)

// chromeAge is how long a Chrome takes new pages. Sessions may stay on it for as long again.
const chromeAge = time.Hour

var errNoChrome = errors.New("its worker has no browser")

// chromes shares one Chrome among the runs. Chrome grows with use, so an old one is replaced, and ended when its last page closes.
type chromes struct {
	options  browser.Options
	maxPages int
	started  prometheus.Counter
	// newPage is browser.Browser.NewPage, except in a test of its failure.
	newPage func(*browser.Browser, context.Context, browser.PageOptions) (*browser.Page, error)

	mu      sync.Mutex
	current *chrome
}

// chrome's counts are guarded by chromes.mu.
type chrome struct {
	*browser.Browser
	pool         *chromes
	born         time.Time
	opened, open int
}

func (c *chrome) isDead() bool {
	select {
	case <-c.Closed():
		return true
	default:
		return false
	}
}

func (c *chrome) mayKeepPages() bool { return !c.isDead() && time.Since(c.born) < 2*chromeAge }

// open returns a new page, and the Chrome to release after closing it.
func (p *chromes) open(ctx context.Context, options browser.PageOptions) (*chrome, *browser.Page, error) {
	for first := true; ; first = false {
		c, err := p.acquire(ctx)
		if err != nil {
			return nil, nil, err
		}
		page, err := p.newPage(c.Browser, ctx, options)
		if err == nil {
			return c, page, nil
		}
		hung := errors.Is(err, browser.ErrClosed)
		if hung {
			// It gets no more pages. The runs that it already has may be doing well, so it ends only after them.
			p.retire(func(current *chrome) bool { return current == c })
		}
		c.release()
		if !hung || !first {
			return nil, nil, err
		}
	}
}

func (p *chromes) acquire(ctx context.Context) (*chrome, error) {
	p.tidy()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current == nil {
		started, err := browser.Launch(ctx, p.options)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errNoChrome, err)
		}
		p.current = &chrome{Browser: started, pool: p, born: time.Now()}
		p.started.Inc()
	}
	p.current.opened++
	p.current.open++
	return p.current, nil
}

func (c *chrome) release() {
	c.pool.mu.Lock()
	c.open--
	unused := c.open == 0 && c != c.pool.current
	c.pool.mu.Unlock()
	if unused {
		c.Close()
	}
}

func (p *chromes) tidy() {
	p.retire(func(c *chrome) bool { return c.isDead() || c.opened >= p.maxPages || time.Since(c.born) > chromeAge })
}

func (p *chromes) close() { p.retire(func(*chrome) bool { return true }) }

func (p *chromes) retire(due func(*chrome) bool) {
	p.mu.Lock()
	c := p.current
	if c == nil || !due(c) {
		p.mu.Unlock()
		return
	}
	p.current = nil
	c.open++
	p.mu.Unlock()
	c.release()
}
