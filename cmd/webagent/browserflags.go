package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"webagent/agent"
	"webagent/browser"
)

// browserFlags say which Chrome to use, and which of this machine's files it gets.
type browserFlags struct {
	// recording asks for the journal, from which a saved flow learns what each action sent and showed.
	recording bool

	launch    browser.Options
	files     []string
	downloads string
	profile   string
	version   string // Of the browser, once it is open.
}

func (f *browserFlags) registerChrome(set *pflag.FlagSet) {
	set.StringVar(&f.launch.Path, "chrome", "", "`path` of the browser to start (default $WEBAGENT_CHROME, else Chrome or Chromium)")
	set.BoolVar(&f.launch.NoSandbox, "no-sandbox", false, "start the browser without its sandbox, where the system cannot give it one; only for pages that you trust")
}

func (f *browserFlags) registerRemote(set *pflag.FlagSet) {
	set.StringVar(&f.launch.CDPURL, "cdp-url", "", "DevTools `URL` of a running Chrome to use instead")
}

func (f *browserFlags) registerHeaded(set *pflag.FlagSet) {
	set.BoolVar(&f.launch.Headed, "headed", false, "show the browser's window")
}

func (f *browserFlags) registerFiles(set *pflag.FlagSet) {
	set.StringArrayVar(&f.files, "file", nil, "`path` of a file that the model may upload (repeatable)")
	set.StringVar(&f.downloads, "downloads", "", "`folder` for downloads (default: downloads in $WEBAGENT_HOME)")
}

// register adds all but the flags for files, and the browser's options with them.
func (f *browserFlags) register(set *pflag.FlagSet, options *optionFlags) {
	f.registerChrome(set)
	f.registerRemote(set)
	f.registerHeaded(set)
	options.register(set, "browser")
}

// resolve checks the flags, by themselves and against the options.
func (f *browserFlags) resolve(options agent.Options) error {
	f.launch.Path = cmp.Or(f.launch.Path, os.Getenv("WEBAGENT_CHROME"))
	scheme, _, hasScheme := strings.Cut(f.launch.CDPURL, "://")
	switch {
	case f.launch.CDPURL == "":
	case hasScheme && !slices.Contains([]string{"http", "https", "ws", "wss"}, scheme):
		return errors.New("--cdp-url starts with http or ws, as in http://127.0.0.1:9222")
	case len(f.files) > 0 || f.downloads != "":
		return errors.New("a browser at --cdp-url shares no files with webagent: leave out --file and --downloads, or --cdp-url")
	case len(options.Allow) > 0 || options.RefusePrivate:
		return errors.New("--allow and --refuse-private cannot be enforced in a browser at --cdp-url: leave them out, or let webagent start the browser")
	}
	return browser.PageOptions{Files: f.files}.Validate()
}

// keepDownloads settles where downloads go, for a command that keeps them by default.
func (f *browserFlags) keepDownloads() error {
	if err := os.MkdirAll(cmp.Or(f.downloads, "."), 0o750); err != nil {
		return fmt.Errorf("cannot keep downloads there (%w): give --downloads a folder of yours", err)
	}
	f.downloads = cmp.Or(f.downloads, filepath.Join(home(), "downloads"))
	return nil
}

func (f *browserFlags) addFiles(page *browser.PageOptions) {
	page.Files, page.Downloads = f.files, f.downloads
}

func (f *browserFlags) open(ctx context.Context, options agent.Options, closing *closers) (*browser.Page, error) {
	chrome, err := browser.Launch(ctx, f.launch)
	if err != nil {
		return nil, err
	}
	closing.add(chrome.Close) // The page goes with it.
	f.version = chrome.Version()
	return options.OpenPage(ctx, chrome, func(page *browser.PageOptions) {
		f.addFiles(page)
		page.Journal = page.Journal || f.recording
	})
}

// hasDisplay reports whether a browser's window could be shown.
func hasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != ""
}
