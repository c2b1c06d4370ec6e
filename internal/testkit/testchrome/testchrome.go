// Package testchrome gives the tests of a package one real Chrome, and leaves them out of `go test -short`.
package testchrome

import (
	"context"
	"os"
	"sync"
	"testing"

	"webagent/browser"
)

var (
	launching sync.Once
	shared    *browser.Browser
	failure   error
)

// Need marks a test that starts a browser in some way of its own.
func Need(t testing.TB) {
	if testing.Short() {
		t.Skip("it needs a browser")
	}
}

// Options says which Chrome the tests use.
func Options() browser.Options { return browser.Options{Path: os.Getenv("WEBAGENT_CHROME")} }

// Shared starts Chrome the first time. TestMain calls Close.
func Shared(t testing.TB) *browser.Browser {
	t.Helper()
	Need(t)
	launching.Do(func() { shared, failure = browser.Launch(context.Background(), Options()) })
	if failure != nil {
		t.Fatal(failure)
	}
	return shared
}

// Own starts a Chrome for one test, which may close it.
func Own(t testing.TB) *browser.Browser {
	t.Helper()
	Need(t)
	own, err := browser.Launch(t.Context(), Options())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(own.Close)
	return own
}

// Close ends the shared Chrome, if it was started.
func Close() {
	if shared != nil {
		shared.Close()
	}
}
