package flow

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"webagent/browser"
	"webagent/internal/testkit/testchrome"
	"webagent/internal/testkit/testdesk"
)

// person works a window that is being recorded. The page is only asked where things are: all input comes from the X server.
type person struct {
	*testdesk.Desk
	*rig
	page      *browser.Page
	told      chan string
	end       func() []string
	left, top int
}

var launching sync.Mutex

func (r *rig) sitDown(address string) *person {
	t := r.t
	p := &person{Desk: testdesk.Open(t), rig: r, told: make(chan string, 1000)}
	launch := testchrome.Options()
	launch.Headed = true
	launching.Lock()
	_ = os.Setenv("DISPLAY", p.Display)
	chrome, err := browser.Launch(t.Context(), launch)
	_ = os.Unsetenv("DISPLAY")
	launching.Unlock()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(chrome.Close)
	options := browser.PageOptions{ByHand: true, Journal: true}
	if p.page, err = chrome.NewPage(t.Context(), options); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan []string, 1)
	go func() {
		_, secrets, err := HandRecording{
			Page: p.page, Options: options, URL: address, Path: filepath.Join(r.dir, "a.yaml"),
			OnStep: func(text string) { p.told <- text }, OnWarning: func(text string) { p.told <- "warning: " + text },
		}.Record(ctx)
		if err != nil {
			t.Error(err)
		}
		ended <- secrets
	}()
	p.end = func() []string { stop(); return <-ended }
	p.hears("url:")
	p.findWindow()
	return p
}

func (p *person) evaluate(expression string, into any) {
	p.t.Helper()
	value, err := p.page.Evaluate(p.t.Context(), expression)
	if err != nil || json.Unmarshal(value, into) != nil {
		p.t.Fatalf("%s gave %s, %v", expression, value, err)
	}
}

// findWindow learns where the page is on the screen, from where it sees the mouse.
func (p *person) findWindow() {
	var seen []int
	p.evaluate(`addEventListener('mousemove', e => window.seen = [e.screenX - e.clientX, e.screenY - e.clientY]), []`, &seen)
	for x := 600; len(seen) == 0; x = 600 + (x+1)%50 {
		p.Do(fmt.Sprint("mousemove ", x, " 700"))
		p.evaluate(`new Promise(done => setTimeout(() => done(window.seen ?? []), 50))`, &seen)
	}
	p.left, p.top = seen[0], seen[1]
	_, window, _ := strings.Cut(p.Do("getmouselocation"), "window:")
	p.Do("windowfocus --sync", window)
}

// at returns the command that moves the mouse to an element, once that is there. script may be CSS, or an expression in brackets.
func (p *person) at(script string) string {
	p.t.Helper()
	if !strings.HasPrefix(script, "(") {
		script = fmt.Sprintf("[...document.querySelectorAll(%q)].find(el => el.checkVisibility())", script)
	}
	var point []int
	p.evaluate(`new Promise(function look(done) {
		const el = `+script+`;
		el?.scrollIntoView({block: 'nearest', behavior: 'instant'});
		const box = el?.getBoundingClientRect();
		if (!box?.width || document.getAnimations().some(a => a.playState === 'running')) return setTimeout(look, 20, done);
		requestAnimationFrame(() => requestAnimationFrame(() => done([box.x + Math.min(box.width / 2, 30) | 0, box.y + box.height / 2 | 0])));
	})`, &point)
	return fmt.Sprint("mousemove ", p.left+point[0], " ", p.top+point[1], " ")
}

func (p *person) hears(steps ...string) {
	p.t.Helper()
	for _, want := range steps {
		select {
		case got := <-p.told:
			if !strings.Contains(got, want) {
				p.t.Fatalf("got the step %s, want %s\n%s", got, want, p.read("a.yaml"))
			}
		case <-time.After(time.Minute):
			p.t.Fatalf("no step %s came\n%s", want, p.read("a.yaml"))
		}
	}
}

func (p *person) click(script string, steps ...string) {
	p.t.Helper()
	p.Do(p.at(script) + "click 1")
	p.hears(steps...)
}

func (p *person) typeIn(script, text string) {
	p.t.Helper()
	p.Do(p.at(script)+"click 1 type", text)
}

func (p *person) pointAt(script string, steps ...string) {
	p.t.Helper()
	p.Do("key F2")
	p.click(script, steps...)
}
