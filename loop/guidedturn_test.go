package loop

import (
	"context"
	"slices"
	"strings"
	"testing"

	"webagent/internal/testkit/testsite"
	"webagent/model"
)

// small is a scripted model that says it is guided, and tells of each prefill.
type small struct {
	*script
	prefilled chan model.Request
}

func (small) Guided() bool { return true }

func (s small) Prefill(_ context.Context, request model.Request) { s.prefilled <- request }

func TestAGuidedModelFillsAFormWithOneClick(t *testing.T) {
	r := newRig(t, testsite.Pages{
		"/":       `<form action=/booked><label>Guests <input type=number name=guests value=1></label><button>Book</button></form>`,
		"/booked": `<p role=status>Thank you</p><script>report(location.search)</script>`,
	}, Config{}, calls(`click {"ref":"Book [e2]","with":{"Guests":"3"}}`), done)
	prefilled := make(chan model.Request, 1)
	r.config.Model = small{r.script, prefilled}
	r.ends(Succeeded, 2)
	testsite.Holds(t, r.site.Reports(), "[?guests=3]")
	testsite.Holds(t, r.requests[1].last(), `Step: Typed "3" into spinbutton "Guests"`, `Step: Clicked button "Book"`, `The page says: "Thank you"`)

	// Each request begins with the one before it, up to its page.
	flat := func(request model.Request) string {
		whole := asked{Request: request}.whole()
		if page := strings.LastIndex(whole, "\n<page url="); page >= 0 {
			return whole[:page]
		}
		return strings.TrimSuffix(whole, " []\n")
	}
	if start, first := flat(<-prefilled), flat(r.requests[0].Request); start != first || !strings.HasPrefix(flat(r.requests[1].Request), first) {
		t.Errorf("the prefill was\n%s\nand the first request\n%s", start, first)
	}
}

func TestAGuidedClosingCallKeepsItsPromptAndAllowsOnlyDone(t *testing.T) {
	r := newRig(t, stepper, Config{Settings: Settings{MaxSteps: 1}}, click("Dead"), done)
	r.config.Model = small{r.script, make(chan model.Request, 1)}
	r.ends(Succeeded, 1)
	usable := slices.DeleteFunc(slices.Clone(r.requests[1].Tools), func(each model.Tool) bool { return each.Pointless })
	if len(r.requests[1].Tools) != len(r.requests[0].Tools) || len(usable) != 1 || usable[0].Name != "done" {
		t.Errorf("it could call %v", usable)
	}
}

func TestOtherModelsGetNoneOfIt(t *testing.T) {
	r := newRig(t, `<form><input aria-label=Name><button>Save</button></form>`, Config{}, calls(`type {"ref":"<Name>","text":"Kim"}`), done)
	r.ends(Succeeded, 2)
	testsite.Holds(t, r.requests[1].whole(), "!Hamlet", "!has not been sent")
	if slices.ContainsFunc(r.requests[0].Tools, func(each model.Tool) bool { return each.Alternatives != nil }) {
		t.Error("a form's button was offered with its fields")
	}
}

func TestChoicesFollowThePageAndTheLatestFind(t *testing.T) {
	r := newRig(t, testsite.Pages{"/": `<input aria-label=Name><button style="margin-top:5000px;display:block">Far</button>`}, Config{}, calls(`find {"text":"Far"}`), done)
	r.ends(Succeeded, 2)
	for name, want := range map[string][]string{"click": {"Far [e2]"}, "type": {"Name [e1]"}, "select": {}} {
		at := slices.IndexFunc(r.requests[1].Tools, func(each model.Tool) bool { return each.Name == name })
		if got := r.requests[1].Tools[at].Choices["ref"]; !slices.Equal(got, want) {
			t.Errorf("%s may take %v", name, got)
		}
	}
}

func TestSearchingIsPointlessOnlyWhenTheViewIsWhole(t *testing.T) {
	for html, want := range map[string]bool{stepper: true, stepper + `<p style="margin-top:5000px">Far`: false} {
		r := newRig(t, html, Config{}, done)
		r.ends(Succeeded, 1)
		if got := slices.ContainsFunc(r.requests[0].Tools, func(each model.Tool) bool { return each.Name == "find" && each.Pointless }); got != want {
			t.Errorf("pointless is %v on %s", got, html)
		}
	}
}

func TestAfterANudgeAGuidedModelCannotRepeatItselfOrTakeANote(t *testing.T) {
	r := newRig(t, stepper, Config{}, click("Dead"), click("Dead"), click("Dead"), click("More"), done)
	r.config.Model = small{r.script, make(chan model.Request, 1)}
	r.ends(Succeeded, 5)
	for step, free := range map[int]bool{2: true, 3: false, 4: true} {
		for _, each := range r.requests[step].Tools {
			if (each.Name == "note" && each.Pointless == free) || (each.Name == "click" && strings.Contains(strings.Join(each.Choices["ref"], " "), "Dead") != free) {
				t.Errorf("after step %d: %+v", step, each)
			}
		}
	}
}
