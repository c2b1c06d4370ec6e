package viewer

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"webagent/api/internal/store"
	"webagent/internal/text/render"
	"webagent/internal/text/tokens"
	"webagent/loop"
	"webagent/report"
)

const listedActions = 20

// runView is a run with one of its steps open.
type runView struct {
	Stored store.Details
	render.Run
	// Unread are the instructions that the model has yet to get.
	Unread []string
	// Actions are what people have done to it, oldest first.
	Actions []store.Action
	// Failures are a flow's, at the open step.
	Failures []string
	Index    []entry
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
	// joined counts the instructions that the model has had.
	joined int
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
				a.events, a.screenshots, a.joined = nil, map[int]store.File{}, 0
			case e.Kind == store.FileKept && e.File.Kind == store.Screenshot:
				a.screenshots[e.File.Step] = *e.File
			case e.Kind == store.FileKept:
				a.downloads = append(a.downloads, *e.File)
			case e.Kind == store.TookOver:
				a.events = append(a.events, loop.Event{Kind: loop.Remarked, Text: "A person took over the browser."})
			case e.Kind == loop.InputJoined:
				a.events, a.joined = append(a.events, e.Event), a.joined+1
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

// Run returns a run with the given step open, or else its latest, or the one at which a flow failed.
func Run(ctx context.Context, db *store.Store, id string, step int) ([]byte, error) {
	// The run is never older than the events that the next look skips, and one that has ended gets no next look.
	a := &attempt{screenshots: map[int]store.File{}}
	if err := a.read(ctx, db, id); err != nil {
		return nil, err
	}
	stored, err := db.Details(ctx, id)
	if err == nil && stored.Status.Ended() {
		err = a.read(ctx, db, id)
	}
	if err != nil {
		return nil, err
	}
	steps := report.Steps(a.events)
	v := &runView{Stored: stored, Run: report.Run(stored.Task, stored.Result, steps, "#/runs/"+stored.ID+"?step="), Downloads: a.downloads, After: a.last, Pause: 150 + a.last/10}
	v.Warnings, v.Screenshot = stored.Warnings, a.screenshot(ctx, db, 0)
	v.Unread = stored.Instructions[min(a.joined, len(stored.Instructions)):]
	if v.Actions, _, err = db.Actions(ctx, id, store.Page{Limit: listedActions}); err != nil {
		return nil, err
	}
	slices.Reverse(v.Actions)
	if stored.IsFlow {
		v.Steps = flowSteps(stored.Flow, a.events)
	}
	for i, s := range v.Steps {
		gist := s.Title
		if !stored.IsFlow {
			gist = steps[i].Gist()
		}
		if stored.IsFlow || !steps[i].Closing {
			v.Total++
		}
		v.Index = append(v.Index, entry{i + 1, tokens.Shorten(gist, 30), s.Failed, s.Guidance})
	}
	if stored.Flow != nil && (step < 1 || step > len(v.Steps)) {
		step = failedStep(stored.Flow)
	}
	v.choose(step)
	v.Failures = failuresAt(stored.Flow, v.Chosen)
	if v.Step != nil {
		v.Step.Open, v.Step.Screenshot = true, a.screenshot(ctx, db, v.Chosen)
	}
	return renderPage("viewed.html", v)
}

// Untitled is the run without its task, which the page shows above the controls.
func (v *runView) Untitled() render.Run {
	run := v.Run
	run.Task = ""
	return run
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
