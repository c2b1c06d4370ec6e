package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// floor is the page's own share of a step: a click on a known point, up to the end of the next frame, with nothing observed.
type floor struct {
	workshop
	ctx  context.Context
	stop func()
	at   struct{ X, Y float64 }
}

func startFloor() (agent, error) {
	w, err := newWorkshop()
	allocator, stopChrome := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(w.chrome), chromedp.DisableGPU)...)
	ctx, closeTab := chromedp.NewContext(allocator)
	f := &floor{workshop: w, ctx: ctx, stop: func() { closeTab(); stopChrome() }}
	return f, errors.Join(err, chromedp.Do(ctx, chromedp.EmulateViewport(1280, 800)))
}

func (f *floor) open(url string) error {
	if err := chromedp.Do(f.ctx, chromedp.Navigate(url)); err != nil {
		return err
	}
	return f.await("new Promise(" + afterFrame + ")")
}

const afterFrame = `done => requestAnimationFrame(() => scheduler.postTask(() => done(true)))`

func (f *floor) await(promise string) error {
	_, err := chromedp.Run(f.ctx, chromedp.Evaluate[bool](promise, chromedp.EvalAwaitPromise))
	return err
}

// aim finds the point for the next step, and starts to watch for its effect. It fails if the last step had none.
func (f *floor) aim(name string) (err error) {
	f.at, err = chromedp.Run(f.ctx, chromedp.Evaluate[struct{ X, Y float64 }](fmt.Sprintf(`(async name => {
		if (window.changed === false) throw new Error('the click changed nothing');
		const target = () => document.querySelectorAll('button,a').values().find(el => (el.ariaLabel ?? el.textContent) === name);
		for (let tries = 0; !target() && tries < 50; tries++) await new Promise(done => setTimeout(done, 100));
		target().scrollIntoView({block: 'nearest', behavior: 'instant'});
		window.changed = false;
		new MutationObserver((_, watcher) => (window.changed = true, watcher.disconnect())).observe(document, {subtree: true, childList: true, characterData: true});
		window.drawn = new Promise(done => addEventListener('click', () => (%s)(done), {once: true, capture: true}));
		const {x, y, width, height} = target().getBoundingClientRect();
		return {X: x + width / 2, Y: y + height / 2};
	})(%q)`, afterFrame, name), chromedp.EvalAwaitPromise))
	return err
}

func (f *floor) step(string) (string, error) {
	for _, kind := range []input.DispatchMouseEventType{input.DispatchMouseEventTypeMousePressed, input.DispatchMouseEventTypeMouseReleased} {
		event := input.DispatchMouseEventParams{Type: kind, X: f.at.X, Y: f.at.Y, Button: input.MouseButtonLeft, ClickCount: 1}
		if _, err := chromedp.Call(f.ctx, input.DispatchMouseEvent, event); err != nil {
			return "", err
		}
	}
	return "", f.await("window.drawn")
}

func (f *floor) close() {
	f.stop()
	_ = os.RemoveAll(f.folder)
}
