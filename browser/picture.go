package browser

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"webagent/browser/internal/devtools"
)

const maxPicturePixels = 40_000_000

// Framing says what a Picture shows. The zero value is the window.
type Framing struct {
	// Ref is the only element to show.
	Ref      string
	FullPage bool
	// Masks are the refs of elements to paint over, and MaskColour is the paint. Secrets get it too.
	Masks      []string
	MaskColour color.NRGBA
}

// box is in CSS pixels.
type box struct{ Left, Top, Right, Bottom float64 }

func (b box) rounded() image.Rectangle {
	return image.Rect(int(math.Floor(b.Left+0.001)), int(math.Floor(b.Top+0.001)), int(math.Ceil(b.Right-0.001)), int(math.Ceil(b.Bottom-0.001)))
}

// placement is where things are in the top document, from its top left corner.
type placement struct {
	window, shown image.Rectangle
	masks         []image.Rectangle
}

// Picture returns the exact pixels of the page, for a comparison. Animations are stilled, and the caret is hidden.
func (p *Page) Picture(ctx context.Context, framing Framing) (picture *image.NRGBA, err error) {
	err = p.probe(ctx, func(top *world) error {
		defer p.tellAll("resumeMotion")
		if _, err := everywhere[any](ctx, p, 2*stillnessLimit, func(w *world) scriptCall { return p.send(w, "stillMotion") }); err != nil {
			return err
		}
		before, err := p.placementFor(ctx, top, framing)
		if err != nil {
			return err
		}
		if picture, err = p.captureExactly(ctx, top, before); err != nil {
			return err
		}
		after, err := p.placementFor(ctx, top, framing)
		if err == nil && !slices.Equal(before.masks, after.masks) {
			return refuse(Stale, "No picture was taken: what is to be masked keeps moving.")
		}
		for _, mask := range before.masks {
			draw.Draw(picture, mask.Sub(before.shown.Min), image.NewUniform(framing.MaskColour), image.Point{}, draw.Src)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return picture, nil
}

func (p *Page) tellAll(name string) {
	for _, w := range p.responsiveWorlds() {
		p.send(w, name)
	}
}

func (p *Page) captureExactly(ctx context.Context, top *world, l placement) (*image.NRGBA, error) {
	size := l.shown.Size()
	if size.X*size.Y > maxPicturePixels || l.shown.Empty() {
		return nil, refuse(Invalid, "That would be a picture of %d by %d pixels, and it must have between 1 and 40 million.", size.X, size.Y)
	}
	shot, err := await(ctx, p, answerLimit+wholePageTime, devtools.Send(top.session, page.CaptureScreenshot, page.CaptureScreenshotParams{
		Format: page.CaptureScreenshotFormatPng, OptimizeForSpeed: new(true), CaptureBeyondViewport: new(!l.shown.In(l.window)),
		Clip: &page.Viewport{X: float64(l.shown.Min.X), Y: float64(l.shown.Min.Y), Width: float64(size.X), Height: float64(size.Y), Scale: 1},
	}))
	if err != nil {
		return nil, err
	}
	decoded, err := png.Decode(bytes.NewReader(shot.Data))
	if err != nil {
		return nil, err
	}
	picture := image.NewNRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Bounds(), decoded, image.Point{}, draw.Src)
	return picture, nil
}

func (p *Page) placementFor(ctx context.Context, top *world, framing Framing) (l placement, err error) {
	sizes, err := call[struct{ Window, Page box }](ctx, p, top, "pageBoxes")
	if err != nil {
		return l, err
	}
	// locate carries a frame's boxes into the top document.
	locate := func(w *world, boxes []box) (placed []image.Rectangle, err error) {
		for worlds, i := p.chain(w), 1; i < len(worlds) && err == nil && len(boxes) > 0; i++ {
			boxes, err = call[[]box](ctx, p, worlds[i], "boxesFromFrame", worlds[i-1].frame.id, boxes)
		}
		for _, b := range boxes {
			placed = append(placed, box{b.Left + sizes.Window.Left, b.Top + sizes.Window.Top, b.Right + sizes.Window.Left, b.Bottom + sizes.Window.Top}.rounded())
		}
		return placed, err
	}
	l.window, l.shown = sizes.Window.rounded(), sizes.Window.rounded()
	if framing.FullPage {
		l.shown = sizes.Page.rounded()
	}
	for i, ref := range append([]string{framing.Ref}, framing.Masks...) {
		if ref == "" {
			continue
		}
		r, err := p.resolve(ref)
		if err != nil {
			return l, err
		}
		own, err := call[box](ctx, p, r.world, "boxOfRef", r.Ref)
		if err != nil {
			return l, err
		}
		placed, err := locate(r.world, []box{own})
		if err != nil {
			return l, err
		} else if i == 0 {
			l.shown = placed[0].Intersect(sizes.Page.rounded())
		} else {
			l.masks = append(l.masks, placed...)
		}
	}
	secrets, err := p.secretBoxes(ctx)
	for _, w := range p.responsiveWorlds() {
		placed, err := locate(w, secrets[w])
		if err != nil && !hasCause(err, Hidden) {
			return l, err
		}
		l.masks = append(l.masks, placed...)
	}
	return l, err
}

func (p *Page) secretBoxes(ctx context.Context) (map[*world][]box, error) {
	if !p.masksAnything() {
		return nil, nil
	}
	return seekSecrets[[]box](ctx, p, "secretBoxes", true)
}

// seekSecrets makes a call in each frame with the secrets that it shows. A frame is told of no others.
func seekSecrets[T any](ctx context.Context, p *Page, name string, beyondWindow bool) (map[*world]T, error) {
	texts, err := everywhere[struct{ Unmasked string }](ctx, p, 0, func(w *world) scriptCall { return p.send(w, "drawnText", beyondWindow) })
	if err != nil {
		return nil, err
	}
	searched := []cdp.FrameID{}
	for w := range texts {
		searched = append(searched, w.frame.id)
	}
	return everywhere[T](ctx, p, 0, func(w *world) scriptCall {
		echoes := append(p.typedEchoes(ctx, texts[w].Unmasked), p.vault.Echoes(texts[w].Unmasked)...)
		return p.send(w, name, append(echoes, p.credentials.Echoes(texts[w].Unmasked)...), searched)
	})
}
