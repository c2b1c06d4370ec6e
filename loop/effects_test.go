package loop

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	"webagent/internal/testkit/testsite"
)

func answers(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
}

const commentBox = `<form onsubmit="event.preventDefault(); const text = this.text.value; this.reset();
	fetch('/post', {method: 'POST', body: JSON.stringify({text, nonce: Math.random()})}).then(() => { report(text); this.after(text, document.createElement('br')) })">
	<input name=text aria-label=Comment><button>Post</button></form>`

func comment(text string) reply {
	return calls(`type {"ref":"<Comment>","text":"`+text+`"}`, `click {"ref":"<Post>"}`)
}

func TestOnlyTheSameWriteIsWithheldTheThirdTime(t *testing.T) {
	meant := calls(`type {"ref":"<Comment>","text":"Hi","submit":true,"again":true}`)
	r := newRig(t, testsite.Pages{"/": commentBox, "/post": answers(201)}, Config{}, comment("Hi"), comment("Hi"), comment("Hi"), comment("Bye"), comment("Hi"), meant, done)
	holds(t, guidanceOf(r.ends(Succeeded, 7)), "2:nudge")
	r.reported("Hi", "Hi", "Bye", "Hi")
	holds(t, r.requests[3].whole(), "the same request to the site as before", "Refused: you clicked", "again: true")
}

func TestACheckoutWithABoxToTickIsNotSentAThirdTime(t *testing.T) {
	var orders atomic.Int64
	r := newRig(t, testsite.Pages{"/": `<form method=post action=/buy><label><input type=checkbox name=terms>Agree</label><button>Buy</button></form>`, "/buy": http.HandlerFunc(func(w http.ResponseWriter, q *http.Request) {
		http.Redirect(w, q, fmt.Sprint("/?order=", orders.Add(1)), http.StatusSeeOther)
	})}, Config{}, append(slices.Repeat([]reply{calls(`click {"ref":"<Agree>"}`, `click {"ref":"<Buy>"}`)}, 3), done)...)
	holds(t, r.ends(Succeeded, 4).FinalURL, "order=2")
}

func TestHonestWorkBesideAConfirmationOrANoticeGetsNoWarning(t *testing.T) {
	var deletions, ticks []reply
	for i := range 9 {
		deletions = append(deletions, click(fmt.Sprint("Delete ", i)), calls(`dialog {"accept":true}`))
		ticks = append(ticks, click(fmt.Sprint("Box ", i)))
	}
	rows := testsite.Repeat(9, `<p><button onclick="confirm('Sure?') && fetch('/post', {method: 'POST', body: 'id=0b9e7a52-11ee-4c2%[1]d'}).then(() => this.remove())">Delete %[1]d</button>`)
	boxes := `<p role=status>Welcome</p><input aria-label=Name>` + testsite.Repeat(9, `<label><input type=checkbox>Box %d</label>`)
	for html, replies := range map[string][]reply{rows: deletions, boxes: append([]reply{calls(`type {"ref":"<Name>","text":"Kim"}`)}, ticks...)} {
		r := newRig(t, testsite.Pages{"/": html, "/post": answers(200)}, Config{Settings: Settings{Flash: true}}, append(replies, done)...)
		holds(t, guidanceOf(r.ends(Succeeded, len(replies)+1)), "!nudge")
	}
}

func TestWithoutLoopDetectionOnlyOnceHolds(t *testing.T) {
	r := newRig(t, testsite.Pages{"/": commentBox, "/post": answers(201)}, Config{Settings: Settings{NoLoopDetection: true}}, append(slices.Repeat([]reply{comment("Hi")}, 3), done)...)
	r.ends(Succeeded, 4)
	r.reported("Hi", "Hi", "Hi")

	html := commentBox + `<button onclick="$('form button').click()">Finish</button>`
	r = newRig(t, testsite.Pages{"/": html, "/post": answers(201)}, Config{Settings: Settings{NoLoopDetection: true, Once: []string{"post"}}},
		calls(`click {"ref":"<Post>","count":2}`), comment("A"), calls(`type {"ref":"<Comment>","text":"B","submit":true,"again":true}`), click("Finish"), done, comment("C"), done)
	r.ends(Succeeded, 5)
	r.ends(Succeeded, 2)
	r.reported("A", "C")
	holds(t, r.requests[4].whole(), "no double click", "only once in this run, and it has been")
}

func TestARescueModelAnswersUntilThereIsProgress(t *testing.T) {
	strong := &script{t: t, replies: []reply{click("More")}}
	r := newRig(t, stepper, Config{Rescue: strong}, append(slices.Repeat([]reply{click("Dead")}, 4), done)...)
	if result := r.ends(Succeeded, 6); result.RescueUsage.InputTokens != 100 || result.Usage.InputTokens != 600 {
		t.Errorf("got %+v of %+v", result.RescueUsage, result.Usage)
	}
	holds(t, strong.requests[0].last(), "change_strategy", "that the task does not name")
}

func TestAChangeOfStrategyOffersTheWayBack(t *testing.T) {
	r := newRig(t, testsite.Pages{"/": "<a href=/form>Open</a>", "/form": "<button>Dead</button>"}, Config{}, slices.Concat([]reply{click("Open")}, slices.Repeat([]reply{click("Dead")}, 4), []reply{done})...)
	r.ends(Succeeded, 6)
	holds(t, r.requests[5].last(), "navigate to "+r.site.URL+"/ ")
}

func TestWhatSpeaksAgainstAClaim(t *testing.T) {
	const invalid = `<input aria-label=Comment oninput="ariaInvalid = true"><button>Post</button>`
	for name, c := range map[string]struct {
		html    string
		replies []reply
		want    string
	}{
		"a failed write":  {commentBox, []reply{comment("Hi"), done, done}, "/post, answered 500"},
		"unsent text":     {commentBox, []reply{calls(`type {"ref":"<Comment>","text":"Hi"}`), done}, "never sent"},
		"invalid field":   {invalid, []reply{comment("Hi"), done}, "still marked as invalid"},
		"a loop":          {stepper, []reply{click("Dead"), click("Dead"), click("Dead"), done}, `no progress since it clicked button "Dead" 3 times`},
		"a failed action": {stepper, []reply{calls("back"), done}, "The last action failed: went back."},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, testsite.Pages{"/": c.html, "/post": answers(500)}, Config{Settings: Settings{FailOnDoubt: true}}, c.replies...)
			result := r.ends(Failed, len(c.replies))
			holds(t, fmt.Sprint(len(result.Doubts), " ", result.Reason), "1 the model claimed", c.want)
		})
	}
}

func TestAClaimAtTheClosingCallIsDoubted(t *testing.T) {
	r := newRig(t, stepper, Config{Settings: Settings{MaxSteps: 1}}, click("More"), done)
	holds(t, r.ends(Succeeded, 1).Doubts, "no more actions were possible")
}

func TestBlundersAfterAnAcceptedWriteAreNoDoubt(t *testing.T) {
	r := newRig(t, testsite.Pages{"/": commentBox, "/post": answers(201)}, Config{Settings: Settings{FailOnDoubt: true}}, comment("Hi"), calls("back"), done)
	r.ends(Succeeded, 3)
}

func TestEachValueOfTheOutputHasASourceOrADoubt(t *testing.T) {
	r := newRig(t, testsite.Pages{"/": "<p>Fällig: 4. März 2030</p><a href=/sum>Sum</a>", "/sum": "<p>1.212,50 €"}, Config{Settings: Settings{Schema: json.RawMessage(`{}`)}},
		click("Sum"), calls(`find {"text":"X-99"}`), calls(`done {"success":true,"output":{"due":"2030-03-04","a/b":[1212.5,"X-99"],"paid":true}}`))
	result := r.ends(Succeeded, 3)
	holds(t, result.Sources, "{/due "+r.site.URL+"/ 0}", "{/a~1b/0 "+r.site.URL+"/sum 1}")
	if len(result.Doubts) != 1 || result.Doubts[0].Path != "/a~1b/1" {
		t.Errorf("got %v", result.Doubts)
	}
}

func TestTheJudgeSaysWhatDoneLooksLikeBeforeItSeesTheClaim(t *testing.T) {
	r := newRig(t, stepper, Config{Settings: Settings{Verify: VerifyJudge}}, done, calls(`criteria {"signs":"Four guests"}`), calls(`ruling {"reason":"Only one guest.","done":false}`))
	holds(t, r.ends(Succeeded, 1).Doubts, "The judge: Only one guest.")
	holds(t, r.requests[1].whole(), "Seat the guests", "!finished", "!Guests: 1")
	holds(t, r.requests[2].whole(), "Four guests", "finished", "Guests: 1")
}
