package browser

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"regexp"
	"slices"
	"testing"
	"time"

	"go.uber.org/goleak"

	"webagent/internal/testkit/testsite"
)

var chrome *Browser

func TestMain(m *testing.M) {
	flag.Parse()
	if testing.Short() {
		os.Exit(m.Run())
	}
	var err error
	if chrome, err = Launch(context.Background(), Options{Path: os.Getenv("WEBAGENT_CHROME")}); err != nil {
		log.Fatal(err)
	}
	code := m.Run()
	chrome.Close()
	if err := goleak.Find(); err != nil && code == 0 {
		log.Fatal(err)
	}
	os.Exit(code)
}

// needChrome is testchrome.Need, which imports this package.
func needChrome(t testing.TB) {
	if testing.Short() {
		t.Skip("it needs a browser")
	}
}

type pages = testsite.Pages

// fixture is a page on a site. Its methods fail the test when an action fails.
type fixture struct {
	*Page
	t    testing.TB
	ctx  context.Context
	site *testsite.Site
	last Outcome
}

func open(t testing.TB, html any, options ...PageOptions) *fixture {
	t.Helper()
	site := testsite.Serve(t, html)
	f := blank(t, chrome, append(options, PageOptions{})[0])
	f.site = site
	return f.ok(f.Navigate(f.ctx, site.URL))
}

func blank(t testing.TB, b *Browser, options PageOptions) *fixture {
	t.Helper()
	needChrome(t)
	page, err := b.NewPage(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(page.Close)
	return &fixture{Page: page, t: t, ctx: t.Context()}
}

func (f *fixture) ok(outcome Outcome, err error) *fixture {
	f.t.Helper()
	f.last = outcome
	if err != nil {
		f.t.Fatalf("%v\n%s", err, outcome.View.Text)
	}
	return f
}

// refused returns a check that an action failed for cause, with a message that holds words.
func (f *fixture) refused(cause Cause, words ...string) func(Outcome, error) {
	return func(outcome Outcome, err error) {
		f.t.Helper()
		f.last = outcome
		if failure, ok := errors.AsType[*ActionError](err); !ok || failure.Cause != cause {
			f.t.Fatalf("got %v and %q, want a failure with the cause %s", err, outcome.Summary, cause)
		}
		holds(f.t, err.Error(), words...)
	}
}

func (f *fixture) ref(name string) string {
	f.t.Helper()
	for _, e := range f.last.View.Elements {
		if e.Name == name {
			return e.Ref
		}
	}
	f.t.Fatalf("no element is named %q in\n%s", name, f.last.View.Text)
	return ""
}

func (f *fixture) click(name string) *fixture {
	f.t.Helper()
	return f.ok(f.Click(f.ctx, f.ref(name), ClickOptions{}))
}

func (f *fixture) fill(name, text string) *fixture {
	f.t.Helper()
	return f.ok(f.Type(f.ctx, f.ref(name), text, false))
}

var anyRef = regexp.MustCompile(`\[e\d+\]`)

// shows checks the view, in which every ref reads [].
func (f *fixture) shows(texts ...string) *fixture {
	f.t.Helper()
	holds(f.t, anyRef.ReplaceAllString(f.last.View.Text, "[]"), texts...)
	return f
}

func (f *fixture) says(texts ...string) *fixture {
	f.t.Helper()
	holds(f.t, f.last.Summary, texts...)
	return f
}

func (f *fixture) reported(want ...string) {
	f.t.Helper()
	if got := f.site.Reports(); !slices.Equal(got, want) {
		f.t.Fatalf("the page reported %q, want %q; the last action: %s", got, want, f.last.Summary)
	}
}

var holds = testsite.Holds

// shorten lowers a limit for one test, so that reaching it is quick.
func shorten[T any](t *testing.T, limit *T, to T) {
	before := *limit
	*limit = to
	t.Cleanup(func() { *limit = before })
}

// allowForLoad keeps a huge page on a busy machine from counting as frozen.
func allowForLoad(t *testing.T) { shorten(t, &answerLimit, time.Minute) }
