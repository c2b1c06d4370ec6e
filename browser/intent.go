package browser

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"webagent/browser/internal/wire"
	"webagent/internal/safety/untrusted"
	"webagent/internal/text/phrases"
	"webagent/internal/text/tokens"
)

// intent is what is known of the latest action's purpose, by which PageOptions.Approve judges the requests that follow.
// It lasts until the next action, for a page that sends late. Page.mu guards it.
type intent struct {
	// approved are the places among the names of those that have had a yes.
	approved []int
	// unclear is set if the action worked something whose name does not say what it does.
	unclear bool
	// from is the address at which it began.
	from string
	// underWay is set once the Page has shown a web page. Unlike the rest, it outlasts the action.
	underWay bool
}

// noteUnclear takes the same reach and detail as permit.
func (p *Page) noteUnclear(ctx context.Context, w *world, reach string, detail []any) error {
	if len(p.options.Approve) == 0 {
		return nil
	}
	unclear, err := call[bool](ctx, p, w, "isUnclear", append([]any{reach}, detail...)...)
	if unclear {
		p.markUnclear()
	}
	return err
}

func (p *Page) markUnclear() { p.update(func() { p.intent.unclear = true }) }

// permitDialog waits for a yes before a confirm or a prompt with a name to approve is accepted.
func (p *Page) permitDialog(ctx context.Context, d *dialog, accept bool, answer string) error {
	if d.kind != page.DialogTypeConfirm && d.kind != page.DialogTypePrompt {
		return nil
	}
	p.markUnclear() // Either answer may be the one that does the deed.
	named := locked(p, func() []int { return p.unapprovedIn(d.message + "\n" + answer) })
	if !accept || named == nil {
		return nil
	}
	question := "May the agent accept the dialog " + untrusted.Quote(tokens.Shorten(d.message, 100))
	if answer != "" {
		question += " with " + quoteShort(p.Mask(answer))
	}
	if err := p.awaitApproval(ctx, untrusted.Escape(question+" on "+hostOf(d.origin)+"?")); err != nil {
		return err
	}
	p.update(func() { p.intent.approved = append(p.intent.approved, named...) })
	return nil
}

// The methods below run under mu.

func (p *Page) beginIntent() {
	p.intent = intent{underWay: p.intent.underWay}
	if p.current != nil {
		p.intent.from = p.current.main.url
	}
	// A fork's first address is the model's choice, and not the user's.
	p.intent.underWay = p.intent.underWay || p.root != nil || strings.HasPrefix(p.intent.from, "http")
}

func (p *Page) unapprovedIn(text string) (places []int) {
	for at, name := range p.options.Approve {
		if !slices.Contains(p.intent.approved, at) && (phrases.Words{Text: name, SplitNumbers: true}).In(text) {
			places = append(places, at)
		}
	}
	return places
}

func (p *Page) needsYes(e *fetch.EventRequestPaused) bool {
	writes := isWrite(e.Request.Method)
	switch {
	case writes && p.options.ApproveWrites:
		return true
	case len(p.options.Approve) == 0:
		return false
	case writes:
		return p.writeNeedsYes(wireRequest(e))
	}
	return e.Request.Method == http.MethodGet && p.readNeedsYes(e)
}

func (p *Page) writeNeedsYes(r wire.Request) bool {
	if p.unapprovedIn(wire.Purpose(r)) != nil {
		return true
	}
	write, changes := wire.AsWrite(r, p.now())
	if (!changes && r.Method == http.MethodPost) || p.intent.approved != nil {
		return false
	}
	// What the page has sent by itself before is not put down to an unclear action.
	name := fmt.Sprint("write ", write.Digest)
	if !p.intent.unclear {
		p.traffic.isRoutine(name, p.activity.acting)
		return false
	}
	return write.Digest == 0 || !p.traffic.routine[name]
}

// readNeedsYes is for a GET whose address says that it does the deed. The first page and the current one are known not to.
func (p *Page) readNeedsYes(e *fetch.EventRequestPaused) bool {
	if !p.intent.underWay || !p.mayDoADeed(e) || p.isOpenAt(e.Request.URL) {
		return false
	}
	if p.unapprovedIn(wire.Purpose(wireRequest(e))) != nil {
		return true
	}
	u, err := url.Parse(e.Request.URL)
	return err == nil && p.intent.unclear && p.intent.approved == nil && slices.ContainsFunc(p.options.Approve, func(name string) bool {
		return strings.Contains(strings.ToLower(u.RequestURI()), strings.ToLower(name))
	})
}

// mayDoADeed leaves out what a page reads by itself, as it loads or between actions.
func (p *Page) mayDoADeed(e *fetch.EventRequestPaused) bool {
	f := p.frames[e.FrameID]
	switch e.ResourceType {
	case network.ResourceTypeDocument:
		return f == nil || f.parent == nil || (p.activity.acting && (p.activity.arrival == "" || p.intent.unclear))
	case network.ResourceTypeFetch, network.ResourceTypeXHR, network.ResourceTypePing:
		// A service worker, which is no frame, fetches the next document too.
		return p.activity.acting && (p.activity.arrival == "" || f == nil)
	}
	return false
}

func (p *Page) isOpenAt(address string) bool {
	address = p.Mask(address)
	is := func(open string) bool {
		open, _, _ = strings.Cut(open, "#")
		return open == address
	}
	return is(p.intent.from) || (p.current != nil && is(p.current.main.url))
}
