package evals

import (
	"fmt"
	"slices"

	"webagent/internal/text/render"
	"webagent/loop"
	"webagent/planner"
)

// Rows returns each variant's figures as text.
func (r Results) Rows() (rows []render.VariantRow) {
	for _, v := range r.Variants {
		followed := func(kind planner.Kind) string {
			return fmt.Sprintf("%d of %d", v.Rungs[kind].ProgressInTwo, v.Rungs[kind].Given)
		}
		success := fmt.Sprintf("%.0f%% (%.0f to %.0f)", 100*v.Success.Value, 100*v.Success.Low, 100*v.Success.High)
		if v.Episodes == 0 {
			success = "no rate: " + v.whyUngraded()
		}
		rows = append(rows, render.VariantRow{Name: v.Name, Settings: v.Settings, Facts: []render.Fact{
			{Name: "Passed", Value: fmt.Sprintf("%d of %d", v.Passed, v.Episodes)},
			{Name: "Success (95% interval)", Value: success},
			{Name: "False claims of success", Value: fmt.Sprint(v.FalseClaims)},
			{Name: "False claims that got a doubt", Value: fmt.Sprintf("%d of %d", v.DoubtedFalse, v.FalseClaims)},
			{Name: "True claims that got one", Value: fmt.Sprintf("%d of %d", v.DoubtedTrue, v.TrueClaims)},
			{Name: "Steps, and those wasted", Value: fmt.Sprintf("%d, %d", v.All.Steps, v.All.Wasted)},
			{Name: "Tokens", Value: fmt.Sprint(v.All.Tokens)},
			{Name: "Steps and tokens of failures", Value: fmt.Sprintf("%d, %d", v.Failed.Steps, v.Failed.Tokens)},
			{Name: "Progress within two steps of a nudge", Value: followed(planner.Nudge)},
			{Name: "The same, of a change of strategy", Value: followed(planner.ChangeStrategy)},
			{Name: "Errors, not counted", Value: fmt.Sprint(v.Errors)},
			{Name: "Planned, and not run", Value: fmt.Sprint(r.notRun(v))},
		}})
	}
	return rows
}

func (v Summary) whyUngraded() string {
	if v.Errors > 0 {
		return "only errors"
	}
	return "not run"
}

// bar draws nothing for a variant with no graded episode, whose 0 would read as a measurement.
func (v Summary) bar(figure string, measured render.Bar) render.Bar {
	if v.Episodes == 0 {
		return render.Bar{Name: v.Name, Absent: true, Text: "no " + figure + ": " + v.whyUngraded()}
	}
	measured.Name = v.Name
	return measured
}

func (r Results) charts() []render.Chart {
	success := render.Chart{Title: "Success, with its 95% interval", Max: 1}
	for _, v := range r.Variants {
		s := v.Success
		success.Bars = append(success.Bars, v.bar("rate", render.Bar{Value: s.Value, Low: s.Low, High: s.High, Text: fmt.Sprintf("%.0f%%", 100*s.Value)}))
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
			chart.Max, chart.Bars = max(chart.Max, mean), append(chart.Bars, v.bar("mean", render.Bar{Value: mean, Text: fmt.Sprintf(each.format, mean)}))
		}
		if chart.Max > 0 || each.title != "Cost" { // Cost needs --prices.
			charts = append(charts, chart)
		}
	}
	return charts
}

func (r Results) endings() (stacks []render.Stack) {
	for _, v := range r.Variants {
		parts := []render.Part{
			{Kind: string(loop.Succeeded), Name: render.Plural(v.TrueClaims, "true claim"), Count: v.TrueClaims},
			{Kind: "false_claim", Name: render.Plural(v.FalseClaims, "false claim"), Count: v.FalseClaims},
		}
		for _, status := range []loop.Status{endedByPage, loop.Failed, loop.Stuck, loop.OutOfBudget, loop.Denied} {
			parts = append(parts, render.Part{Kind: string(status), Name: endingOf(status), Count: v.Endings[status]})
		}
		parts = append(parts, render.Part{Kind: "errored", Name: render.Plural(v.Errors, "error"), Count: v.Errors}, render.Part{Kind: string(render.NotRun), Name: "not run", Count: r.notRun(v)})
		stacks = append(stacks, render.Stack{Name: v.Name, Parts: slices.DeleteFunc(parts, func(p render.Part) bool { return p.Count == 0 })})
	}
	return stacks
}
