package browser

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/target"

	"webagent/browser/internal/devtools"
	"webagent/internal/testkit/testsite"
)

var headedProfiles = flag.Bool("headed-profiles", false, "give the tests of profiles a window, which needs a display")

// inProfile starts a Chrome of its own on the folder. end closes it and frees the profile.
func inProfile(t *testing.T, folder string, options PageOptions) (f *fixture, end func()) {
	t.Helper()
	own, profile := launchProfile(t, folder, os.Getenv("WEBAGENT_CHROME"), options)
	options.InProfile, options.AllowScript = true, true
	return blank(t, own, options), func() { own.Close(); profile.Close() }
}

func launchProfile(t *testing.T, folder, program string, options PageOptions) (*Browser, *Profile) {
	t.Helper()
	needChrome(t)
	profile, err := OpenProfile(folder, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(profile.Close)
	own, err := Launch(t.Context(), Options{Path: program, Profile: profile, Headed: *headedProfiles})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(own.Close)
	return own, profile
}

func (f *fixture) visit(address string) *fixture {
	f.t.Helper()
	return f.ok(f.Navigate(f.ctx, address))
}

// closeWindow does what a person would, and returns once Chrome has no window left.
func (f *fixture) closeWindow() {
	f.t.Helper()
	root, tab := f.browser.root, f.currentTab().target
	window, _ := reply(f.ctx, devtools.Send(root, cdpbrowser.GetWindowForTarget, cdpbrowser.GetWindowForTargetParams{TargetID: tab}))
	devtools.Send(root, target.CloseTarget, target.CloseTargetParams{TargetID: tab})
	err := f.UntilClosed(f.ctx)
	if err != nil {
		f.t.Fatal(err)
	}
	for err == nil {
		_, err = reply(f.ctx, devtools.Send(root, cdpbrowser.GetWindowBounds, cdpbrowser.GetWindowBoundsParams{WindowID: window.WindowID}))
	}
}

const keeper = `<script>
const finished = request => new Promise(resolve => request.onsuccess = request.oncomplete = () => resolve(request.result));
const shelf = async () => {
  const opening = indexedDB.open('db');
  opening.onupgradeneeded = () => opening.result.createObjectStore('shelf');
  return (await finished(opening)).transaction('shelf', 'readwrite').objectStore('shelf');
};
const keep = async word => {
  document.cookie = 'session=' + word;
  document.cookie = 'lasting=' + word + '; max-age=9999';
  localStorage.word = word;
  await finished((await shelf()).put(word, 'word').transaction);
};
const kept = async () => [...document.cookie.split('; ').sort(), localStorage.word, await finished((await shelf()).get('word'))].join(' ');
report('loaded');
</script>`

func allKept(word string) string { return fmt.Sprintf("lasting=%[1]s session=%[1]s %[1]s %[1]s", word) }

func TestAProfileKeepsLoginsHoweverItsTabWasLeft(t *testing.T) {
	shorten(t, &scriptLimit, 2*time.Second)
	site, folder, last := testsite.Serve(t, keeper), t.TempDir(), "!="
	for word, leave := range map[string]func(*fixture){
		"open":       func(*fixture) {},
		"windowless": (*fixture).closeWindow,
		"closed":     func(f *fixture) { f.Close() },
		"dialog":     func(f *fixture) { f.script(`confirm('Sure?')`) },
		"unsaved":    func(f *fixture) { f.script(`onbeforeunload = e => e.preventDefault()`) },
		"frozen":     func(f *fixture) { _, _ = f.Evaluate(f.ctx, `void setTimeout(() => { for (;;); })`) },
	} {
		f, end := inProfile(t, folder, PageOptions{})
		f.visit(site.URL).script(`kept()`).says(last).script(`keep('` + word + `')`)
		leave(f)
		began := time.Now()
		end()
		if time.Since(began) >= saveLimit {
			t.Errorf("with a tab left %s, Chrome had to be killed", word)
		}
		last = allKept(word)
	}
	f, _ := inProfile(t, folder, PageOptions{})
	f.visit(site.URL).script(`kept()`).says(last)
	if loads := len(site.Reports()); loads != 7 {
		t.Errorf("7 visits loaded the page %d times", loads)
	}
	blank(t, f.browser, PageOptions{AllowScript: true}).visit(site.URL).script(`kept()`).says("!=")
}

func TestAProfileBringsBackNoTab(t *testing.T) {
	site := testsite.Serve(t, keeper)
	f, _ := inProfile(t, t.TempDir(), PageOptions{})
	f.visit(site.URL).script(`keep('a')`).closeWindow()
	f.visit(site.URL).script(`kept()`).says(allKept("a"))
	if tabs, loads := f.last.View.Tabs, len(site.Reports()); tabs > 1 || loads != 2 {
		t.Errorf("there are %d tabs, after %d loads", tabs, loads)
	}
}

func TestWhatAProfileKeptDoesNotGetAroundTheGuards(t *testing.T) {
	var asked atomic.Int64
	lasting := func(kind, text string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			asked.Add(1)
			w.Header().Set("Content-Type", kind)
			w.Header().Set("Cache-Control", "max-age=9999")
			fmt.Fprint(w, text)
		}
	}
	site, folder := testsite.Serve(t, pages{
		"/": `Home`, "/cached.js": lasting("text/javascript", `document.body.append('From the cache')`),
		"/worker.js": lasting("text/javascript", `onfetch = e => e.request.url.endsWith('/offline') && e.respondWith(new Response('From the worker'))`),
		"/embeds":    `Embeds <script src=OTHER/cached.js></script>`,
	}), t.TempDir()
	f, end := inProfile(t, folder, PageOptions{})
	f.visit(site.URL + "/embeds").shows("From the cache")
	f.visit(site.Other).script(`await navigator.serviceWorker.register('/worker.js'); await navigator.serviceWorker.ready`)
	f.visit(site.Other + "/offline").shows("From the worker")
	end()
	before := asked.Load()

	f, end = inProfile(t, folder, PageOptions{Allow: []string{"127.0.0.1"}})
	f.refused(Refused, "allow-list")(f.Navigate(f.ctx, site.Other+"/offline"))
	f.visit(site.URL+"/embeds").shows("!From the").says("localhost", "!google")
	f.script(`await new Promise(r => new WebSocket('ws' + '` + site.Other + `/worker.js'.slice(4)).onerror = r)`)
	end()

	f, end = inProfile(t, folder, PageOptions{RefusePrivate: true})
	f.refused(Refused, "private")(f.Navigate(f.ctx, site.Other+"/offline"))
	end()
	if asked.Load() != before {
		t.Error("a refused host got a request")
	}
	f, _ = inProfile(t, folder, PageOptions{})
	f.visit(site.Other).script(`await navigator.serviceWorker.register('/worker.js'); await navigator.serviceWorker.ready`)
	f.visit(site.Other + "/offline").shows("From the worker")
}

func TestAProfileHasDownloadsForksAndLoginStates(t *testing.T) {
	site := testsite.Serve(t, pages{"/": keeper + `<a href=/bill.pdf>Bill</a>`, "/bill.pdf": slowly("application/pdf", "%PDF-1.4")})
	options := PageOptions{Downloads: t.TempDir(), Allow: []string{"127.0.0.1"}}
	f, _ := inProfile(t, t.TempDir(), options)
	f.visit(site.URL).script(`keep('a')`).click("Bill").says(`Downloaded "bill.pdf"`, "!refused")
	page, err := f.Fork(f.ctx)
	if err != nil {
		t.Fatal(err)
	}
	fork := &fixture{Page: page, t: t, ctx: f.ctx}
	fork.visit(site.URL).script(`kept()`).says(allKept("a")).click("Bill").says("Downloaded")
	fork.refused(Invalid, "Failed to fetch")(fork.RunScript(f.ctx, `fetch('`+site.Other+`', {mode: 'no-cors'})`))
	fork.Close()
	state, err := f.visit("about:blank").State(f.ctx)
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	f, end := inProfile(t, folder, options)
	if err := f.LoadState(f.ctx, state); err != nil {
		t.Fatal(err)
	}
	end()
	f, _ = inProfile(t, folder, options)
	f.visit(site.URL).script(`kept()`).says("lasting=a session=a a")
}

func TestWhatAProfileCannotDoIsRefused(t *testing.T) {
	f, _ := inProfile(t, t.TempDir(), PageOptions{})
	_, err := f.browser.NewPage(f.ctx, PageOptions{InProfile: true})
	holds(t, err, "one page at a time")
	_, err = f.browser.NewPage(f.ctx, PageOptions{InProfile: true, RefusePrivate: true})
	holds(t, err, "OpenProfile")
	_, err = Launch(f.ctx, Options{Path: os.Getenv("WEBAGENT_CHROME"), Profile: f.browser.profile})
	holds(t, err, "another Browser")
	_, err = Launch(f.ctx, Options{CDPURL: "http://127.0.0.1:1", Profile: f.browser.profile})
	holds(t, err, "profile of its own")

	program, _ := findChrome(os.Getenv("WEBAGENT_CHROME"))
	guarded := PageOptions{InProfile: true, RefusePrivate: true}
	direct, _ := launchProfile(t, t.TempDir(), script(t, t.TempDir(), "direct", `exec `+program+` "$@" --no-proxy-server`), guarded)
	_, err = direct.NewPage(f.ctx, guarded)
	holds(t, err, "cannot be enforced")

	profile, _ := OpenProfile(t.TempDir(), PageOptions{})
	defer profile.Close()
	elsewhere := script(t, t.TempDir(), "elsewhere", `exec `+program+` "$@" --user-data-dir=`+filepath.Join(t.TempDir(), "own"))
	_, err = Launch(f.ctx, Options{Path: elsewhere, Profile: profile})
	holds(t, err, "confined")
}
