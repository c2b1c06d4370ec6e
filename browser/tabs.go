package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/cdproto/target"

	"webagent/browser/internal/devtools"
)

// maxTabs keeps a page that opens windows without end from taking the machine's memory.
const maxTabs = 20

type tab struct {
	number  int
	target  target.ID
	session *devtools.Session
	main    *frame
	opener  *tab
	title   string
	status  int64 // The HTTP status of the main document.
	moves   int   // Counts navigations in any of its frames.
	crashed bool
	// These are of the main document too: the load that brought it, and whether it is the answer to a POST, or the browser's own.
	committed         cdp.LoaderID
	posted, errorPage bool
}

// SwitchTab makes the tab with the given number current.
func (p *Page) SwitchTab(ctx context.Context, id string) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		t, err := p.findTab(id)
		if err != nil {
			return err
		}
		a.did = fmt.Sprintf("Switched to tab %d", t.number)
		p.update(func() { p.show(t) })
		return nil
	})
}

// Document is what the browser knows of the current tab's page without asking it.
type Document struct {
	URL string
	// ID differs for each load of a page.
	ID string
	// Status is its HTTP status, or 0. ErrorPage says that the browser shows a page of its own in place of the site's.
	Status    int
	ErrorPage bool
	// Tab is the current tab's number, and Tabs are those of all that are open.
	Tab  int
	Tabs []int
}

// Document returns the zero value if no tab is open.
func (p *Page) Document() (d Document) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t := p.current; t != nil {
		d = Document{URL: t.main.url, ID: string(t.committed), Status: int(t.status), ErrorPage: t.errorPage, Tab: t.number}
	}
	for _, t := range p.tabs {
		d.Tabs = append(d.Tabs, t.number)
	}
	return d
}

// ReturnToTab makes a tab current, if it is still open and no dialog is. Unlike SwitchTab it is no action, so what the last one showed and sent stays on record.
func (p *Page) ReturnToTab(ctx context.Context, number int) error {
	t, gone := p.findTab(strconv.Itoa(number))
	if gone != nil || locked(p, func() bool { return p.current == t || p.dialog != nil }) {
		return nil //nolint:nilerr // The browser has gone on to the tab that opened it.
	}
	p.update(func() { p.show(t) })
	_, err := p.Observe(ctx)
	return err
}

// CloseTab closes the tab with the given number.
func (p *Page) CloseTab(ctx context.Context, id string) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		t, err := p.findTab(id)
		if err != nil {
			return err
		}
		if locked(p, func() bool { return len(p.tabs) == 1 }) {
			return refuse(Invalid, "Tab %d is the only tab, so it stays open.", t.number)
		}
		a.did, a.effective = fmt.Sprintf("Closed tab %d", t.number), true
		p.closeTab(t)
		return nil
	})
}

func (p *Page) findTab(id string) (*tab, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var open []string
	for _, t := range p.tabs {
		number := strconv.Itoa(t.number)
		if strings.TrimLeft(strings.ToLower(id), "tab ") == number {
			return t, nil
		}
		open = append(open, number)
	}
	return nil, refuse(Invalid, "There is no tab %q. The open tabs: %s.", id, strings.Join(open, ", "))
}

func (p *Page) openTab(ctx context.Context) error {
	err := p.createTab(ctx)
	if err == nil {
		// Navigating before the tab has taken in its set-up can crash it.
		_, err = await(ctx, p, startLimit, devtools.Send(p.session(), runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}))
	}
	if errors.Is(err, errNoAnswer) {
		return fmt.Errorf("a new tab did not open: %w", ErrClosed)
	}
	return err
}

func (p *Page) createTab(ctx context.Context) error {
	root := cmp.Or(p.root, p)
	root.opening.Lock()
	defer root.opening.Unlock()
	if profile := p.browser.profile; profile != nil {
		_ = profile.dir.ForgetTabs() // A person may have closed the last window.
	}
	p.update(func() { p.awaitsTab = true })
	defer p.update(func() { p.awaitsTab = false })
	// A fork gets a window, because a tab behind another is not drawn. A cancel waits for the tab, which would else go to another Page.
	params := target.CreateTargetParams{URL: "about:blank", BrowserContextID: p.id}
	if p.root != nil {
		ctx, params.NewWindow = context.WithoutCancel(ctx), new(true)
	}
	created, err := reply(ctx, devtools.Send(p.browser.root, target.CreateTarget, params))
	if err != nil {
		return err
	}
	return p.until(ctx, startLimit, func() bool { return p.current != nil && p.current.target == created.TargetID })
}

func (p *Page) closeTab(t *tab) { p.update(func() { p.shut(t) }) }

// The methods below run under mu.

func (p *Page) shut(t *tab) {
	t.stopWatching()
	devtools.Send(p.browser.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.target})
	p.dropTab(t.session.ID())
}

// stopWatching comes before any closing: all of Chrome crashes if a watched tab is closed while a frame's dialog is open.
func (t *tab) stopWatching() { devtools.Send(t.session, page.Disable, cdp.Empty{}) }

func (p *Page) adoptTab(e *target.EventAttachedToTarget) {
	if p.visitor != nil && e.TargetInfo.OpenerID == "" {
		p.visitor.adopt(e.SessionID)
		return
	}
	if len(p.tabs) >= maxTabs {
		p.browser.letGo(p.browser.root, e.SessionID)
		devtools.Send(p.browser.root, target.CloseTarget, target.CloseTargetParams{TargetID: e.TargetInfo.TargetID})
		p.activity.popups = nil
		p.problem(fmt.Sprintf("a new tab was refused, because %d are open", maxTabs))
		return
	}
	p.tabCount++
	t := &tab{number: p.tabCount, target: e.TargetInfo.TargetID, opener: p.current}
	t.session = p.attach(t, e.SessionID)
	t.main = &frame{id: cdp.FrameID(t.target), tab: t, session: t.session, url: "about:blank"}
	if popups := p.activity.popups; len(popups) > 0 {
		t.main.navigating = strings.HasPrefix(popups[0], "http")
		p.activity.popups = popups[1:]
	}
	p.frames[t.main.id] = t.main
	p.noteSender(t.main.id)
	p.tabs = append(p.tabs, t)
	p.current = t
	p.setSize(t)
	if p.options.ByHand && t.number == 1 {
		p.fitWindow(t)
	}
	if p.options.IgnoreCertificateErrors {
		devtools.Send(t.session, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	}
	p.prepare(t.session)
}

func (p *Page) attach(t *tab, id target.SessionID) *devtools.Session {
	var s *devtools.Session
	s = p.browser.conn.Attach(id, func(e devtools.Event) {
		p.update(func() {
			if p.frames[t.main.id] != nil {
				if p.options.ByHand {
					p.onHandEvent(t, s, e)
				}
				p.onFrameEvent(t, s, e)
				p.onTabEvent(t, s, e)
				p.onTrafficEvent(t, s, e)
				if p.options.Journal {
					p.onJournalEvent(t, s, e)
				}
			}
		})
	})
	return s
}

var platformInUserAgent = regexp.MustCompile(`\([^)]*\)`)

// prepare sets up a tab or a cross-site frame that is paused before its first script, and lets it run.
// A paused target answers nothing, so no reply is awaited.
func (p *Page) prepare(s *devtools.Session) {
	o := p.options
	devtools.Send(s, page.Enable, page.EnableParams{EnableFileChooserOpenedEvent: &o.ByHand})
	devtools.Send(s, page.SetLifecycleEventsEnabled, page.SetLifecycleEventsEnabledParams{Enabled: true})
	devtools.Send(s, runtime.Enable, cdp.Empty{})
	if o.Journal {
		devtools.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: journalBinding, ExecutionContextName: worldName})
	}
	if o.ByHand {
		devtools.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: gestureBinding, ExecutionContextName: worldName})
	}
	p.watchNetwork(s)
	devtools.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: p.observerScript(), WorldName: worldName, RunImmediately: new(true)})
	devtools.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: hookScript(p.channel), RunImmediately: new(true)})
	if o.ApproveWrites {
		devtools.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: muteSockets, RunImmediately: new(true)})
	}
	if o.Script != "" {
		devtools.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: o.Script})
	}
	devtools.Send(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: !o.ByHand})
	devtools.Send(s, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	devtools.Send(s, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true),
		// A service worker that is paused and let go at once never starts.
		Filter: target.Filter{{Type: "service_worker", Exclude: true}, {}},
	})
	userAgent := p.browser.userAgent
	if o.Mobile {
		platform := platformInUserAgent.FindString(userAgent)
		userAgent = strings.NewReplacer(platform, "(Linux; Android 10; K)", " Safari/", " Mobile Safari/").Replace(userAgent)
		devtools.Send(s, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true, MaxTouchPoints: 5})
	}
	if o.Mobile || o.Locale != "" {
		devtools.Send(s, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: userAgent, AcceptLanguage: o.Locale})
	}
	if o.Locale != "" {
		devtools.Send(s, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: o.Locale})
	}
	if o.TimeZone != "" {
		devtools.Send(s, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: o.TimeZone})
	}
	if p.clock != (clock{}) {
		p.sendClock(s)
	}
	if p.offline {
		p.setConnection(s)
	}
	if p.patterns() != nil {
		p.intercept(s)
	}
	devtools.Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

func (p *Page) show(t *tab) {
	p.current = t
	devtools.Send(t.session, page.BringToFront, cdp.Empty{})
}

func (p *Page) dropTab(id target.SessionID) {
	i := slices.IndexFunc(p.tabs, func(t *tab) bool { return t.session.ID() == id })
	if i < 0 {
		return
	}
	gone := p.tabs[i]
	p.tabs = slices.Delete(p.tabs, i, i+1)
	maps.DeleteFunc(p.frames, func(_ cdp.FrameID, f *frame) bool {
		if f.tab == gone {
			f.world = nil
			p.browser.conn.Detach(f.session.ID())
		}
		return f.tab == gone
	})
	if p.dialog != nil && p.dialog.tab == gone {
		p.dialog = nil
	}
	switch {
	case p.current != gone:
	case slices.Contains(p.tabs, gone.opener):
		p.show(gone.opener)
	case len(p.tabs) > 0:
		p.show(p.tabs[len(p.tabs)-1])
	default:
		p.current = nil
	}
	gone.opener = nil
}
