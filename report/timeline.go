// Package report reads recorded runs: it gathers their events into steps, writes those as HTML, and diagnoses loops.
package report

import (
	"cmp"
	"slices"
	"strings"

	"webagent/fingerprint"
	"webagent/internal/safety/untrusted"
	"webagent/loop"
	"webagent/planner"
)

// Step is one reply of the model, with what led to it and what came of it.
type Step struct {
	Number int
	// Seen is the last message of its request: the page, the plan and the guidance.
	Seen string
	// PageTitle and URL are those of the page before it, and NextURL that of the page after.
	PageTitle, URL, NextURL string
	Said                    string
	Calls                   []loop.ToolCall
	// Did names what it tried on the page.
	Did []string
	// Remarks are the inputs, retries and questions during it, and what the observer, subtasks and site memory had to say.
	Remarks []string
	// Guidance is what became due after it.
	Guidance []planner.Guidance
	Tokens   int
	Seconds  float64
	// From and To are the page's states before and after it.
	From, To fingerprint.Fingerprint
	// Progress says that the loop detector found some part of it useful.
	Progress bool
	// Closing marks the closing call, which is not counted as a step.
	Closing bool

	replied, judged bool
	// targets has the elements of each call, by its ID.
	targets map[string]targets
}

// Wasted reports whether the step tried something, or nothing, and brought no progress.
// A note, a plan and the last word are not expected to bring any.
func (s Step) Wasted() bool {
	tried := len(s.Calls) == 0 || slices.ContainsFunc(s.Calls, func(c loop.ToolCall) bool {
		return c.State == loop.ToolFailed || !slices.Contains([]string{"done", "note", "plan_update"}, c.Name)
	})
	return s.replied && tried && !s.Progress && !s.Closing
}

// Title lists its calls, with each element by its role and name.
func (s Step) Title() string {
	var calls []string
	for _, c := range s.Calls {
		calls = append(calls, s.targets[c.ID].title(c))
	}
	if calls == nil && !s.replied {
		return "(no reply)"
	} else if calls == nil {
		return "(no tool call)"
	}
	return strings.Join(calls, "; ")
}

// Gist says in a few words what it did.
func (s Step) Gist() string {
	var names []string
	var verdict string
	for _, c := range s.Calls {
		names = append(names, c.Name)
		if c.Failure != nil && c.Failure.Refused {
			verdict = "Refused: "
		} else if c.Failure != nil {
			verdict = "Failed: "
		}
	}
	return verdict + cmp.Or(strings.Join(s.Did, "; "), strings.Join(names, "; "), s.Title())
}

// Steps reads the events of one attempt at a run.
func Steps(events []loop.Event) []Step {
	t := timeline{detector: fingerprint.New(fingerprint.Config{}, 0), elements: elements{}}
	for _, e := range events {
		t.take(upgrade(e))
	}
	return t.steps
}

type timeline struct {
	steps []Step
	began loop.Event
	state fingerprint.Fingerprint
	// detector hears the steps again, to say which were useful.
	detector *fingerprint.Detector
	closing  bool
	elements elements
	// early are the remarks that came before their step began.
	early []string
}

func (t *timeline) take(e loop.Event) {
	switch e.Kind {
	case loop.PageOpened:
		t.state, t.detector = e.State, fingerprint.New(*cmp.Or(e.Detection, &fingerprint.Config{}), e.State)
	case loop.InputJoined:
		t.early = append(t.early, "The user adds: "+e.Text)
	case loop.Remarked:
		t.remark(e)
	case loop.StepStarted:
		t.steps = append(t.steps, Step{Number: e.Step, Seen: e.Text, PageTitle: e.Title, URL: e.URL, From: t.state, To: t.state, Closing: t.closing, Remarks: t.early, targets: map[string]targets{}})
		t.elements.learn(e.Text)
		t.began, t.early = e, nil
	default:
		if len(t.steps) > 0 {
			t.add(&t.steps[len(t.steps)-1], e)
		}
	}
}

// remark goes to the latest step: a subtask is part of it, and the observer speaks of it.
func (t *timeline) remark(e loop.Event) {
	if len(t.steps) == 0 {
		t.early = append(t.early, untrusted.Plain(e.Text))
		return
	}
	s := &t.steps[len(t.steps)-1]
	s.Remarks = append(s.Remarks, untrusted.Plain(e.Text))
	if e.Usage != nil {
		s.Tokens += e.Usage.InputTokens + e.Usage.OutputTokens
	}
}

func (t *timeline) add(s *Step, e loop.Event) {
	switch e.Kind {
	case loop.TextDelta:
		s.Said += e.Text
	case loop.ModelReplied:
		s.Said, s.Tokens, s.replied = e.Text, s.Tokens+e.Usage.InputTokens+e.Usage.OutputTokens, true
	case loop.ToolChanged:
		if _, named := s.targets[e.Tool.ID]; !named {
			s.targets[e.Tool.ID] = t.elements.targetsOf(*e.Tool)
		}
		s.update(*e.Tool)
		t.elements.learn(e.Tool.Result)
	case loop.Retrying:
		s.Remarks = append(s.Remarks, e.Text)
	case loop.QuestionPut:
		s.Remarks = append(s.Remarks, untrusted.Plain(e.Pending.Question))
	case loop.GuidanceGiven:
		t.closing = e.Guidance.Kind == planner.LastCall
		if !t.closing {
			s.Guidance = append(s.Guidance, *e.Guidance)
		}
	case loop.StepJudged:
		s.NextURL, s.judged = e.URL, true
		s.nameFromTrace(e.Trace)
		for _, judged := range e.Trace {
			if judged.Kind != fingerprint.Think {
				s.Did = append(s.Did, judged.String())
			}
			if judged.Seen != nil && judged.Seen.State != 0 {
				t.state, s.To = judged.Seen.State, judged.Seen.State
			}
			s.Progress = t.detector.Observe(judged).Useful || s.Progress
		}
	default:
		return
	}
	s.Seconds = e.Time.Sub(t.began.Time).Seconds()
}

func (s *Step) update(call loop.ToolCall) {
	if i := slices.IndexFunc(s.Calls, func(c loop.ToolCall) bool { return c.ID == call.ID }); i >= 0 {
		s.Calls[i] = call
	} else {
		s.Calls = append(s.Calls, call)
	}
}
