package flow

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"webagent/browser"
)

// setUp carries out a step for which isSetUp holds.
func (r *run) setUp(ctx context.Context, s step) (summary string, err error) {
	switch {
	case s.Request != nil:
		return r.call(ctx, s)
	case s.Stub != nil:
		return "", fromBrowser(r.addStub(ctx, s))
	case s.Clock != nil:
		at, err := s.Clock.moment(r.page.Now().Location())
		if err != nil {
			return "", fail("%v", err)
		}
		return "It is " + at.Format(time.RFC3339) + ".", fromBrowser(r.page.SetClock(ctx, at, s.Clock.Frozen))
	}
	return "", retry(ctx, r.page, r.limitFor(s), func() error { return fromBrowser(r.store(ctx, s)) })
}

var sameSites = map[string]http.SameSite{"strict": http.SameSiteStrictMode, "lax": http.SameSiteLaxMode, "none": http.SameSiteNoneMode}

func (r *run) store(ctx context.Context, s step) (err error) {
	site := r.checker.site()
	if c := s.Cookie; c != nil && c.Domain != "" && !r.checker.own.serve("https://"+strings.TrimPrefix(c.Domain, ".")) {
		site = "https://" + strings.TrimPrefix(c.Domain, ".")
	}
	if site == "" && (s.Clear == nil || slices.ContainsFunc(s.Clear, func(what string) bool { return strings.HasSuffix(what, "storage") })) {
		return errNoSite()
	}
	switch c := s.Cookie; {
	case c != nil:
		return r.page.SetCookie(ctx, site, http.Cookie{
			Name: c.Name, Value: *cmp.Or(c.Value, new("")), Domain: c.Domain, Path: c.Path, MaxAge: -count(c.Remove),
			HttpOnly: c.HTTPOnly, Secure: c.Secure, SameSite: sameSites[c.SameSite],
		})
	case s.Local != nil:
		return r.page.PutItems(ctx, browser.LocalStorage, site, valuesOf(s.Local))
	case s.Session != nil:
		return r.page.PutItems(ctx, browser.SessionStorage, site, valuesOf(s.Session))
	}
	for _, what := range s.Clear {
		if what == "stubs" {
			err = cmp.Or(err, r.clearStubs(ctx))
		} else {
			err = cmp.Or(err, r.page.Clear(ctx, stores[what], site))
		}
	}
	return err
}

func valuesOf(items map[string]storageItem) map[string]*string {
	values := map[string]*string{}
	for name, item := range items {
		values[name] = item.Value
	}
	return values
}

func errNoSite() *Failure {
	return fail("cookies and storage belong to a site, and none is open: give the flow a url")
}

// prepareFor switches on what the flow's later steps will need to have been there from the start.
func (r *run) prepareFor(ctx context.Context) (err error) {
	var advances, readsAnswers bool
	for _, f := range r.flow.withSubflows() {
		f.eachStep(func(s *step) {
			c := cmp.Or(s.Expect, s.condition(), &check{})
			advances = advances || (s.Clock != nil && s.Clock.Advance != 0)
			readsAnswers = readsAnswers || (c.Request != nil && c.Request.Answer.readsBody())
		})
	}
	if advances {
		err = r.page.SetClock(ctx, r.page.Now(), false)
	}
	if readsAnswers {
		err = cmp.Or(err, r.page.KeepAnswers(ctx))
	}
	return err
}

// definedBy lists the variables that steps may set, with those of their subflows.
func definedBy(steps []step) (names []string) {
	note := func(s *step) {
		if s.Extract != nil {
			names = append(names, s.Extract.Into)
		}
		for name := range cmp.Or(s.Request, &request{}).Into {
			names = append(names, name)
		}
	}
	eachStep(steps, func(s *step) {
		note(s)
		if s.subflow != nil {
			for _, f := range s.subflow.withSubflows() {
				f.eachStep(note)
			}
		}
	})
	return names
}

// beforeSetUp returns the variables with a stand-in for each that a file's setup is yet to give.
func (v variables) beforeSetUp(f *file) variables {
	all := variables{}
	for _, name := range definedBy(f.Setup) {
		all.set(name, unknown)
	}
	all.shadow(v)
	return all
}

// openAfterSetUp runs a file's setup, and opens its url. Addresses in both the setup and the steps are relative to that url.
func (r *run) openAfterSetUp(ctx context.Context, f *file) error {
	if f.URL == nil {
		return r.stage(ctx, StageSetup, f.Setup)
	}
	outer := r.base
	rebase := func(vars variables) {
		if written, err := vars.expand("goto", f.URL.Text); err == nil && (r.depth > 0 || f.Setup != nil) {
			r.base, _ = resolveAddress(outer, written)
			r.checker.own.add(r.base)
		}
	}
	rebase(r.vars.beforeSetUp(f))
	if err := r.stage(ctx, StageSetup, f.Setup); err != nil {
		return err
	}
	r.base = outer
	err := r.step(ctx, step{At: f.URL.At, Goto: f.URL.Text, strict: f.Version >= 2})
	rebase(r.vars)
	return err
}

// stage runs steps that are marked in the result as a setup's or a teardown's.
func (r *run) stage(ctx context.Context, stage Stage, steps []step) error {
	defer func(outer Stage) { r.current = outer }(r.current)
	r.current = stage
	return r.steps(ctx, steps)
}
