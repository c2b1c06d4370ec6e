// Package browser observes and works web pages in real Chrome.
//
// A Browser is one Chrome, and a Page is one isolated context in it with its tabs. Each action
// waits for what it started and returns an Outcome that says what changed.
package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"webagent/browser/internal/devtools"
	"webagent/internal/process/child"
	"webagent/internal/safety/netguard"
)

const startLimit = 30 * time.Second

// Options says which Chrome to use.
type Options struct {
	// Path is the program to start. Default: Chrome or Chromium from PATH and the usual places.
	Path string
	// Headed shows the browser's window.
	Headed bool
	// CDPURL is the DevTools address (http or ws) of a running Chrome to use instead of starting one.
	CDPURL string
	// NoSandbox starts Chrome without its sandbox, for a system that cannot give it one. A hostile page then has
	// one defence fewer to get past. As root, Chrome has no sandbox in any case.
	NoSandbox bool
	// Profile is where a Page with InProfile keeps its logins. It cannot go with CDPURL.
	Profile *Profile
}

// Browser is one Chrome. It is safe for concurrent use.
type Browser struct {
	conn      *devtools.Conn
	root      *devtools.Session
	process   *child.Process // Nil for a Chrome that runs elsewhere.
	scratch   string
	snap      string // The snap that Chrome is installed as, if any.
	version   string
	userAgent string

	profile      *Profile        // Nil if nothing is to last.
	profileProxy *netguard.Proxy // Nil unless the profile has rules on addresses.

	// stopsStrays is set once any Page has had ApproveWrites. A write that belongs to no open Page may be that one's.
	stopsStrays atomic.Bool

	mu    sync.Mutex
	pages map[cdp.BrowserContextID]*Page
}

// Launch starts Chrome, or connects to it. ctx bounds the start only.
func Launch(ctx context.Context, options Options) (*Browser, error) {
	if options.Profile != nil && options.CDPURL != "" {
		return nil, errors.New("a browser that runs elsewhere has a profile of its own: leave out Profile or CDPURL")
	}
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	b := &Browser{pages: map[cdp.BrowserContextID]*Page{}, profile: options.Profile}
	var transport chromedp.Transport
	var err error
	if options.CDPURL != "" {
		transport, err = dial(ctx, options.CDPURL)
	} else {
		transport, err = b.start(options)
	}
	if err != nil {
		b.leaveProfile()
		return nil, err
	}
	b.conn, b.root = devtools.Open(transport, b.handle)
	version, err := reply(ctx, devtools.Send(b.root, cdpbrowser.GetVersion, cdp.Empty{}))
	if err == nil {
		b.version, b.userAgent = version.Product, version.UserAgent
		_, err = reply(ctx, devtools.Send(b.root, target.SetAutoAttach, target.SetAutoAttachParams{
			AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: "page"}},
		}))
	}
	if err != nil {
		b.Close()
		return nil, b.startFailure(options, err)
	}
	if err := b.checkProfileIsShared(); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// Version returns the browser's name and version.
func (b *Browser) Version() string { return b.version }

// Closed is closed once the browser has gone, for whatever reason.
func (b *Browser) Closed() <-chan struct{} { return b.conn.Closed() }

// Close ends a Chrome that Launch started and removes its files but for a Profile. Any other Chrome only loses our pages.
func (b *Browser) Close() {
	if b.stopsStrays.Load() {
		b.stopProxies() // As Chrome exits, it lets paused requests go.
	}
	if b.profile != nil {
		b.saveProfile() // Other pages keep nothing on disk, so there is nothing to shut down gently.
	}
	if b.process != nil {
		b.process.Stop()
	}
	b.conn.Close()
	b.leaveProfile()
	b.stopProxies()
}

func (b *Browser) stopProxies() {
	if b.profileProxy != nil {
		b.profileProxy.Close()
	}
	b.mu.Lock()
	pages := slices.Collect(maps.Values(b.pages))
	b.mu.Unlock()
	for _, p := range pages {
		p.guard.stop()
	}
}

// reply waits for a command that the browser process answers itself, whatever state a page is in.
func reply[R any](ctx context.Context, pending devtools.Pending[R]) (R, error) {
	var none R
	timer := time.NewTimer(startLimit)
	defer timer.Stop()
	select {
	case <-pending.Done():
		return pending.Result()
	case <-ctx.Done():
		return none, context.Cause(ctx)
	case <-timer.C:
		return none, fmt.Errorf("no answer in %s: %w", startLimit, ErrClosed)
	}
}

func (b *Browser) handle(e devtools.Event) {
	devtools.On(e, target.AttachedToTarget, func(e *target.EventAttachedToTarget) {
		b.mu.Lock()
		p := b.pageOf(e.TargetInfo)
		b.mu.Unlock()
		if p == nil || e.TargetInfo.Subtype != "" {
			b.letGo(b.root, e.SessionID)
			return
		}
		p.update(func() { p.adoptTab(e) })
	})
	devtools.On(e, target.DetachedFromTarget, func(e *target.EventDetachedFromTarget) {
		b.eachPage(func(p *Page) { p.dropTab(e.SessionID) })
		b.conn.Detach(e.SessionID)
	})
	devtools.On(e, fetch.RequestPaused, b.onPaused)
	devtools.On(e, cdpbrowser.DownloadWillBegin, func(e *cdpbrowser.EventDownloadWillBegin) {
		b.eachPage(func(p *Page) { p.downloadBegan(e) })
	})
	devtools.On(e, cdpbrowser.DownloadProgress, func(e *cdpbrowser.EventDownloadProgress) {
		b.eachPage(func(p *Page) { p.downloadProgressed(e) })
	})
}

// pageOf runs under mu. A context that we did not make is the default one.
func (b *Browser) pageOf(info *target.Info) *Page {
	if p := cmp.Or(b.pages[info.BrowserContextID], b.pages[profileContext]); p != nil {
		return p.ownerOf(info)
	}
	return nil
}

func (b *Browser) eachPage(change func(*Page)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, root := range b.pages {
		for _, p := range root.family() {
			p.update(func() { change(p) })
		}
	}
}

// letGo resumes a target that is none of our business, such as a worker or someone else's tab.
func (b *Browser) letGo(parent *devtools.Session, id target.SessionID) {
	devtools.Send(b.conn.Attach(id, func(devtools.Event) {}), runtime.RunIfWaitingForDebugger, cdp.Empty{})
	devtools.Send(parent, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: id})
}
