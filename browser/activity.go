package browser

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"webagent/browser/internal/devtools"
	"webagent/internal/safety/netguard"
	"webagent/internal/text/tokens"
)

const maxProblems = 4

// activity is what the browser has reported since the current action began. Page.mu guards it.
type activity struct {
	acting    bool
	popups    []string // Addresses of windows that were asked for and have not opened yet.
	problems  []string
	chooser   *fileChooser
	drag      *input.DragData
	printout  *printout
	downloads int
	arrival   cdp.LoaderID // The document that the action has asked for.
	writes    []sentWrite
	frame     *frame            // The one that holds the target.
	refusal   *netguard.Refusal // Why a tab was kept from going somewhere.
	failure   string            // Why the tab's next document did not come.
	stalled   bool              // Something was still loading when the wait for it ended.
}

type fileChooser struct {
	session *devtools.Session
	node    cdp.BackendNodeID
}

type dialog struct {
	tab     *tab
	session *devtools.Session
	kind    page.DialogType
	message string
	prompt  string
	origin  string
}

// problem runs under mu.
func (p *Page) problem(text string) {
	text = tokens.Shorten(p.Mask(text), 60)
	if a := &p.activity; a.acting && len(a.problems) < maxProblems && !slices.Contains(a.problems, text) {
		a.problems = append(a.problems, text)
	}
}

// onTabEvent notes what a page does besides loading. It runs under mu.
func (p *Page) onTabEvent(t *tab, s *devtools.Session, e devtools.Event) {
	devtools.On(e, page.JavascriptDialogOpening, func(e *page.EventJavascriptDialogOpening) {
		p.dialog = &dialog{tab: t, session: s, kind: e.Type, message: p.Mask(e.Message), prompt: e.DefaultPrompt, origin: originOf(e.URL)}
		p.current = t
	})
	if e.Method == page.JavascriptDialogClosed.Method && p.dialog != nil && p.dialog.tab == t {
		p.dialog = nil
	}
	devtools.On(e, page.WindowOpen, func(e *page.EventWindowOpen) {
		if len(p.activity.popups) < maxTabs {
			p.activity.popups = append(p.activity.popups, e.URL)
		}
	})
	devtools.On(e, page.FileChooserOpened, func(e *page.EventFileChooserOpened) {
		p.activity.chooser = &fileChooser{session: s, node: e.BackendNodeID}
	})
	devtools.On(e, input.DragIntercepted, func(e *input.EventDragIntercepted) { p.activity.drag = e.Data })
	devtools.On(e, runtime.ExceptionThrown, func(e *runtime.EventExceptionThrown) {
		if text := "script error: " + p.exceptionText(e.ExceptionDetails); !p.traffic.isRoutine(text, p.activity.acting) && t == p.current {
			p.problem(text)
		}
	})
	if e.Method == inspector.TargetCrashed.Method {
		t.crashed = t.crashed || s == t.session
		p.dropWorlds(func(w *world) bool { return w.session == s })
	}
}

func (p *Page) exceptionText(details *runtime.ExceptionDetails) string {
	text := details.Text
	if thrown := details.Exception; thrown != nil {
		text = cmp.Or(thrown.Description, string(thrown.Value), text)
	}
	text, _, _ = strings.Cut(p.Mask(text), "\n")
	return text
}
