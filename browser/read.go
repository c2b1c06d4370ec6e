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
	// Ref is the one element to read. Of a field or an editor, that is all the text that it holds.
	Ref string
	// File is the base name of a download, or of one of PageOptions.Files, to read in place of the page.
	File string
}

// Read returns one part of the whole page's text. Parts count from 1, and each is two thirds of a view at most.
func (p *Page) Read(ctx context.Context, part int) (result string, err error) {
	return p.ReadWith(ctx, ReadOptions{Part: part})
}

// ReadWith is Read with more to choose.
func (p *Page) ReadWith(ctx context.Context, options ReadOptions) (result string, err error) {
	if options.File != "" && options.Ref != "" {
		return "", refuse(Invalid, "Give either ref or file, not both.")
	}
	if options.File != "" {
		return p.readFile(ctx, options.File, options.Part)
	}
	err = p.probe(ctx, func(top *world) (err error) {
		var text strings.Builder
		what := "the page"
		if options.Ref == "" {
			err = p.readInto(ctx, &text, top, "", options.Links, 0)
		} else {
			what, err = p.readElement(ctx, &text, options)
		}
		if err == nil {
			result, err = onePart(splitParts(text.String(), p.partTokens()), options.Part, what)
		}
		return err
	})
	return result, err
}

func (p *Page) partTokens() int { return p.options.ViewTokens * 2 / 3 }

func onePart(parts []string, part int, what string) (string, error) {
	part = max(part, 1)
	switch {
	case len(parts) == 0:
		return strings.ToUpper(what[:1]) + what[1:] + " has no text.", nil
	case part > len(parts):
		return "", refuse(Invalid, "There is no part %d: %s has %d.", part, what, len(parts))
	case len(parts) == 1:
		return parts[0], nil
	}
	return fmt.Sprintf("Part %d of %d:\n%s", part, len(parts), parts[part-1]), nil
}

func (p *Page) readElement(ctx context.Context, text *strings.Builder, options ReadOptions) (what string, err error) {
	r, err := p.resolve(options.Ref)
	if err != nil {
		return "", err
	}
	what = "the " + r.String()
	kind, err := call[string](ctx, p, r.world, "textKind", r.Ref)
	if err != nil {
		return what, err
	}
	if kind == "other" {
		return what, p.readInto(ctx, text, r.world, r.Ref, options.Links, 0)
	}
	h, err := p.heldBy(ctx, r, field{Kind: kind})
	if err == nil && kind == "code" {
		_, err = p.observe(ctx) // The next action is compared with the page as this has left it.
	}
	text.WriteString(escapeLines(p.Mask(h.Text)) + when(h.Secret, "(It holds a password or a secret, which cannot be read.)") +
		when(h.Partial, "\n(The editor gives out only the lines in sight. There may be more.)"))
	return what, err
}

// escapeLines keeps line breaks and tabs.
func escapeLines(text string) string {
	var escaped strings.Builder
	for end := 0; end >= 0; text = text[end+1:] {
		end = strings.IndexAny(text, "\n\t")
		if end < 0 {
			escaped.WriteString(untrusted.Escape(text))
		} else {
			escaped.WriteString(untrusted.Escape(text[:end]) + text[end:end+1])
		}
	}
	return escaped.String()
}

func (p *Page) readInto(ctx context.Context, text *strings.Builder, w *world, ref string, links bool, depth int) error {
	lines, err := receive[[]wireLine](ctx, p, p.send(w, "read", ref, links), wholePageTime)
	for _, wire := range lines {
		if wire.Frame == nil {
			if l := untrusted.Escape(layOut(wire).Parts[0].text); l != "" {
				text.WriteString(l + "\n")
			}
		} else if child := p.childWorld(wire.Frame.ID); child != nil && depth < maxFrameDepth {
			if err := p.readInto(ctx, text, child, "", links, depth+1); isFatal(err) {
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
