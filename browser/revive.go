package browser

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"webagent/browser/internal/devtools"
)

const pingLimit = 1500 * time.Millisecond

// revive deals with a tab that does not answer: it stops the script, or failing that replaces the tab.
func (p *Page) revive(ctx context.Context, again bool) (*ActionError, error) {
	t := p.currentTab()
	if t == nil || p.isNavigating() {
		return refuse(TimedOut, "The page was busy loading another.").advise("Look at it again."), nil
	}
	crashed := locked(p, func() bool { return t.crashed })
	if !crashed && !again {
		freed, err := p.stopScripts(ctx, t)
		if err != nil {
			return nil, err
		}
		if freed {
			return refuse(Frozen, "The page froze, and its script was stopped. It may no longer work: open it again with navigate, or try another way."), nil
		}
	}
	address := locked(p, func() string { return t.main.url })
	p.closeTab(t)
	if err := p.openTab(ctx); isFatal(err) {
		return nil, err
	}
	what := "froze"
	if crashed {
		what = "crashed"
	}
	return refuse(Frozen, "The tab %s and was replaced by a blank one. It was on %s; open that again with navigate, or try another way.", what, address), nil
}

// stopScripts ends the running script in each of the tab's processes that does not answer.
func (p *Page) stopScripts(ctx context.Context, t *tab) (freed bool, err error) {
	sessions := map[*devtools.Session]bool{t.session: true}
	for _, w := range locked(p, func() []*world { return p.worldsOf(t) }) {
		sessions[w.session] = true
	}
	pings := map[*devtools.Session]devtools.Pending[runtime.EvaluateResult]{}
	for s := range sessions {
		pings[s] = devtools.Send(s, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	}
	deadline := time.Now().Add(pingLimit)
	for s, ping := range pings {
		if _, err = await(ctx, p, time.Until(deadline), ping); errors.Is(err, errNoAnswer) {
			devtools.Send(s, runtime.TerminateExecution, cdp.Empty{})
		} else if isFatal(err) {
			return false, err
		}
	}
	if _, err = await(ctx, p, pingLimit, pings[t.session]); isFatal(err) {
		return false, err
	}
	return !errors.Is(err, errNoAnswer), nil
}

// recovery is a revival that no action has reported, because a look or a read came upon the frozen tab. Page.turn guards it.
type recovery struct {
	notice *ActionError
	shown  bool
}

func (p *Page) keepRecovery(failure *ActionError) {
	if failure != nil && failure.Cause == Frozen {
		p.recovery = recovery{notice: failure}
	}
}

// withRecovery puts the notice at the top of each view until the next action, since a view may be dropped unread.
func (p *Page) withRecovery(view View) View {
	if p.recovery.notice != nil {
		head, body, _ := strings.Cut(view.Text, "\n")
		view.Text, p.recovery.shown = head+"\n("+p.Mask(p.recovery.notice.Message)+")\n"+body, true
	}
	return view
}

// takeRecovery ends the notice, and returns it if no view has shown it.
func (p *Page) takeRecovery() *ActionError {
	taken := p.recovery
	p.recovery = recovery{}
	if taken.shown {
		return nil
	}
	return taken.notice
}
