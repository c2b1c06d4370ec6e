package browser

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/chromedp/cdproto/page"
)

const (
	coverTries = 3
	// pictureLife bounds what no counter shows, such as an animated GIF.
	pictureLife = 10 * time.Second
)

// Screenshot returns the viewport as a JPEG, with any secrets blacked out.
// With marks, the refs of the latest view are drawn on their elements.
func (p *Page) Screenshot(ctx context.Context, marks bool) (image []byte, err error) {
	err = p.peek(ctx, func(top *world) error {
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
		switch {
		case p.masksAnything():
			image, err = p.captureCovered(ctx, top)
		case marks:
			image, err = p.capture(ctx, top)
		default:
			image, err = p.captureIfChanged(ctx, top)
		}
		return err
	})
	return image, err
}

// picture is the latest screenshot, with counters that have moved if the next would differ.
type picture struct {
	image    []byte
	editions map[*world]string
	loads    int
	taken    time.Time
}

// captureIfChanged spares Chrome a second picture of the same state, which costs as much as a step.
func (p *Page) captureIfChanged(ctx context.Context, top *world) ([]byte, error) {
	now := picture{taken: time.Now(), loads: locked(p, func() int { return p.traffic.loads })}
	var err error
	if now.editions, err = everywhere[string](ctx, p, 0, func(w *world) scriptCall { return p.send(w, "pictureEdition") }); err != nil {
		return nil, err
	}
	if now.taken.Sub(p.picture.taken) > pictureLife || now.loads != p.picture.loads || !maps.Equal(now.editions, p.picture.editions) {
		if now.image, err = p.capture(ctx, top); err != nil {
			return nil, err
		}
		p.picture = now
	}
	return slices.Clone(p.picture.image), nil
}

func (p *Page) capture(ctx context.Context, top *world) ([]byte, error) {
	shot, err := ask(ctx, p, top.session, page.CaptureScreenshot, page.CaptureScreenshotParams{
		Format: page.CaptureScreenshotFormatJpeg, Quality: new(int64(75)), OptimizeForSpeed: new(true),
	})
	return shot.Data, err
}

// captureCovered keeps a picture only if the secrets were in the same places before and after it was taken.
func (p *Page) captureCovered(ctx context.Context, top *world) ([]byte, error) {
	defer p.tellAll("clearCovers")
	before, err := p.coverSecrets(ctx)
	for try := 0; err == nil && try < coverTries; try++ {
		var image []byte
		if image, err = p.capture(ctx, top); err != nil {
			break
		}
		var after map[*world]string
		if after, err = p.coverSecrets(ctx); err == nil && maps.Equal(before, after) {
			return image, nil
		}
		before = after
	}
	if err == nil {
		err = refuse(Refused, "No screenshot was taken: the page keeps moving, so its secrets cannot be covered.")
	}
	return nil, err
}

// coverSecrets returns where each frame has put its covers.
func (p *Page) coverSecrets(ctx context.Context) (map[*world]string, error) {
	return seekSecrets[string](ctx, p, "drawCovers", false)
}

// Spotlight is a Screenshot with some elements outlined. It scrolls to the first of them as a click would.
func (p *Page) Spotlight(ctx context.Context, refs ...string) (image []byte, err error) {
	err = p.peek(ctx, func(top *world) error {
		marked := map[*world][]string{}
		for _, ref := range refs {
			if r, err := p.resolve(ref); err == nil {
				if len(marked) == 0 {
					_, _ = p.reach(ctx, r, false) // What cannot be reached is still worth a picture.
				}
				marked[r.world] = append(marked[r.world], r.Ref)
			}
		}
		for w, own := range marked {
			defer p.send(w, "clearMarks")
			if err := p.run(ctx, w, "drawOutlines", own); isFatal(err) {
				return err
			}
		}
		if p.masksAnything() {
			image, err = p.captureCovered(ctx, top)
		} else {
			image, err = p.capture(ctx, top)
		}
		return err
	})
	return image, err
}
