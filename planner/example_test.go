package planner_test

import (
	"fmt"

	"webagent/fingerprint"
	"webagent/planner"
)

// Any agent can use the detector and the ladder. They need only its steps and the page's text.
func Example() {
	page := fingerprint.Page{URL: "https://shop.test/profile", Text: "Your profile\nSave"}
	detector := fingerprint.New(fingerprint.Config{}, fingerprint.Of(page))
	ladder := planner.New(planner.Config{MaxSteps: 50})

	for ladder.Ending() == nil {
		// The agent acts here, and reads the page again.
		verdict := detector.Observe(fingerprint.Step{Kind: fingerprint.Act, Action: "click", Target: `button "Save"`, Page: &page})
		for _, guidance := range ladder.Review(planner.Step{Verdicts: []fingerprint.Verdict{verdict}}) {
			// guidance.String() belongs in the agent's next prompt.
			fmt.Println(guidance.Step, guidance.Kind)
		}
	}
	fmt.Println(ladder.Ending().Reason)
	// Output:
	// 3 nudge
	// 4 change_strategy
	// 5 terminate
	// clicked button "Save" 5 times and the page never changed
}
