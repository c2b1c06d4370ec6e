package browser

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"webagent/browser/internal/devtools"
	"webagent/internal/safety/netguard"
)

// startProfileGuard starts the proxy for a profile with rules, and returns the flags that send all of Chrome's traffic to it.
// The default context can be given a proxy in no other way.
func (b *Browser) startProfileGuard() (flags []string, err error) {
	if !b.profile.limits.isGuarded() {
		return nil, nil
	}
	b.profileProxy, err = netguard.Start(b.profile.limits.rules(), func(host string, err error) {
		b.mu.Lock()
		p := b.pages[profileContext]
		b.mu.Unlock()
		if p != nil {
			p.tellProxyFailure(host, err)
		}
	})
	if err != nil {
		return nil, err
	}
	return []string{"--proxy-server=http://" + b.profileProxy.Address, "--proxy-bypass-list=" + noBypass}, nil
}

// checkProfileGuard makes sure that Chrome heeds those flags, which an administrator's policy or a launcher script can overrule.
func (p *Page) checkProfileGuard(ctx context.Context) error {
	t := p.currentTab()
	if p.guard.proxy == nil || t == nil {
		return nil
	}
	loaded, err := reply(ctx, devtools.Send(t.session, network.LoadNetworkResource, network.LoadNetworkResourceParams{
		FrameID: cdp.FrameID(t.target), URL: p.guard.proxy.ProbeURL(), Options: &network.LoadNetworkResourceOptions{DisableCache: true},
	}))
	if err == nil && loaded.Resource.HTTPStatusCode != netguard.ProbeStatus {
		return errors.New("the rules on addresses cannot be enforced in a profile, because a policy or a flag sets this browser's proxy: use a saved login state in place of the profile")
	}
	return err
}
