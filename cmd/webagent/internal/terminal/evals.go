package terminal

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"webagent/internal/safety/untrusted"

	"webagent/evals"
	"webagent/internal/text/render"
	"webagent/internal/text/tokens"
)

// EvalScreen prints each episode as it ends, with the time that the rest will take at the pace so far.
type EvalScreen struct {
	*Screen
	ended, total int
	named        bool
	began        time.Time
}

// NewEvalScreen announces total episodes, after those that were kept. With named, each line names its variant.
func NewEvalScreen(out *os.File, total, kept int, named bool) *EvalScreen {
	screen := &EvalScreen{Screen: NewScreen(out, false), total: total, named: named, began: time.Now()}
	if kept > 0 {
		screen.Print(Faint, "%d episodes to play, after the %d in the folder.", total, kept)
	} else {
		screen.Print(Faint, "%d episodes to play.", total)
	}
	return screen
}

// Episode prints one that has ended.
func (screen *EvalScreen) Episode(e evals.Episode) {
	screen.ended++
	name, left, colour := fmt.Sprintf("%s, seed %d", e.Task, e.Seed), "", Bad
	if screen.named {
		name += ", " + e.Variant
	}
	if screen.ended < screen.total {
		left = "; about " + (time.Since(screen.began) / time.Duration(screen.ended) * time.Duration(screen.total-screen.ended)).Round(time.Second).String() + " left"
	}
	if e.Passed {
		colour = Good
	}
	screen.Print(colour, "%d/%d  %-11s  %s  (%d %s, %.0f s%s)", screen.ended, screen.total, e.Verdict(), name, e.Steps, render.Plural(e.Steps, "step"), e.Seconds, left)
	if !e.Passed {
		screen.Print(Faint, "       %s", tokens.Shorten(cmp.Or(e.Objection, e.Reason), 80))
	}
}

// PrintFigures prints the variants' figures side by side, on stdout, and then what they leave out.
func PrintFigures(results evals.Results) {
	table, rows := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0), results.Rows()
	fmt.Fprint(table, render.Date(results.Date))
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
	_ = table.Flush()
	for _, warning := range results.Warnings() {
		NewScreen(os.Stdout, false).Print(Warning, "%s", warning)
	}
}

// PrintComparison prints a comparison on stdout.
func PrintComparison(c evals.Comparison) {
	fmt.Printf("%d pairs of episodes; %d episodes have no partner.\n\n", c.Pairs, c.Unpaired)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "Mean\tA\tB\tB − A (95% interval)")
	mean := func(title, measure string, a, b, scale float64, digits int) {
		change, share := c.Change[measure], scale/float64(c.Pairs)
		fmt.Fprintf(table, "%s\t%.[2]*[3]f\t%.[2]*[4]f\t%+.[2]*[5]f (%+.[2]*[6]f to %+.[2]*[7]f)\n", title, digits, a*share, b*share, change.Value*scale, change.Low*scale, change.High*scale)
	}
	mean("Success, %", "success", float64(c.A.Passed), float64(c.B.Passed), 100, 1)
	mean("Steps", "steps", float64(c.A.All.Steps), float64(c.B.All.Steps), 1, 1)
	mean("Wasted steps", "wasted_steps", float64(c.A.All.Wasted), float64(c.B.All.Wasted), 1, 1)
	mean("Tokens", "tokens", float64(c.A.All.Tokens), float64(c.B.All.Tokens), 1, 0)
	if c.A.All.Cost+c.B.All.Cost > 0 {
		mean("Cost", "cost", c.A.All.Cost, c.B.All.Cost, 1, 4)
	}
	mean("Seconds", "seconds", c.A.All.Seconds, c.B.All.Seconds, 1, 1)
	fmt.Fprintf(table, "\t\t\t\nTotal\t\t\t\nFalse claims\t%d\t%d\t\nSteps of failures\t%d\t%d\t\nTokens of failures\t%d\t%d\t\n",
		c.A.FalseClaims, c.B.FalseClaims, c.A.Failed.Steps, c.B.Failed.Steps, c.A.Failed.Tokens, c.B.Failed.Tokens)
	_ = table.Flush()
	fmt.Println(untrusted.Printable(fmt.Sprintf("\nWorse (%d): %s\nBetter (%d): %s\nThe chance of that many getting worse by luck: %.3f",
		len(c.Worse), strings.Join(c.Worse, ", "), len(c.Better), strings.Join(c.Better, ", "), c.Chance)))
}
