package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"

	"webagent/browser/internal/devtools"
)

// maxOrigins bounds the origins whose local storage is kept track of.
const maxOrigins = 500

const (
	readStorage  = `Array.from({length: localStorage.length}, (_, i) => localStorage.key(i)).sort().map(name => ({name, value: localStorage.getItem(name)}))`
	writeStorage = `%s.forEach(item => localStorage.setItem(item.name, item.value)), []`
)

// State returns the login state. A secret in it is replaced by its reference, which LoadState fills in again.
func (p *Page) State(ctx context.Context) (State, error) {
	p.turn.Lock()
	defer p.turn.Unlock()
	jar, err := reply(ctx, devtools.Send(p.browser.root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: p.id}))
	if err != nil {
		return State{}, err
	}
	var file stateFile
	for _, c := range jar.Cookies {
		c.Value = p.vault.Withhold(c.Value)
		file.Cookies = append(file.Cookies, cookieToStore(c))
	}
	slices.SortFunc(file.Cookies, func(a, b storedCookie) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path))
	})
	visitor := &storageVisitor{page: p}
	defer visitor.close()
	for _, origin := range locked(p, func() []string { return slices.Sorted(maps.Keys(p.origins)) }) {
		items, err := visitor.run(ctx, origin, readStorage)
		if err != nil {
			return State{}, err
		}
		for i, item := range items {
			items[i] = storedItem{p.vault.Withhold(item.Name), p.vault.Withhold(item.Value)}
		}
		if len(items) > 0 {
			file.Origins = append(file.Origins, storedOrigin{Origin: origin, LocalStorage: items})
		}
	}
	return State{file}, nil
}

// LoadState adds a login state to what the Page already has. It sends no request.
func (p *Page) LoadState(ctx context.Context, state State) (err error) {
	p.turn.Lock()
	defer p.turn.Unlock()
	var missing error
	restore := func(value, place string) string {
		restored, err := p.vault.Restore(value, place)
		missing = cmp.Or(missing, err)
		return restored
	}
	for _, c := range state.file.Cookies {
		p.credentials.AddStored(c.Name, c.Value)
		c.Value = restore(c.Value, cmp.Or(strings.TrimPrefix(c.Domain, "."), hostOf(c.URL)))
		if missing != nil {
			return missing
		}
		_, err := reply(ctx, devtools.Send(p.browser.root, storage.SetCookies, storage.SetCookiesParams{Cookies: []*network.CookieParam{c.forBrowser()}, BrowserContextID: p.id}))
		if _, rejected := errors.AsType[*cdproto.Error](err); rejected {
			return fmt.Errorf("the browser does not accept the cookie %q: correct or remove it", c.Name)
		} else if err != nil {
			return err
		}
	}
	visitor := &storageVisitor{page: p}
	defer visitor.close()
	for _, o := range state.file.Origins {
		items := []storedItem{}
		for _, item := range o.LocalStorage {
			p.credentials.AddStored(item.Name, item.Value)
			items = append(items, storedItem{restore(item.Name, o.Origin), restore(item.Value, o.Origin)})
		}
		if missing != nil {
			return missing
		}
		encoded, _ := json.Marshal(items)
		if _, err := visitor.run(ctx, originOf(o.Origin), fmt.Sprintf(writeStorage, encoded)); err != nil {
			return err
		}
		p.update(func() { p.noteOrigin(o.Origin) })
	}
	return nil
}

// noteOrigin runs under mu.
func (p *Page) noteOrigin(address string) {
	if strings.HasPrefix(address, "http") && len(p.origins) < maxOrigins {
		p.origins[originOf(address)] = true
	}
}

// storageVisitor reaches an origin's storage through a tab that has it open, or else through
// a tab of its own in which every address is an empty page.
type storageVisitor struct {
	page    *Page
	target  target.ID
	session *devtools.Session // Guarded by Page.mu until it is set.
}

func (v *storageVisitor) run(ctx context.Context, origin, script string) (items []storedItem, err error) {
	p, params := v.page, runtime.EvaluateParams{Expression: script, ReturnByValue: new(true), Silent: new(true)}
	var answer runtime.EvaluateResult
	// The origin's own process has the latest writes.
	open := locked(p, func() *world {
		if t := p.current; t != nil && !t.main.navigating && p.dialog == nil && originOf(t.main.url) == origin {
			return t.main.world
		}
		return nil
	})
	if open != nil {
		inWorld := params
		inWorld.UniqueContextID = open.unique
		answer, err = ask(ctx, p, open.session, runtime.Evaluate, inWorld)
	}
	if open == nil || err != nil || answer.ExceptionDetails != nil {
		if err = v.visit(ctx, origin); err == nil {
			answer, err = reply(ctx, devtools.Send(v.session, runtime.Evaluate, params))
		}
	}
	if err != nil {
		return nil, err
	}
	if answer.ExceptionDetails != nil {
		return nil, fmt.Errorf("the local storage of %s cannot be used (%s)", p.Mask(origin), p.exceptionText(answer.ExceptionDetails))
	}
	return items, json.Unmarshal(answer.Result.Value, &items)
}

func (v *storageVisitor) visit(ctx context.Context, origin string) error {
	p := v.page
	if v.target == "" {
		p.update(func() { p.visitor = v })
		created, err := reply(ctx, devtools.Send(p.browser.root, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", BrowserContextID: p.id, Background: new(true)}))
		v.target = created.TargetID
		if err == nil {
			err = p.watch(ctx, startLimit, nil, func() (bool, error) { return v.session != nil, nil })
		}
		if err == nil {
			_, err = reply(ctx, devtools.Send(v.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}))
		}
		if err != nil {
			return err
		}
	}
	_, err := reply(ctx, devtools.Send(v.session, page.Navigate, page.NavigateParams{URL: origin}))
	return err
}

// adopt runs under mu.
func (v *storageVisitor) adopt(id target.SessionID) {
	var s *devtools.Session
	s = v.page.browser.conn.Attach(id, func(e devtools.Event) {
		devtools.On(e, fetch.RequestPaused, func(e *fetch.EventRequestPaused) {
			devtools.Send(s, fetch.FulfillRequest, fetch.FulfillRequestParams{
				RequestID: e.RequestID, ResponseCode: 200, ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}}, Body: []byte("<!doctype html>"),
			})
		})
	})
	devtools.Send(s, fetch.Enable, fetch.EnableParams{})
	devtools.Send(s, network.Enable, network.EnableParams{})
	devtools.Send(s, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	devtools.Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	v.session, v.page.visitor = s, nil
}

func (v *storageVisitor) close() {
	v.page.update(func() { v.page.visitor = nil })
	if v.target != "" {
		devtools.Send(v.page.browser.root, target.CloseTarget, target.CloseTargetParams{TargetID: v.target})
	}
}
