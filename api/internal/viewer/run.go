package viewer

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"webagent/api/internal/store"
	"webagent/flow"
	"webagent/internal/text/render"
	"webagent/internal/text/tokens"
	"webagent/loop"
	"webagent/report"
)

// runView is a run with one of its steps open.
type runView struct {
	Stored store.Run
	render.Run
	IsFlow bool
	Index  []entry
	// Total leaves out the closing call.
	Total int
	// Chosen is the number of the open step, and Following says that it is the latest, whichever that is.
	Chosen, Previous, Next int
	Following              bool
	Step                   *render.Step
	Downloads              []store.File
	// After is the id of the latest event. Pause is how many milliseconds to leave between looks, as each reads all events.
	After, Pause int64
}

type entry struct {
	Number   int
	Text     string
	Failed   bool
	Guidance []render.Guidance
}

// attempt is what the events say of a run's latest attempt.
type attempt struct {
	events      []loop.Event
	screenshots map[int]store.File
	downloads   []store.File
	last        int64
}

// read takes in the events that it has not had.
func (a *attempt) read(ctx context.Context, db *store.Store, id string) error {
	for {
		logged, _, err := db.Events(ctx, id, a.last)
		if err != nil || len(logged) == 0 {
			return err
		}
		for _, each := range logged {
			var e store.Event
			if err := json.Unmarshal([]byte(each.JSON), &e); err != nil {
				return err
			}
			a.last = each.ID
			switch {
			case e.Kind == store.RunAssigned:
				a.events, a.screenshots = nil, map[int]store.File{}
			case e.Kind == store.FileKept && e.File.Kind == store.Screenshot:
				a.screenshots[e.File.Step] = *e.File
			case e.Kind == store.FileKept:
				a.downloads = append(a.downloads, *e.File)
			default:
				a.events = append(a.events, e.Event)
			}
		}
	}
}

// screenshot is nil for one that was not taken, or has been deleted.
func (a *attempt) screenshot(ctx context.Context, db *store.Store, step int) []byte {
	var image bytes.Buffer
	if file, taken := a.screenshots[step]; !taken || db.Copy(ctx, &image, file) != nil || image.Len() == 0 {
		return nil
	}
	return image.Bytes()
}

// Run returns a run with the given step open, or else its latest.
func Run(ctx context.Context, db *store.Store, id string, step int) ([]byte, error) {
	// The run is never older than the events that the next look skips, and one that has ended gets no next look.
	a := &attempt{screenshots: map[int]store.File{}}
	if err := a.read(ctx, db, id); err != nil {
		return nil, err
	}
	stored, err := db.Run(ctx, id)
	if err == nil && stored.Status.Ended() {
		err = a.read(ctx, db, id)
	}
	if err != nil {
		return nil, err
	}
	steps := report.Steps(a.events)
	v := &runView{Stored: stored, Run: report.Run(stored.Task, stored.Result, steps, "#/runs/"+stored.ID+"?step="), Downloads: a.downloads, After: a.last, Pause: 150 + a.last/10}
	v.Warnings, v.Screenshot = stored.Warnings, a.screenshot(ctx, db, 0)
	if ofFlow := flowSteps(stored.Flow, a.events); ofFlow != nil {
		v.Steps, v.IsFlow = ofFlow, true
	}
	for i, s := range v.Steps {
		gist := s.Title
		if !v.IsFlow {
			gist = steps[i].Gist()
		}
		if v.IsFlow || !steps[i].Closing {
			v.Total++
		}
		v.Index = append(v.Index, entry{i + 1, tokens.Shorten(gist, 30), s.Failed, s.Guidance})
	}
	v.choose(step)
	if v.Step != nil {
		v.Step.Open, v.Step.Screenshot = true, a.screenshot(ctx, db, v.Chosen)
	}
	return renderPage("viewed.html", v)
}

func (v *runView) choose(step int) {
	v.Following = step < 1 || step > len(v.Steps)
	if v.Following {
		step = len(v.Steps)
	}
	v.Chosen, v.Previous = step, max(0, step-1)
	if step > 0 {
		v.Step = &v.Steps[step-1]
	}
	if step < len(v.Steps) {
		v.Next = step + 1
	}
}

// flowSteps are only titles until the flow has ended.
func flowSteps(result *flow.Result, events []loop.Event) (steps []render.Step) {
	if result != nil {
		for _, s := range result.Steps {
			steps = append(steps, render.Step{
				At: s.At, Title: s.Step, Label: string(s.Mode), Failed: s.Status != flow.Passed, Seconds: s.Seconds, Details: s.Details, Removed: s.Old, Added: s.New, Problems: s.Problems,
			})
		}
		return steps
	}
	for _, e := range events {
		if e.Kind == store.FlowStep {
			steps = append(steps, render.Step{At: fmt.Sprint("Step ", e.Step), Title: e.Text, Unfinished: true})
		}
	}
	return steps
}
