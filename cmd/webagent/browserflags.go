package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"webagent/browser"
)

type browserFlags struct {
	launch    browser.Options
	page      browser.PageOptions
	viewport  string
	headers   []string
	basicAuth []string
	limits    limitFlags
	statePath string
	state     *browser.State
	version   string // Of the browser, once it is open.
}

func registerChrome(set *pflag.FlagSet, launch *browser.Options) {
	set.StringVar(&launch.Path, "chrome", "", "`path` of the browser to start (default $WEBAGENT_CHROME, else Chrome or Chromium)")
	set.BoolVar(&launch.NoSandbox, "no-sandbox", false, "start the browser without its sandbox, where the system cannot give it one; only for pages that you trust")
}

func (f *browserFlags) registerLaunch(set *pflag.FlagSet) {
	registerChrome(set, &f.launch)
	set.StringVar(&f.launch.CDPURL, "cdp-url", "", "DevTools `URL` of a running Chrome to use instead")
}

func (f *browserFlags) register(set *pflag.FlagSet) {
	f.limits.register(set, &f.page)
	set.StringVar(&f.statePath, "load-state", "", "start with the cookies and local storage in this `file`, in Playwright's storageState format")
	f.registerLaunch(set)
	set.BoolVar(&f.launch.Headed, "headed", false, "show the browser's window")
	set.StringVar(&f.viewport, "viewport", "", "the page's `size` in pixels (default 1280x800)")
	set.BoolVar(&f.page.Mobile, "mobile", false, "emulate a phone")
	set.StringVar(&f.page.Locale, "locale", "", "language `tag`, such as de-DE")
	set.StringVar(&f.page.TimeZone, "time-zone", "", "time zone `name`, such as Europe/Oslo")
	set.StringArrayVar(&f.headers, "header", nil, "`header`, as '[HOST=]Name: value', to send to one host, by default the start URL's (repeatable)")
	set.StringArrayVar(&f.basicAuth, "basic-auth", nil, "`login`, as [HOST=]user:password, for one host, by default the start URL's (repeatable)")
	set.BoolVar(&f.page.IgnoreCertificateErrors, "ignore-certificate-errors", false, "accept self-signed certificates")
	set.IntVar(&f.page.ViewTokens, "view-tokens", 0, "cap on the `tokens` of a view of the page (default 3000)")
}

var hostPrefix = regexp.MustCompile(`^((?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d+)?)=([^:=]+:.*)$`)

// resolve checks the flags and returns the start URL in full. start may be empty.
func (f *browserFlags) resolve(start string) (string, error) {
	f.launch.Path = cmp.Or(f.launch.Path, os.Getenv("WEBAGENT_CHROME"))
	startHost := ""
	if start != "" {
		var err error
		if start, err = browser.ParseURL(start); err != nil {
			return "", err
		}
		u, _ := url.Parse(start)
		startHost = u.Host
	}
	if f.viewport != "" {
		var err error
		if f.page.Width, f.page.Height, err = browser.ParseViewport(f.viewport); err != nil {
			return "", err
		}
	}
	for i, text := range append(f.headers, f.basicAuth...) {
		host := startHost
		if match := hostPrefix.FindStringSubmatch(text); match != nil {
			host, text = match[1], match[2]
		}
		name, value, ok := strings.Cut(text, ":")
		switch {
		case !ok || host == "":
			return "", errors.New("write --header as 'HOST=Name: value' and --basic-auth as HOST=user:password; HOST= may be left out when there is a start URL")
		case i < len(f.headers):
			f.page.Headers = append(f.page.Headers, browser.Header{Host: host, Name: strings.TrimSpace(name), Value: strings.TrimSpace(value)})
		default:
			f.page.Headers = append(f.page.Headers, browser.BasicAuth(host, name, value))
		}
	}
	if scheme, _, ok := strings.Cut(f.launch.CDPURL, "://"); ok && !slices.Contains([]string{"http", "https", "ws", "wss"}, scheme) {
		return "", errors.New("--cdp-url starts with http or ws, as in http://127.0.0.1:9222")
	}
	if f.launch.CDPURL != "" && (len(f.page.Files) > 0 || f.page.Downloads != "") {
		return "", errors.New("a browser at --cdp-url shares no files with webagent: leave out --file and --downloads, or --cdp-url")
	}
	if err := f.limits.resolve(&f.page, start, f.launch.CDPURL != ""); err != nil {
		return "", err
	}
	var err error
	if f.state, err = readState(f.statePath); err != nil {
		return "", err
	}
	return start, f.page.Validate()
}

func (f *browserFlags) open(ctx context.Context, closing *closers) (*browser.Page, error) {
	chrome, err := browser.Launch(ctx, f.launch)
	if err != nil {
		return nil, err
	}
	closing.add(chrome.Close) // The page goes with it.
	f.version = chrome.Version()
	page, err := chrome.NewPage(ctx, f.page)
	if err != nil || f.state == nil {
		return page, err
	}
	if err := page.LoadState(ctx, *f.state); err != nil {
		return nil, fmt.Errorf("%s did not load: %w", f.statePath, err)
	}
	return page, nil
}
