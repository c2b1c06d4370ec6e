//go:build frontends

package flow

// Exported flows in Playwright Test. scripts/check-export runs these, and docs/export.md has the method.

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"webagent/browser"
	"webagent/internal/sites/demosite"
	"webagent/internal/testkit/testchrome"
	"webagent/internal/testkit/testsite"
)

const playwrightConfig = `export default { workers: 1, reporter: 'json', use: { launchOptions: { executablePath: process.env.WEBAGENT_CHROME } } };`

func exportTo(t *testing.T, path, base string) (folder string, suite *Suite) {
	t.Helper()
	if *playwrightFolder == "" {
		t.Skip("scripts/check-export runs this")
	}
	folder, err := os.MkdirTemp(*playwrightFolder, "export-")
	if err == nil {
		t.Cleanup(func() { _ = os.RemoveAll(folder) })
		suite, err = Load(path)
	}
	if err == nil {
		_, err = suite.Export(folder, map[string]string{"base": base})
	}
	if err != nil {
		t.Fatal(err)
	}
	return folder, suite
}

type playwrightStep struct {
	Title string
	Error *struct{ Message string }
}

var colour = regexp.MustCompile("\x1b\\[[0-9;]*m")

// inPlaywright exports flows and runs them. It returns each file's failure, after the title of the step that failed, or "".
func inPlaywright(t *testing.T, path, base string) map[string]string {
	t.Helper()
	folder, suite := exportTo(t, path, base)
	(&rig{t: t, dir: folder}).write("playwright.config.mjs", playwrightConfig)
	cmd := exec.CommandContext(t.Context(), filepath.Join(*playwrightFolder, "node_modules/.bin/playwright"), "test", "--output", filepath.Join(folder, "results"))
	cmd.Dir = folder
	printed, _ := cmd.Output() // It fails whenever a test does.
	var report struct {
		Suites []struct {
			File  string
			Specs []struct {
				Tests []struct {
					Results []struct {
						Status string
						Error  struct{ Message string }
						Steps  []playwrightStep
					}
				}
			}
		}
	}
	if err := json.Unmarshal(printed, &report); err != nil || len(report.Suites) != len(suite.flows) {
		t.Fatalf("Playwright printed %s", printed[max(0, len(printed)-3000):])
	}
	failures := map[string]string{}
	for _, each := range report.Suites {
		result, failure := each.Specs[0].Tests[0].Results[0], ""
		for _, s := range result.Steps {
			if s.Error != nil && failure == "" {
				failure = s.Title
			}
		}
		if result.Status != "passed" {
			failure = fmt.Sprintf("%s => %.700s", failure, fold(colour.ReplaceAllString(result.Error.Message, "")))
		}
		failures[strings.TrimSuffix(each.File, ".spec.mjs")] = failure
	}
	return failures
}

func inWebagent(t *testing.T, path, base string) []Result {
	t.Helper()
	suite, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	chrome := testchrome.Shared(t)
	results, err := suite.Run(t.Context(), Options{
		Vars: map[string]string{"base": base}, Frozen: true, Browser: func(context.Context) (*browser.Browser, error) { return chrome, nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func exportSite(t *testing.T) string {
	page, err := os.ReadFile("testdata/export/page.html")
	if err != nil {
		t.Fatal(err)
	}
	return testsite.Serve(t, testsite.Pages{
		"/": string(page), "/other": "Elsewhere", "/script": "Fine<script>undefinedName()</script>",
		"/prices": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "From the server") },
		"/echo":   func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) },
		"/down":   func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Sorry", http.StatusInternalServerError) },
	}).URL
}

func TestExportedKeysPassInBothTools(t *testing.T) {
	base := exportSite(t)
	for name, failure := range inPlaywright(t, "testdata/export", base) {
		if failure != "" {
			t.Errorf("Playwright, %s: %s", name, failure)
		}
	}
	for _, result := range inWebagent(t, "testdata/export", base) {
		if result.Status != Passed {
			t.Errorf("webagent, %s: %v", result.Name, result.Failures)
		}
	}
}

// nearMisses are steps whose last must fail, though a looser reading would let it pass.
var nearMisses = []string{
	`expect: "Total: 1"`,
	`expect: compliant`,
	`expect: Harbour Total`,
	`expect: {text: Total, exact: true}`,
	`expect: {no_text: Deep water}`,
	`expect: {hidden: {role: button, name: Zoom}}`,
	`expect: {hidden: Total}`,
	`expect: {hidden: {role: button, name: Terms}}`,
	`expect: Folded away`,
	`expect: {visible: {role: link, row: Ann}}`,
	`expect: {hidden: {text: Zoom, frame: Misspelt}}`,
	`expect: {hidden: {text: Zoom, in: Nowhere}}`,
	`expect: {hidden: {text: "20", row: Ann}}`,
	`expect: {visible: {text: "10", row: Ann}}`,
	`expect: {count: {role: button, name: Remove, max: 1}}`,
	`expect: {out_of_view: Nowhere}`,
	`expect: {element: Nowhere, no_class: loud}`,
	`expect: {cookie: theme}`,
	`expect: {local_storage: {theme: {not: dark}}}`,
	`click: Remove`,
	`click: Sav`,
	`click: {name: Remove, nth: 1, of: 3}`,
	`{if: {visible: Remove}, then: [back], else: [reload]}`,
	`fill: {label: Fickle, value: x}`,
	`select: {label: Size, option: Extra}`,
	`{click: Save, effect: {sends: POST /echo}}`,
	`{click: {name: Zoom, frame: Chart}, effect: {changes: true}}`,
	`repeat: {until: Round 3, max: 2, steps: [click: More]}`,
	`request: {url: /echo, json: {a: [1, 2]}, answer: {json: {a: [1]}}}`,
	`click: Save, hover: Harbour, expect: {appeared: Saved}`,
	`click: Order, click: Save, expect: {request: /echo}`,
	`click: Order, expect: {request: {url: /echo, times: 0}}`,
	`click: Sink, dialog: {answer: accept, says: Raise it}`,
	`click: Download, expect: {download: {name: orders.csv, no_text: mug}}`,
	`goto: "/other?next=/basket", expect: {url: basket}`,
	`goto: /down, expect: Sorry`,
	`goto: /down, goto: /other, expect: Elsewhere`,
	`fill: {label: Password, value: "${secret.FLOW_TEST_PASSWORD}"}], secrets: {FLOW_TEST_PASSWORD: [shop.test]}, tags: [a`,
	`expect: Harbour], teardown: [expect: Nowhere`,
	`goto: /script], problems: fail, tags: [a`,
	`click: Sink`,
}

func TestExportedNearMissesFailInBothTools(t *testing.T) {
	base, r := exportSite(t), &rig{t: t, dir: t.TempDir()}
	for i, steps := range nearMisses {
		r.write(fmt.Sprintf("%02d.yaml", i), fmt.Sprintf("{version: 2, url: '${base}', timeout: 1s, steps: [%s]}", steps))
	}
	failures := inPlaywright(t, r.dir, base)
	for i, result := range inWebagent(t, r.dir, base) {
		failure := failures[fmt.Sprintf("%02d", i)]
		t.Logf("%s: %.220s", nearMisses[i], failure)
		// A fault in the library would fail a test too.
		if result.Status != Failed || failure == "" || strings.Contains(failure, "TypeError") || strings.Contains(failure, "ReferenceError") || strings.Contains(failure, "page.goto") {
			t.Errorf("%s: %s in webagent, and in Playwright %q", nearMisses[i], result.Status, failure)
		}
	}
}

// breakage stands in front of an app. None shows an error, so only a check can notice it.
type breakage func(app http.Handler) http.Handler

// losesWrite answers as if it had taken a POST: with a redirect, or if there is none, with JSON.
func losesWrite(pathPart, redirect string) breakage {
	return func(app http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Method != http.MethodPost || !strings.Contains(r.URL.Path, pathPart):
				app.ServeHTTP(w, r)
			case redirect != "" && r.Header.Get("Sec-Fetch-Mode") == "navigate":
				http.Redirect(w, r, redirect, http.StatusSeeOther)
			default:
				w.Header().Set("Content-Type", "application/json")
				fmt.Fprintf(w, `{"redirect": %q}`, redirect)
			}
		})
	}
}

func changesPages(old, changed string) breakage {
	return func(app http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			answer := httptest.NewRecorder()
			r.Header.Del("Accept-Encoding")
			app.ServeHTTP(answer, r)
			answer.Header().Del("Content-Length")
			for name, values := range answer.Header() {
				w.Header()[name] = values
			}
			w.WriteHeader(answer.Code)
			body := answer.Body.Bytes()
			if strings.Contains(answer.Header().Get("Content-Type"), "html") {
				body = bytes.ReplaceAll(body, []byte(old), []byte(changed))
			}
			_, _ = w.Write(body)
		})
	}
}

func deadButton(name string) breakage {
	return changesPages("<title>", fmt.Sprintf(`<script>addEventListener('click', e => e.target.textContent.trim() === %q && e.stopPropagation(), true)</script><title>`, name))
}

func TestExportedFlowsOnApps(t *testing.T) {
	for _, each := range []struct {
		app, flow string
		broken    breakage
		failsAt   string
	}{
		{"shop", "../examples/flows/help.yaml", changesPages("45 days", "145 days"), "within 45 days"},
		{"kitchensink", "todos", deadButton("Clear completed"), "no_text: [Order fuel, Book a pilot]"},
		{"antd", "orders", deadButton("OK"), "no_text: ORD-1012"},
		{"datasette", "orders", changesPages("Busan Terminals", "Busan Terminals-2"), "Busan Terminals"},
		{"django-arabic", "ports", losesWrite("/change/", "/admin/freight/port/"), "row: صحار"},
		{"wagtail", "ports", losesWrite("/edit/", "/admin/snippets/guides/port/"), "row: Lagos"},
		{"gitea", "issue", losesWrite("/comments", "/harbor/tariffs/issues/1"), "Fixed in 40 minutes"},
		{"gitea", "labels", losesWrite("/labels/delete", "/harbor/tariffs/labels"), "no_text: bug"},
	} {
		path := each.flow
		if each.app != "shop" {
			path = fmt.Sprintf("../benchmarks/mutants/%s-%s.yaml", each.app, each.flow)
		}
		name := strings.TrimSuffix(filepath.Base(path), ".yaml")
		t.Run(name, func(t *testing.T) {
			if failure := inPlaywright(t, path, freshApp(t, each.app, nil))[name]; failure != "" {
				t.Fatalf("it fails on the sound app: %s", failure)
			}
			step, why, _ := strings.Cut(inPlaywright(t, path, freshApp(t, each.app, each.broken))[name], " => ")
			t.Logf("on the broken app: %s: %.150s", step, why)
			holds(t, step, "expect: ", each.failsAt)
		})
	}
}

// freshApp serves a sound app through the same proxy as a broken one.
func freshApp(t *testing.T, name string, broken breakage) string {
	var app http.Handler = demosite.New()
	if name != "shop" {
		site, err := startApp(t.Context(), name)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(site.Stop)
		address, _ := url.Parse(site.URL)
		app = httputil.NewSingleHostReverseProxy(address)
	}
	if broken != nil {
		app = broken(app)
	}
	server := httptest.NewServer(app)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

func TestExportedLibraryHasSoundTypes(t *testing.T) {
	folder, _ := exportTo(t, "testdata/export", "http://127.0.0.1")
	(&rig{t: t, dir: folder}).write("tsconfig.json", `{"include": ["webagent", "*.spec.mjs"], "compilerOptions": {
		"allowJs": true, "checkJs": true, "noEmit": true, "strict": true, "skipLibCheck": true, "target": "esnext", "module": "preserve", "types": ["node"]}}`)
	if printed, err := exec.CommandContext(t.Context(), "../node_modules/.bin/tsc", "-p", folder).CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, printed)
	}
}
