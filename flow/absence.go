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
	// pollingCount requests for one address show that there will always be another.
	pollingCount = 3
)

func withoutQuery(address string) string {
	address, _, _ = strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	return address
}

// unanswered returns the requests that could still change the page. With lately, those just answered count too.
func (k *checker) unanswered(lately bool) []browser.Request {
	requests, times := k.page.Requests(), map[string]int{}
	for _, r := range requests {
		if !r.Ended.IsZero() {
			times[withoutQuery(r.URL)]++
		}
	}
	return slices.DeleteFunc(requests, func(r browser.Request) bool {
		address := withoutQuery(r.URL)
		over := !r.Ended.IsZero() && (!lately || time.Since(r.Ended) > drawingTime)
		return over || k.endless[address] || times[address] >= pollingCount || k.isKnown(r.Method+" "+r.URL)
	})
}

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
		name := r.Method + " " + withoutQuery(r.URL)
		const fix = "give the check a longer timeout, or if that request never ends, name it in problems: {except: […]}"
		if busy || r.Document || (!r.Earlier && !loaded && k.own.serve(r.URL)) {
			return fail("%s has not been answered, so it is too early to say that something is absent: %s", name, fix)
		}
		k.endless[withoutQuery(r.URL)] = true
		k.warn(name + " had not been answered, so something may still have been on its way: " + fix)
	}
	return nil
}
