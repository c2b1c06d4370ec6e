package flow

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"webagent/browser"
)

const (
	// drawingTime is what a page gets to show an answer, or to send the request that follows from it.
	drawingTime = 100 * time.Millisecond
	// After so many answers in a row to one GET, there will always be another. A POST may ask something else each time, and needs more.
	pollingGets, pollingPosts = 3, 10
)

func withoutQuery(address string) string {
	address, _, _ = strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	return address
}

// unanswered returns the requests that could still change the page. With lately, those just answered count too.
func (k *checker) unanswered(lately bool) []browser.Request {
	requests, times, latest := k.page.Requests(), map[string]int{}, map[string]time.Time{}
	for _, r := range requests {
		if !r.Ended.IsZero() && r.Began.After(latest[nameOf(r)]) {
			times[nameOf(r)], latest[nameOf(r)] = times[nameOf(r)]+1, r.Ended
		}
	}
	document := k.page.Document().ID
	return slices.DeleteFunc(requests, func(r browser.Request) bool {
		over := !r.Ended.IsZero() && (!lately || time.Since(r.Ended) > drawingTime)
		polls := times[nameOf(r)] >= pollingPosts || (r.Method == http.MethodGet && times[nameOf(r)] >= pollingGets)
		return over || polls || k.endless[document+nameOf(r)] || k.isKnown(r.Method+" "+r.URL)
	})
}

func nameOf(r browser.Request) string { return r.Method + " " + withoutQuery(r.URL) }

// awaitRequests returns those that are still unanswered at the deadline.
func (k *checker) awaitRequests(ctx context.Context, deadline time.Time, matters func(browser.Request) bool) ([]browser.Request, error) {
	open := func(lately bool) []browser.Request {
		return slices.DeleteFunc(k.unanswered(lately), func(r browser.Request) bool { return !matters(r) })
	}
	for len(open(true)) > 0 && time.Now().Before(deadline) {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(drawingTime / 5):
		}
	}
	return open(false), nil
}

func isWrite(r browser.Request) bool { return r.Method != http.MethodGet && !r.Earlier }

// judgeUnanswered decides on a check that held while some requests never ended.
// One that came with the page, which shows no sign of waiting, may be meant to stay open.
func (k *checker) judgeUnanswered(ctx context.Context, stuck []browser.Request) error {
	loaded := slices.ContainsFunc(k.page.Requests(), func(r browser.Request) bool { return r.Document && !r.Earlier })
	busy := k.page.Busy(ctx)
	for _, r := range stuck {
		name := nameOf(r)
		const fix = "give the check a longer timeout, or if that request never ends, name it in problems: {except: […]}"
		if busy || r.Document || (r.Status == 0 && !r.Earlier && !loaded && k.own.serve(r.URL)) {
			return fail("%s has not been answered, so it is too early to say that something is absent: %s", name, fix)
		}
		k.endless[k.page.Document().ID+name] = true
		k.warn(name + " had not been answered, so something may still have been on its way: " + fix)
	}
	return nil
}
