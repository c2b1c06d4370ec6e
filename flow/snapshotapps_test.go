//go:build frontends

package flow

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"webagent/browser"
	"webagent/internal/testkit/testchrome"
)

var snapshotRuns = flag.Int("snapshot-runs", 50, "how often to compare each unchanged page with its baseline")

func TestFrontendSnapshotsAreSteadyAndCatchAMove(t *testing.T) {
	for app, page := range map[string]struct{ path, button string }{
		"gitea": {"/harbor/tariffs/issues", ".issue-list-new"},
		"mui":   {"/", "button.MuiButton-root"},
	} {
		t.Run(app, func(t *testing.T) {
			r := newRig(t, "")
			site, err := startApp(t.Context(), app)
			if err != nil {
				t.Fatal(err)
			}
			defer site.Stop()
			// Gitea says how many minutes ago each issue was opened. On a busy machine, its script for the row of tabs may run before all tabs are there, which moves them.
			flow := fmt.Sprintf("version: 2\nurl: %s%s\nsetup: [clock: 2040-06-01T12:00:00Z]\nsteps: [expect: {snapshot: {name: page, mask: {css: overflow-menu}}}]", site.URL, page.path)
			r.passes(flow)
			r.options.Frozen, r.options.Report = true, t.TempDir()
			for run := range *snapshotRuns {
				if run%10 == 0 { // Another process has other caches of glyphs and images.
					chrome, err := browser.Launch(t.Context(), testchrome.Options())
					if err != nil {
						t.Fatal(err)
					}
					defer chrome.Close()
					r.options.Browser = func(context.Context) (*browser.Browser, error) { return chrome, nil }
				}
				if report := r.report(); report.Results[0].Status != Passed {
					page, _ := report.HTML()
					t.Fatalf("run %d: %v; -artifacts keeps its report (%v)", run, report.Results[0].Failures, os.WriteFile(filepath.Join(t.ArtifactDir(), "index.html"), page, 0o600))
				}
			}
			r.options.Page.Script = fmt.Sprintf(`new MutationObserver(() => document.querySelector(%q)?.style.setProperty('translate', '4px')).observe(document, {subtree: true, childList: true})`, page.button)
			r.fails(flow, "differ from the baseline")
		})
	}
}
