package flow

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/orisano/pixelmatch"

	"webagent/browser"
	"webagent/internal/text/textfile"
)

const (
	// colourThreshold is far below the library's own, at which a light grey is the same as white.
	colourThreshold  = 0.03
	maxBaselineBytes = 64 << 20
)

// maskColour is one that no page is likely to use, so a baseline's masks can be told from its pixels.
var maskColour = color.NRGBA{R: 0xFE, G: 0x01, B: 0xFD, A: 0xFF}

// Comparison holds the PNG pictures of a snapshot that did not match.
type Comparison struct{ Baseline, Actual, Difference []byte }

// baselinePath has the system in it, because each draws text in its own way.
func (r *run) baselinePath(name string) string {
	folder := strings.TrimSuffix(lockPath(r.flow.At.File), ".lock") + ".snapshots"
	return filepath.Join(folder, strings.ToLower(plainName(r.page.Mask(name)))+"-"+runtime.GOOS+".png")
}

// snapshot compares the page with its baseline. A new baseline is only held, until the whole flow has passed.
func (r *run) snapshot(ctx context.Context, c snapshotCheck, limit time.Duration) error {
	path := r.baselinePath(c.Name)
	stored, held := r.baselines[path]
	var err error
	if !held {
		stored, err = r.flow.source.readBytes(path, maxBaselineBytes)
	}
	missing, replacing := errors.Is(err, fs.ErrNotExist), r.options.UpdateSnapshots && !held
	if missing && r.options.Frozen && !replacing {
		return fail("there is no baseline %s, and --frozen writes none: run the flow once with --update-snapshots, and commit the picture", path)
	} else if err != nil && !missing {
		return fail("%v", err)
	}
	baseline, err := png.Decode(bytes.NewReader(stored))
	if err != nil && !missing && !replacing {
		return fail("%s is not a PNG picture: if Git LFS holds it, fetch it, or else replace it with --update-snapshots", path)
	}
	if baseline != nil && !replacing {
		return retry(ctx, r.page, limit, func() error { return r.compareWith(ctx, c, baseline, path) })
	}
	picture, err := r.steadyPicture(ctx, c, limit)
	if err != nil || (baseline != nil && c.judge(baseline, picture, path) == nil) {
		return err
	}
	r.baselines[path] = encodePNG(picture)
	r.checker.warn(fmt.Sprintf("nothing was compared: this picture becomes the baseline %s if the flow passes, so look at it before you commit it", path))
	return nil
}

func (r *run) picture(ctx context.Context, c snapshotCheck) (_ *image.NRGBA, err error) {
	framing := browser.Framing{FullPage: c.FullPage, MaskColour: maskColour}
	if framing.Ref, err = r.checker.refOf(ctx, c.Of); err != nil {
		return nil, err
	}
	if framing.Ref != "" {
		if err := r.page.Reveal(ctx, framing.Ref); err != nil {
			return nil, fromBrowser(err)
		}
	}
	if framing.Masks, err = r.checker.refsOf(ctx, c.Mask); err != nil {
		return nil, err
	}
	picture, err := r.page.Picture(ctx, framing)
	return picture, fromBrowser(err)
}

func (r *run) compareWith(ctx context.Context, c snapshotCheck, baseline image.Image, path string) error {
	picture, err := r.picture(ctx, c)
	if err != nil {
		return err
	}
	if f := c.judge(baseline, picture, path); f != nil {
		f.Details = append(f.Details, "--report shows both, side by side. If the change is meant, run with --update-snapshots.")
		return f
	}
	return nil
}

// steadyPicture waits for the page's requests, and for two pictures in a row that match. A baseline of a page in motion would fail the next run.
func (r *run) steadyPicture(ctx context.Context, c snapshotCheck, limit time.Duration) (last *image.NRGBA, err error) {
	if _, err = r.checker.awaitRequests(ctx, time.Now().Add(limit), func(browser.Request) bool { return true }); err != nil {
		return nil, err
	}
	err = retry(ctx, r.page, limit, func() error {
		first, err := r.picture(ctx, c)
		if err != nil {
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(drawingTime):
		}
		if last, err = r.picture(ctx, c); err != nil {
			return err
		}
		if f := c.judge(first, last, ""); f != nil {
			f.Message = "the page keeps changing, so no baseline was taken: put what moves under mask"
			return f
		}
		return nil
	})
	return last, err
}

// judge leaves out what is masked in either picture, since a masked element may change its size.
func (c snapshotCheck) judge(baseline image.Image, actual *image.NRGBA, path string) *Failure {
	size := baseline.Bounds().Union(actual.Bounds())
	allowed, err := c.allowance(size.Dx() * size.Dy())
	if err != nil {
		return fail("%v", err)
	}
	before, now := image.NewNRGBA(size), image.NewNRGBA(size)
	draw.Draw(before, size, baseline, image.Point{}, draw.Src)
	draw.Draw(now, size, actual, image.Point{}, draw.Src)
	sameSize := baseline.Bounds() == actual.Bounds()
	if sameSize && bytes.Equal(before.Pix, now.Pix) {
		return nil
	}
	mask := []byte{maskColour.R, maskColour.G, maskColour.B, maskColour.A}
	for i := 0; i < len(now.Pix); i += len(mask) {
		if bytes.HasPrefix(before.Pix[i:], mask) || bytes.HasPrefix(now.Pix[i:], mask) {
			copy(before.Pix[i:], mask)
			copy(now.Pix[i:], mask)
		}
	}
	var difference image.Image
	differing, _ := pixelmatch.MatchPixel(before, now, pixelmatch.Threshold(colourThreshold), pixelmatch.WriteTo(&difference)) // They have one size.
	if sameSize && differing <= allowed {
		return nil
	}
	f := notYet("%d pixels (%.2g%%) differ from the baseline %s, and %d may", differing, 100*float64(differing)/float64(size.Dx()*size.Dy()), path, allowed)
	if !sameSize {
		f = notYet("the picture is %dx%d pixels, and the baseline %s is %dx%d", actual.Rect.Dx(), actual.Rect.Dy(), path, baseline.Bounds().Dx(), baseline.Bounds().Dy())
	}
	f.comparison = func() *Comparison { return &Comparison{encodePNG(baseline), encodePNG(actual), encodePNG(difference)} }
	return f
}

func encodePNG(picture image.Image) []byte {
	var encoded bytes.Buffer
	if picture != nil {
		_ = png.Encode(&encoded, picture) // It is not empty, and a buffer takes all.
	}
	return encoded.Bytes()
}

func (r *run) saveBaselines() error {
	for _, path := range slices.Sorted(maps.Keys(r.baselines)) {
		err := os.MkdirAll(filepath.Dir(path), 0o750)
		if err == nil {
			err = textfile.Replace(path, r.baselines[path], 0o644)
		}
		if err != nil {
			return fmt.Errorf("the flow passed, but %s could not be written: %w", path, err)
		}
	}
	return nil
}
