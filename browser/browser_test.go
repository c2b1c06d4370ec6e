package browser

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"pgregory.net/rapid"

	"webagent/browser/internal/devtools"
	"webagent/internal/process/child"
	"webagent/internal/testkit/testsite"
)

func TestParseURL(t *testing.T) {
	for typed, want := range map[string]string{
		"example.com": "https://example.com", " Example.com/a?b=1 ": "https://Example.com/a?b=1", "localhost:3000/x": "http://localhost:3000/x",
		"127.0.0.1": "http://127.0.0.1", "[::1]:80": "http://[::1]:80", "shop.test:8080": "http://shop.test:8080", "shop.test:443": "https://shop.test:443",
		"HTTP://a.test": "http://a.test", "//a.test": "https://a.test", "About:Blank": "about:blank", "a.test/100%": "https://a.test/100%25",
		"file:///etc/passwd": "", "javascript:alert(1)": "", "chrome://settings": "", "data:text/html,x": "", "view-source:http://a.test": "", "": "", "two words": "", "http://": "",
	} {
		if got, err := ParseURL(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q, %v; want %q", typed, got, err, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		got, err := ParseURL(rapid.StringMatching(`(file:|http:|javascript:|/|[a-c]|:|\d|\.|\s|%|@){0,9}`).Draw(t, "typed"))
		if again, _ := ParseURL(got); err == nil && (!strings.HasPrefix(got, "http") || again != got) {
			t.Fatalf("got %q, then %q", got, again)
		}
	})
}

func TestNavigationFailures(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	f := open(t, "Home")
	f.refused(Invalid, "no earlier page")(f.Back(f.ctx))
	f.refused(Invalid, "file: addresses cannot be opened")(f.Navigate(f.ctx, "file:///"))
	f.refused(Unreachable, "nothing is listening")(f.Navigate(f.ctx, closed.URL))
	f.ok(f.Back(f.ctx)).shows("Home")
}

func TestEmulation(t *testing.T) {
	const html = `<meta name=viewport content="width=device-width"><body><button onclick="report('tap')">Tap</button><script>document.write([innerWidth, navigator.language,
		(1234.5).toLocaleString(), new Date(0).getHours(), navigator.maxTouchPoints > 0, /Mobile/.test(navigator.userAgent)].join(' '))</script>`
	open(t, html, PageOptions{Mobile: true, Locale: "de_DE", TimeZone: "Asia/Tokyo"}).shows("390 de-DE 1.234,5 9 true true").click("Tap").reported("tap")
	open(t, html, PageOptions{Width: 900, Height: 500}).shows("900 ", "false false")
	for _, bad := range []PageOptions{{Width: 99999}, {Locale: "not a locale"}, {TimeZone: "Mars/Base"}, {Headers: []Header{{Host: "a", Name: "X", Value: "a\r\nb"}}}, {Files: []string{"missing"}}} {
		if bad.Validate() == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
}

func TestAWidePageOnAPhone(t *testing.T) {
	f := open(t, `<body style="margin:0"><button style="margin:300px 0 0 800px;width:100px;height:100px" onclick="report('tap')">Tap</button>`, PageOptions{Mobile: true})
	f.click("Tap").ok(f.ClickAt(f.ctx, 338, 139, ClickOptions{})).reported("tap", "tap")
}

func TestHeadersGoOnlyToTheirHost(t *testing.T) {
	var site *testsite.Site
	echo := func(r *http.Request) string {
		_, password, _ := r.BasicAuth()
		return fmt.Sprintf("%s got (%s%s)", r.Host[:5], r.Header.Get("X-Team"), password)
	}
	site = testsite.Serve(t, pages{
		"/": func(r *http.Request) string {
			return echo(r) + "<iframe src=OTHER/echo?127.0.0.1></iframe><a href=/away>Away</a>"
		}, "/echo": echo,
		"/away": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, site.Other+"/echo", http.StatusFound)
		},
		"/locked": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", "Basic")
			http.Error(w, "Members only", http.StatusUnauthorized)
		},
	})
	f := blank(t, chrome, PageOptions{Headers: []Header{{"127.0.0.1", "X-Team", "qa"}, BasicAuth(site.URL[7:], "u", ":pw"), {"127.0.0.1:1", "X-Team", "wrong"}}})
	f.ok(f.Navigate(f.ctx, site.URL)).shows("127.0 got (qa:pw)", "local got ()").click("Away").shows("local got ()")
	f.ok(f.Navigate(f.ctx, site.URL+"/locked")).shows("HTTP status 401")
	f = blank(t, chrome, PageOptions{})
	f.refused(Unreachable, "user name and password")(f.Navigate(f.ctx, site.URL+"/locked"))
}

func TestSelfSignedCertificates(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Staging") }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	f := blank(t, chrome, PageOptions{IgnoreCertificateErrors: true})
	f.ok(f.Navigate(f.ctx, server.URL)).shows("Staging")
	f = blank(t, chrome, PageOptions{})
	f.refused(Unreachable, "certificate")(f.Navigate(f.ctx, server.URL))
}

func TestACrashedTabIsReplaced(t *testing.T) {
	f := open(t, "<button>Go</button>")
	devtools.Send(f.session(), page.Crash, cdp.Empty{})
	if err := f.until(f.ctx, time.Minute, func() bool { return f.current.crashed }); err != nil {
		t.Fatal(err)
	}
	f.refused(Frozen, "crashed", f.site.URL)(f.Click(f.ctx, f.ref("Go"), ClickOptions{}))
	f.ok(f.Navigate(f.ctx, f.site.URL)).click("Go")
}

func TestACrashIsToldWhoeverComesUponIt(t *testing.T) {
	crashed := func() *fixture {
		f := open(t, "<button>Go</button>")
		devtools.Send(f.session(), page.Crash, cdp.Empty{})
		if err := f.until(f.ctx, time.Minute, func() bool { return f.current.crashed }); err != nil {
			t.Fatal(err)
		}
		return f
	}
	f := crashed()
	for range 2 {
		view, _ := f.Observe(f.ctx)
		holds(t, view.Text, "The tab crashed", f.site.URL)
	}
	f.ok(f.Navigate(f.ctx, f.site.URL)).says("!crashed").shows("!crashed")

	f = crashed()
	_, _ = f.Screenshot(f.ctx, false)
	f.refused(Frozen, "crashed")(f.Click(f.ctx, f.ref("Go"), ClickOptions{}))
}

func TestClosingLeavesNothingAndFailsWhatFollows(t *testing.T) {
	needChrome(t)
	own, err := Launch(t.Context(), Options{Path: os.Getenv("WEBAGENT_CHROME")})
	if err != nil {
		t.Fatal(err)
	}
	f := blank(t, own, PageOptions{})
	own.Close()
	if _, err := os.Stat(own.scratch); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the profile is still there: %v", err)
	}
	if _, err := f.Observe(f.ctx); !errors.Is(err, ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestAChromeThatRunsElsewhere(t *testing.T) {
	needChrome(t)
	path, _ := findChrome(os.Getenv("WEBAGENT_CHROME"))
	profile := t.TempDir()
	args := slices.DeleteFunc(chromeArguments(Options{}, profile, os.Geteuid() == 0), func(arg string) bool { return arg == "--remote-debugging-pipe" })
	cmd := exec.Command(path, append(args, "--remote-debugging-port=0")...)
	cmd.Env = append(os.Environ(), "TMPDIR="+chrome.scratch)
	process, err := child.Start(cmd, profile)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(process.Stop)
	var port string
	for ticks, whole := time.Tick(20*time.Millisecond), false; !whole; {
		select {
		case <-process.Exited():
			t.Fatal(process.Output())
		case <-ticks:
			written, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
			port, _, whole = strings.Cut(string(written), "\n")
		}
	}
	site := testsite.Serve(t, `<button onclick="report('remote')">Go</button>`)
	for range 2 { // Leaving must not end it.
		remote, err := Launch(t.Context(), Options{CDPURL: "127.0.0.1:" + port})
		if err != nil {
			t.Fatal(err)
		}
		f := blank(t, remote, PageOptions{})
		f.ok(f.Navigate(f.ctx, site.URL)).click("Go")
		remote.Close()
	}
	if got := site.Reports(); len(got) != 2 {
		t.Errorf("got %v", got)
	}
}
