package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"webagent/agent"
	"webagent/browser"
)

// registerProfile is for the commands that one person runs with one page. A service would share the logins among its clients.
func (f *browserFlags) registerProfile(set *pflag.FlagSet) {
	set.StringVar(&f.profile, "profile", "", "`folder` of a browser profile that keeps logins from run to run; sign in with: webagent observe URL --headed --profile FOLDER")
}

// openProfile takes the profile, if there is one. It comes before anything starts or is written, so that a refusal is bad usage.
func (f *browserFlags) openProfile(options agent.Options, closing *closers) (err error) {
	if f.profile == "" {
		return nil
	}
	if f.launch.CDPURL != "" {
		return errors.New("a browser at --cdp-url has a profile of its own: leave out --profile or --cdp-url")
	}
	if f.launch.Profile, err = browser.OpenProfile(f.profile, options.PageOptions()); err != nil {
		return fmt.Errorf("--profile: %w", err)
	}
	closing.add(f.launch.Profile.Close)
	return nil
}

// awaitSignIn leaves a profile's window to the person who asked to see it.
func (f *browserFlags) awaitSignIn(ctx context.Context, page *browser.Page) error {
	if f.profile == "" || !f.launch.Headed {
		return nil
	}
	fmt.Fprintln(os.Stderr, "Sign in in the browser's window, then close it. Later runs with this --profile are signed in.")
	return page.UntilClosed(ctx)
}
