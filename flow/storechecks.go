package flow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"webagent/browser"
)

// site is the address whose cookies and storage are meant: the page's, or before one is open, the flow's.
func (k *checker) site() string {
	if address := k.page.Document().URL; strings.HasPrefix(address, "http") {
		return address
	}
	return append(slices.Clip(k.own), "")[0]
}

func (k *checker) stored(ctx context.Context, store browser.Store, address string) (map[string]string, error) {
	if address == "" {
		return nil, errNoSite()
	}
	values, err := k.page.Stored(ctx, store, address)
	return values, fromBrowser(err)
}

func (k *checker) onStores(ctx context.Context, c check) (err error) {
	expect := func(store browser.Store, address string, test func(values map[string]string) *Failure) {
		var values map[string]string
		if err == nil {
			values, err = k.stored(ctx, store, address)
		}
		if err != nil {
			return
		}
		if f := test(values); f != nil {
			err = f.with("There are", quoted(slices.Sorted(maps.Keys(values))))
		}
	}
	for _, each := range c.Cookie {
		if err == nil {
			err = k.onCookie(ctx, each)
		}
	}
	for _, each := range []struct {
		store browser.Store
		items map[string]wanted
		what  string
	}{{browser.LocalStorage, c.Local, "%q in local storage"}, {browser.SessionStorage, c.Session, "%q in session storage"}} {
		if each.items != nil {
			expect(each.store, k.site(), func(values map[string]string) *Failure { return compareEach(each.items, each.what, entryOf(values)) })
		}
	}
	for _, name := range c.Empty {
		expect(stores[name], k.site(), func(values map[string]string) *Failure {
			if len(values) > 0 {
				return notYet("expected %s to be empty", name)
			}
			return nil
		})
	}
	return err
}

func (k *checker) onCookie(ctx context.Context, c cookieCheck) error {
	address := k.site()
	if c.Domain != "" {
		address = "https://" + strings.TrimPrefix(c.Domain, ".")
	}
	if address == "" {
		return errNoSite()
	}
	cookies, err := k.page.CookiesAt(ctx, address)
	if err != nil {
		return fromBrowser(err)
	}
	var value *string
	found, there := cookies[c.Name]
	if there {
		value = &found.Value
	}
	what := fmt.Sprintf("the cookie %q", c.Name)
	if f := c.compare(what, value); f != nil {
		return f.with("There are", quoted(slices.Sorted(maps.Keys(cookies))))
	}
	switch {
	case c.Path != "" && c.Path != found.Path:
		return notYet("expected %s to have the path %q, and it has %q", what, c.Path, found.Path)
	case c.HTTPOnly != nil && *c.HTTPOnly != found.HttpOnly:
		return notYet("expected %s to have http_only: %t, and it has %t", what, *c.HTTPOnly, found.HttpOnly)
	case c.Secure != nil && *c.Secure != found.Secure:
		return notYet("expected %s to have secure: %t, and it has %t", what, *c.Secure, found.Secure)
	case c.SameSite != "" && sameSites[c.SameSite] != found.SameSite:
		return notYet("expected %s to have same_site: %s, and it has %s", what, c.SameSite, sameSiteName(found.SameSite))
	}
	return nil
}

func sameSiteName(mode http.SameSite) string {
	for name, each := range sameSites {
		if each == mode {
			return name
		}
	}
	return "no such setting"
}

// readStored is for an extract that names a cookie or an item.
func (k *checker) readStored(ctx context.Context, e extract) (string, error) {
	store := map[string]browser.Store{e.Cookie: browser.Cookies, e.Local: browser.LocalStorage, e.Session: browser.SessionStorage}
	name := cmp.Or(e.Cookie, e.Local, e.Session)
	values, err := k.stored(ctx, store[name], k.site())
	if _, there := values[name]; err == nil && !there {
		return "", notYet("there is no %q to extract", name).with("There are", quoted(slices.Sorted(maps.Keys(values))))
	}
	return values[name], err
}
