package report

import (
	"fmt"
	"io"
	"strings"

	"webagent/fingerprint"
	"webagent/internal/safety/untrusted"
	"webagent/internal/text/tokens"
	"webagent/planner"
)

// Diagnosis is what the ladder would have said in a run.
type Diagnosis struct {
	ID       string             `json:"id"`
	Guidance []planner.Guidance `json:"guidance"`

	run  Recording
	seen [][]fingerprint.Verdict
}

// Diagnose replays a run through the same detector and planner as a live one, up to where they would stop it.
func Diagnose(run Recording) Diagnosis {
	d := Diagnosis{ID: run.ID, Guidance: []planner.Guidance{}, run: run}
	detector, ladder := fingerprint.New(run.Config, run.Start), planner.New(planner.Config{Flash: true})
	state := run.Start
	if len(run.Before) > 0 {
		detector.Begin(fingerprint.Page{Text: run.Before[0]})
	}
	for i, steps := range run.Steps {
		var verdicts []fingerprint.Verdict
		for _, step := range steps {
			// With no page to judge it by, a last action counts only if it is known to lead nowhere.
			if run.OpenEnded && i == len(run.Steps)-1 && step.Kind == fingerprint.Act && step.Error == "" && step.Effects == nil && detector.Fruitless(state, step) == "" {
				return d
			}
			verdicts = append(verdicts, detector.Observe(step))
			state = verdicts[len(verdicts)-1].Seen.State
		}
		d.seen = append(d.seen, verdicts)
		for _, guidance := range ladder.Review(planner.Step{Verdicts: verdicts}) {
			guidance.Message = ""
			d.Guidance = append(d.Guidance, guidance)
		}
		if ladder.Ending() != nil {
			break
		}
	}
	return d
}

// WriteTimeline prints a line for each step. Page states are numbered as they first appear, so a loop shows as returning numbers.
func (d Diagnosis) WriteTimeline(w io.Writer) {
	line := func(format string, args ...any) {
		fmt.Fprintln(w, strings.TrimRight(strings.ReplaceAll(untrusted.Printable(fmt.Sprintf(format, args...)), "\n", " "), " "))
	}
	finding := "no loop found"
	if n := len(d.Guidance); n > 0 {
		finding = fmt.Sprintf("%s at step %d", d.Guidance[n-1].Kind, d.Guidance[n-1].Step)
	}
	line("%s: %d steps, %s", d.ID, len(d.run.Steps), finding)
	numbers, at := map[fingerprint.Fingerprint]int{d.run.Start: 1}, 1
	guidance := d.Guidance
	for i, steps := range d.run.Steps {
		for n, step := range steps {
			move := "?"
			if i < len(d.seen) {
				v := d.seen[i][n]
				if numbers[v.Seen.State] == 0 {
					numbers[v.Seen.State] = len(numbers) + 1
				}
				to, kind := numbers[v.Seen.State], "seen"
				if v.Progress {
					kind = "new"
				} else if to == at {
					kind = "same"
				}
				move = fmt.Sprintf("page %-3d %s", to, kind)
				at = to
			}
			what := step.String()
			if step.Error != "" {
				what += " (failed: " + tokens.Shorten(step.Error, 20) + ")"
			}
			line("%5d  %-13s  %s", i+1, move, what)
		}
		if len(guidance) > 0 && guidance[0].Step == i+1 {
			line("       ▶ %s (%s): %s", guidance[0].Kind, guidance[0].Pattern, guidance[0].Evidence)
			if guidance[0].Kind == planner.Terminate {
				break
			}
			guidance = guidance[1:]
		}
	}
	fmt.Fprintln(w)
}
