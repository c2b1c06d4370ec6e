package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"webagent/internal/safety/untrusted"
	"webagent/internal/text/tokens"
)

// maxInlinePDFs is how many of them one action downloads.
const maxInlinePDFs = 5

// keepInlinePDFs downloads the PDFs that the page shows in frames and embeds, each once. One that fills a tab is a download by itself.
func (p *Page) keepInlinePDFs(ctx context.Context, a *action) error {
	room := maxInlinePDFs
	for _, w := range p.last.frames {
		addresses := slices.Clone(w.last.PDFs)
		p.update(func() {
			for _, f := range p.frames {
				if f.parent == w.frame && f.pdf != "" {
					addresses = append(addresses, f.pdf)
				}
			}
		})
		for _, address := range addresses {
			address, _, _ = strings.Cut(address, "#")
			if key := xxhash.Sum64String(address); !p.inlinePDFs[key] && room > 0 {
				p.inlinePDFs[key], room = true, room-1
				if err := p.keepInlinePDF(ctx, a, w, address); isFatal(err) {
					return err
				}
			}
		}
	}
	return nil
}

func (p *Page) keepInlinePDF(ctx context.Context, a *action, w *world, address string) error {
	before := locked(p, func() int { return p.activity.downloads })
	begun, err := call[bool](ctx, p, w, "download", address)
	if err != nil {
		return err
	}
	if !begun {
		a.notes = append(a.notes, "The page shows a PDF from another site. To download it, navigate to "+untrusted.Escape(tokens.Shorten(p.Mask(address), 300))+".")
		return nil
	}
	if _, err = p.atMost(ctx, requestLimit, func() bool { return p.activity.downloads > before }); err == nil {
		_, err = p.atMost(ctx, downloadLimit, func() bool { return !p.isDownloading() })
	}
	return err
}
