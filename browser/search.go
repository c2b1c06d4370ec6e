package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"webagent/internal/text/tokens"
)

// These are allowed beyond the usual limit: for a pass over a very large page, and for scrolling through a long list.
const wholePageTime, sweepTime = 15 * time.Second, 15 * time.Second

// probe runs a read of the current tab, again if the document is replaced under it.
func (p *Page) probe(ctx context.Context, read func(top *world) error) error {
	p.turn.Lock()
	defer p.turn.Unlock()
	err := p.withDenial(p.readTab(ctx, read))
	if err == nil {
		return nil
	}
	failure, err := p.lookAfter(ctx, waiting, err)
	if failure == nil {
		return err
	}
	p.keepRecovery(failure)
	return failure
}

// peek is probe for a look that the model may never hear of, such as a picture for a report.
// It takes no view, since a view uses up the news in it: an alert counts as shown, and a toast as told.
func (p *Page) peek(ctx context.Context, read func(top *world) error) error {
	ctx = WithApprover(ctx, nil) // A no would be lost with its error.
	p.turn.Lock()
	defer p.turn.Unlock()
	failure, err := p.explain(ctx, p.readTab(ctx, read))
	if failure == nil {
		return err
	}
	p.keepRecovery(failure)
	failure.Message, failure.fact = p.Mask(failure.Message), p.Mask(failure.fact)
	return failure
}

func (p *Page) readTab(ctx context.Context, read func(top *world) error) (err error) {
	for range 3 {
		var top *world
		if err = p.ready(ctx); err == nil {
			top, err = p.topWorld(ctx)
		}
		if err == nil {
			err = p.adoptFrames(ctx, top.frame.tab)
		}
		if err == nil {
			err = read(top)
		}
		if !errors.Is(err, errGone) {
			break
		}
	}
	return err
}

// Find returns the lines of the whole page that hold text, each with its row and refs.
func (p *Page) Find(ctx context.Context, text string) (result string, err error) {
	result, _, err = p.FindElements(ctx, text)
	return result, err
}

// FindElements is Find, and also returns the elements in those lines.
func (p *Page) FindElements(ctx context.Context, text string) (result string, elements []Element, err error) {
	if strings.TrimSpace(text) == "" {
		return "", nil, refuse(Invalid, "Give the text to find.")
	}
	err = p.probe(ctx, func(top *world) error {
		var found findings
		if err := p.findIn(ctx, &found, top, text, 0); err != nil {
			return err
		}
		if found.Swept {
			// The next action is compared with the page as the search has left it.
			if _, err := p.observe(ctx); err != nil {
				return err
			}
		}
		matches, total := found.matches, found.total
		if total == 0 {
			result = found.denial()
			return nil
		}
		var lines []line
		shown, room := 0, p.options.ViewTokens/3
		for _, match := range matches {
			for _, l := range match {
				room -= tokens.Estimate(l.text)
			}
			if room < 0 && shown > 0 {
				break
			}
			lines, shown = append(lines, match...), shown+1
		}
		lines, _, _ = fit(lines, p.options.ViewTokens)
		var body string
		body, elements = p.publish(lines)
		result = fmt.Sprintf("%d matches:\n", total)
		if total == 1 {
			result = "1 match:\n"
		}
		result += strings.TrimSpace(body)
		if shown < total {
			result += fmt.Sprintf("\n(%d more: find a longer text to narrow them down.)", total-shown)
		}
		result += found.caveats()
		return nil
	})
	return result, elements, err
}

// searchDoubts say what a search had to do, and what it could not see.
type searchDoubts struct {
	// Swept says that a list draws only the rows in sight, and was scrolled through. Moved says that it was left at a match,
	// Unfinished that the search did not get to its end, and OutOfSight that some matches are not drawn now.
	Swept, Moved, Unfinished, OutOfSight bool
	// Rows and Columns say that a grid declares more of them than it draws, and Canvas that there is a large canvas.
	Rows, Columns, Canvas bool
	silentFrame           bool
}

// findings are the matches in all frames.
type findings struct {
	searchDoubts
	matches [][]line
	total   int
}

func when(due bool, sentence string) string {
	if due {
		return sentence
	}
	return ""
}

func (f findings) denial() string {
	unsearched := when(f.Unfinished, " A list was too long to be scrolled through to its end: use its own search or filter.") +
		when(f.Rows && !f.Swept, " A grid has more rows than it draws: scroll it, or go to its next page.") +
		when(f.Columns, " A grid draws only the columns in sight: scroll it sideways and find again.") +
		when(f.Canvas, " What a canvas draws cannot be searched.") +
		when(f.silentFrame, " A frame is still loading or not responding.")
	if unsearched != "" {
		return "No match in what could be searched." + unsearched
	}
	return "No match on this page. find searches the open page only, not the site."
}

func (f findings) caveats() string {
	return when(f.Moved, "\n(A list draws only the rows in sight. It was scrolled to its first match.)") +
		when(f.OutOfSight, "\n(Rows that are not drawn now have no refs. To bring one into sight, find a text that only it has.)") +
		when(f.Unfinished, "\n(A list was not scrolled through to its end, so it may hold more matches.)")
}

func (p *Page) findIn(ctx context.Context, all *findings, w *world, text string, depth int) error {
	found, err := callForRefs[struct {
		Total  int
		Lines  []wireLine
		Frames []cdp.FrameID
		Doubts searchDoubts
	}](ctx, p, w, "find", looseMatcher(text))
	if err != nil {
		return err
	}
	for _, wire := range found.Lines {
		all.matches = append(all.matches, renderLine(w, wire))
	}
	a, d := all.searchDoubts, found.Doubts
	all.total += found.Total
	all.searchDoubts = searchDoubts{a.Swept || d.Swept, a.Moved || d.Moved, a.Unfinished || d.Unfinished, a.OutOfSight || d.OutOfSight, a.Rows || d.Rows, a.Columns || d.Columns, a.Canvas || d.Canvas, a.silentFrame}
	for _, id := range found.Frames {
		err := errNoAnswer
		if child := p.childWorld(id); child != nil && depth < maxFrameDepth {
			err = p.findIn(ctx, all, child, text, depth+1)
		}
		if isFatal(err) {
			return err
		}
		all.silentFrame = all.silentFrame || err != nil
	}
	return nil
}
