package assist

import (
	"slices"
	"testing"

	"webagent/browser"
	"webagent/internal/testkit/testsite"
	"webagent/loop"
)

const (
	worked  = `verdict {"reason":"The count rose","worked":true}`
	failed  = `verdict {"reason":"A dead end","worked":false}`
	newPlan = `plan {"steps":["Click More","Report"]}`
)

func TestEachLevelMakesItsNumberOfCalls(t *testing.T) {
	site := testsite.Serve(t, counter)
	for level, want := range map[string][]int{"": {4, 0, 0}, Low: {4, 0, 0}, " Medium": {4, 3, 0}, High: {4, 3, 3}} {
		r := (&rig{t: t, options: Options{Observer: level}}).start(scripts{
			"main": {more, more, more, done}, "verdict": {worked, worked, worked}, "plan": {newPlan, newPlan, newPlan},
		})
		result := r.ends(loop.Succeeded, site.URL)
		got := []int{len(r.requests("main")), len(r.requests("verdict")), len(r.requests("plan"))}
		if !slices.Equal(got, want) || result.Steps != 4 || result.Usage.InputTokens != 1000*(want[0]+want[1]+want[2]) {
			t.Errorf("%q: got the calls %v, %d steps and %+v, want %v", level, got, result.Steps, result.Usage, want)
		}
	}
}

func TestAFailedStepLeadsToANewPlan(t *testing.T) {
	r := (&rig{t: t, options: Options{Observer: Medium}}).start(scripts{"main": {dead, more, done}, "verdict": {failed, worked}, "plan": {newPlan}})
	result := r.ends(loop.Succeeded, testsite.Serve(t, counter).URL)
	holds(t, r.requests("verdict")[0], `The latest step: \n- click`, "Dead", "Count 0")
	holds(t, r.requests("plan")[0], "A dead end")
	holds(t, r.requests("main")[1], `1. (todo) Click More\n2. (todo) Report`, "A dead end", "has been replaced")
	holds(t, r.requests("main")[2], "Click More", "!A dead end")
	holds(t, result.Plan, "Click More")
}

func TestAnObserverThatFailsLeavesTheRunAlone(t *testing.T) {
	r := (&rig{t: t, options: Options{Observer: High}}).start(scripts{
		"main": {more, more, more, done}, "verdict": {"401", `verdict {"worked":"perhaps"}`, failed}, "plan": {`click {}`},
	})
	r.ends(loop.Succeeded, testsite.Serve(t, counter).URL)
	holds(t, r.remarks(), "no verdict: its reply did not fit", "no plan")
	holds(t, r.requests("main")[3], "A dead end", "!has been replaced")
}

func TestTheObserverSeesNoSecretAndSparesTheClosingCall(t *testing.T) {
	r := &rig{t: t, options: Options{Observer: Medium}, config: loop.Config{Settings: loop.Settings{MaxSteps: 2}},
		page: browser.PageOptions{Secrets: []browser.Secret{{Name: "PIN", Value: "hunter2222", Hosts: []string{"127.0.0.1"}}}}}
	r.start(scripts{"main": {`type {"ref":"<Pin>","text":"${secret.PIN}"}`, more, done}, "verdict": {worked}})
	r.ends(loop.Succeeded, testsite.Serve(t, counter+`<input aria-label=Pin oninput="$('b').textContent = this.value">`).URL)
	holds(t, r.requests("verdict"), "${secret.PIN}", "!hunter2222")
}

func TestLevelsAreChecked(t *testing.T) {
	holds(t, Options{Observer: "max"}.Validate(loop.Settings{}), "low, medium or high")
	holds(t, Options{Observer: High}.Validate(loop.Settings{Flash: true}), "flash")
}
