package assist

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"webagent/fingerprint"
	"webagent/loop"
)

const (
	namedActions = 3
	pathSegments = 6
)

// Lessons are drawn by rule from what the detector saw. They cost no tokens, and no model can put into them
// the task, what was typed, or something that a page told it to remember.

type lesson struct{ address, text string }

type action struct {
	address, what string
	// progress is the detector's word. inert means that it reached an element and the page stayed as it was.
	progress, inert, looped bool
}

type learner struct {
	actions []action
	address string
	state   fingerprint.Fingerprint
	// detector hears the steps again, to say which were useful.
	detector *fingerprint.Detector
}

func (l *learner) hear(e loop.Event) {
	switch e.Kind {
	case loop.PageOpened:
		l.state, l.detector = e.State, fingerprint.New(*e.Detection, e.State)
	case loop.StepStarted:
		l.address = e.URL
	case loop.StepJudged:
		for _, step := range e.Trace {
			l.take(step)
		}
	case loop.GuidanceGiven:
		if e.Guidance.Evidence != "" && len(l.actions) > 0 {
			l.actions[len(l.actions)-1].looped = true
		}
	}
}

func (l *learner) take(step fingerprint.Step) {
	before, verdict := l.state, l.detector.Observe(step)
	if step.Seen != nil {
		l.state = cmp.Or(step.Seen.State, l.state)
	}
	// A ref that named nothing has no place. A click by position has none either, but then it did not fail.
	onElement := step.Place != "" || (step.Target != "" && step.Error == "")
	if step.Kind == fingerprint.Act && (step.Target != "" || step.Error == "") {
		l.actions = append(l.actions, action{
			address: l.address, what: fingerprint.Step{Action: step.Action, Target: step.Target}.String(),
			progress: verdict.Useful, inert: l.state == before && onElement,
		})
	}
}

// lessons has one for each stretch of actions that led nowhere. Only a run that succeeded can say what worked.
func (l *learner) lessons(succeeded bool) (lessons []lesson) {
	worked := map[string]bool{}
	for rest := l.actions; len(rest) > 0; {
		length := slices.IndexFunc(rest, func(a action) bool { return a.progress })
		if length < 0 {
			length = len(rest)
		}
		stretch, after := rest[:length], rest[length:]
		if text := setback(stretch, worked, succeeded); text != "" {
			if succeeded && len(after) > 0 {
				text += " What then worked: " + strings.Join(distinct(wayOut(stretch, after)), ", then ") + "."
			}
			lessons = append(lessons, lesson{stretch[0].address, text})
		}
		if len(after) == 0 {
			break
		}
		worked[after[0].what], rest = true, after[1:]
	}
	return lessons
}

// setback blames no action that had worked before, such as typing the same text again.
func setback(stretch []action, worked map[string]bool, succeeded bool) string {
	dead := slices.DeleteFunc(slices.Clone(stretch), func(a action) bool { return !a.inert || worked[a.what] })
	switch {
	case len(dead) > 1 || (len(dead) == 1 && succeeded):
		return "Had no effect: " + strings.Join(distinct(dead), "; ") + "."
	case slices.ContainsFunc(stretch, func(a action) bool { return a.looped }):
		return "Went in circles: " + strings.Join(distinct(stretch), "; ") + "."
	}
	return ""
}

// wayOut is the next action, or those up to a second try that worked, as when a banner had to go first.
func wayOut(stretch, after []action) []action {
	for i, later := range after[:min(len(after), namedActions)] {
		if later.progress && slices.ContainsFunc(stretch, func(a action) bool { return a.what == later.what }) {
			return after[:i+1]
		}
	}
	return after[:1]
}

func distinct(actions []action) (names []string) {
	for _, a := range actions {
		if len(names) < namedActions && !slices.Contains(names, a.what) {
			names = append(names, a.what)
		}
	}
	return names
}

var plainSegment = regexp.MustCompile(`^[a-z_.-]{0,24}$`)

// pathOf leaves out of an address whatever may be an id or a token.
func pathOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return "/"
	}
	segments := strings.Split(strings.TrimPrefix(u.Path, "/"), "/")
	for i, segment := range segments {
		if !plainSegment.MatchString(segment) {
			segments[i] = "*"
		}
	}
	return "/" + strings.Join(segments[:min(len(segments), pathSegments)], "/")
}
