package main

import (
	"cmp"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"webagent/evals"
	"webagent/internal/text/render"
	"webagent/internal/text/tokens"
)

// evalProgress prints each episode as it ends, with the time that the rest will take at the pace so far.
type evalProgress struct {
	*progress
	ended, total int
	named        bool
	began        time.Time
}

func (p *evalProgress) begin(kept int) {
	if p.began = time.Now(); kept > 0 {
		p.print(faint, "%d episodes to play, after the %d in the folder.", p.total, kept)
	} else {
		p.print(faint, "%d episodes to play.", p.total)
	}
}

func (p *evalProgress) episode(e evals.Episode) {
	p.ended++
	name, left, colour := fmt.Sprintf("%s, seed %d", e.Task, e.Seed), "", bad
	if p.named {
		name += ", " + e.Variant
	}
	if p.ended < p.total {
		left = "; about " + (time.Since(p.began) / time.Duration(p.ended) * time.Duration(p.total-p.ended)).Round(time.Second).String() + " left"
	}
	if e.Passed {
		colour = good
	}
	p.print(colour, "%d/%d  %-11s  %s  (%d %s, %.0f s%s)", p.ended, p.total, e.Verdict(), name, e.Steps, render.Plural(e.Steps, "step"), e.Seconds, left)
	if !e.Passed {
		p.print(faint, "       %s", tokens.Shorten(cmp.Or(e.Objection, e.Reason), 80))
	}
}

func printFigures(results evals.Results) {
	table, rows := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0), results.Rows()
	defer table.Flush()
	for _, variant := range rows {
		fmt.Fprint(table, "\t", variant.Name)
	}
	for i, fact := range rows[0].Facts {
		fmt.Fprint(table, "\n", fact.Name)
		for _, variant := range rows {
			fmt.Fprint(table, "\t", variant.Facts[i].Value)
		}
	}
	fmt.Fprintln(table)
}
