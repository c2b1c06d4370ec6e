package browser

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"webagent/internal/testkit/testsite"
)

// deedSite counts the requests that reach the paths at which something is done.
type deedSite struct {
	pages pages
	done  chan string
}

func serveDeeds(html string) deedSite {
	s := deedSite{done: make(chan string, 100)}
	deed := func(r *http.Request) string {
		s.done <- r.Method + " " + r.URL.Path
		return "<p>Done"
	}
	script := func(source string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = w.Write([]byte(source))
		}
	}
	s.pages = pages{
		"/": `<script>const post = (to = '/deed', body = 'a=1') => fetch(to, {method: 'POST', body})</script>` + html, "/away": "Away",
		"/deed": deed, "/api/payOrder": deed, "/orders/3/pay": deed,
		"/moved":      http.RedirectHandler("/deed", http.StatusTemporaryRedirect),
		"/sender":     `<script>fetch('/deed', {method: 'PUT'})</script>`,
		"/icon":       `<button onclick="fetch('/deed', {method: 'POST'})" style="position:fixed;inset:0;width:100%"></button>`,
		"/worker.js":  script(`fetch('/deed', {method: 'POST'})`),
		"/relay.js":   script(`onactivate = e => e.waitUntil(clients.claim()); onfetch = e => e.respondWith(fetch(e.request))`),
		"/service.js": script(`oninstall = e => e.waitUntil(fetch('/deed', {method: 'POST'}))`),
	}
	return s
}

// untilAsked waits for a request that no action waits for.
func (f *fixture) untilAsked(asked func() bool, err error) error {
	for err == nil && !asked() {
		if err = f.watch(f.t.Context(), time.Minute, nil, func() (bool, error) { return len(f.held.waiting) > 0, nil }); err == nil {
			err = f.ReviewHeld(f.ctx)
		} else if hasCause(err, Covered) {
			err = nil
		}
	}
	return err
}

// holdsUntilYes does something twice, with a no and then with a yes.
func holdsUntilYes(t *testing.T, html string, options PageOptions, trigger func(*fixture) (Outcome, error)) {
	no := errors.New("no")
	for _, answer := range []error{no, nil} {
		site, questions := serveDeeds(html), 0
		f := open(t, site.pages, options)
		f.ctx = WithApprover(f.ctx, func(_ context.Context, question string) error {
			questions++
			if len(site.done) > 0 {
				t.Errorf("it was done before the question %q", question)
			}
			return answer
		})
		_, err := trigger(f)
		if len(site.done) > 0 && questions == 0 {
			t.Fatal("it was done unasked")
		}
		if err = f.untilAsked(func() bool { return questions > 0 }, err); !errors.Is(err, answer) {
			t.Fatalf("got %v, want %v", err, answer)
		}
		if answer == nil {
			select {
			case <-site.done:
			case <-time.After(30 * time.Second):
				t.Fatal("it was not done after a yes")
			}
		}
		f.Close()
		if len(site.done) > 0 || (questions > 1 && !strings.Contains(html, "/moved")) {
			t.Errorf("%d questions, and %d more deeds", questions, len(site.done))
		}
	}
}

func clickGo(f *fixture) (Outcome, error) { return f.Click(f.ctx, f.ref("Go"), ClickOptions{}) }

func TestEveryWriteWaitsForAYes(t *testing.T) {
	for name, script := range map[string]string{
		"fetch":          `post()`,
		"other site":     `fetch('OTHER/deed', {method: 'POST', mode: 'no-cors'})`,
		"blocking":       `const r = new XMLHttpRequest; r.open('DELETE', '/deed', false); r.send()`,
		"form":           `$('form').submit()`,
		"popup":          `$('form').target = '_blank'; $('form').submit()`,
		"beacon":         `navigator.sendBeacon('/deed', 'x')`,
		"ping":           `$('a').click()`,
		"redirect":       `post('/moved')`,
		"frame":          `document.body.append(Object.assign(document.createElement('iframe'), {src: 'OTHER/sender'}))`,
		"worker":         `new Worker('/worker.js')`,
		"shared worker":  `new SharedWorker('/worker.js')`,
		"service worker": `navigator.serviceWorker.register('/service.js')`,
		"late":           `setTimeout(post, 1200)`,
		"on leaving":     `onpagehide = () => fetch('/deed', {method: 'POST', keepalive: true}); location = 'OTHER/away'`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			holdsUntilYes(t, `<form method=post action=/deed></form><a href=/away ping=/deed></a><button onclick="`+script+`">Go</button>`, PageOptions{ApproveWrites: true}, clickGo)
		})
	}
}

func TestApprovalJudgesWhatAnActionSetsOff(t *testing.T) {
	enter := func(f *fixture) (Outcome, error) { return f.Type(f.ctx, f.ref("Sum"), "5", true) }
	corner := func(f *fixture) (Outcome, error) { return f.ClickAt(f.ctx, 20, 20, ClickOptions{}) }
	choose := func(f *fixture) (Outcome, error) { return f.Select(f.ctx, f.ref("Plan"), "Big") }
	accept := func(f *fixture) (Outcome, error) { return f.click("Go").AnswerDialog(f.ctx, true, nil) }
	press := func(key string) func(*fixture) (Outcome, error) {
		return func(f *fixture) (Outcome, error) { return f.Press(f.ctx, key, f.ref("Sum")) }
	}
	const form, field, big = `<form id=f method=post action=/deed>`, `<input aria-label=Sum>`, ` style="width:99px;height:50px"`
	for name, route := range map[string]struct {
		html    string
		trigger func(*fixture) (Outcome, error)
	}{
		"hidden first button":     {form + field + `<button hidden></button><button>Pay</button>`, enter},
		"button off the screen":   {form + field + `<button style="position:absolute;left:-999px">Save</button><button>Pay</button>`, enter},
		"form attribute":          {form + field + `<input type=submit hidden></form><button form=f>Pay</button>`, enter},
		"icon":                    {`<button onclick=post()` + big + `><svg class=coin width=9 height=9></svg></button>`, corner},
		"symbol, late":            {`<button onclick="setTimeout(post, 1200)"` + big + `>✓</button>`, corner},
		"image input":             {form + `<input type=image src=data:,` + big + `>`, corner},
		"canvas":                  {`<canvas onclick=post()></canvas>`, corner},
		"icon in a frame":         {`<iframe src=OTHER/icon></iframe>`, corner},
		"icon in a shadow root":   {`<div></div><script>$('div').attachShadow({mode: 'closed'}).innerHTML = '<button onclick=post()` + big + `></button>'</script>`, corner},
		"confirm":                 {`<button onclick="confirm('Pay 10?') && fetch('/deed')">Go</button>`, accept},
		"vague confirm":           {`<button onclick="confirm('Sure?') && post()">Go</button>`, accept},
		"prompt":                  {`<button onclick="prompt('Sum to pay', 5) && fetch('/deed')">Go</button>`, accept},
		"drawn dialog":            {`<div role=dialog>Pay 10? <button onclick=post()>Go</button></div>`, clickGo},
		"select submits":          {`<form action=/deed><select aria-label=Plan onchange=form.submit()><option>Small<option>Big</select><button>Pay</button>`, choose},
		"select fetches":          {form + `<select aria-label=Plan onchange=post()><option>Small<option>Big</select><button>Pay</button>`, choose},
		"formaction":              {form + `<button formaction=/orders/3/pay formtarget=_blank>Go</button>`, clickGo},
		"request's address":       {`<button onclick="post('/api/payOrder')">Go</button>`, clickGo},
		"request's body":          {`<button onclick="post('/deed', 'action=pay')">Go</button>`, clickGo},
		"link":                    {`<a href=/orders/3/pay>Go</a>`, clickGo},
		"opened address":          {``, func(f *fixture) (Outcome, error) { return f.Navigate(f.ctx, "/orders/3/pay") }},
		"link into a frame":       {`<a href=/orders/3/pay target=f>Go</a><iframe name=f></iframe>`, clickGo},
		"link that is prefetched": {`<script type=speculationrules>{"prefetch": [{"urls": ["/orders/3/pay"]}]}</script><a href=/orders/3/pay>Go</a>`, clickGo},
		"late redirect":           {`<button onclick="setTimeout(() => location = '/orders/3/pay', 1200)">Go</button>`, clickGo},
		"through a service worker": {`<script>navigator.serviceWorker.register('/relay.js'); navigator.serviceWorker.oncontrollerchange = () => $('a').hidden = false</script>
			<a hidden href=/orders/3/pay>Go</a>`, func(f *fixture) (Outcome, error) { return clickGo(f.ok(f.Wait(f.ctx, time.Minute, "Go"))) }},
		"from a blank page": {``, func(f *fixture) (Outcome, error) {
			return f.ok(f.Navigate(f.ctx, "about:blank")).Navigate(f.ctx, f.site.URL+"/orders/3/pay")
		}},
		"in a fork": {``, func(f *fixture) (Outcome, error) {
			fork, err := f.Fork(f.ctx)
			if err != nil {
				return Outcome{}, err
			}
			defer fork.Close()
			return fork.Navigate(f.ctx, f.site.URL+"/orders/3/pay")
		}},
		"shortcut":             {`<script>onkeydown = () => post()</script>`, func(f *fixture) (Outcome, error) { return f.Press(f.ctx, "p", "") }},
		"shortcut in a field":  {field + `<script>onkeydown = e => e.key == 'Enter' && post()</script>`, press("Control+Enter")},
		"passed on to an icon": {form + `<button hidden></button><button>Pay</button></form><button onclick="$('button').click()">Go</button>`, clickGo},
		"one yes is enough":    {`<button onclick="confirm('Pay 10?') && post('/api/payOrder')">Pay</button>`, payAndAccept},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			holdsUntilYes(t, route.html, PageOptions{Approve: []string{"Pay"}}, route.trigger)
		})
	}
}

func payAndAccept(f *fixture) (Outcome, error) {
	if outcome, err := f.Click(f.ctx, f.ref("Pay"), ClickOptions{}); err != nil {
		return outcome, err
	}
	return f.AnswerDialog(f.ctx, true, nil)
}

func TestApprovalLeavesHarmlessActionsAlone(t *testing.T) {
	site := serveDeeds(`<button onclick="fetch('/away'); post('/search', 'q=pay')">☰</button><button onclick="post('/deed', 'note=pay')">Save</button>
		<form method=post action=/deed><input aria-label=Coupon><button>Apply</button><button>Pay</button></form>`)
	f := open(t, site.pages, PageOptions{Approve: []string{"Pay"}})
	f.click("☰").click("Save").click("Apply").shows("Done")
}

func TestAYesToOneNameIsNoneToAnother(t *testing.T) {
	f, questions := open(t, serveDeeds(`<a href=/orders/3/pay>Delete</a>`).pages, PageOptions{Approve: []string{"Pay", "Delete"}}), ""
	f.ctx = WithApprover(f.ctx, func(_ context.Context, question string) error {
		questions += question
		return nil
	})
	f.click("Delete").shows("Done")
	holds(t, questions, `click link "Delete"`, "send GET")
}

func TestARequestThatThePageGaveUpOnIsReported(t *testing.T) {
	site := serveDeeds(`<button onclick="const stop = new AbortController; fetch('/gate').then(() => stop.abort())
		fetch('/deed', {method: 'POST', signal: stop.signal}).catch(() => fetch('/api/payOrder'))">Go</button>`)
	asked := make(chan struct{})
	site.pages["/gate"] = func(http.ResponseWriter, *http.Request) { <-asked }
	f := open(t, site.pages, PageOptions{ApproveWrites: true})
	f.ctx = WithApprover(f.ctx, func(context.Context, string) error {
		close(asked)
		<-site.done // The page has given up.
		return nil
	})
	f.click("Go").says("Clicked", "/deed was not sent: the page gave up")
	if len(site.done) > 0 {
		t.Errorf("%s got through", <-site.done)
	}
}

func TestAPageThatNeverStopsSendingLetsAnActionEnd(t *testing.T) {
	site := serveDeeds(`<button onclick="const again = () => post('/away').then(again); again(); again()">Go</button>`)
	f, questions := open(t, site.pages, PageOptions{ApproveWrites: true}), 0
	f.ctx = WithApprover(f.ctx, func(context.Context, string) error {
		questions++
		if questions > 10*maxPromptQuestions {
			return errors.New("the action does not end")
		}
		return nil
	})
	f.click("Go")
}

func TestApprovalsGivenLaterHoldInAnOpenPage(t *testing.T) {
	needChrome(t)
	own, err := Launch(t.Context(), Options{Path: os.Getenv("WEBAGENT_CHROME")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(own.Close)
	f := blank(t, own, PageOptions{})
	f.ok(f.Navigate(f.ctx, testsite.Serve(t, serveDeeds(`<button onclick=post()>✓</button>`).pages).URL))
	if err := f.Reassign(nil, []string{"Pay"}); err != nil {
		t.Fatal(err)
	}
	f.refused(Refused, "nobody to ask", "POST")(f.Click(f.ctx, f.ref("✓"), ClickOptions{}))
}

func TestAWriteIsShownMaskedAndItsWaitTripsNoLimit(t *testing.T) {
	shorten(t, &navigationLimit, 3*time.Second)
	options := withSecret()
	options.ApproveWrites, options.Headers = true, []Header{{"127.0.0.1", "X-Team", "qa"}}
	site := serveDeeds(`<form method=post action=/deed><input name=k aria-label=Key><input name=sum value=5><input name=password value=hunter2><button>Go</button>`)
	f := open(t, site.pages, options)
	f.ctx = WithApprover(f.ctx, func(_ context.Context, question string) error {
		holds(t, question, "POST "+f.site.URL+"/deed", "${secret.KEY}", `sum="5"`, "!tr0ub", "!hunter2")
		<-time.After(navigationLimit + time.Second)
		return nil
	})
	f.fill("Key", "${secret.KEY}").click("Go").says("!still loading", "!Problems").shows("Done")
}

func TestWritesAreHeldInForksAndCallsAndNotInOtherPages(t *testing.T) {
	site := serveDeeds(`<button onclick="post(); onpagehide = () => navigator.sendBeacon('/deed')">Go</button>`)
	f := open(t, site.pages, PageOptions{ApproveWrites: true})
	if _, err := f.Send(f.ctx, Call{Method: "POST", URL: f.site.URL + "/deed"}); !hasCause(err, Refused) {
		t.Errorf("a call gave %v", err)
	}
	page, err := f.Fork(f.ctx)
	if err != nil {
		t.Fatal(err)
	}
	fork := &fixture{Page: page, t: t, ctx: f.ctx}
	fork.ok(fork.Navigate(f.ctx, f.site.URL)).refused(Refused, "nobody to ask")(clickGo(fork))
	page.Close()
	f.refused(Refused, "nobody to ask")(clickGo(f))
	f.Close()
	other := serveDeeds(`<button onclick="new SharedWorker('/worker.js')">Go</button>`)
	open(t, other.pages).click("Go")
	<-other.done
	if len(site.done) > 0 {
		t.Errorf("%s got through", <-site.done)
	}
}

func TestWebSocketsAreRefusedWhileWritesNeedApproval(t *testing.T) {
	var upgrades atomic.Int32
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Upgrade") != "" {
			upgrades.Add(1)
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = w.Write([]byte(`<script>new Worker(URL.createObjectURL(new Blob(["new WebSocket(origin.replace('http', 'ws')).onclose = () => postMessage(0)"])))
			.onmessage = () => document.body.append('Closed')</script><p>Open</p>`))
	})
	secure := httptest.NewUnstartedServer(handler)
	secure.EnableHTTP2 = true
	secure.TLS = &tls.Config{NextProtos: []string{"h2", "http/1.1"}}
	secure.StartTLS()
	for _, server := range []*httptest.Server{httptest.NewServer(handler), secure} {
		t.Cleanup(server.Close)
		f := blank(t, chrome, PageOptions{ApproveWrites: true, IgnoreCertificateErrors: true})
		f.ok(f.Navigate(f.ctx, server.URL)).ok(f.Wait(f.ctx, time.Minute, "Closed"))
	}
	if upgrades.Load() > 0 {
		t.Errorf("%d WebSockets reached the server", upgrades.Load())
	}
}
