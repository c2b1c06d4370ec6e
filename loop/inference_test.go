package loop

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"webagent/internal/testkit/testchrome"

	"webagent/browser"
	"webagent/internal/testkit/testsite"
	"webagent/model"
)

func TestARunActsAndReports(t *testing.T) {
	r := newRig(t, `<form onsubmit="report(mail.value + plan.value + terms.checked); this.after('Welcome'); return false"><label>Email <input name=mail></label>
		<select name=plan aria-label=Plan><option>Free<option>Team</select><label><input type=checkbox name=terms>Agree</label><button>Join</button></form>`, Config{},
		calls(`plan_update {"steps":[{"text":"Sign up","status":"doing"}]}`, `type {"ref":"<Email>","text":7}`, `select {"ref":"<Plan>","option":"Team"}`,
			`click {"ref":"<Agree>","count":"1"}`, `click {"ref":"<Join>"}`), done)
	result := r.ends(Succeeded, 2)
	r.reported("7Teamtrue")
	holds(t, r.requests[1].last(), "Welcome", "1. (doing) Sign up", "Task: Seat the guests.")
	if result.Answer != "finished" || result.FinalURL != r.site.URL+"/" || len(result.Plan) != 1 || result.Usage != (model.Usage{InputTokens: 200, CachedTokens: 80, OutputTokens: 20}) {
		t.Errorf("got %+v", result)
	}
}

func TestTheRestOfAReplyIsSkipped(t *testing.T) {
	for first, why := range map[string]string{`click {"ref":"e999"}`: "failed", `navigate {"url":"/"}`: "new page", `tap`: "failed", `type {"ref":"e1"}`: "failed", `click [`: "failed"} {
		r := newRig(t, stepper, Config{}, calls(first, `click {"ref":"<More>"}`, `done {"success":true}`), done)
		r.ends(Succeeded, 2)
		r.reported()
		holds(t, r.requests[1].whole(), "Skipped: ", why)
	}
}

func TestAWrongAmountIsNeverSubmitted(t *testing.T) {
	const form = `<form onsubmit="report(amount.value); return false"><input name=amount aria-label=Amount maxlength=2>
		<label><input type=checkbox onclick="return false">Agree</label><button>Pay</button></form>`
	for _, first := range []string{`type {"ref":"<Amount>","text":"120","submit":true}`, `click {"ref":"<Agree>"}`, `drag {"ref":"<Agree>","dx":40}`} {
		t.Run(first, func(t *testing.T) {
			r := newRig(t, form, Config{}, calls(first, `click {"ref":"<Pay>"}`), done)
			r.ends(Succeeded, 2)
			r.reported()
			holds(t, r.requests[1].whole(), "Skipped: an earlier call in this reply did not have the effect")
		})
	}
}

func TestOnlyTheLastMessageChanges(t *testing.T) {
	r := newRig(t, stepper, Config{}, slices.Concat(slices.Repeat([]reply{click("More")}, 6), []reply{talks("Hm."), calls(`note {"text":"seven"}`), done})...)
	holds(t, guidanceOf(r.ends(Succeeded, 9)), "5:plan 7:use_tool")
	for i, before := range r.requests[:len(r.requests)-1] {
		kept, after := before.Messages[:len(before.Messages)-1], r.requests[i+1]
		if !reflect.DeepEqual(kept, after.Messages[:len(kept)]) || len(before.Tools) != len(after.Tools) || strings.Count(after.whole(), "<page url") != 1 {
			t.Fatalf("request %d rewrote the one before it", i+2)
		}
	}
}

func TestThePromptAndToolsAreSmall(t *testing.T) {
	request := model.Request{Messages: []model.Message{{Text: systemPrompt}}}
	for _, each := range slices.Concat(pageTools(means{downloads: true}), agentTools(Settings{})) {
		request.Tools = append(request.Tools, each.Tool)
		if !json.Valid(each.Schema) {
			t.Errorf("%s has a broken schema", each.Name)
		}
	}
	if size := requestSize(request); size > 2000 {
		t.Errorf("they take %d tokens", size)
	}
}

func TestTheLadderStopsADeadButton(t *testing.T) {
	r := newRig(t, `<button onclick="report('hit'); this.outerHTML = this.outerHTML">Save</button><button>Draft</button>`, Config{},
		append(slices.Repeat([]reply{click("Save")}, 5), calls(`done {"success":true,"answer":"partial"}`))...)
	result := r.ends(Stuck, 5)
	holds(t, guidanceOf(result), "3:nudge 4:change_strategy 5:terminate 5:last_call")
	holds(t, result.Reason+result.Answer, `clicked button "Save" 5 times and the page never changed`, "partial")
	holds(t, r.requests[4].last(), `Not tried on this page: button "Draft"`)
	holds(t, r.requests[5].whole(), "Refused: ")
	r.reported("hit", "hit", "hit", "hit")
	if len(r.requests[5].Tools) != 1 {
		t.Error("the closing call offers more than done")
	}
}

func TestTheLadderLetsGo(t *testing.T) {
	dead := slices.Repeat([]reply{click("Dead")}, 4)
	r := newRig(t, stepper, Config{Settings: Settings{Flash: true}}, slices.Concat(dead, []reply{click("More")}, dead, []reply{done}, dead[:2], []reply{done})...)
	holds(t, guidanceOf(r.ends(Succeeded, 10)), "3:nudge 4:change_strategy 8:nudge 9:change_strategy")
	if result := r.ends(Succeeded, 3, Task{Text: "Again."}); len(result.Guidance) > 0 {
		t.Errorf("a new turn inherited %s", guidanceOf(result))
	}
	r = newRig(t, stepper, Config{Settings: Settings{NoLoopDetection: true, Flash: true}}, slices.Concat(dead, dead, []reply{done})...)
	holds(t, guidanceOf(r.ends(Succeeded, 9)), "!nudge")
}

func TestEndings(t *testing.T) {
	giveUp := calls(`done {"success":"false","answer":"partial"}`)
	for name, c := range map[string]struct {
		settings Settings
		replies  []reply
		status   Status
		steps    int
		reason   string
	}{
		"giving up":              {Settings{}, []reply{giveUp}, Failed, 1, "could not"},
		"only talking":           {Settings{}, append(slices.Repeat([]reply{talks("Hm")}, 5), done), Stuck, 5, "no tool call"},
		"steps":                  {Settings{MaxSteps: 1}, []reply{click("More"), giveUp}, OutOfBudget, 1, "1 step"},
		"steps, then success":    {Settings{MaxSteps: 1}, []reply{click("More"), done}, Succeeded, 1, ""},
		"steps, then more":       {Settings{MaxSteps: 1}, []reply{click("More"), click("More")}, OutOfBudget, 1, "1 step"},
		"steps, then a bad call": {Settings{MaxSteps: 1}, []reply{click("More"), fails(model.Rejected)}, OutOfBudget, 1, "1 step"},
		"tokens":                 {Settings{MaxTokens: 200}, []reply{click("Dead"), click("More"), giveUp}, OutOfBudget, 2, "220 tokens"},
		"time":                   {Settings{MaxTime: 3 * time.Second}, []reply{calls(`wait {"seconds":100}`), giveUp}, OutOfBudget, 1, "3s"},
		"a wrong key":            {Settings{}, []reply{fails(model.Rejected)}, Errored, 0, "it broke"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, stepper, Config{Settings: c.settings}, c.replies...)
			holds(t, r.ends(c.status, c.steps).Reason, c.reason)
			if len(r.site.Reports()) > 1 {
				t.Error("the closing call acted")
			}
		})
	}
}

func TestAnAnswerInPlainWordsIsKept(t *testing.T) {
	r := newRig(t, stepper, Config{}, slices.Repeat([]reply{talks("There is one guest.")}, 6)...)
	holds(t, r.ends(Stuck, 5).Answer, "one guest")
}

func TestTheModelIsToldWhatFailedOnTheStartPage(t *testing.T) {
	newRig(t, `<div id=app></div><script>throw new Error('no config')</script>`, Config{}, func(a asked) (model.Reply, error) {
		holds(t, a.whole(), "Opening the start URL", "no config")
		return model.Reply{}, errors.New("seen enough")
	}).ends(Errored, 0)
}

func TestEachStageHasItsError(t *testing.T) {
	r := newRig(t, stepper, Config{})
	if _, ok := errors.AsType[*ContextError](r.ends(Errored, 0, Task{Text: "Go.", URL: "file:///"}).Err); !ok {
		t.Error("a bad start URL is no ContextError")
	}
	own := testchrome.Own(t)
	page, _ := own.NewPage(t.Context(), browser.PageOptions{})
	r = newRig(t, stepper, Config{Page: page}, func(a asked) (model.Reply, error) {
		own.Close()
		return click("More")(a)
	})
	if failure, ok := errors.AsType[*InferenceError](r.ends(Errored, 1).Err); !ok || !errors.Is(failure, browser.ErrClosed) {
		t.Error("a dead browser is no InferenceError")
	}
	r = newRig(t, stepper, Config{Hooks: Hooks{Save: func(context.Context, Result) error { return errors.New("disk full") }}}, done)
	if _, ok := errors.AsType[*ResponseError](r.ends(Errored, 1).Err); !ok {
		t.Error("a failed save is no ResponseError")
	}
}

func TestOutputMustMatchTheSchema(t *testing.T) {
	schema := json.RawMessage(`{"type":"object","properties":{"price":{"type":"number"}},"required":["price"]}`)
	r := newRig(t, stepper, Config{Settings: Settings{Schema: schema}},
		calls(`done {"success":true}`), calls(`done {"success":true,"output":{"price":"low"}}`), calls(`done {"success":true,"output":"{\"price\":4.50}"}`))
	holds(t, string(r.ends(Succeeded, 3).Output), `{"price":4.50}`)
	holds(t, r.requests[2].whole(), "got null, want object", "'/price': got string, want number")
	for bad, want := range map[string]string{`{"type":"thing"}`: "not a valid JSON Schema", `{"$ref":"file:///etc/hosts"}`: "copy that into", `{`: "not JSON"} {
		holds(t, Settings{Schema: json.RawMessage(bad)}.Validate().Error(), want)
	}
}

func TestAContradictedClaimGoesBackOnce(t *testing.T) {
	r := newRig(t, stepper, Config{}, done, click("More"), done, done, done)
	task := r.task()
	task.Verify = func(context.Context) error {
		if len(r.site.Reports()) == 0 {
			return errors.New("there is one guest")
		}
		return nil
	}
	r.ends(Succeeded, 3, task)
	holds(t, r.requests[1].whole(), "not complete: there is one guest")
	task.Verify = func(context.Context) error { return errors.New("nothing was booked") }
	holds(t, r.ends(Failed, 2, task).Reason, "claimed success, but nothing was booked")
}

func TestAScreenshotIsShownOnce(t *testing.T) {
	r := newRig(t, stepper, Config{Settings: Settings{Vision: true}}, calls("screenshot"), calls(`click {"x":20,"y":60}`), done)
	r.ends(Succeeded, 3)
	r.reported("2")
	for i, want := range []int{0, 1, 0} {
		images := 0
		for _, m := range r.requests[i].Messages {
			images += len(m.Images)
		}
		if images != want {
			t.Errorf("request %d has %d images", i+1, images)
		}
	}
}

func TestAWarningStandsFromAChangeOfStrategyUntilThePageMoves(t *testing.T) {
	dead, plan := calls(`click {"ref":"e1"}`), calls(`plan_update {"steps":[{"text":"Another way","status":"done"}]}`)
	r := newRig(t, `<button>Export</button><button onclick="this.after('Exported')">Save</button>`, Config{},
		dead, dead, dead, dead, plan, calls(`click {"ref":"e2"}`), done)
	if _, err := r.Run(t.Context(), Task{Text: "Export it.", URL: r.site.URL}); err != nil {
		t.Fatal(err)
	}
	var warned []bool
	for _, request := range r.requests {
		warned = append(warned, strings.Contains(request.Messages[len(request.Messages)-1].Text, `Nothing has moved since you clicked button "Export" 4 times`))
	}
	testsite.Holds(t, warned, "[false false false false false true false]")
}
