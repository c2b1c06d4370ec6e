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
	"webagent/planner"
	"webagent/report"
)

// ReportFile is the page in the folder.
const ReportFile = "index.html"

// maxStepBytes bounds the views in a report. Past it, episodes point to their events.
const maxStepBytes = 40 << 20

// Publish writes the results as JSON, JUnit XML and a page.
func (f *Folder) Publish() error {
	r := f.Results()
	page := render.Eval{Title: r.Suite, Variants: r.Rows(), Charts: r.charts(), Endings: r.endings()}
	junit, rows, size := render.Suite{Title: "webagent eval: " + r.Suite}, map[string]int{}, 0
	for i, e := range r.Episodes {
		c := e.shown()
		c.ID = fmt.Sprint("episode-", i+1)
		for _, step := range f.stepsOf(e, size < maxStepBytes) {
			c.Steps, size = append(c.Steps, step.Shown()), size+len(step.Seen)
		}
		if c.Steps == nil && e.Events != "" {
			c.Warnings = append(c.Warnings, "Its steps are in "+e.Events)
		}
		junit.Cases, junit.Seconds = append(junit.Cases, c), junit.Seconds+e.Seconds
		if _, known := rows[e.Task]; !known {
			rows[e.Task], page.Tasks = len(page.Tasks), append(page.Tasks, render.TaskRow{Name: e.Task, Cells: make([][]render.Case, len(r.Variants))})
		}
		if column := slices.IndexFunc(r.Variants, func(s Summary) bool { return s.Name == e.Variant }); column >= 0 {
			cells := page.Tasks[rows[e.Task]].Cells
			cells[column] = append(cells[column], c)
		}
	}
	html, err := page.HTML()
	text, _ := json.MarshalIndent(r, "", " ")
	for name, content := range map[string][]byte{resultsFile: append(text, '\n'), "junit.xml": junit.JUnit(), ReportFile: html} {
		err = errors.Join(err, textfile.Replace(filepath.Join(f.path, name), content, 0o644))
	}
	return err
}

func (f *Folder) stepsOf(e Episode, wanted bool) []report.Step {
	if !wanted || !filepath.IsLocal(e.Events) {
		return nil
	}
	text, _ := os.ReadFile(filepath.Join(f.path, e.Events))
	var events []loop.Event
	for line := range bytes.Lines(text) {
		if event := (loop.Event{}); json.Unmarshal(line, &event) == nil {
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

func words[T ~string](name T) string { return strings.ReplaceAll(string(name), "_", " ") }

func (e Episode) shown() render.Case {
	c := render.Case{
		Name: fmt.Sprintf("%s, seed %d", e.Task, e.Seed), File: e.Variant, Status: e.Verdict(), Seconds: e.Seconds,
		Outcome: map[string]render.Outcome{"passed": render.Good, "failed": render.Bad, "false claim": render.Bad, "error": render.Broken}[e.Verdict()],
		Facts:   []render.Fact{{Name: "Task", Value: e.Asked}, {Name: "Ending", Value: strings.TrimSuffix(words(e.Status)+": "+e.Reason, ": ")}, {Name: "Answer", Value: e.Answer}},
	}
	for _, doubt := range e.Doubts {
		c.Facts = append(c.Facts, render.Fact{Name: "Doubt", Value: doubt.Text})
	}
	if !e.Passed {
		c.Failures = []string{cmp.Or(e.Objection, e.Reason)}
	}
	return c
}

// Rows returns each variant's figures as text.
func (r Results) Rows() (rows []render.VariantRow) {
	for _, v := range r.Variants {
		followed := func(kind planner.Kind) string {
			return fmt.Sprintf("%d of %d", v.Rungs[kind].ProgressInTwo, v.Rungs[kind].Given)
		}
		rows = append(rows, render.VariantRow{Name: v.Name, Settings: v.Settings, Facts: []render.Fact{
			{Name: "Passed", Value: fmt.Sprintf("%d of %d", v.Passed, v.Episodes)},
			{Name: "Success (95% interval)", Value: fmt.Sprintf("%.0f%% (%.0f to %.0f)", 100*v.Success.Value, 100*v.Success.Low, 100*v.Success.High)},
			{Name: "False claims of success", Value: fmt.Sprint(v.FalseClaims)},
			{Name: "False claims that got a doubt", Value: fmt.Sprintf("%d of %d", v.DoubtedFalse, v.FalseClaims)},
			{Name: "True claims that got one", Value: fmt.Sprintf("%d of %d", v.DoubtedTrue, v.TrueClaims)},
			{Name: "Steps, and those wasted", Value: fmt.Sprintf("%d, %d", v.All.Steps, v.All.Wasted)},
			{Name: "Tokens", Value: fmt.Sprint(v.All.Tokens)},
			{Name: "Steps and tokens of failures", Value: fmt.Sprintf("%d, %d", v.Failed.Steps, v.Failed.Tokens)},
			{Name: "Progress within two steps of a nudge", Value: followed(planner.Nudge)},
			{Name: "The same, of a change of strategy", Value: followed(planner.ChangeStrategy)},
			{Name: "Errors, not counted", Value: fmt.Sprint(v.Errors)},
		}})
	}
	return rows
}

func (r Results) charts() []render.Chart {
	success := render.Chart{Title: "Success, with its 95% interval", Max: 1}
	for _, v := range r.Variants {
		s := v.Success
		success.Bars = append(success.Bars, render.Bar{Name: v.Name, Value: s.Value, Low: s.Low, High: s.High, Text: fmt.Sprintf("%.0f%%", 100*s.Value)})
	}
	charts := []render.Chart{success}
	for _, each := range []struct {
		title, format string
		sum           func(Spending) float64
	}{
		{"Steps", "%.1f", func(s Spending) float64 { return float64(s.Steps) }},
		{"Wasted steps", "%.1f", func(s Spending) float64 { return float64(s.Wasted) }},
		{"Tokens", "%.0f", func(s Spending) float64 { return float64(s.Tokens) }},
		{"Cost", "%.4f", func(s Spending) float64 { return s.Cost }},
		{"Seconds", "%.1f", func(s Spending) float64 { return s.Seconds }},
	} {
		chart := render.Chart{Title: each.title + " in an episode"}
		for _, v := range r.Variants {
			mean := each.sum(v.All) / float64(max(1, v.Episodes))
			chart.Max, chart.Bars = max(chart.Max, mean), append(chart.Bars, render.Bar{Name: v.Name, Value: mean, Text: fmt.Sprintf(each.format, mean)})
		}
		if chart.Max > 0 || each.title != "Cost" { // Cost needs --prices.
			charts = append(charts, chart)
		}
	}
	return charts
}

// claims names the statuses that are only the agent's word.
var claims = map[loop.Status]string{loop.Succeeded: "claimed success", loop.Failed: "gave up"}

func (r Results) endings() (stacks []render.Stack) {
	for _, v := range r.Variants {
		stack := render.Stack{Name: v.Name}
		for _, status := range []loop.Status{loop.Succeeded, endedByPage, loop.Failed, loop.Stuck, loop.OutOfBudget, loop.Denied} {
			if count := v.Endings[status]; count > 0 {
				stack.Parts = append(stack.Parts, render.Part{Kind: string(status), Name: cmp.Or(claims[status], words(status)), Count: count})
			}
		}
		stacks = append(stacks, stack)
	}
	return stacks
}
