package browser

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"webagent/browser/internal/devtools"
)

// frame follows one frame through its documents. Its fields are guarded by Page.mu.
type frame struct {
	id      cdp.FrameID
	tab     *tab
	parent  *frame
	session *devtools.Session // A cross-site frame has one of its own.
	world   *world
	url     string
	pdf     string // The address of the PDF that it was last sent to.

	loader     cdp.LoaderID
	requested  bool // The page asked to navigate, and the browser has not begun yet.
	navigating bool // A new document is on its way.
	parsing    bool
	loading    bool
	// unprompted marks a document that came with no action under way, as a rotating advert's does.
	unprompted bool
	reloads    int // How often that has happened.
}

func (f *frame) idle() { f.requested, f.navigating, f.parsing, f.loading = false, false, false, false }

// world is our observer in one document. Page.turn guards the fields after frame.
type world struct {
	session *devtools.Session
	id      runtime.ExecutionContextID
	unique  string
	frame   *frame

	serial  int
	hasAxe  bool
	adopted map[cdp.FrameID]bool
	last    snapshot
	unread  int             // The elements of a document that has no snapshot yet.
	silence <-chan struct{} // Open while a child frame owes us an answer.
}

// worldsOf lists the tab's live worlds, parents first. It runs under mu.
func (p *Page) worldsOf(t *tab) []*world {
	var worlds []*world
	for _, f := range p.frames {
		if f.tab == t && f.world != nil {
			worlds = append(worlds, f.world)
		}
	}
	slices.SortFunc(worlds, func(a, b *world) int { return a.frame.depth() - b.frame.depth() })
	return worlds
}

func (f *frame) depth() int {
	if f.parent == nil {
		return 0
	}
	return f.parent.depth() + 1
}

func (p *Page) addFrame(t *tab, s *devtools.Session, id, parent cdp.FrameID) *frame {
	f := p.frames[id]
	if f == nil && p.frames[parent] != nil {
		f = &frame{id: id, tab: t, parent: p.frames[parent]}
		p.frames[id] = f
		p.noteSender(id)
	}
	if f != nil {
		f.session = s
	}
	return f
}

func (p *Page) dropChildFrames(parent *frame) {
	for id, f := range p.frames {
		if f.parent == parent {
			f.world = nil
			delete(p.frames, id)
			p.dropChildFrames(f)
		}
	}
}

func (p *Page) dropWorlds(gone func(*world) bool) {
	for _, f := range p.frames {
		if f.world != nil && gone(f.world) {
			f.world = nil
		}
	}
}

// onFrameEvent keeps the frame tree current. It runs under mu.
func (p *Page) onFrameEvent(t *tab, s *devtools.Session, e devtools.Event) {
	with := func(id cdp.FrameID, change func(*frame)) {
		if f := p.frames[id]; f != nil {
			change(f)
		}
	}
	devtools.On(e, target.AttachedToTarget, func(e *target.EventAttachedToTarget) {
		if e.TargetInfo.Type == "worker" && p.options.Journal {
			p.logWorker(t, e.SessionID)
			return
		} else if e.TargetInfo.Type != "iframe" {
			p.browser.letGo(s, e.SessionID)
			return
		}
		own := p.attach(t, e.SessionID)
		p.addFrame(t, own, cdp.FrameID(e.TargetInfo.TargetID), e.TargetInfo.ParentFrameID)
		p.prepare(own)
	})
	devtools.On(e, target.DetachedFromTarget, func(e *target.EventDetachedFromTarget) {
		p.dropWorlds(func(w *world) bool { return w.session.ID() == e.SessionID })
		p.browser.conn.Detach(e.SessionID)
	})
	devtools.On(e, page.FrameAttached, func(e *page.EventFrameAttached) { p.addFrame(t, s, e.FrameID, e.ParentFrameID) })
	devtools.On(e, page.FrameDetached, func(e *page.EventFrameDetached) {
		with(e.FrameID, func(f *frame) {
			if e.Reason != page.FrameDetachedReasonSwap && f.parent != nil {
				f.world = nil
				delete(p.frames, f.id)
				p.dropChildFrames(f)
			}
		})
	})
	devtools.On(e, page.FrameRequestedNavigation, func(e *page.EventFrameRequestedNavigation) {
		if e.Disposition == page.ClientNavigationDispositionCurrentTab {
			with(e.FrameID, func(f *frame) { f.requested = strings.HasPrefix(e.URL, "http") })
		} else if e.Disposition != page.ClientNavigationDispositionDownload && len(p.activity.popups) == 0 {
			p.activity.popups = []string{e.URL}
		}
	})
	devtools.On(e, page.FrameStartedNavigating, func(e *page.EventFrameStartedNavigating) {
		with(e.FrameID, func(f *frame) {
			f.requested = false
			if !strings.HasSuffix(strings.ToLower(string(e.NavigationType)), "samedocument") {
				if !p.activity.acting {
					f.reloads++
				}
				f.navigating, f.loader, f.unprompted = true, e.LoaderID, !p.activity.acting || f.reloads > 1
			}
		})
	})
	devtools.On(e, page.FrameNavigated, func(e *page.EventFrameNavigated) {
		if f := p.addFrame(t, s, e.Frame.ID, e.Frame.ParentID); f != nil {
			t.moves++
			f.idle()
			f.parsing = e.Type == page.NavigationTypeNavigation
			f.loading = f.parsing
			f.url = p.Mask(cmp.Or(e.Frame.UnreachableURL, e.Frame.URL+e.Frame.URLFragment))
			// Another site's frame has storage of its own under each site that embeds it.
			if f.session == t.session {
				p.noteOrigin(e.Frame.SecurityOrigin)
			}
			p.dropChildFrames(f)
			if f == t.main {
				t.status, t.committed, t.errorPage = p.traffic.documentStatus(e.Frame.LoaderID), e.Frame.LoaderID, e.Frame.UnreachableURL != ""
			}
		}
	})
	devtools.On(e, page.NavigatedWithinDocument, func(e *page.EventNavigatedWithinDocument) {
		t.moves++
		with(e.FrameID, func(f *frame) { f.requested, f.url = false, p.Mask(e.URL) })
	})
	devtools.On(e, page.LifecycleEvent, func(e *page.EventLifecycleEvent) {
		with(e.FrameID, func(f *frame) {
			// Chrome does not hold a sandboxed srcdoc frame for us. If it commits first, only this replayed event tells.
			if e.Name == "commit" && f.navigating && e.LoaderID == f.loader {
				f.navigating, f.parsing, f.loading = false, true, true
			}
			f.parsing = f.parsing && e.Name != "DOMContentLoaded" && e.Name != "load"
			f.loading = f.loading && e.Name != "load"
		})
	})
	devtools.On(e, page.FrameStoppedLoading, func(e *page.EventFrameStoppedLoading) {
		// A request may already be the next navigation's.
		with(e.FrameID, func(f *frame) { f.navigating, f.parsing, f.loading = false, false, false })
	})
	devtools.On(e, runtime.ExecutionContextCreated, func(e *runtime.EventExecutionContextCreated) {
		var owner struct{ FrameID cdp.FrameID }
		if e.Context.Name == worldName && json.Unmarshal(e.Context.AuxData, &owner) == nil {
			with(owner.FrameID, func(f *frame) {
				p.serial++
				f.world = &world{session: s, id: e.Context.ID, unique: e.Context.UniqueID, frame: f, serial: p.serial, adopted: map[cdp.FrameID]bool{}}
			})
		}
	})
	devtools.On(e, runtime.ExecutionContextDestroyed, func(e *runtime.EventExecutionContextDestroyed) {
		p.dropWorlds(func(w *world) bool { return w.unique == e.ExecutionContextUniqueID })
	})
	if e.Method == runtime.ExecutionContextsCleared.Method {
		p.dropWorlds(func(w *world) bool { return w.session == s })
	}
}
