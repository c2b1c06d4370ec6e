package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"webagent/browser/internal/devtools"
	"webagent/internal/text/tokens"
)

const (
	journalBinding     = "webagentJournal"
	maxJournalBytes    = 8 << 20
	maxJournalProblems = 50
)

// journal is what happened on the page, for checks and reports. Page.mu guards it.
type journal struct {
	shown    map[string]bool
	size     int
	problems []string
	requests map[network.RequestID]string
}

// Glance is what checks read of the current tab. Taking one does not touch the page.
type Glance struct {
	URL, Title string
	// Text is all the text that a person can see, frames included, without what fields hold.
	Text string
	// Dialog is "alert", "confirm", "prompt" or "beforeunload" while one is open. Text is then its message.
	Dialog string
	// Shown are the texts that were put on show since the last action began. It needs PageOptions.Journal.
	Shown []string
	// Downloads are the paths of all the files that have been downloaded.
	Downloads []string
}

// Glance reads the whole of the current tab.
func (p *Page) Glance(ctx context.Context) (g Glance, err error) {
	openDialog := func() *dialog { return p.dialog }
	if locked(p, openDialog) == nil {
		err = p.probe(ctx, func(top *world) (err error) {
			g, err = p.glanceAt(ctx, top)
			return err
		})
	}
	p.turn.Lock()
	defer p.turn.Unlock()
	if d := locked(p, openDialog); d != nil && !isFatal(err) {
		g, err = Glance{URL: p.last.URL, Title: p.last.Title, Text: d.message, Dialog: string(d.kind)}, nil
	}
	p.keepDownloads()
	g.Downloads = slices.Clone(p.kept)
	p.mu.Lock()
	defer p.mu.Unlock()
	for text := range p.journal.shown {
		g.Shown = append(g.Shown, text)
	}
	slices.Sort(g.Shown)
	return g, err
}

func (p *Page) glanceAt(ctx context.Context, w *world) (Glance, error) {
	own, err := receive[struct {
		URL, Title, Text string
		Frames           []cdp.FrameID
	}](ctx, p, p.send(w, "wholeText"), wholePageTime)
	if strings.HasPrefix(own.URL, "chrome-error:") {
		own.URL = p.urlOf(w)
	}
	for _, id := range own.Frames {
		if child := p.childWorld(id); child != nil && locked(p, child.frame.depth) <= maxFrameDepth {
			inner, err := p.glanceAt(ctx, child)
			if isFatal(err) {
				return Glance{}, err
			}
			own.Text += "\n" + inner.Text
		}
	}
	return Glance{URL: own.URL, Title: own.Title, Text: own.Text}, err
}

// Problems returns the console errors, script errors and failed requests since it was last called, whatever
// caused them. It needs PageOptions.Journal.
func (p *Page) Problems() (problems []string) {
	p.update(func() { problems, p.journal.problems = p.journal.problems, nil })
	return problems
}

// The methods below run under mu.

func (j *journal) forgetShown() { j.shown, j.size = nil, 0 }

func (j *journal) show(text string) {
	if j.shown == nil || j.size > maxJournalBytes {
		j.shown, j.size = map[string]bool{}, 0
	}
	if !j.shown[text] {
		j.shown[text], j.size = true, j.size+len(text)
	}
}

func (p *Page) onJournalEvent(e devtools.Event) {
	j := &p.journal
	problem := func(format string, args ...any) {
		if text := tokens.Shorten(p.Mask(fmt.Sprintf(format, args...)), 150); len(j.problems) < maxJournalProblems && !slices.Contains(j.problems, text) {
			j.problems = append(j.problems, text)
		}
	}
	devtools.On(e, runtime.BindingCalled, func(e *runtime.EventBindingCalled) { j.show(p.Mask(e.Payload)) })
	devtools.On(e, page.JavascriptDialogOpening, func(e *page.EventJavascriptDialogOpening) { j.show(p.Mask(e.Message)) })
	devtools.On(e, runtime.ExceptionThrown, func(e *runtime.EventExceptionThrown) {
		problem("script error: %s", p.exceptionText(e.ExceptionDetails))
	})
	devtools.On(e, runtime.ConsoleAPICalled, func(e *runtime.EventConsoleAPICalled) {
		if e.Type == "error" {
			var parts []string
			for _, arg := range e.Args {
				first, _, _ := strings.Cut(p.Mask(cmp.Or(arg.Description, textOf(arg))), "\n")
				parts = append(parts, first)
			}
			problem("console error: %s", strings.Join(parts, " "))
		}
	})
	devtools.On(e, network.RequestWillBeSent, func(e *network.EventRequestWillBeSent) {
		if j.requests == nil || len(j.requests) >= maxRoutine {
			j.requests = map[network.RequestID]string{}
		}
		if address, _, _ := strings.Cut(p.Mask(e.Request.URL), "?"); strings.HasPrefix(address, "http") && !strings.HasSuffix(address, "/favicon.ico") {
			j.requests[e.RequestID] = e.Request.Method + " " + address
		}
	})
	devtools.On(e, network.ResponseReceived, func(e *network.EventResponseReceived) {
		if name := j.requests[e.RequestID]; name != "" && e.Response.Status >= 400 {
			problem("%s answered %d", name, e.Response.Status)
		}
		delete(j.requests, e.RequestID)
	})
	devtools.On(e, network.LoadingFailed, func(e *network.EventLoadingFailed) {
		if name := j.requests[e.RequestID]; name != "" && !e.Canceled {
			problem("%s failed: %s", name, explainNetError(e.ErrorText))
		}
		delete(j.requests, e.RequestID)
	})
}

func textOf(value *runtime.RemoteObject) (text string) {
	if json.Unmarshal(value.Value, &text) != nil {
		return string(value.Value)
	}
	return text
}
