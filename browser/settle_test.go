package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"
)

func slowly(contentType, body string) func(http.ResponseWriter, *http.Request) {
	return func(w http.ResponseWriter, _ *http.Request) {
		<-time.After(200 * time.Millisecond) // The delay is what is being tested against.
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, body)
	}
}

func never(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func TestTheNextViewHasWhatTheActionStarted(t *testing.T) {
	for name, script := range map[string]string{
		"a timer":                   `setTimeout(show, 450)`,
		"a request":                 `fetch('/slow').then(r => r.text()).then(show)`,
		"an old-style request":      `const x = new XMLHttpRequest(); x.onload = () => setTimeout(show, 100); x.open('GET', '/slow'); x.send()`,
		"a debounce, then requests": `setTimeout(async () => { await (await fetch('/slow')).text(); await fetch('/slow'); setTimeout(show, 100) }, 300)`,
		"a module":                  `import('/module.js').then(show)`,
		"frames of an animation":    `let n = 0; const step = () => ++n < 10 ? requestAnimationFrame(step) : show(); step()`,
		"frames on an interval":     `const end = Date.now() + 400, id = setInterval(() => Date.now() > end && (clearInterval(id), show()), 13)`,
		"a transition":              `$('p').ontransitionend = show; $('p').style.height = '90px'`,
		"a worker's answer":         `worker.onmessage = show; worker.postMessage('')`,
		"a navigation":              `setTimeout(() => location = '/page', 100)`,
		"a redirect by script":      `location = '/hop'`,
		"a form":                    `$('form').submit()`,
	} {
		t.Run(name, func(t *testing.T) {
			open(t, pages{
				"/": `<p style="height:20px;transition:height .3s"></p><form action=/page method=post></form><button onclick="go()">Go</button><script>
					const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = () => setTimeout(postMessage, 50, 1)'])));
					const show = () => $('p').textContent = 'Landed'; function go() {` + script + `}</script>`,
				"/slow": slowly("text/plain", "x"), "/module.js": slowly("text/javascript", ""), "/hop": "<script>location.replace('/page')</script>",
				"/page": slowly("text/html", "<script>fetch('/slow').then(() => document.body.append('Landed'))</script><body>"),
			}).click("Go").shows("Landed")
		})
	}
}

// With these limits, waiting for any of the page's own work would outlast the test.
func TestWhatWasGoingOnBeforeIsNotWaitedFor(t *testing.T) {
	shorten(t, &startupLimit, 200*time.Millisecond)
	shorten(t, &requestLimit, time.Hour)
	f := open(t, pages{"/poll": never, "/ping": "", "/": `<style>@keyframes spin { to { rotate: 1turn } }</style><div style="animation:spin 1s infinite">*</div>
		<p>Count <b>0</b></p><i></i><button onclick="$('b').textContent++; setTimeout(() => {}, 600000)">More</button><script>
		fetch('/poll');
		setInterval(() => { $('i').textContent = Date.now(); fetch('/ping') }, 30);
		(function tick() { setTimeout(tick, 20) })();
		(function paint() { requestAnimationFrame(paint) })();
		(async () => { for (;;) { await (await fetch('/ping')).text(); await new Promise(go => setTimeout(go, 10)) } })();
		(function ask() { const x = new XMLHttpRequest(); x.onload = () => setTimeout(ask, 10); x.open('GET', '/ping'); x.send() })()</script>`})
	for range 5 {
		f.click("More").says("!still loading")
	}
	f.shows("Count 5")
}

func TestWhatNeverEndsIsGivenUp(t *testing.T) {
	f := open(t, pages{"/": `<button onclick="fetch('/never')">Ask</button><a href=/never>Leave</a>`, "/never": never})
	shorten(t, &requestLimit, 200*time.Millisecond)
	shorten(t, &navigationLimit, 500*time.Millisecond)
	f.click("Ask").says("still loading")
	f.click("Leave").says("loading was stopped").shows(`"Ask"`)
	f.refused(Unreachable, "no answer")(f.Navigate(f.ctx, "/never"))
}

func TestACancelledNavigationIsStopped(t *testing.T) {
	shorten(t, &navigationLimit, time.Hour)
	ctx, cancel := context.WithCancel(t.Context())
	f := open(t, pages{"/": `<button>Stay</button>`, "/never": func(w http.ResponseWriter, r *http.Request) {
		cancel()
		never(w, r)
	}})
	if _, err := f.Navigate(ctx, "/never"); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	f.click("Stay").shows(`"Stay"`)
}

func TestWait(t *testing.T) {
	f := open(t, `<button onclick="setTimeout(() => this.after('Report ready'), 700)">Run</button>`)
	f.click("Run").ok(f.Wait(f.ctx, time.Minute, "report READY")).shows("Report ready")
	f.ok(f.Wait(f.ctx, 10*time.Millisecond, "")).says("Nothing changed")
	f.refused(TimedOut, `"Never" did not appear`)(f.Wait(f.ctx, 50*time.Millisecond, "Never"))
	ctx, cancel := context.WithTimeout(f.ctx, 20*time.Millisecond)
	defer cancel()
	if _, err := f.Wait(ctx, time.Minute, ""); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	f.click("Run")
}

func TestAFrozenTabIsRevived(t *testing.T) {
	f := open(t, `<button onclick="for (;;);">Freeze</button><button onclick="setInterval(() => { for (;;); })">Freeze for good</button><button onclick="report('alive')">Poke</button>`)
	shorten(t, &answerLimit, time.Second)
	shorten(t, &requestLimit, 100*time.Millisecond)
	f.refused(Frozen, "script was stopped")(f.Click(f.ctx, f.ref("Freeze"), ClickOptions{}))
	f.click("Poke").reported("alive")
	f.refused(Frozen, "replaced", f.site.URL)(f.Click(f.ctx, f.ref("Freeze for good"), ClickOptions{}))
	answerLimit = 8 * time.Second
	f.ok(f.Navigate(f.ctx, f.site.URL)).shows("Poke")
}

func TestASmoothScrollHasEndedByTheNextView(t *testing.T) {
	const long = `<p style=height:3000px></p><h2 id=team>Team members</h2>`
	open(t, `<button onclick="team.scrollIntoView({behavior: 'smooth'})">Team</button>`+long).click("Team").shows("Team members")
	open(t, `<style>html { scroll-behavior: smooth }</style><a href=#team>Team</a>`+long).click("Team").shows("Team members")
}
