package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"webagent/browser/internal/devtools"
)

// A scheme, unless it is a host with a port.
var hasScheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:(\D|\d+[^\d/?#]|$)`)

// ParseURL reads an address as people type it. Only http, https and about:blank are accepted.
// Without a scheme it is https, or http for a local name, an IP address or a port other than 443.
func ParseURL(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if strings.EqualFold(typed, "about:blank") {
		return "about:blank", nil
	}
	guessed := !hasScheme.MatchString(typed)
	address := typed
	if guessed {
		address = "https://" + strings.TrimPrefix(typed, "//")
	}
	u, err := url.Parse(address)
	if err != nil {
		// Browsers take a stray percent sign in a path as it is.
		u, err = url.Parse(strings.ReplaceAll(address, "%", "%25"))
	}
	switch {
	case err == nil && u.Scheme != "http" && u.Scheme != "https":
		return "", fmt.Errorf("%s: addresses cannot be opened; give one that starts with http:// or https://", u.Scheme)
	case err != nil || u.Hostname() == "":
		return "", fmt.Errorf("%q is not a web address; give one such as https://example.com", typed)
	}
	host := strings.ToLower(u.Hostname())
	local := !strings.Contains(host, ".") || strings.HasSuffix(host, ".localhost") || net.ParseIP(host) != nil
	if guessed && u.Port() != "443" && (local || u.Port() != "") {
		u.Scheme = "http"
	}
	return u.String(), nil
}

// Navigate opens an address in the current tab. One that starts with /, ./, ../, ? or # is relative to the current page.
func (p *Page) Navigate(ctx context.Context, address string) (Outcome, error) {
	if whole, err := ParseURL(address); err == nil {
		p.credentials.AddURL(whole)
	}
	return p.act(ctx, func(a *action) error {
		if base, err := url.Parse(p.last.URL); err == nil && base.Host != "" && strings.IndexAny(address, "/.?#") == 0 {
			base.User = nil // Its password is masked, and the browser remembers the real one.
			if whole, err := base.Parse(address); err == nil {
				address = whole.String()
			}
		}
		address, err := ParseURL(address)
		if err != nil {
			return refuse(Invalid, "%v.", err)
		}
		a.did = "Opened the address"
		// The browser would only scroll to the fragment.
		if strings.Contains(address, "#") && isSameAddress(address, p.Document().URL) {
			return p.reload(ctx, page.ReloadParams{})
		}
		return p.load(ctx, address)
	})
}

func isSameAddress(a, b string) bool {
	return strings.Replace(a, "/#", "#", 1) == strings.Replace(b, "/#", "#", 1)
}

// Reload loads the current page again. One that was the answer to a form is fetched without sending that form again.
func (p *Page) Reload(ctx context.Context) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		a.did = "Reloaded the page"
		return p.reload(ctx, page.ReloadParams{})
	})
}

func (p *Page) reload(ctx context.Context, how page.ReloadParams) error {
	t := p.currentTab()
	if address, _, _ := strings.Cut(p.Document().URL, "#"); locked(p, func() bool { return t.posted }) {
		return p.load(ctx, address)
	}
	moves := locked(p, func() int { return t.moves })
	devtools.Send(t.session, page.Reload, how)
	_, err := p.atMost(ctx, announceLimit, func() bool { return t.moves > moves || t.main.navigating })
	return err
}

func (p *Page) load(ctx context.Context, address string) error {
	s := p.session()
	result, err := await(ctx, p, navigationLimit, devtools.Send(s, page.Navigate, page.NavigateParams{URL: address}))
	switch {
	case errors.Is(err, errNoAnswer) && p.isNavigating():
		devtools.Send(s, page.StopLoading, cdp.Empty{})
		return refuse(Unreachable, "Could not open %s: no answer in %s.", address, navigationLimit)
	case err != nil && ctx.Err() != nil:
		devtools.Send(s, page.StopLoading, cdp.Empty{}) // Or the next action would wait for this load.
		return err
	case errors.Is(err, errGone):
		return refuse(Unreachable, "Could not open %s: the browser does not accept that address.", address)
	case err != nil:
		return err
	case result.IsDownload:
		_, err = p.atMost(ctx, announceLimit, func() bool { return p.activity.downloads > 0 })
		return err
	case result.ErrorText != "" && result.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE" && result.ErrorText != "net::ERR_ABORTED":
		if _, err := p.atMost(ctx, announceLimit, func() bool { return p.guard.proxy == nil || p.activity.failure != "" }); isFatal(err) {
			return err
		}
		why := cmp.Or(locked(p, func() string { return p.activity.failure }), explainNetError(result.ErrorText))
		return refuse(Unreachable, "Could not open %s: %s.", address, why)
	}
	return nil
}

// Back goes to the tab's previous page.
func (p *Page) Back(ctx context.Context) (Outcome, error) { return p.travel(ctx, -1) }

// Forward goes to the page that Back has left.
func (p *Page) Forward(ctx context.Context) (Outcome, error) { return p.travel(ctx, 1) }

func (p *Page) travel(ctx context.Context, by int64) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		t := p.currentTab()
		history, err := ask(ctx, p, p.session(), page.GetNavigationHistory, cdp.Empty{})
		if err != nil {
			return err
		}
		i := history.CurrentIndex + by
		if i < 0 || (i == 0 && history.Entries[0].URL == "about:blank") {
			return refuse(Invalid, "There is no earlier page in this tab.")
		} else if i >= int64(len(history.Entries)) {
			return refuse(Invalid, "There is no later page in this tab.")
		}
		a.did = "Went " + when(by < 0, "back") + when(by > 0, "forward")
		moves := locked(p, func() int { return t.moves })
		if _, err = ask(ctx, p, t.session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[i].ID}); err == nil {
			_, err = p.atMost(ctx, announceLimit, func() bool { return t.moves > moves || t.main.navigating })
		}
		return err
	})
}

// AnswerDialog accepts or dismisses the open alert, confirm or prompt. text is a prompt's answer; nil keeps its default.
func (p *Page) AnswerDialog(ctx context.Context, accept bool, text *string) (Outcome, error) {
	return p.perform(ctx, answering, func(a *action) error {
		d := locked(p, func() *dialog { return p.dialog })
		if d == nil {
			return refuse(Invalid, "No browser dialog is open. For one that the page draws itself, click its buttons.")
		}
		answer := d.prompt
		if text != nil {
			var err error
			if answer, err = p.fillSecrets(*text, d.origin); err != nil {
				return err
			}
		}
		if err := p.permitDialog(ctx, d, accept, answer); err != nil {
			return err
		}
		a.did, a.effective = "Dismissed the dialog", true
		if accept {
			a.did = "Accepted the dialog"
		}
		return p.answer(ctx, d, accept, answer)
	})
}

func (p *Page) answer(ctx context.Context, d *dialog, accept bool, text string) error {
	_, err := reply(ctx, devtools.Send(d.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept, PromptText: text}))
	p.update(func() {
		if p.dialog == d {
			p.dialog = nil
		}
		if d.kind == page.DialogTypeBeforeunload && !accept {
			d.tab.main.idle()
		}
	})
	if ctx.Err() != nil || errors.Is(err, ErrClosed) {
		return err
	}
	return nil // Otherwise it had closed already.
}
