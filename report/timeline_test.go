package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"webagent/fingerprint"
	"webagent/internal/testkit/testsite"
	"webagent/loop"
	"webagent/model"
)

// stepOf gives the events of one step, whose only call the detector was told of as judged.
func stepOf(number int, judged fingerprint.Step, failure *loop.ToolFailure) []loop.Event {
	call := &loop.ToolCall{ID: fmt.Sprint(number), Name: judged.Action, Arguments: json.RawMessage("{}"), State: loop.ToolCompleted, Result: "<b>done</b>"}
	if failure != nil {
		call.State, call.Failure = loop.ToolFailed, failure
	}
	return []loop.Event{
		{Kind: loop.StepStarted, Step: number, Title: "Shop", URL: "http://shop.test/a"},
		{Kind: loop.ModelReplied, Usage: &model.Usage{InputTokens: 10}},
		{Kind: loop.ToolChanged, Tool: call},
		{Kind: loop.StepJudged, Trace: []fingerprint.Step{judged}},
	}
}

func TestAStepIsWastedUnlessTheDetectorFoundItUseful(t *testing.T) {
	click := func(to fingerprint.Fingerprint) fingerprint.Step {
		return fingerprint.Step{Kind: fingerprint.Act, Action: "click", Target: `button "Go"`, Seen: &fingerprint.Sighting{State: to}}
	}
	find := fingerprint.Step{Kind: fingerprint.Probe, Action: "find", Result: "1 match:\nTotal 5"}
	events := []loop.Event{{Kind: loop.PageOpened, State: 1}}
	for i, judged := range []fingerprint.Step{click(2), click(1), find, find} {
		events = append(events, stepOf(i+1, judged, nil)...)
	}
	events = append(events, stepOf(5, click(1), &loop.ToolFailure{Message: "Anything", Refused: true})...)
	steps := Steps(events)
	var wasted []bool
	for _, s := range steps {
		wasted = append(wasted, s.Wasted())
	}
	testsite.Holds(t, wasted, "[false true false true true]")
	testsite.Holds(t, steps[4].Gist(), `Refused: clicked button "Go"`)

	html, err := Run("Buy <script>", loop.Result{Status: loop.Stuck, Steps: 5}, steps, "#step-").HTML()
	if err != nil {
		t.Fatal(err)
	}
	testsite.Holds(t, string(html), "Shop · /a", "Buy &lt;script&gt;", "&lt;b&gt;done", "no progress", "!<b>done")
}

func TestAClaimThatWasNotAcceptedIsAFailedStep(t *testing.T) {
	for _, each := range []struct {
		status    loop.Status
		arguments string
		failed    bool
	}{{loop.Failed, `{"success":true}`, true}, {loop.Stuck, `{"success":"true"}`, true}, {loop.Failed, `{"success":false}`, false}, {loop.Succeeded, `{"success":true}`, false}} {
		steps := []Step{{Calls: []loop.ToolCall{{Name: "done", Arguments: json.RawMessage(each.arguments), State: loop.ToolCompleted}}}}
		if Run("Buy", loop.Result{Status: each.status}, steps, "").Steps[0].Failed != each.failed {
			t.Errorf("want %+v", each)
		}
	}
}

func TestTheFirstReleasesEventsReadWhole(t *testing.T) {
	text, err := os.ReadFile("../testdata/releases/a3cbd47/events.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var events []loop.Event
	for line := range bytes.Lines(text) {
		events = append(events, loop.Event{})
		if err := json.Unmarshal(line, &events[len(events)-1]); err != nil {
			t.Fatal(err)
		}
	}
	steps := Steps(events)
	testsite.Holds(t, fmt.Sprint(steps[0].PageTitle, "|", steps[0].Gist(), "|", steps[5].Gist()), `Notes|Failed: clicked an element`, `|Refused: clicked button "Dead"`)
	for run, err := range ReadRecordings("events", bytes.NewReader(text)) {
		if err != nil {
			t.Fatal(err)
		}
		testsite.Holds(t, Diagnose(run).Guidance, "nudge", "change_strategy", "terminate")
	}
}
