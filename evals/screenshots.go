package evals

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"webagent/browser"
	"webagent/internal/text/render"
	"webagent/internal/text/textfile"
)

const (
	// picturedSteps is how many of an episode's last steps keep their screenshots.
	picturedSteps      = 5
	maxScreenshotBytes = 512 << 10
	// maxPictureBytes bounds the screenshots in a report.
	maxPictureBytes = 20 << 20
	// atTheEnd stands for a step's number in the screenshot of the page as the agent left it.
	atTheEnd = 0
)

// screenshots are an episode's JPEGs, by the number of the step that they were taken before.
type screenshots map[int][]byte

// camera takes an episode's screenshots. The page blacks out its secrets in them.
type camera struct {
	page   *browser.Page
	taking sync.WaitGroup

	mu    sync.Mutex
	steps int
	taken screenshots
}

// beforeStep does not hold the step up: the page has nothing else to do while the model thinks.
func (c *camera) beforeStep(ctx context.Context) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.steps++
	delete(c.taken, c.steps-picturedSteps)
	step := c.steps
	c.taking.Go(func() { c.take(ctx, step) })
}

// take keeps none while a dialog is open, or of a page that hangs.
func (c *camera) take(ctx context.Context, step int) {
	image, err := c.page.Screenshot(ctx, false)
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil && len(image) <= maxScreenshotBytes && (step == atTheEnd || step > c.steps-picturedSteps) {
		c.taken[step] = image
	}
}

func (c *camera) finish(ctx context.Context) screenshots {
	c.taking.Wait()
	c.take(ctx, atTheEnd)
	return c.taken
}

func screenshotFolder(e Episode) string {
	return filepath.Join("screenshots", strings.TrimSuffix(filepath.Base(e.Events), ".jsonl"))
}

func (f *Folder) screenshotPath(e Episode, step int) string {
	name := fmt.Sprintf("step-%d.jpg", step)
	if step == atTheEnd {
		name = "end.jpg"
	}
	return filepath.Join(f.path, screenshotFolder(e), name)
}

// saveScreenshots replaces those of an earlier try.
func (f *Folder) saveScreenshots(e Episode, taken screenshots) error {
	folder := filepath.Join(f.path, screenshotFolder(e))
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	for step, image := range taken {
		if err := textfile.Replace(f.screenshotPath(e, step), image, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// illustrate gives each of shown the screenshots of its episode, while there is room: first those that did not pass, and their ends before their steps.
func (f *Folder) illustrate(episodes []Episode, shown []render.Episode, room int) {
	load := func(i, step int) []byte {
		path := f.screenshotPath(episodes[i], step)
		info, err := os.Stat(path)
		if err != nil {
			return nil
		}
		if info.Size() > int64(room) {
			shown[i].MoreScreenshots = filepath.ToSlash(screenshotFolder(episodes[i]))
			return nil
		}
		image, _ := os.ReadFile(path)
		room -= len(image)
		return image
	}
	for _, passed := range []bool{false, true} {
		var chosen []int
		for i, e := range episodes {
			if e.Passed == passed && e.Events != "" {
				chosen = append(chosen, i)
				shown[i].Screenshot = load(i, atTheEnd)
			}
		}
		for _, i := range chosen {
			steps := shown[i].Steps
			for at := len(steps) - 1; at >= max(0, len(steps)-picturedSteps); at-- {
				steps[at].Screenshot = load(i, at+1)
			}
		}
	}
}
