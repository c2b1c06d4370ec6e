package terminal

import (
	"context"
	"strings"

	"webagent/flow"
)

// Debugger stops a flow for a person, who may look at the browser and try steps on it.
type Debugger struct {
	Screen *FlowScreen
	// Stepping stops before each step. A failure always stops.
	Stepping bool
	// Quit cancels the run.
	Quit func()
}

// Pause is for flow.Options.OnPause.
func (d *Debugger) Pause(ctx context.Context, p flow.Pause) {
	screen := d.Screen
	if p.Failure == nil && !d.Stepping {
		return
	}
	screen.status.Begin("")
	if p.Failure != nil {
		screen.showFailure(p.Failure)
		screen.Print(Warning, "Paused, with the browser as it is. Enter goes on and q quits. To try a step, type it, as in click: Save.")
	} else {
		screen.Print(Normal, "Next: %s  %s", p.At, p.Step)
		screen.Print(Faint, "Enter runs it, c runs all the rest and q quits. To try another step, type it.")
	}
	for {
		select {
		case <-ctx.Done():
			return
		case line, open := <-TypedLines():
			switch word := strings.ToLower(strings.TrimSpace(line)); {
			case !open || word == "c":
				d.Stepping = false
				return
			case word == "":
				return
			case word == "q":
				d.Quit()
				return
			}
			d.try(ctx, p, line)
		}
	}
}

func (d *Debugger) try(ctx context.Context, p flow.Pause, line string) {
	said, err := p.Try(ctx, line)
	if err == nil {
		d.Screen.Print(Good, "  %s", strings.TrimSpace("Passed. "+said))
		return
	}
	for line := range strings.Lines(err.Error()) {
		d.Screen.Print(Bad, "  %s", strings.TrimRight(line, "\n"))
	}
}
