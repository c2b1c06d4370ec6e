package browser

import (
	"cmp"
	"context"
	"encoding/json"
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
	maxConsoleLines    = 30
)

// journal is what happened on the page, for checks and reports. Page.mu guards it.
type journal struct {
	// shown has true for a text that was written, and false for one whose element was only restyled or written into.
	shown    map[showing]bool
	size     int
	problems []Problem
	log      []*loggedRequest
	// loggedBytes counts the bodies in log, and stubbed are the requests that a stub has answered.
	loggedBytes int
	stubbed     []network.RequestID
	stubBodies  map[network.RequestID][]byte
	console     []string
	frames      []string
}

type showing struct {
	text string
	tab  *tab
}

// ProblemKind says what sort of thing went wrong.
type ProblemKind string

// The kinds of problem. An alert is one only if nobody expected it, which the Page cannot know.
const (
	ScriptError   ProblemKind = "script error"
	ConsoleError  ProblemKind = "console error"
	FailedRequest ProblemKind = "failed request"
	Alert         ProblemKind = "alert"
)

// Problem is something that went wrong on a page.
type Problem struct {
	Kind ProblemKind
	// Text says it all in one line.
	Text string
	// URL is a failed request's address, without its query. Status is its answer's, or 0.
	URL    string
	Status int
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
	// Blocks is Text with a line for each block, and a tab where the layout leaves a gap within one, as between cells.
	Blocks string
	// ShownHere are those of Shown that this tab showed, and Written those that it wrote anew. The others may have been on show before.
	ShownHere, Written []string
	// Frames are the names of all the frames that the Page has come upon so far.
	Frames []string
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
		g, err = Glance{URL: p.last.URL, Title: p.last.Title, Text: d.message, Blocks: d.message, Dialog: string(d.kind)}, nil
	}
	p.keepDownloads()
	g.Downloads = slices.Clone(p.kept)
	p.mu.Lock()
	defer p.mu.Unlock()
	for each, written := range p.journal.shown {
		g.Shown = append(g.Shown, each.text)
		if each.tab == p.current {
			g.ShownHere = append(g.ShownHere, each.text)
		}
		if each.tab == p.current && written {
			g.Written = append(g.Written, each.text)
		}
	}
	slices.Sort(g.Shown)
	g.Frames = slices.Clone(p.journal.frames)
	return g, err
}

func (p *Page) glanceAt(ctx context.Context, w *world) (Glance, error) {
	own, err := receive[struct {
		URL, Title, Text, Blocks string
		Frames                   []cdp.FrameID
		FrameNames               []string
	}](ctx, p, p.send(w, "wholeText"), wholePageTime)
	g := Glance{URL: own.URL, Title: own.Title}
	if strings.HasPrefix(own.URL, "chrome-error:") {
		g.URL = p.urlOf(w)
	}
	p.update(func() { p.journal.knowFrames(own.FrameNames) })
	inner, fatal := p.glanceAtFrames(ctx, own.Frames)
	g.Text, g.Blocks = own.Text+inner.Text, own.Blocks+inner.Blocks
	return g, cmp.Or(fatal, err)
}

// glanceAtFrames begins each frame's text with a new line. Its only errors are fatal ones.
func (p *Page) glanceAtFrames(ctx context.Context, ids []cdp.FrameID) (all Glance, _ error) {
	for _, id := range ids {
		if child := p.childWorld(id); child != nil && locked(p, child.frame.depth) <= maxFrameDepth {
			g, err := p.glanceAt(ctx, child)
			if isFatal(err) {
				return Glance{}, err
			}
			all.Text, all.Blocks = all.Text+"\n"+g.Text, all.Blocks+"\n"+g.Blocks
		}
	}
	return all, nil
}

// Problems returns the console errors, script errors and failed requests since it or TakeProblems was last called, whatever
// caused them. It needs PageOptions.Journal.
func (p *Page) Problems() (problems []string) {
	for _, each := range p.TakeProblems() {
		if each.Kind != Alert {
			problems = append(problems, each.Text)
		}
	}
	return problems
}

// TakeProblems is Problems with their details, and with the alerts.
func (p *Page) TakeProblems() (problems []Problem) {
	p.update(func() { problems, p.journal.problems = p.journal.problems, nil })
	return problems
}

// Console returns the latest 30 lines that pages have logged, oldest first. It needs PageOptions.Journal.
func (p *Page) Console() []string {
	return locked(p, func() []string { return slices.Clone(p.journal.console) })
}

// The methods below run under mu.

func (j *journal) say(line string) {
	j.console = append(j.console[max(0, len(j.console)-maxConsoleLines+1):], tokens.Shorten(line, 100))
}

func (j *journal) beginAction() {
	j.shown, j.size = nil, 0
	j.forgetRequests()
}

func (j *journal) show(s showing, written bool) {
	if j.shown == nil || j.size > maxJournalBytes {
		j.shown, j.size = map[showing]bool{}, 0
	}
	was, known := j.shown[s]
	if !known {
		j.size += len(s.text)
	}
	j.shown[s] = was || written
}

func (j *journal) knowFrames(names []string) {
	for _, name := range names {
		if len(j.frames) < maxRoutine && !slices.Contains(j.frames, name) {
			j.frames = append(j.frames, name)
		}
	}
}

func (p *Page) onJournalEvent(t *tab, s *devtools.Session, e devtools.Event) {
	j := &p.journal
	note := func(problem Problem) {
		problem.Text = tokens.Shorten(p.Mask(problem.Text), 150)
		// A flood of one kind must not crowd out another.
		alike := slices.DeleteFunc(slices.Clone(j.problems), func(other Problem) bool { return other.Kind != problem.Kind })
		if len(alike) < maxJournalProblems && !slices.Contains(alike, problem) {
			j.problems = append(j.problems, problem)
		}
	}
	p.logRequest(t, s, e, func(r Request, how string) {
		if address, _, _ := strings.Cut(r.URL, "?"); !strings.HasSuffix(address, "/favicon.ico") {
			note(Problem{Kind: FailedRequest, Text: r.Method + " " + address + " " + how, URL: address, Status: r.Status})
		}
	})
	// The observer puts + before a text that was written, and = before any other.
	devtools.On(e, runtime.BindingCalled, func(e *runtime.EventBindingCalled) {
		if e.Name == journalBinding {
			j.show(showing{p.Mask(e.Payload[1:]), t}, e.Payload[0] == '+')
		}
	})
	devtools.On(e, page.JavascriptDialogOpening, func(e *page.EventJavascriptDialogOpening) {
		j.show(showing{p.Mask(e.Message), t}, true)
		if e.Type == page.DialogTypeAlert {
			note(Problem{Kind: Alert, Text: "alert: " + e.Message})
		}
	})
	devtools.On(e, runtime.ExceptionThrown, func(e *runtime.EventExceptionThrown) {
		j.say("uncaught: " + p.exceptionText(e.ExceptionDetails))
		note(Problem{Kind: ScriptError, Text: "script error: " + p.exceptionText(e.ExceptionDetails)})
	})
	devtools.On(e, runtime.ConsoleAPICalled, func(e *runtime.EventConsoleAPICalled) {
		var parts []string
		for _, arg := range e.Args {
			first, _, _ := strings.Cut(p.Mask(cmp.Or(arg.Description, textOf(arg))), "\n")
			parts = append(parts, first)
		}
		j.say(string(e.Type) + ": " + strings.Join(parts, " "))
		if e.Type == "error" {
			note(Problem{Kind: ConsoleError, Text: "console error: " + strings.Join(parts, " ")})
		}
	})
}

func textOf(value *runtime.RemoteObject) (text string) {
	if json.Unmarshal(value.Value, &text) != nil {
		return string(value.Value)
	}
	return text
}
