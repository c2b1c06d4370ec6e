package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"webagent/internal/safety/untrusted"
	"webagent/internal/text/tokens"
)

const (
	maxFrameDepth = 8
	// noteTokens is kept free for the notes below the page's lines.
	noteTokens = 80
)

// View is the current tab at one moment.
type View struct {
	URL   string
	Title string
	// Text is what a model reads: the viewport and a margin, within the cap on tokens.
	Text string
	// Elements are those that Text shows.
	Elements []Element
	// Details has what else is known of each of Elements, by its ref.
	Details map[string]Detail
	// Partial says that the page has more than Text shows, or may have.
	Partial bool
	// Dialog says that an alert, confirm or prompt is open.
	Dialog bool
	// Status is the HTTP status that the document came with, or 0.
	Status int
	// Tabs counts the open tabs.
	Tabs int

	// Content is the whole page's text and field values, frames included, less what changes
	// by itself. With Controls and Look it is meant for a fingerprint, not for reading.
	Content string
	// Notices are the lines of Content that the page marks as alerts or toasts.
	Notices []string
	// Controls counts the whole page's links, buttons and fields.
	Controls int
	// Look is a hash of what shows but is not text: styles, pictures, canvases and scroll offsets.
	Look uint64
}

// observation is a View with what an Outcome is worked out from.
type observation struct {
	View
	tab      *tab
	world    *world
	frames   []*world // Those that Content covers.
	dialog   *dialog
	lines    []line
	affected bool
	vanished []string
	wrote    string
	// complaint names the field for which the browser held a form back, and why.
	complaint string
	scrolled  bool
	errorPage bool
	moved     *whereabouts
}

type frameView struct {
	Lines    []wireLine
	Covered  bool
	More     string
	Suspects int
}

// Observe looks at the current tab.
func (p *Page) Observe(ctx context.Context) (View, error) {
	p.turn.Lock()
	defer p.turn.Unlock()
	frozen, err := p.observe(ctx)
	p.keepRecovery(frozen)
	return p.withRecovery(p.last.View), p.withDenial(err)
}

// observe sets p.last, come what may, unless the error is fatal. It returns how a frozen tab was dealt with.
func (p *Page) observe(ctx context.Context) (frozen *ActionError, err error) {
	for tries := 0; ; tries++ {
		var seen observation
		if err = p.ready(ctx); err == nil {
			seen, err = p.look(ctx)
		}
		switch {
		case isFatal(err):
			return nil, err
		case err == nil:
			if seen.world != p.last.world {
				p.forgetDeadRefs()
			}
			p.last = seen
			return frozen, nil
		case errors.Is(err, errDialog):
			p.last = p.lookAtDialog()
			return frozen, nil
		case tries >= 8:
			p.last = p.bareView("(The page keeps reloading or cannot be read. Wait, or open another page.)")
			return frozen, nil
		case errors.Is(err, errNoAnswer):
			if frozen, err = p.revive(ctx, frozen != nil); err != nil {
				return nil, err
			}
		}
	}
}

func (p *Page) look(ctx context.Context) (observation, error) {
	top, err := p.topWorld(ctx)
	if err != nil {
		return observation{}, err
	}
	seen := observation{tab: top.frame.tab, world: top}
	if err := p.takeSnapshots(ctx, &seen); err != nil {
		return seen, err
	}
	lines, shown, err := p.viewFrame(ctx, top, nil, 0)
	if err != nil {
		return seen, err
	}
	head := p.header(&seen)
	lines, dropped, droppedOnScreen := fit(lines, p.options.ViewTokens-tokens.Estimate(head)-noteTokens)
	body, elements := p.publish(lines)
	for _, note := range []struct {
		due  bool
		text string
	}{
		{len(lines) == 0 && !dropped, "The page shows nothing."},
		{shown.Covered, "A dialog or overlay covers the rest of the page."},
		{droppedOnScreen, "The screen holds more than fits here: use find or read."},
		{shown.More != "", "More: " + shown.More + ". Use scroll, find or read."},
		{dropped && !droppedOnScreen && shown.More == "", "There is a little more: scroll to see it."},
		{top.last.Cut, "This page has over 500,000 elements, and those after that are ignored."},
	} {
		if note.due {
			body += "(" + note.text + ")\n"
		}
	}
	seen.lines, seen.Elements, seen.Details, seen.Text = lines, elements, detailsOf(lines), head+body+"</page>"
	seen.Partial = dropped || shown.More != "" || slices.ContainsFunc(lines, func(l line) bool { return l.partial })
	return seen, nil
}

func (p *Page) viewFrame(ctx context.Context, w *world, band any, depth int) ([]line, frameView, error) {
	shown, err := callForRefs[frameView](ctx, p, w, "view", band)
	for round := 0; err == nil && shown.Suspects > 0 && round < 3; round++ {
		var found bool
		found, err = p.adoptClosedRoots(ctx, w, shown.Suspects)
		if !found {
			break
		}
		shown, err = callForRefs[frameView](ctx, p, w, "view", band)
	}
	if err != nil {
		return nil, shown, err
	}
	var lines []line
	for _, wire := range shown.Lines {
		if wire.Frame == nil {
			lines = append(lines, renderLine(w, wire)...)
			continue
		}
		inner, err := p.viewChild(ctx, wire, depth+1)
		if err != nil {
			return nil, shown, err
		}
		lines = append(lines, inner...)
	}
	return lines, shown, nil
}

func (p *Page) viewChild(ctx context.Context, wire wireLine, depth int) ([]line, error) {
	title := "frame"
	if name := wire.Parts[0].text; name != "" {
		title += " " + untrusted.Quote(name)
	}
	unread := []line{{text: "(" + title + ": still loading or not responding)"}}
	w := p.childWorld(wire.Frame.ID)
	if w == nil || depth > maxFrameDepth {
		return unread, nil
	}
	lines, shown, err := p.viewFrame(ctx, w, wire.Frame.Band, depth)
	switch {
	case isFatal(err) || errors.Is(err, errDialog):
		return nil, err
	case err != nil:
		return unread, nil
	case len(lines) == 0:
		return nil, nil
	}
	end := "(end of frame)"
	if shown.More != "" {
		end = "(end of frame, which has " + shown.More + ")"
	}
	return append(append([]line{{text: "(" + title + ")"}}, lines...), line{text: end, partial: shown.More != ""}), nil
}

// childWorld returns the world of a frame that can be asked something now, or nil.
func (p *Page) childWorld(id cdp.FrameID) *world {
	return locked(p, func() *world {
		if f := p.frames[id]; f != nil && f.world != nil && !f.navigating && !f.world.silent() {
			return f.world
		}
		return nil
	})
}

func (p *Page) header(seen *observation) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	head := fmt.Sprintf("<page url=%s title=%s>\n", untrusted.Quote(tokens.Shorten(seen.URL, 100)), untrusted.Quote(seen.Title))
	if seen.tab == nil {
		return head
	}
	seen.tab.title, seen.Tabs, seen.Status = seen.Title, len(p.tabs), int(seen.tab.status)
	if status := seen.tab.status; status >= 400 {
		head += strings.TrimSpace(fmt.Sprintf("(HTTP status %d %s", status, http.StatusText(int(status)))) + ")\n"
	}
	head += when(seen.errorPage, "(The address did not load. This is the browser's own error page.)\n")
	if len(p.tabs) > 1 {
		var tabs []string
		for _, t := range p.tabs {
			name := "current"
			if t != seen.tab {
				name = untrusted.Quote(tokens.Shorten(strings.TrimSpace(t.title+" "+t.main.url), 20))
			}
			tabs = append(tabs, fmt.Sprintf("%d %s", t.number, name))
		}
		head += "(Tabs: " + strings.Join(tabs, ", ") + ")\n"
	}
	return head
}

// bareView stands in for a page that cannot be asked.
func (p *Page) bareView(body string) observation {
	seen := observation{tab: p.currentTab()}
	if seen.tab != nil {
		p.update(func() { seen.URL, seen.Title, seen.world = seen.tab.main.url, seen.tab.title, seen.tab.main.world })
	}
	seen.Text, seen.Content = p.header(&seen)+body+"\n</page>", body
	return seen
}

func (p *Page) lookAtDialog() observation {
	d := locked(p, func() *dialog { return p.dialog })
	if d == nil {
		return p.last
	}
	body := fmt.Sprintf("(%s. Answer it with dialog.)", d)
	var behind []line
	// Any action dismisses an alert, so the page behind it is still of use.
	if d.kind == page.DialogTypeAlert && p.last.world == locked(p, func() *world { return d.tab.main.world }) {
		behind, _, _ = fit(p.last.lines, p.options.ViewTokens-tokens.Estimate(body)-noteTokens*2)
	}
	text, elements := p.publish(behind)
	seen := p.bareView(strings.TrimSpace(body + "\n" + text))
	seen.dialog, seen.lines, seen.Elements, seen.Content = d, behind, elements, body
	seen.Dialog, seen.Details = true, detailsOf(behind)
	switch p.last.dialog {
	case nil:
		seen.Content, seen.Look = body+"\n"+p.last.Content, p.last.Look
	case d:
		seen.Content, seen.Look = p.last.Content, p.last.Look
	}
	return seen
}

func (d *dialog) String() string {
	switch message := untrusted.Quote(tokens.Shorten(d.message, 150)); d.kind {
	case page.DialogTypeBeforeunload:
		return "A dialog asks whether to leave the page and lose unsaved changes"
	case page.DialogTypeAlert:
		return "An alert says " + message
	case page.DialogTypePrompt:
		return "A dialog asks for text: " + message
	default:
		return "A dialog asks to confirm: " + message
	}
}
