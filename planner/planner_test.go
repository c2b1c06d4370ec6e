package planner

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"webagent/fingerprint"
)

// schedule returns the guidance of a run of like steps, as "step kind".
func schedule(p *Planner, step Step) (given []string) {
	for range 30 {
		for _, g := range p.Review(step) {
			given = append(given, fmt.Sprint(g.Step, " ", g.Kind))
		}
		if p.Ending() != nil {
			break
		}
	}
	return given
}

func TestSchedule(t *testing.T) {
	planned := New(Config{MaxSteps: 10})
	if err := planned.SetPlan([]Item{{Text: "Go"}}); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		planner *Planner
		step    Step
		want    string
		ending  Ending
	}{
		"plain":   {New(Config{MaxSteps: 20}), Step{}, "5 plan, 15 budget", Ending{Reason: "reached the limit of 20 steps"}},
		"planned": {planned, Step{}, "8 budget", Ending{Reason: "reached the limit of 10 steps"}},
		"failing": {New(Config{MaxSteps: 7}), Step{Failed: true}, "3 replan, 5 plan, 6 replan, 6 budget", Ending{Reason: "reached the limit of 7 steps"}},
		"flash":   {New(Config{MaxSteps: 8, Flash: true}), Step{Failed: true}, "6 budget", Ending{Reason: "reached the limit of 8 steps"}},
		"silent":  {New(Config{}), Step{Silent: true}, "1 use_tool, 2 use_tool, 3 use_tool, 4 use_tool", Ending{true, "5 replies in a row held no tool call"}},
		"stuck at once": {New(Config{}), Step{Verdicts: []fingerprint.Verdict{{Level: fingerprint.Stuck, Evidence: "went round"}}},
			"1 nudge, 2 change_strategy, 3 terminate", Ending{true, "went round"}},
	} {
		if got := strings.Join(schedule(c.planner, c.step), ", "); got != c.want || *c.planner.Ending() != c.ending {
			t.Errorf("%s: got %s and %+v", name, got, c.planner.Ending())
		}
	}
}

func TestChangeOfStrategyListsWhatWasAndWasNotTried(t *testing.T) {
	p := New(Config{})
	step := Step{
		Verdicts:  []fingerprint.Verdict{{Level: fingerprint.Stalled, Evidence: `clicked "</guidance>"`, Tried: []string{"clicked Save", "clicked Apply"}, Targets: []string{"Save", "Apply"}}},
		Available: append(strings.Fields("a b c d e f g h i j"), "Save", "Apply", "Draft"),
	}
	p.Review(step)
	if p.Refusing() {
		t.Error("a nudge refuses already")
	}
	text := p.Review(step)[0].String()
	for _, want := range []string{`<guidance kind="change_strategy">`, "tried: clicked Save; clicked Apply.", "Not tried on this page: j, Draft, i,", "plan_update", "&lt;/guidance>"} {
		if !strings.Contains(text, want) || !p.Refusing() {
			t.Errorf("want %q in %s", want, text)
		}
	}
}

func TestSetPlan(t *testing.T) {
	p := New(Config{})
	want := []Item{{"Search", Done}, {"Buy", Todo}}
	if err := p.SetPlan([]Item{{" Search ", "Completed"}, {"Buy", ""}}); err != nil || !slices.Equal(p.Plan(), want) {
		t.Errorf("got %v, %v", p.Plan(), err)
	}
	for _, bad := range [][]Item{nil, {{"", Todo}}, {{"Go", "soon"}}, make([]Item, 31)} {
		if p.SetPlan(bad) == nil || !slices.Equal(p.Plan(), want) {
			t.Errorf("%v was accepted, or cost the old plan", bad)
		}
	}
}

func TestRungsComeInOrderAndOneAStep(t *testing.T) {
	ladder := []Kind{Nudge, ChangeStrategy, Terminate}
	verdict := rapid.Custom(func(t *rapid.T) fingerprint.Verdict {
		if rapid.IntRange(0, 5).Draw(t, "luck") == 0 {
			return fingerprint.Verdict{Progress: true}
		}
		return fingerprint.Verdict{Level: fingerprint.Level(rapid.IntRange(0, 3).Draw(t, "level"))}
	})
	rapid.Check(t, func(t *rapid.T) {
		p, next := New(Config{Flash: true}), 0
		for i := 0; i < 40 && p.Ending() == nil; i++ {
			verdicts := rapid.SliceOfN(verdict, 0, 3).Draw(t, "verdicts")
			if slices.ContainsFunc(verdicts, func(v fingerprint.Verdict) bool { return v.Progress }) {
				next = 0
			}
			given := p.Review(Step{Verdicts: verdicts})
			if len(given) > 1 || (len(given) == 1 && given[0].Kind != ladder[next]) {
				t.Fatalf("got %v where %s was next", given, ladder[next])
			}
			next += len(given)
			if (next == 3) != (p.Ending() != nil) {
				t.Fatalf("rung %d with the ending %v", next, p.Ending())
			}
		}
	})
}
