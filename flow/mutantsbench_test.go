//go:build frontends

package flow

// The mutation benchmark. scripts/bench-mutants runs it, and docs/benchmarks.md has the method.

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"webagent/browser"
	"webagent/internal/testkit/apps"
	"webagent/internal/testkit/testchrome"
)

var (
	playwrightFolder = flag.String("playwright", "", "the folder that has Playwright Test and a copy of benchmarks/mutants")
	harmlessSeeds    = flag.Int("harmless-seeds", 4, "how many changes of each harmless kind to try on each flow")
	onlyKinds        = flag.String("kinds", "", "try only the kinds of change that this text names, or none")
	onlyFlows        = flag.String("flows", "*", "try only the flows whose names have this pattern")
)

// benchCase is one run of one flow on a fresh app, by each tool. The first of each flow changes nothing.
type benchCase struct {
	Flow, App, Script string
	Wire              *wireChange

	flow   *flow
	mutant mutant
	// applied and failure have an entry for each tool.
	applied [2]bool
	failure [2]string
}

func startApp(ctx context.Context, name string) (*apps.Site, error) {
	all := apps.All()
	return all[slices.IndexFunc(all, func(a apps.App) bool { return a.Name == name })].Start(ctx)
}

func onFreshApp(t *testing.T, name string, run func(Options) error) error {
	site, err := startApp(t.Context(), name)
	if err != nil {
		return err
	}
	defer site.Stop()
	chrome := testchrome.Shared(t)
	return run(Options{
		Vars: map[string]string{"base": site.URL}, Frozen: true, Page: browser.PageOptions{Allow: []string{strings.TrimPrefix(site.URL, "http://")}},
		Browser: func(context.Context) (*browser.Browser, error) { return chrome, nil },
	})
}

func casesFor(t *testing.T, path string) (cases []*benchCase) {
	suite, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	f, name := suite.flows[0], strings.TrimSuffix(filepath.Base(path), ".yaml")
	app := name[:strings.LastIndexByte(name, '-')]
	var mutants []mutant
	if err := onFreshApp(t, app, func(o Options) (err error) { mutants, err = f.mutants(t.Context(), o, nil); return err }); err != nil {
		t.Error(err)
		return nil
	}
	for seed := range *harmlessSeeds {
		mutants = append(mutants, harmlessMutants(seed+1)...)
	}
	mutants = slices.DeleteFunc(mutants, func(m mutant) bool { return *onlyKinds != "" && !strings.Contains(*onlyKinds, string(m.Kind)) })
	for _, m := range slices.Insert(mutants, 0, mutant{}) {
		cases = append(cases, &benchCase{Flow: name, App: app, Script: m.script(), Wire: m.Wire, flow: f, mutant: m})
	}
	return cases
}

func TestMutantsInRealApps(t *testing.T) {
	paths, _ := filepath.Glob("../benchmarks/mutants/" + *onlyFlows + ".yaml")
	var cases []*benchCase
	for _, path := range paths {
		cases = append(cases, casesFor(t, path)...)
	}
	var running errgroup.Group
	running.SetLimit(2)
	for _, c := range cases {
		running.Go(func() error {
			return onFreshApp(t, c.App, func(o Options) error {
				m, _, err := c.flow.tryMutant(t.Context(), o, nil, c.mutant)
				c.applied[0] = m.Applied
				if m.Failure != nil {
					c.failure[0] = m.Failure.At + " " + m.Failure.Message
				}
				c.log(t, 0)
				return err
			})
		})
	}
	if err := running.Wait(); err != nil {
		t.Fatal(err)
	}
	if *playwrightFolder != "" {
		runPlaywright(t, cases)
	}
	t.Log(tableOf(cases))
}

// log tells of what calls for a look: a breakage that passed, a harmless change that failed, and a change that did not take hold.
func (c *benchCase) log(t *testing.T, tool int) {
	breaks, failed := c.mutant.Kind != Harmless && c.mutant.Kind != "", c.failure[tool] != ""
	if breaks != failed || (breaks && !c.applied[tool]) {
		t.Logf("%s, %s: %s: applied %t; %.300s", []string{"webagent", "Playwright"}[tool], c.Flow, c.mutant.Change, c.applied[tool], c.failure[tool])
	}
}

func tableOf(cases []*benchCase) string {
	counts := map[MutationKind]*[4]int{}
	for _, c := range cases {
		kinds := []MutationKind{c.mutant.Kind, "~ all breakages"}
		if c.mutant.Kind == Harmless || c.mutant.Kind == "" {
			kinds = kinds[:1]
		}
		for _, kind := range kinds {
			if counts[kind] == nil {
				counts[kind] = &[4]int{}
			}
			for tool := range 2 {
				tried := c.applied[tool] || kind == ""
				counts[kind][2*tool] += count(tried && c.failure[tool] != "")
				counts[kind][2*tool+1] += count(tried)
			}
		}
	}
	table := "\n| Runs that failed, of those where the change took hold | webagent | Playwright Test |\n|---|---|---|\n"
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		n := counts[kind]
		table += fmt.Sprintf("| %s | %d of %d | %d of %d |\n", map[bool]MutationKind{true: "no change", false: kind}[kind == ""], n[0], n[1], n[2], n[3])
	}
	return table
}

// appStarter lets Playwright's workers have fresh apps too.
func appStarter(t *testing.T) string {
	var sites sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if site, running := sites.LoadAndDelete(r.FormValue("site")); running {
			site.(*apps.Site).Stop()
		} else if site, err := startApp(t.Context(), r.FormValue("app")); err != nil {
			t.Error(err)
		} else {
			sites.Store(site.URL, site)
			fmt.Fprint(w, site.URL)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func runPlaywright(t *testing.T, cases []*benchCase) {
	plan, _ := json.Marshal(map[string]any{"Cases": cases, "Starter": appStarter(t), "Sign": mutantSign})
	path := filepath.Join(t.TempDir(), "mutants.json")
	if err := os.WriteFile(path, plan, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "npx", "playwright", "test")
	cmd.Dir, cmd.Env = *playwrightFolder, append(os.Environ(), "MUTANTS="+path)
	printed, _ := cmd.Output() // It fails whenever it catches a mutant.
	var report struct {
		Suites []struct {
			Specs []struct {
				Title string
				Tests []struct {
					Annotations []any
					Results     []struct{ Errors []struct{ Message string } }
				}
			}
		}
	}
	if err := json.Unmarshal(printed, &report); err != nil || len(report.Suites) != 1 || len(report.Suites[0].Specs) != len(cases) {
		t.Fatalf("Playwright printed %.2000s", printed)
	}
	for _, spec := range report.Suites[0].Specs {
		number, _ := strconv.Atoi(spec.Title)
		c := cases[number]
		c.applied[1] = len(spec.Tests[0].Annotations) > 0
		for _, failure := range spec.Tests[0].Results[0].Errors {
			c.failure[1] += fold(failure.Message)
		}
		c.log(t, 1)
		if c.mutant.Kind == "" && c.failure[1] != "" {
			t.Errorf("Playwright's %s fails on the unchanged app, so its figures say nothing", c.Flow)
		}
	}
}
