package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"
	"golang.org/x/net/publicsuffix"

	"webagent/browser/internal/devtools"
	"webagent/internal/safety/secrets"
)

// Store is a place where a site keeps things in the browser.
type Store string

// The stores. Session storage belongs to a tab, so only that of the open page can be reached.
const (
	Cookies        Store = "cookies"
	LocalStorage   Store = "localStorage"
	SessionStorage Store = "sessionStorage"
)

// Stored returns what the site at an address has in a store, with secrets masked. Its cookies are those of every path.
func (p *Page) Stored(ctx context.Context, store Store, address string) (map[string]string, error) {
	values := map[string]string{}
	if store == Cookies {
		cookies, err := p.CookiesAt(ctx, address)
		for name, c := range cookies {
			values[name] = c.Value
		}
		return values, err
	}
	p.turn.Lock()
	defer p.turn.Unlock()
	items, err := p.inStorage(ctx, store, address, strings.ReplaceAll(readStorage, string(LocalStorage), string(store)))
	for _, item := range items {
		values[p.Mask(item.Name)] = p.Mask(item.Value)
	}
	return values, err
}

// CookiesAt is Stored for cookies, with their paths and flags. Of those that share a name, it gives the one that fits the address best.
func (p *Page) CookiesAt(ctx context.Context, address string) (map[string]http.Cookie, error) {
	p.turn.Lock()
	defer p.turn.Unlock()
	found, err := p.cookiesOf(ctx, address)
	cookies := map[string]http.Cookie{}
	for _, c := range found {
		each := http.Cookie{Name: p.Mask(c.Name), Value: p.Mask(c.Value), Path: p.Mask(c.Path), HttpOnly: c.HTTPOnly, Secure: c.Secure}
		for mode, name := range sameSites {
			if name == c.SameSite {
				each.SameSite = mode
			}
		}
		cookies[each.Name] = each
	}
	return cookies, err
}

// PutItems adds to a site's local or session storage, and removes the items whose value is nil. The values may hold references to secrets.
func (p *Page) PutItems(ctx context.Context, store Store, address string, values map[string]*string) error {
	p.turn.Lock()
	defer p.turn.Unlock()
	items, unwanted := []storedItem{}, []string{}
	for name, value := range values {
		if value == nil {
			unwanted = append(unwanted, name)
			continue
		}
		filled, err := p.vault.Fill(*value, originOf(address))
		if err != nil {
			return refuse(Refused, "Nothing was stored: %s.", secrets.ForRequests(err))
		}
		items = append(items, storedItem{name, filled})
	}
	encoded, _ := json.Marshal(items)
	names, _ := json.Marshal(unwanted)
	script := strings.ReplaceAll(`%s.forEach(name => localStorage.removeItem(name)), `+writeStorage, string(LocalStorage), string(store))
	_, err := p.inStorage(ctx, store, address, fmt.Sprintf(script, names, encoded))
	p.update(func() { p.noteOrigin(address) })
	return err
}

// Clear empties a site's local or session storage, or removes the cookies of all sites.
func (p *Page) Clear(ctx context.Context, store Store, address string) (err error) {
	p.turn.Lock()
	defer p.turn.Unlock()
	if store == Cookies {
		_, err = reply(ctx, devtools.Send(p.browser.root, storage.ClearCookies, storage.ClearCookiesParams{BrowserContextID: p.id}))
	} else {
		_, err = p.inStorage(ctx, store, address, string(store)+".clear(), []")
	}
	return err
}

func (p *Page) inStorage(ctx context.Context, store Store, address, script string) (items []storedItem, err error) {
	if store == LocalStorage {
		visitor := &storageVisitor{page: p}
		defer visitor.close()
		return visitor.run(ctx, originOf(address), script)
	}
	top, err := p.topWorld(ctx)
	if isFatal(err) {
		return nil, err
	} else if store != SessionStorage || err != nil || originOf(p.urlOf(top)) != originOf(address) {
		return nil, refuse(Invalid, "Session storage belongs to an open page: open the site first.")
	}
	answer, err := ask(ctx, p, top.session, runtime.Evaluate, runtime.EvaluateParams{Expression: script, UniqueContextID: top.unique, ReturnByValue: new(true), Silent: new(true)})
	switch {
	case isFatal(err):
		return nil, err
	case err != nil:
		return nil, refuse(Stale, "The page is not ready to give its session storage.")
	case answer.ExceptionDetails != nil:
		return nil, refuse(Invalid, "The session storage cannot be used (%s).", p.exceptionText(answer.ExceptionDetails))
	}
	return items, json.Unmarshal(answer.Result.Value, &items)
}

// cookiesOf puts last those that the address itself would be sent, and of them the one with the longest path.
func (p *Page) cookiesOf(ctx context.Context, address string) (cookies []*network.Cookie, _ error) {
	jar, err := reply(ctx, devtools.Send(p.browser.root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: p.id}))
	u, bad := url.Parse(address)
	if err != nil || bad != nil {
		return nil, cmp.Or(err, bad)
	}
	fit := func(c *network.Cookie) int { return len(when(strings.HasPrefix(cmp.Or(u.Path, "/"), c.Path), c.Path)) }
	slices.SortStableFunc(jar.Cookies, func(a, b *network.Cookie) int { return fit(a) - fit(b) })
	for _, c := range jar.Cookies {
		if host := strings.ToLower(u.Hostname()); c.Domain == host || (strings.HasPrefix(c.Domain, ".") && strings.HasSuffix("."+host, c.Domain)) {
			cookies = append(cookies, c)
		}
	}
	return cookies, nil
}

func (p *Page) cookieHeader(ctx context.Context, address string) (string, error) {
	jar, err := reply(ctx, devtools.Send(p.session(), network.GetCookies, network.GetCookiesParams{URLs: []string{address}}))
	// Chrome lists them in no fixed order. A server takes the first of a name, so the longest path has to lead.
	slices.SortFunc(jar.Cookies, func(a, b *network.Cookie) int { return cmp.Or(len(b.Path)-len(a.Path), cmp.Compare(a.Name, b.Name)) })
	var pairs []string
	for _, c := range jar.Cookies {
		pairs = append(pairs, strings.TrimPrefix(c.Name+"="+c.Value, "="))
	}
	return strings.Join(pairs, "; "), err
}

// SetCookie acts as if the server at an address had sent the cookie, so a negative MaxAge removes it. Its value may hold references to secrets.
// A cookie with no path gets the path /, and takes the place of all of that name that the site has.
func (p *Page) SetCookie(ctx context.Context, address string, cookie http.Cookie) error {
	p.turn.Lock()
	defer p.turn.Unlock()
	u, err := url.Parse(address)
	if err != nil {
		return refuse(Invalid, "%q is not a web address.", address)
	}
	// The secret must be allowed on all of the domain that will get it.
	widest := *u
	if cookie.Domain != "" {
		widest.Host = strings.Replace(u.Host, u.Hostname(), strings.TrimPrefix(cookie.Domain, "."), 1)
	}
	if cookie.Value, err = p.vault.Fill(cookie.Value, originOf(widest.String())); err != nil {
		return refuse(Refused, "The cookie was not set: %s.", secrets.ForRequests(err))
	}
	if cookie.Path != "" {
		return p.keepCookie(ctx, u, &cookie)
	}
	cookie.Path = "/"
	if err := p.dropCookies(ctx, widest.String(), cookie.Name); err != nil {
		return err
	}
	return p.keepCookie(ctx, u, &cookie)
}

// dropCookies removes a site's cookies of one name, whatever their paths and domains.
func (p *Page) dropCookies(ctx context.Context, address, name string) error {
	cookies, err := p.cookiesOf(ctx, address)
	for _, c := range cookies {
		if c.Name == name && err == nil {
			_, err = reply(ctx, devtools.Send(p.session(), network.DeleteCookies, network.DeleteCookiesParams{Name: name, Domain: c.Domain, Path: c.Path, PartitionKey: c.PartitionKey}))
		}
	}
	return err
}

var sameSites = map[http.SameSite]network.CookieSameSite{
	http.SameSiteLaxMode: network.CookieSameSiteLax, http.SameSiteStrictMode: network.CookieSameSiteStrict, http.SameSiteNoneMode: network.CookieSameSiteNone,
}

var securePrefix = regexp.MustCompile(`(?i)^__(secure|host|http)-`)

func (p *Page) keepCookie(ctx context.Context, from *url.URL, c *http.Cookie) error {
	// Chrome would take our word for any domain.
	domain, host := strings.ToLower(strings.TrimPrefix(c.Domain, ".")), strings.ToLower(from.Hostname())
	if suffix, _ := publicsuffix.PublicSuffix(domain); domain != "" && domain != host && (domain == suffix || !strings.HasSuffix(host, "."+domain)) {
		return refuse(Invalid, "%s cannot set a cookie for %s.", host, domain)
	}
	param := &network.CookieParam{
		Name: c.Name, Value: when(c.Quoted, `"`) + c.Value + when(c.Quoted, `"`), URL: from.String(), Domain: when(domain != "", "."+domain), Path: c.Path,
		HTTPOnly: c.HttpOnly, Secure: c.Secure, SameSite: sameSites[c.SameSite],
	}
	// Chrome marks each cookie from an https address as secure. That is left to stand for one that it would refuse otherwise.
	needsSecure := c.Secure || c.SameSite == http.SameSiteNoneMode || securePrefix.MatchString(c.Name)
	if from.Scheme == "https" && !needsSecure {
		param.URL, param.SourceScheme = "http"+strings.TrimPrefix(param.URL, "https"), network.CookieSourceSchemeSecure
	}
	if c.MaxAge != 0 {
		c.Expires = time.Unix(time.Now().Unix()+int64(c.MaxAge), 0)
	}
	if !c.Expires.IsZero() {
		param.Expires = cdp.TimeSinceEpoch(max(c.Expires.Unix(), 1))
	}
	_, err := reply(ctx, devtools.Send(p.browser.root, storage.SetCookies, storage.SetCookiesParams{Cookies: []*network.CookieParam{param}, BrowserContextID: p.id}))
	if _, rejected := errors.AsType[*cdproto.Error](err); rejected {
		return refuse(Invalid, "The browser does not accept the cookie %q: its name or value may have a ; or a line break, or it needs secure.", c.Name)
	}
	return err
}
