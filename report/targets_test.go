package report

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"webagent/fingerprint"
	"webagent/loop"
)

func TestAStepIsHeadedByItsElementsRoleAndName(t *testing.T) {
	const view = `[e1] textbox "Name" empty [e2] link "Basket (0)" [e3] button "Say \"hi\"" (and 2 more like it: e4-e5)`
	for calls, want := range map[string]string{
		`type {"ref":"e1","text":"<e2>"}`:            `type textbox "Name" {"text":"<e2>"}`,
		`click {"ref":"[E2]"}; hover {"ref":3}`:      `click link "Basket (0)"; hover button "Say \"hi\""`,
		`drag {"ref":"e1","to":"e2"}`:                `drag textbox "Name" to link "Basket (0)"`,
		`drag {"ref":"e1","to":"Done"}`:              `drag textbox "Name" {"to":"Done"}`,
		`extract {"next":"e9"}`:                      `extract next link "Found"`,
		`press {"key":"Tab"}; click {"ref":"e5"}`:    `press {"key":"Tab"}; click button "Judged"`,
		`hover {"ref":"e77"}; click "not a mapping"`: `hover {"ref":"e77"}; click "not a mapping"`,
	} {
		events := []loop.Event{
			{Kind: loop.StepStarted, Text: `[e2] link "Basket"`},
			{Kind: loop.ToolChanged, Tool: &loop.ToolCall{Name: "find", Result: `[e9] link "Found"`}},
			{Kind: loop.StepStarted, Text: view},
		}
		var trace []fingerprint.Step
		for i, call := range strings.Split(calls, "; ") {
			name, arguments, _ := strings.Cut(call, " ")
			events = append(events, loop.Event{Kind: loop.ToolChanged, Tool: &loop.ToolCall{ID: fmt.Sprint(i), Name: name, Arguments: json.RawMessage(arguments)}})
			if name != "hover" {
				trace = append(trace, fingerprint.Step{Kind: fingerprint.Act, Action: name, Target: `button "Judged"`})
			}
		}
		events = append(events, loop.Event{Kind: loop.StepJudged, Trace: trace}, loop.Event{Kind: loop.StepStarted, Text: `[e2] link "Basket (1)"`})
		if got := Steps(events)[1].Shown().Title; got != want {
			t.Errorf("%s is headed %s", calls, got)
		}
	}
}
