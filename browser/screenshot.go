package browser

import (
	"context"

	"github.com/chromedp/cdproto/page"
)

// Screenshot returns the viewport as a JPEG. With marks, the refs of the latest view are drawn on their elements.
func (p *Page) Screenshot(ctx context.Context, marks bool) (image []byte, err error) {
	err = p.probe(ctx, func(top *world) error {
		if marks {
			var refs []string
			for _, e := range p.last.Elements {
				refs = append(refs, e.Ref)
			}
			for _, w := range p.last.onScreen(top) {
				defer p.send(w, "clearMarks")
				if err := p.run(ctx, w, "drawMarks", append([]string{}, refs...)); err != nil && (w == top || isFatal(err)) {
					return err
				}
			}
		}
		shot, err := ask(ctx, p, top.session, page.CaptureScreenshot, page.CaptureScreenshotParams{
			Format: page.CaptureScreenshotFormatJpeg, Quality: new(int64(75)), OptimizeForSpeed: new(true),
		})
		image = shot.Data
		return err
	})
	return image, err
}
