// Package apps starts web apps that others wrote, on loopback and already signed in. scripts/apps installs them.
package apps

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// App is a web app that can be started.
type App struct {
	Name     string
	SetAside bool // Kept for measuring: nothing is to be tuned on it.
	Quick    bool // In the slice that `scripts/apps quick` installs for CI.

	pages []string // Relative to the site's root.
	start starter
}

// A starter brings up the app called name. It sets the site's URL, and registers whatever must be stopped.
type starter func(ctx context.Context, name string, site *Site) error

// Site is a running app.
type Site struct {
	URL   string   // Has no slash at the end.
	Pages []string // Where a crawl starts: one URL for each kind of screen.

	place    Place
	cleanups []func()
	stop     sync.Once
}

// Place is where an app runs.
type Place struct {
	Port string // Default: a free one.
	Data string // An empty folder for the app's data, which Stop removes. Default: a temporary one.
}

// All returns every app, installed or not.
func All() []App { return slices.Clone(catalog) }

// Start serves the app with fresh data on a free port of 127.0.0.1. ctx bounds the start alone: the site runs until Stop.
func (a App) Start(ctx context.Context) (*Site, error) { return a.StartAt(ctx, Place{}) }

// StartAt is Start for a caller who has chosen the port or the data's folder.
func (a App) StartAt(ctx context.Context, place Place) (*Site, error) {
	site := &Site{place: place}
	if err := a.start(ctx, a.Name, site); err != nil {
		site.Stop()
		return nil, fmt.Errorf("%s: %w", a.Name, err)
	}
	for _, page := range a.pages {
		site.Pages = append(site.Pages, site.URL+"/"+page)
	}
	return site, nil
}

// Stop ends the site's servers and removes its data.
func (s *Site) Stop() {
	s.stop.Do(func() {
		for _, cleanup := range slices.Backward(s.cleanups) {
			cleanup()
		}
	})
}

func (s *Site) onStop(cleanup func()) { s.cleanups = append(s.cleanups, cleanup) }

// installed returns the folder in which scripts/apps put name.
func installed(name string) (string, error) {
	root := os.Getenv("WEBAGENT_APPS")
	if root == "" {
		root = fmt.Sprintf("/var/tmp/webagent-apps-%d", os.Getuid())
	}
	dir := filepath.Join(root, name)
	if _, err := os.Stat(filepath.Join(dir, ".installed")); err != nil {
		return "", fmt.Errorf("not installed in %s: run scripts/apps %s", root, name)
	}
	return filepath.Abs(dir)
}
