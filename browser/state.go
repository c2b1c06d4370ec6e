package browser

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
)

const stateVersion = 1

// State is a Page's login state: its cookies and local storage. As JSON it is Playwright's storageState, with a version.
type State struct{ file stateFile }

type stateFile struct {
	Version int            `json:"version"`
	Cookies []storedCookie `json:"cookies"`
	Origins []storedOrigin `json:"origins"`
}

type storedCookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	URL    string `json:"url,omitempty"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in Unix seconds, or -1 for a session cookie.
	Expires           float64 `json:"expires"`
	HTTPOnly          bool    `json:"httpOnly"`
	Secure            bool    `json:"secure"`
	SameSite          string  `json:"sameSite"`
	PartitionKey      string  `json:"partitionKey,omitempty"`
	CrossSiteAncestor *bool   `json:"_crHasCrossSiteAncestor,omitempty"`
}

type storedOrigin struct {
	Origin       string            `json:"origin"`
	LocalStorage []storedItem      `json:"localStorage"`
	IndexedDB    []json.RawMessage `json:"indexedDB,omitempty"`
}

type storedItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// MarshalJSON implements json.Marshaler.
func (s State) MarshalJSON() ([]byte, error) {
	return json.Marshal(stateFile{stateVersion, append([]storedCookie{}, s.file.Cookies...), append([]storedOrigin{}, s.file.Origins...)})
}

// UnmarshalJSON implements json.Unmarshaler. Its errors say what is wrong, and quote no value.
func (s *State) UnmarshalJSON(text []byte) error {
	var file stateFile
	err := json.Unmarshal(text, &file)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Errorf("%s cannot be a %s", wrong.Field, wrong.Value)
	}
	switch {
	case file.Version > stateVersion:
		return fmt.Errorf("it has version %d of the format: update webagent", file.Version)
	case bytes.HasPrefix(text, []byte("[")):
		return errors.New(`it is a list: put a list of cookies inside {"cookies": …}`)
	case err != nil || (file.Cookies == nil && file.Origins == nil):
		return errors.New(`it has neither "cookies" nor "origins": save one with --save-state or Playwright's storageState`)
	}
	for i, c := range file.Cookies {
		if c.Domain == "" && c.URL == "" {
			return fmt.Errorf("cookie %d needs a domain or a url", i+1)
		}
		if !slices.Contains([]string{"", "Strict", "Lax", "None"}, c.SameSite) {
			return fmt.Errorf("cookie %d has a sameSite other than Strict, Lax or None", i+1)
		}
	}
	for i, o := range file.Origins {
		if u, err := url.Parse(o.Origin); err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
			return fmt.Errorf("origin %d is not one such as https://example.com", i+1)
		}
		if len(o.IndexedDB) > 0 {
			return fmt.Errorf("it holds IndexedDB for %s, which cannot be loaded: save it without", o.Origin)
		}
	}
	s.file = file
	return nil
}

func cookieToStore(c *network.Cookie) storedCookie {
	stored := storedCookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: c.Expires, HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: string(c.SameSite)}
	if stored.SameSite == "" {
		stored.SameSite = "Lax"
	}
	if key := c.PartitionKey; key != nil {
		stored.PartitionKey, stored.CrossSiteAncestor = key.TopLevelSite, &key.HasCrossSiteAncestor
	}
	return stored
}

func (c storedCookie) forBrowser() *network.CookieParam {
	param := &network.CookieParam{
		Name: c.Name, Value: c.Value, URL: c.URL, Domain: c.Domain, Path: c.Path, HTTPOnly: c.HTTPOnly, Secure: c.Secure,
		SameSite: network.CookieSameSite(c.SameSite), Expires: cdp.TimeSinceEpoch(max(c.Expires, 0)),
	}
	if c.PartitionKey != "" {
		param.PartitionKey = &network.CookiePartitionKey{TopLevelSite: c.PartitionKey, HasCrossSiteAncestor: c.CrossSiteAncestor == nil || *c.CrossSiteAncestor}
	}
	return param
}
