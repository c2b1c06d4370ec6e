package browser

import (
	"errors"
	"net"
	"net/url"
	"slices"
	"strings"
	"syscall"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"webagent/browser/internal/devtools"
	"webagent/internal/safety/hosts"
	"webagent/internal/safety/netguard"
)

const (
	maxFailedHosts = 500
	// noBypass is the list of hosts that skip the proxy. By default Chrome would reach loopback addresses directly.
	noBypass = "<-loopback>"
)

// screenNavigations is switched off by the test which shows that the proxy holds on its own.
var screenNavigations = true

// guard keeps a Page's traffic within the user's rules. Page.mu guards the fields after proxy.
type guard struct {
	rules netguard.Rules
	proxy *netguard.Proxy // Nil if there are no rules.

	// failures says why the proxy last failed to reach each host, which the browser is not told.
	failures map[string]error
	told     map[string]bool
}

func newGuard(rules netguard.Rules, proxy *netguard.Proxy) guard {
	return guard{rules: rules, proxy: proxy, failures: map[string]error{}, told: map[string]bool{}}
}

func (o PageOptions) isGuarded() bool {
	return len(o.Allow) > 0 || o.RefusePrivate || o.RefuseAPI || o.ApproveWrites
}

func (o PageOptions) rules() netguard.Rules {
	allow, _ := hosts.Parse(o.Allow...)
	return netguard.Rules{Allow: allow, RefusePrivate: o.RefusePrivate, RefuseAPI: o.RefuseAPI, RefuseSockets: o.ApproveWrites}
}

// startGuard starts the proxy, if there are rules to enforce, and sends the context's traffic to it.
func (p *Page) startGuard(context *target.CreateBrowserContextParams) (err error) {
	if !p.options.isGuarded() {
		return nil
	}
	if p.browser.process == nil && p.options.ApproveWrites {
		return errors.New("writes cannot be held for approval in a browser that runs elsewhere: let webagent start its own")
	}
	if p.browser.process == nil {
		return errors.New("the rules on addresses cannot be enforced in a browser that runs elsewhere: let webagent start its own")
	}
	rules := p.options.rules()
	p.guard = newGuard(rules, nil)
	if p.guard.proxy, err = netguard.Start(rules, p.tellProxyFailure); err == nil {
		context.ProxyServer, context.ProxyBypassList = "http://"+p.guard.proxy.Address, noBypass
	}
	return err
}

func (g *guard) stop() {
	if g.proxy != nil {
		g.proxy.Close()
	}
}

// tellProxyFailure tells the forks too, since the proxy cannot know whose request it was.
func (p *Page) tellProxyFailure(host string, err error) {
	p.browser.mu.Lock()
	family := p.family()
	p.browser.mu.Unlock()
	for _, each := range family {
		each.noteProxyFailure(host, err)
	}
}

func (p *Page) noteProxyFailure(host string, err error) {
	p.update(func() {
		g := &p.guard
		if len(g.failures) >= maxFailedHosts {
			clear(g.failures)
			clear(g.told)
		}
		refusal, refused := errors.AsType[*netguard.Refusal](err)
		if refused && refusal.Socket {
			p.noteRefusal(refusal) // It says nothing about the host's other requests.
			return
		}
		g.failures[host] = err
		// A tracker is refused on every page, and is news only once.
		if refused && p.activity.acting && !g.told[host] {
			g.told[host] = true
			p.noteRefusal(refusal)
		}
	})
}

// The methods below run under mu.

func (p *Page) noteRefusal(refusal *netguard.Refusal) {
	p.problem("a request was refused, because " + refusal.Error())
}

// screen stops a tab from leaving for a refused address. The proxy would too, but with an error page in place of the current one.
func (p *Page) screen(t *tab, s *devtools.Session, e *fetch.EventRequestPaused) (stopped bool) {
	u, err := url.Parse(e.Request.URL)
	if err != nil || e.ResourceType != network.ResourceTypeDocument || e.FrameID != t.main.id {
		return false
	}
	refusal, refused := errors.AsType[*netguard.Refusal](p.guard.rules.Check(u))
	if !refused {
		return false
	}
	devtools.Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
	p.activity.refusal = refusal
	if t.opener != nil && t.main.url == "about:blank" && t.moves == 0 {
		p.shut(t)
	}
	return true
}

// causeOf returns what lies behind an error that the browser got from the proxy, or nil.
func (g *guard) causeOf(host, code string) error {
	if slices.Contains([]string{"TUNNEL_CONNECTION_FAILED", "EMPTY_RESPONSE", "CONNECTION_RESET", "CONNECTION_CLOSED"}, strings.TrimPrefix(code, "net::ERR_")) {
		return g.failures[host]
	}
	return nil
}

// explainFailure words a failed request alike with and without the proxy.
func (g *guard) explainFailure(host, code string) string {
	if cause := g.causeOf(host, code); cause != nil {
		return explainDialError(cause)
	}
	return explainNetError(code)
}

func explainDialError(cause error) string {
	var code string
	_, unknown := errors.AsType[*net.DNSError](cause)
	slow, isNet := errors.AsType[net.Error](cause)
	switch {
	case unknown:
		code = "NAME_NOT_RESOLVED"
	case errors.Is(cause, syscall.ECONNREFUSED):
		code = "CONNECTION_REFUSED"
	case isNet && slow.Timeout():
		code = "CONNECTION_TIMED_OUT"
	default:
		return cause.Error()
	}
	return explainNetError(code)
}

func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Hostname()
}
