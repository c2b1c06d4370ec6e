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
	"webagent/internal/tokens"
)

const maxProblems = 4

// activity is what the browser has reported since the current action began. Page.mu guards it.
type activity struct {
	acting    bool
	popups    []string // Addresses of windows that were asked for and have not opened yet.
	problems  []string
	chooser   *fileChooser
	drag      *input.DragData
	downloads int
	stalled   bool // Something was still loading when the wait for it ended.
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
}

func (a *activity) problem(text string) {
	text = tokens.Shorten(text, 60)
	if a.acting && len(a.problems) < maxProblems && !slices.Contains(a.problems, text) {
		a.problems = append(a.problems, text)
	}
}

// onTabEvent notes what a page does besides loading. It runs under mu.
func (p *Page) onTabEvent(t *tab, s *devtools.Session, e devtools.Event) {
	devtools.On(e, page.JavascriptDialogOpening, func(e *page.EventJavascriptDialogOpening) {
		p.dialog = &dialog{tab: t, session: s, kind: e.Type, message: e.Message, prompt: e.DefaultPrompt}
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
		if text := "script error: " + exceptionText(e.ExceptionDetails); !p.traffic.isRoutine(text, p.activity.acting) && t == p.current {
			p.activity.problem(text)
		}
	})
	if e.Method == inspector.TargetCrashed.Method {
		t.crashed = t.crashed || s == t.session
		p.dropWorlds(func(w *world) bool { return w.session == s })
	}
}

func exceptionText(details *runtime.ExceptionDetails) string {
	text := details.Text
	if thrown := details.Exception; thrown != nil {
		text = cmp.Or(thrown.Description, string(thrown.Value), text)
	}
	text, _, _ = strings.Cut(text, "\n")
	return text
}
