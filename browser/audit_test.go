package browser

// The view audit. scripts/audit runs all of it, and scripts/test a slice. docs/view-audit.md has the method.

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"

	"webagent/browser/internal/audit"
	"webagent/browser/internal/devtools"
	"webagent/internal/testkit/apps"
)

var (
	auditStates   = flag.Int("states", 0, "audit this many states of every app, and not only the slice")
	auditSeed     = flag.Uint64("seed", 1, "the seed of the audit's crawl")
	auditFindings = flag.String("findings", "", "a folder for the audit's faults, each with its view and screenshot")
	auditSetAside = flag.Bool("set-aside", false, "audit the apps that are set aside too, which gives their counts and never their faults")
)

func TestAudit(t *testing.T) {
	needChrome(t)
	const sliceStates = 5
	whole := *auditStates > 0
	var mu sync.Mutex
	var tuned, setAside audit.Tally
	t.Run("apps", func(t *testing.T) {
		for _, app := range apps.All() {
			if (!whole && !app.Quick) || (app.SetAside && !*auditSetAside) {
				continue
			}
			t.Run(app.Name, func(t *testing.T) {
				t.Parallel()
				tally := crawlApp(t, app, max(*auditStates, map[bool]int{false: sliceStates}[whole]))
				mu.Lock()
				defer mu.Unlock()
				if app.SetAside {
					setAside.Add(tally)
				} else {
					tuned.Add(tally)
				}
			})
		}
	})
	t.Log("\n" + audit.Table([]string{"Apps used in tuning", "Apps set aside"}, []audit.Tally{tuned, setAside}))
	if tuned.States+setAside.States == 0 {
		t.Error("no state was judged")
	}
	if tuned.OwnRefShare() < 0.99 || tuned.Share(audit.WrongName) < 0.98 || tuned.Faults[audit.FalseNoMatch]+tuned.Faults[audit.FalseNothing]+tuned.Faults[audit.Disorder]+tuned.Faults[audit.Drifted] > 0 {
		t.Error("the view misses a target: 99% with a ref of their own, 98% with the right name, and no false denial, wrong order or stale page model")
	}
}

func crawlApp(t *testing.T, app apps.App, states int) audit.Tally {
	site, err := app.Start(t.Context())
	if errors.Is(err, apps.ErrNoCheckout) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	defer site.Stop()
	subject := audited{blank(t, chrome, PageOptions{Allow: []string{strings.TrimPrefix(site.URL, "http://")}})}
	crawl := audit.Crawl{Subject: subject, Pages: site.Pages, Seed: *auditSeed, States: states, Found: func(f audit.Finding) {
		if !app.SetAside {
			reportFinding(t, app.Name, f)
		}
	}}
	tally, err := crawl.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d states", tally.States)
	return tally
}

func reportFinding(t *testing.T, app string, f audit.Finding) {
	var faults strings.Builder
	for _, fault := range f.Faults {
		fmt.Fprintf(&faults, "FAULT %s: %s\n", fault.Kind, fault.Detail)
	}
	if *auditFindings == "" {
		t.Logf("after %s:\n%s", strings.Join(f.Trail, ", "), &faults)
		return
	}
	name := filepath.Join(*auditFindings, fmt.Sprintf("%s-%02d-%d", app, f.State, len(f.Trail)))
	text := strings.Join([]string{strings.Join(f.Trail, "\n"), faults.String(), f.View, f.Reading}, "\n\n")
	if err := errors.Join(os.MkdirAll(*auditFindings, 0o755), os.WriteFile(name+".txt", []byte(text), 0o644), os.WriteFile(name+".png", f.Picture, 0o644)); err != nil {
		t.Error(err)
	}
}

// audited is a Page as the audit uses it.
type audited struct{ f *fixture }

func (a audited) Session() *devtools.Session { return a.f.session() }

func (a audited) Open(address string) error {
	for _, extra := range locked(a.f.Page, func() []*tab { return append([]*tab{}, a.f.tabs[min(1, len(a.f.tabs)):]...) }) {
		a.f.closeTab(extra)
	}
	// Going through a blank page makes an address with a # load afresh.
	_, _ = a.result(a.f.Navigate(a.f.ctx, "about:blank"))
	_, err := a.result(a.f.Navigate(a.f.ctx, address))
	return err
}

func (a audited) result(o Outcome, err error) (audit.Result, error) {
	for tries := 0; o.View.Dialog && tries < 3; tries++ {
		o, err = a.f.AnswerDialog(a.f.ctx, true, nil)
	}
	return audit.Result{Summary: o.Summary, View: o.View.Text}, err
}

func (a audited) ClickAt(x, y float64) (audit.Result, error) {
	return a.result(a.f.ClickAt(a.f.ctx, x, y, ClickOptions{}))
}

func (a audited) Press(key string) (audit.Result, error) {
	return a.result(a.f.Press(a.f.ctx, key, ""))
}

func (a audited) Drift() ([]string, error) {
	faults, _, err := a.f.drift()
	return faults, err
}

func (a audited) Find(text string) (string, error) { return a.f.Find(a.f.ctx, text) }

func (a audited) View() (string, error) {
	view, err := a.f.Observe(a.f.ctx)
	return view.Text, err
}

func (a audited) Read() (string, error) {
	defer func(limit int) { a.f.options.ViewTokens = limit }(a.f.options.ViewTokens)
	a.f.options.ViewTokens = 1 << 24
	return a.f.Read(a.f.ctx, 1)
}

func (a audited) Nodes(refs []string) map[string]cdp.BackendNodeID {
	top, calls := a.f.Page.last.world, map[string]scriptCall{}
	for _, ref := range refs {
		calls[ref] = top.invoke("node", plain(ref))
	}
	described := map[string]devtools.Pending[dom.DescribeNodeResult]{}
	for ref, c := range calls {
		if object, err := a.f.object(a.f.ctx, c, 0); err == nil && object.ObjectID != "" {
			described[ref] = devtools.Send(top.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: object.ObjectID, Depth: new(int64(0))})
		}
	}
	ids := map[string]cdp.BackendNodeID{}
	for ref, pending := range described {
		if answer, err := await(a.f.ctx, a.f.Page, answerLimit, pending); err == nil {
			ids[ref] = answer.Node.BackendNodeID
		}
	}
	return ids
}
