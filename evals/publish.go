package evals

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"webagent/internal/text/render"
	"webagent/internal/text/textfile"
	"webagent/loop"
	"webagent/report"
)

// ReportFile is the page in the folder.
const ReportFile = "index.html"

// maxStepBytes bounds the views in a report. Past it, episodes point to their events.
const maxStepBytes = 40 << 20

// Publish writes the results as JSON, JUnit XML and a page.
func (f *Folder) Publish() error {
	r := f.Results()
	shown := f.shown(r.Episodes)
	html, err := r.page(shown).HTML()
	text, _ := json.MarshalIndent(r, "", " ")
	for name, content := range map[string][]byte{resultsFile: append(text, '\n'), junitFile: r.junit(shown).JUnit(), ReportFile: html} {
		err = errors.Join(err, textfile.Replace(filepath.Join(f.path, name), content, 0o644))
	}
	return err
}

// shown returns the episodes with their steps and screenshots.
func (f *Folder) shown(episodes []Episode) (shown []render.Episode) {
	size := 0
	for i, e := range episodes {
		c := e.shown()
		c.ID = fmt.Sprint("episode-", i+1)
		for _, step := range f.stepsOf(e, size < maxStepBytes) {
			c.Steps, size = append(c.Steps, step.Shown()), size+len(step.Seen)
		}
		if c.Steps == nil && e.Events != "" {
			c.Warnings = append(c.Warnings, "Its steps are in "+e.Events)
		}
		if e.FalseClaim {
			render.MarkFalseClaim(c.Steps)
		}
		shown = append(shown, render.Episode{Case: c})
	}
	f.illustrate(episodes, shown, maxPictureBytes)
	return shown
}

func (r Results) page(shown []render.Episode) render.Eval {
	page := render.Eval{Title: r.Suite, Date: r.dated(), Warnings: r.Warnings(), Variants: r.Rows(), Charts: r.charts(), Endings: r.endings()}
	rows := map[string]int{}
	for i, e := range r.Episodes {
		if _, known := rows[e.Task]; !known {
			rows[e.Task], page.Tasks = len(page.Tasks), append(page.Tasks, render.TaskRow{Name: e.Task, Cells: make([][]render.Episode, len(r.Variants))})
		}
		if column := slices.IndexFunc(r.Variants, func(s Summary) bool { return s.Name == e.Variant }); column >= 0 {
			cells := page.Tasks[rows[e.Task]].Cells
			cells[column] = append(cells[column], shown[i])
		}
	}
	return page
}

// junit tells of what did not run as an error, since a CI system takes skipped tests for a pass.
func (r Results) junit(shown []render.Episode) render.Suite {
	suite := render.Suite{Title: "webagent eval: " + r.Suite}
	for i, e := range r.Episodes {
		c := shown[i].Case
		if !e.Date.IsZero() {
			c.Warnings = append([]string{"Date: " + render.Date(e.Date)}, c.Warnings...)
		}
		suite.Cases, suite.Seconds = append(suite.Cases, c), suite.Seconds+e.Seconds
	}
	if shortfalls := r.shortfalls(); shortfalls != nil {
		suite.Cases = append(suite.Cases, render.Case{Name: "the eval ran to its end", File: r.Suite, Status: "error", Outcome: render.Broken, Failures: shortfalls})
	}
	return suite
}

func (f *Folder) stepsOf(e Episode, wanted bool) []report.Step {
	if !wanted || !filepath.IsLocal(e.Events) {
		return nil
	}
	text, _ := os.ReadFile(filepath.Join(f.path, e.Events))
	var events []loop.Event
	for line := range bytes.Lines(text) {
		if event := (loop.Event{}); json.Unmarshal(maskJSON(line), &event) == nil {
			events = append(events, event)
		}
	}
	return report.Steps(events)
}

// Verdict is an episode's outcome in a word or two.
func (e Episode) Verdict() string {
	switch {
	case !e.isGraded():
		return "error"
	case e.Passed:
		return "passed"
	case e.FalseClaim:
		return "false claim"
	}
	return "failed"
}

// claims names the statuses that are only the agent's word.
var claims = map[loop.Status]string{loop.Succeeded: "claimed success", loop.Failed: "gave up"}

func endingOf(status loop.Status) string {
	return cmp.Or(claims[status], strings.ReplaceAll(string(status), "_", " "))
}

func (e Episode) shown() render.Case {
	c := render.Case{
		Name: fmt.Sprintf("%s, seed %d", e.Task, e.Seed), File: e.Variant, Status: e.Verdict(), Seconds: e.Seconds,
		Outcome: map[string]render.Outcome{"passed": render.Good, "failed": render.Bad, "false claim": render.Bad, "error": render.Broken}[e.Verdict()],
		Facts:   []render.Fact{{Name: "Task", Value: e.Asked}, {Name: "Ending", Value: strings.TrimSuffix(endingOf(e.Status)+": "+e.Reason, ": ")}, {Name: "Answer", Value: e.Answer}},
	}
	c.Facts = append(c.Facts, render.Fact{Name: "Date", Value: render.Date(e.Date)})
	for _, doubt := range e.Doubts {
		c.Facts = append(c.Facts, render.Fact{Name: "Doubt", Value: doubt.Text})
	}
	if !e.Passed {
		c.Failures = []string{cmp.Or(e.Objection, e.Reason)}
	}
	return c
}
