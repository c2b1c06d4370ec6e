package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"webagent/flow"
	"webagent/internal/safety/urlpassword"
)

func (f *testFlags) reportPage() string {
	if f.options.Report == "" {
		return ""
	}
	return filepath.Join(f.options.Report, "index.html")
}

// withdrawReports keeps an earlier run's reports from passing for this one's, should it not get as far as its own.
// A file that is not such a report stays, since a slip in the flags may have named it.
func (f *testFlags) withdrawReports(why string) (err error) {
	stopped := flow.Result{Name: "webagent test", Status: flow.Errored, Failures: []*flow.Failure{{Message: urlpassword.Mask(why)}}}
	report := flow.Report{Results: []flow.Result{stopped}, Began: time.Now()}
	page, _ := report.HTML()
	for path, text := range map[string][]byte{f.junit: report.JUnit(), f.reportPage(): page} {
		old, _ := os.ReadFile(path)
		if bytes.Contains(old, []byte(`<testsuite name="webagent test"`)) || bytes.Contains(old, []byte("<h1>webagent test</h1>")) {
			err = errors.Join(err, os.WriteFile(path, text, 0o644))
		}
	}
	return err
}

func (f *testFlags) publish(report flow.Report) (err error) {
	if f.asJSON {
		err = writeJSON(os.Stdout, report.Results)
	}
	if f.junit != "" {
		// GitLab takes paths from the project's folder, and Jenkins absolute ones.
		text, failure := report.JUnitWithPictures(strings.TrimSuffix(f.junit, filepath.Ext(f.junit))+"-pictures", os.Getenv("CI_PROJECT_DIR"))
		if failure != nil {
			text = report.JUnit()
		}
		err = errors.Join(err, failure, os.WriteFile(f.junit, text, 0o644))
	}
	if page := f.reportPage(); page != "" {
		html, failure := report.HTML()
		err = errors.Join(err, failure, os.WriteFile(page, html, 0o644))
	}
	return err
}
