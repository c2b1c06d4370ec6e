package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"webagent/internal/safety/untrusted"
	"webagent/internal/text/tokens"
)

// wholePageTime is allowed beyond the usual limit for a pass over a very large page.
const wholePageTime = 15 * time.Second

// probe runs a read of the current tab, again if the document is replaced under it.
func (p *Page) probe(ctx context.Context, read func(top *world) error) error {
	p.turn.Lock()
	defer p.turn.Unlock()
	var err error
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
	if err == nil {
		return nil
	}
	failure, err := p.lookAfter(ctx, waiting, err)
	if failure == nil {
		return err
	}
	p.keepRecovery(failure) // A screenshot beside the run has nobody to tell.
	return failure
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
		matches, total, err := p.findIn(ctx, top, text, 0)
		if err != nil {
			return err
		}
		if total == 0 {
			result = "No match on this page. find searches the open page only, not the site."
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
		return nil
	})
	return result, elements, err
}

func (p *Page) findIn(ctx context.Context, w *world, text string, depth int) (matches [][]line, total int, err error) {
	found, err := callForRefs[struct {
		Total  int
		Lines  []wireLine
		Frames []cdp.FrameID
	}](ctx, p, w, "find", looseMatcher(text))
	if err != nil {
		return nil, 0, err
	}
	for _, wire := range found.Lines {
		matches = append(matches, renderLine(w, wire))
	}
	for _, id := range found.Frames {
		if child := p.childWorld(id); child != nil && depth < maxFrameDepth {
			more, count, err := p.findIn(ctx, child, text, depth+1)
			if isFatal(err) {
				return nil, 0, err
			}
			matches, found.Total = append(matches, more...), found.Total+count
		}
	}
	return matches, found.Total, nil
}

// Read returns one part of the whole page's text. Parts count from 1, and each is two thirds of a view at most.
func (p *Page) Read(ctx context.Context, part int) (result string, err error) {
	err = p.probe(ctx, func(top *world) error {
		var text strings.Builder
		if err := p.readInto(ctx, &text, top, 0); err != nil {
			return err
		}
		parts := splitParts(text.String(), p.options.ViewTokens*2/3)
		part = max(part, 1)
		switch {
		case len(parts) == 0:
			result = "The page has no text."
		case part > len(parts):
			return refuse(Invalid, "There is no part %d: the page has %d.", part, len(parts))
		case len(parts) == 1:
			result = parts[0]
		default:
			result = fmt.Sprintf("Part %d of %d:\n%s", part, len(parts), parts[part-1])
		}
		return nil
	})
	return result, err
}

func (p *Page) readInto(ctx context.Context, text *strings.Builder, w *world, depth int) error {
	lines, err := receive[[]wireLine](ctx, p, p.send(w, "read"), wholePageTime)
	for _, wire := range lines {
		if wire.Frame == nil {
			if l := untrusted.Escape(wire.Parts[0].text); l != "" {
				text.WriteString(l + "\n")
			}
		} else if child := p.childWorld(wire.Frame.ID); child != nil && depth < maxFrameDepth {
			if err := p.readInto(ctx, text, child, depth+1); isFatal(err) {
				return err
			}
		}
	}
	return err
}

// splitParts cuts text into parts of at most limit tokens, between lines where it can.
func splitParts(text string, limit int) (parts []string) {
	for text != "" {
		head, rest := tokens.Cut(text, limit)
		for _, separator := range []byte{'\n', ' '} {
			if i := strings.LastIndexByte(head, separator); rest != "" && i > len(head)/2 {
				head = head[:i+1]
				break
			}
		}
		parts, text = append(parts, strings.TrimSpace(head)), text[len(head):]
	}
	return parts
}
