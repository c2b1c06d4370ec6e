package browser

import (
	"context"
	"fmt"
	"strings"

	"webagent/internal/safety/untrusted"
	"webagent/internal/text/tokens"
)

// ReadOptions say what to read. The zero value is the first part of the page.
type ReadOptions struct {
	// Part counts from 1.
	Part int
	// Links adds each link's address.
	Links bool
}

// Read returns one part of the whole page's text. Parts count from 1, and each is two thirds of a view at most.
func (p *Page) Read(ctx context.Context, part int) (result string, err error) {
	return p.ReadWith(ctx, ReadOptions{Part: part})
}

// ReadWith is Read with more to choose.
func (p *Page) ReadWith(ctx context.Context, options ReadOptions) (result string, err error) {
	err = p.probe(ctx, func(top *world) error {
		var text strings.Builder
		if err := p.readInto(ctx, &text, top, options.Links, 0); err != nil {
			return err
		}
		parts := splitParts(text.String(), p.options.ViewTokens*2/3)
		part := max(options.Part, 1)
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

func (p *Page) readInto(ctx context.Context, text *strings.Builder, w *world, links bool, depth int) error {
	lines, err := receive[[]wireLine](ctx, p, p.send(w, "read", links), wholePageTime)
	for _, wire := range lines {
		if wire.Frame == nil {
			if l := untrusted.Escape(layOut(wire).Parts[0].text); l != "" {
				text.WriteString(l + "\n")
			}
		} else if child := p.childWorld(wire.Frame.ID); child != nil && depth < maxFrameDepth {
			if err := p.readInto(ctx, text, child, links, depth+1); isFatal(err) {
				return err
			}
		} else {
			text.WriteString("(A frame here is still loading or not responding.)\n")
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
		parts, text = append(parts, strings.TrimRight(head, " \n")), text[len(head):]
	}
	return parts
}
