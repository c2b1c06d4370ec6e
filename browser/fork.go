package browser

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/chromedp/cdproto/target"
)

// Fork opens a Page with tabs of its own, which works side by side with p. It has p's cookies, storage,
// options and limits. Close it before p.
func (p *Page) Fork(ctx context.Context) (*Page, error) {
	b, root := p.browser, cmp.Or(p.root, p)
	fork := b.newPage(locked(p, func() PageOptions { return p.options }))
	fork.root, fork.id, fork.inbox, fork.guard = root, p.id, p.inbox, newGuard(p.guard.rules, p.guard.proxy)
	fork.clock, fork.credentials = locked(p, func() clock { return p.clock }), p.credentials
	b.mu.Lock()
	root.forks = append(root.forks, fork)
	b.mu.Unlock()
	if err := fork.openTab(ctx); err != nil {
		fork.Close()
		return nil, err
	}
	return fork, nil
}

// rejoin closes a fork's tabs, and leaves to its root what checks and the login state need, and the requests that are held.
func (p *Page) rejoin() {
	b, root := p.browser, p.root
	b.mu.Lock()
	root.forks = slices.DeleteFunc(root.forks, func(fork *Page) bool { return fork == p })
	var held heldRequests
	p.update(func() { held, p.held.waiting, p.held.senders = p.held, nil, nil })
	root.update(func() {
		root.held.waiting = append(root.held.waiting, held.waiting...)
		for id := range held.senders {
			root.noteSender(id)
		}
	})
	b.mu.Unlock()
	p.shutAll()
	origins := locked(p, func() map[string]bool { return maps.Clone(p.origins) })
	root.update(func() {
		for origin := range origins {
			root.noteOrigin(origin)
		}
	})
	root.turn.Lock()
	defer root.turn.Unlock()
	root.kept, p.kept = append(root.kept, p.kept...), nil
}

func (p *Page) shutAll() {
	p.update(func() {
		for len(p.tabs) > 0 {
			p.shut(p.tabs[0])
		}
	})
}

// The methods below run under Browser.mu.

func (p *Page) family() []*Page { return append([]*Page{p}, p.forks...) }

// ownerOf says which of a context's Pages a new tab belongs to.
func (p *Page) ownerOf(info *target.Info) *Page {
	if len(p.forks) == 0 {
		return p
	}
	// A tab that a middle click opens has no opener.
	for _, owns := range []func(*Page) bool{
		func(each *Page) bool {
			return slices.ContainsFunc(each.tabs, func(t *tab) bool { return t.target == info.OpenerID })
		},
		func(each *Page) bool { return each.awaitsTab || each.visitor != nil },
		func(each *Page) bool { return each.activity.acting },
	} {
		for _, each := range p.family() {
			if locked(each, func() bool { return owns(each) }) {
				return each
			}
		}
	}
	return p
}
