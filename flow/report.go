package flow

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"webagent/internal/text/render"
)

// Report presents the results of a run.
type Report struct {
	Results []Result
	// Took is the time of the whole run.
	Took time.Duration
	// Began is the run's date.
	Began time.Time
}

// Summary counts the flows by status, such as "3 passed, 1 failed".
func (r Report) Summary() string { return r.suite().Summary() }

// JUnit returns JUnit XML, with a test case for each flow.
func (r Report) JUnit() []byte { return r.suite().JUnit() }

// JUnitWithPictures is JUnit with the pictures of failed steps attached, in the way that GitLab and Jenkins read.
// It writes them in folder. Their paths are absolute, or with a root relative to that.
func (r Report) JUnitWithPictures(folder, root string) ([]byte, error) {
	suite := r.suite()
	for i := range suite.Cases {
		c := &suite.Cases[i]
		for n, picture := range c.FailurePictures() {
			path, _ := filepath.Abs(filepath.Join(folder, fmt.Sprintf("%d-%s-%d-%s", i+1, plainName(c.Name), n+1, picture.Name)))
			if err := os.MkdirAll(folder, 0o750); err != nil {
				return nil, err
			}
			if err := os.WriteFile(path, picture.Content, 0o644); err != nil {
				return nil, err
			}
			if root != "" {
				path = relativePath(root, path)
			}
			c.Attachments = append(c.Attachments, path)
		}
	}
	return suite.JUnit(), nil
}

// HTML returns a page that needs no other file.
func (r Report) HTML() ([]byte, error) { return r.suite().HTML() }

func (r Report) suite() render.Suite {
	return render.Suite{Title: "webagent test", Began: r.Began, Seconds: r.Took.Seconds(), Cases: casesOf(r.Results)}
}

var outcomes = map[Status]render.Outcome{
	Passed: render.Good, Healed: render.Doubtful, Flaky: render.Doubtful, Failed: render.Bad, Errored: render.Broken, Skipped: render.NotRun,
}

func casesOf(results []Result) (cases []render.Case) {
	for _, r := range results {
		c := render.Case{
			Name: r.Name, File: r.File, Status: string(r.Status), Outcome: outcomes[r.Status], Seconds: r.Seconds, Warnings: r.Warnings, Earlier: casesOf(r.Earlier),
		}
		for _, f := range r.Failures {
			c.Failures = append(c.Failures, f.Error())
		}
		for _, s := range r.Steps {
			c.Steps = append(c.Steps, render.Step{
				At: s.At, Title: s.Step, Label: s.Label(r.Status), Depth: s.Depth, Failed: s.Status != Passed, Seconds: s.Seconds,
				Details: s.Details, Removed: s.Old, Added: s.New, Problems: s.Problems, Screenshot: s.Screenshot, Evidence: s.Evidence.rendered(),
			})
		}
		cases = append(cases, c)
	}
	return cases
}

func (e *Evidence) rendered() *render.Evidence {
	if e == nil {
		return nil
	}
	shown := &render.Evidence{Console: e.Console, Requests: e.Requests, Before: e.Before, BeforeStep: e.BeforeStep}
	if c := e.Comparison; c != nil {
		shown.Baseline, shown.Actual, shown.Difference = c.Baseline, c.Actual, c.Difference
	}
	return shown
}
