package viewer

import (
	"testing"

	"webagent/api/internal/store"
	"webagent/fingerprint"
	"webagent/loop"
	"webagent/planner"
)

func TestACircleIsOneGroupWhereverItWasStopped(t *testing.T) {
	pages := []string{"https://shop.test/cart", "https://shop.test/pay/1234?try=1", "https://shop.test/#/error"}
	var runs []store.StuckRun
	for start := range pages {
		var run store.StuckRun
		run.Guidance = []planner.Guidance{{Kind: planner.Terminate, Pattern: fingerprint.Cycle}}
		for step := start; step < start+8; step++ {
			run.Judged = append(run.Judged, loop.Event{URL: pages[step%3], Trace: []fingerprint.Step{{Kind: fingerprint.Act, Action: "click", Target: `link "Next"`}}})
		}
		runs = append(runs, run)
	}
	groups := groupStuck(append([]store.StuckRun{{}}, runs...))
	if len(groups) != 2 || groups[0].Count != 3 || groups[0].snag != (snag{"shop.test/#/error", `click link "Next"`}) {
		t.Errorf("got %d groups, the first %+v", len(groups), groups[0].snag)
	}
}
