package browser

import (
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"

	"webagent/browser/internal/devtools"
)

// The conditions that a Page works under can change while it is open.

// inEachSession sends a setting to each tab and cross-site frame, and waits for the current tab to take it. send runs under mu.
func inEachSession[R any](ctx context.Context, p *Page, send func(*devtools.Session) devtools.Pending[R]) error {
	sent := map[*devtools.Session]devtools.Pending[R]{}
	current := locked(p, func() *tab {
		for _, f := range p.frames {
			if _, done := sent[f.session]; !done {
				sent[f.session] = send(f.session)
			}
		}
		return p.current
	})
	if current == nil {
		return nil
	}
	_, err := await(ctx, p, answerLimit, sent[current.session])
	if errors.Is(err, errDialog) {
		return nil // It is taken once the dialog has been answered.
	} else if err != nil && !isFatal(err) {
		return refuse(Frozen, "The page did not take the setting (%v).", err)
	}
	return err
}

// Resize gives the viewport of every tab another size, in CSS pixels.
func (p *Page) Resize(ctx context.Context, width, height int) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		if min(width, height) < 1 || max(width, height) > maxViewportSide {
			return refuse(Invalid, "Each side of the window is between 1 and %d pixels.", maxViewportSide)
		}
		a.did, a.effective = fmt.Sprintf("Resized the window to %dx%d", width, height), true
		var sized devtools.Pending[cdp.Empty]
		p.update(func() {
			p.options.Width, p.options.Height = width, height
			for _, t := range p.tabs {
				p.setSize(t)
			}
			sized = p.setSize(p.current)
		})
		if _, err := await(ctx, p, answerLimit, sized); err != nil {
			return err
		}
		// A page hears of its new size as it is next painted.
		_, err := everywhere[any](ctx, p, 0, func(w *world) scriptCall { return p.send(w, "nextPaint") })
		return err
	})
}

// SetOffline cuts the Page off from the network, or connects it again.
func (p *Page) SetOffline(ctx context.Context, offline bool) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		p.update(func() { p.offline = offline })
		a.did, a.effective = "Went "+when(offline, "offline")+when(!offline, "online"), true
		return inEachSession(ctx, p, p.setConnection)
	})
}

// The methods below run under mu.

func (p *Page) setSize(t *tab) devtools.Pending[cdp.Empty] {
	o := p.options
	return devtools.Send(t.session, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: int64(o.Width), Height: int64(o.Height), ScreenWidth: int64(o.Width), ScreenHeight: int64(o.Height), DeviceScaleFactor: 1, Mobile: o.Mobile,
	})
}

// setConnection changes what requests do before it tells the page, which may send one at once.
func (p *Page) setConnection(s *devtools.Session) devtools.Pending[cdp.Empty] {
	rules := []*network.Conditions{}
	if p.offline {
		rules = append(rules, &network.Conditions{Offline: true, DownloadThroughput: -1, UploadThroughput: -1})
	}
	devtools.Send(s, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{EmulateOfflineServiceWorker: &p.offline, MatchedNetworkConditions: rules})
	return devtools.Send(s, network.OverrideNetworkState, network.OverrideNetworkStateParams{Offline: p.offline, DownloadThroughput: -1, UploadThroughput: -1})
}
