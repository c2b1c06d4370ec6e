package browser

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/page"

	"webagent/browser/internal/devtools"
)

// Remote lets a person who is elsewhere watch a Page, and work it between TakeOver and HandBack.
// It takes no view and answers nothing by itself, so whatever the model has yet to be told stays untold.
type Remote struct{ page *Page }

// Remote returns the page's remote control.
func (p *Page) Remote() Remote { return Remote{p} }

// Sight is what a Remote shows.
type Sight struct {
	// Image is a JPEG of the viewport, with any secrets blacked out. There is none while a dialog is open.
	Image []byte `json:"image,omitempty"`
	URL   string `json:"url"`
	// Dialog is the kind of the open dialog, such as alert, and Message its text.
	Dialog  string `json:"dialog,omitempty"`
	Message string `json:"message,omitempty"`
}

var errNoPicture = errors.New("the page is loading or busy")

// Look returns the current tab as it is, or that of a fork that waits for a yes. Covering secrets has to wait for an action under way, so give ctx a deadline.
func (r Remote) Look(ctx context.Context) (sight Sight, err error) {
	p := r.page
	if asking := p.askingForks(); len(asking) > 1 {
		return Sight{}, errors.New("several subtasks are waiting, each in a tab of its own")
	} else if len(asking) == 1 {
		p = asking[0]
	}
	if p.dialogOpen() == nil {
		sight.Image, err = p.livePicture(ctx)
	}
	sight.URL = p.Mask(locked(p, func() string {
		if p.current == nil {
			return ""
		}
		return p.current.main.url
	}))
	if d := p.dialogOpen(); d != nil {
		return Sight{URL: sight.URL, Dialog: string(d.kind), Message: d.message}, nil
	} else if err != nil {
		return Sight{}, errNoPicture
	}
	return sight, nil
}

func (p *Page) dialogOpen() *dialog { return locked(p, func() *dialog { return p.dialog }) }

func (p *Page) livePicture(ctx context.Context) (image []byte, err error) {
	if p.remote.held.Load() {
		ctx = context.WithValue(ctx, showsTypedKey{}, true)
	}
	if !p.masksAnything() {
		shot, err := await(ctx, p, answerLimit, devtools.Send(p.session(), page.CaptureScreenshot, page.CaptureScreenshotParams{
			Format: page.CaptureScreenshotFormatJpeg, Quality: new(int64(60)), OptimizeForSpeed: new(true),
		}))
		return shot.Data, err
	}
	err = p.borrowTurn(ctx, func() error {
		top, err := p.topWorld(ctx)
		if err == nil {
			err = p.adoptFrames(ctx, top.frame.tab)
		}
		if err == nil {
			image, err = p.captureCovered(ctx, top)
		}
		return err
	})
	return image, err
}

// TakeOver lets Send work the page. Call it only while the agent waits. An action that waits for a yes is then not carried out,
// whatever the answer. With voidsApproval there has to be such an action, so that the caller can safely answer yes to move on.
func (r Remote) TakeOver(ctx context.Context, voidsApproval bool) error {
	p := r.page
	if len(p.askingForks()) > 0 {
		return errors.New("a subtask's tab cannot be taken over, so this question has to be answered first")
	}
	return p.borrowTurn(ctx, func() error {
		if voidsApproval && !p.remote.lent.Load() {
			return errors.New("this question has to be answered first")
		}
		p.remote.held.Store(true)
		p.remote.takeOvers.Add(1)
		p.update(func() {
			p.activity.acting = false // What the person causes is not the waiting action's doing.
			p.voidHeld()
		})
		p.tellAll("yieldToPerson")
		return nil
	})
}

// TakeOvers counts those so far. What was chosen before the latest was chosen for another page.
func (r Remote) TakeOvers() int64 { return r.page.sharedRemote().takeOvers.Load() }

// HandBack ends a take-over, if there is one. From then on the fields that the person typed in read like password fields.
func (r Remote) HandBack(ctx context.Context) {
	p := r.page
	_ = p.borrowTurn(ctx, func() error {
		p.endTakeOver(ctx)
		return nil
	})
	p.remote.held.Store(false)
}

// endTakeOver needs the turn and remote.mu.
func (p *Page) endTakeOver(ctx context.Context) {
	if p.remote.held.Swap(false) {
		_ = p.finishTyped(ctx) // The keys have been hidden as they came.
		p.tellAll("takeBackFromPerson")
	}
}
