package flow

import (
	"time"

	"webagent/internal/text/render"
)

// Report presents the results of a run.
type Report struct {
	Results []Result
	// Took is the time of the whole run.
	Took time.Duration
}

// Summary counts the flows by status, such as "3 passed, 1 failed".
func (r Report) Summary() string { return r.suite().Summary() }

// JUnit returns JUnit XML, with a test case for each flow.
func (r Report) JUnit() []byte { return r.suite().JUnit() }

// HTML returns a page that needs no other file.
func (r Report) HTML() ([]byte, error) { return r.suite().HTML() }

func (r Report) suite() render.Suite {
	return render.Suite{Title: "webagent test", Seconds: r.Took.Seconds(), Cases: casesOf(r.Results)}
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
				At: s.At, Title: s.Step, Label: string(s.Mode), Depth: s.Depth, Failed: s.Status != Passed, Seconds: s.Seconds,
				Details: s.Details, Removed: s.Old, Added: s.New, Problems: s.Problems, Screenshot: s.Screenshot,
			})
		}
		cases = append(cases, c)
	}
	return cases
}
