package routes_test

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"net/http"
	"slices"
	"strings"
	"testing"

	"webagent/api/internal/routes"
	"webagent/api/internal/store"
	"webagent/api/internal/worker"
	"webagent/browser"
	"webagent/internal/testkit/testapi"
	"webagent/internal/testkit/testmodel"
	"webagent/internal/testkit/testsite"
	"webagent/loop"
)

// loginPage has one control in each band of 100 pixels.
const loginPage = `<style>body, form { margin: 0 } input, button, a, p { display: block; box-sizing: border-box; width: 600px; height: 100px; margin: 0; font-size: 24px }</style>
<form onsubmit="event.preventDefault(); report(user.value + ' ' + word.value); $('p').textContent = 'Welcome, ' + user.value; history.pushState(0, '', '?user=' + user.value)">
<input id=user aria-label=User><input id=word type=password aria-label=Password><button>Sign in</button></form>
<button onclick="report('buy')">Buy</button><button onclick="alert('Mind the gap')">Warn</button><a href="ELSEWHERE">Leave</a><input aria-label=Key><p></p>`

func inBand(n int) browser.RemoteInput { return browser.RemoteInput{X: 500, Y: float64(100*n + 50)} }

func typed(text string) []browser.RemoteInput {
	return []browser.RemoteInput{{Kind: "text", Text: text}}
}

func pressed(key string) []browser.RemoteInput {
	return []browser.RemoteInput{{Kind: "key", Text: key}}
}

// questions yields the id of each question that a run puts.
func (r *rig) questions(id string) func() string {
	after := 0
	return func() string {
		r.t.Helper()
		for number, e := range r.Events(id, after) {
			if e.Kind == loop.QuestionPut {
				after = number
				return e.Pending.ID
			}
		}
		r.t.Fatalf("no question came: %+v", r.read(id))
		return ""
	}
}

// isBlack reports whether a picture is covered in a band of loginPage.
func isBlack(t *testing.T, picture []byte, band int) bool {
	t.Helper()
	image, err := jpeg.Decode(bytes.NewReader(picture))
	if err != nil {
		t.Fatal(err)
	}
	red, _, _, _ := image.At(500, 100*band+50).RGBA()
	return red < 0x2000
}

func TestAPersonSignsInAndNothingTypedIsKept(t *testing.T) {
	postgres.Both(t, func(t *testing.T, address string) {
		r := newRig(t, address, `type {"ref":"<Key>","text":"${secret.KEY}"}`, buy, `read {}`, buy, `ask {"question":"Anything else?"}`, done)
		if !store.IsPostgres(address) {
			r.Client = r.serveWithWorker()
		} else {
			r.work()
		}
		elsewhere := testsite.Serve(t, `<script>report('reached')</script>`)
		site := testsite.Serve(t, strings.Replace(loginPage, "ELSEWHERE", strings.Replace(elsewhere.URL, "127.0.0.1", "localhost", 1), 1))
		id := r.Submit(fields{"task": "Buy one.", "url": site.URL, "ask": true, "approve": []string{"Buy", "Sign in"}, "allow": []string{"127.0.0.1"}, "secrets": fields{"KEY": fields{"value": "sesame-42"}}})
		next, remote := r.questions(id), "/viewer/runs/"+id
		work := func(status int, question string, inputs ...[]browser.RemoteInput) {
			t.Helper()
			r.Expect(status, "POST "+remote+"/work", fields{"id": question, "inputs": slices.Concat(inputs...)})
		}
		look := func() *browser.Sight {
			return testapi.Decode[store.RemoteReply](t, r.Expect(http.StatusOK, "GET "+remote+"/picture", nil)).Sight
		}

		question := next()
		if picture := look().Image; !isBlack(t, picture, 6) || isBlack(t, picture, 0) {
			t.Error("the live picture does not cover the secret, and only that")
		}
		work(http.StatusConflict, question, click(inBand(3), 1))
		r.Expect(http.StatusConflict, "POST "+remote+"/hand-back", fields{"id": question})
		r.Expect(http.StatusConflict, "POST "+remote+"/take-over", fields{"id": "another"})
		r.Expect(http.StatusNoContent, "POST "+remote+"/take-over", fields{"id": question})
		work(http.StatusNoContent, question, click(inBand(5), 1))
		work(http.StatusNoContent, question, click(inBand(0), 1), typed("zebra"), pressed("Home"), typed("quokka"), pressed("Tab"), typed("walrus77x"), pressed("Backspace"), pressed("Enter"))
		// A yes from someone who has not seen the take-over is void too.
		r.Expect(http.StatusOK, "POST /v1/runs/"+id+"/approval", fields{"id": question, "approve": true})
		work(http.StatusConflict, question, click(inBand(3), 1))

		question = next()
		asked := r.asked()
		holds(t, asked, "a person used the browser while this waited", "Welcome, ${secret.TYPED_BY_A_PERSON", "!zebra", "!quokka", "!walrus")
		if got := site.Reports(); !slices.Equal(got, []string{"quokkazebra walrus77"}) || len(elsewhere.Reports()) > 0 {
			t.Fatalf("the site got %q, and the one that is not allowed %q", got, elsewhere.Reports())
		}
		r.Expect(http.StatusNoContent, "POST "+remote+"/take-over", fields{"id": question})
		r.Expect(http.StatusNoContent, "POST "+remote+"/hand-back", fields{"id": question})

		question = next()
		holds(t, r.asked(), "A person has used the browser")
		r.Expect(http.StatusNoContent, "POST "+remote+"/take-over", fields{"id": question})
		work(http.StatusNoContent, question, click(inBand(4), 1))
		for look().Dialog == "" { // A picture is shared for a moment.
		}
		r.Expect(http.StatusNoContent, "POST "+remote+"/hand-back", fields{"id": question})
		r.Ends(id, loop.Succeeded)
		holds(t, r.asked(), "Mind the gap", "I have used the browser myself")
		holds(t, fmt.Sprint(site.Reports()), "!buy")
		r.Expect(http.StatusConflict, "GET "+remote+"/picture", nil)

		actions := r.Expect(http.StatusOK, "GET /v1/actions", nil).Body
		holds(t, actions+r.Expect(http.StatusOK, "GET /v1/runs/"+id+"/events", nil).Body+r.log.String(), "took_over", "handed_back", "!zebra", "!quokka", "!walrus")
		files := testapi.Decode[struct{ Files []testapi.Stored }](t, r.Expect(http.StatusOK, "GET /v1/runs/"+id+"/files", nil)).Files
		after := files[slices.IndexFunc(files, func(f testapi.Stored) bool { return f.Name == "step-4.jpg" })]
		if !isBlack(t, []byte(r.Expect(http.StatusOK, "GET /v1/files/"+after.ID, nil).Body), 0) || strings.Count(actions, `"approved"`) != 1 {
			t.Errorf("a stored screenshot shows what was typed, or handing back counts as approving: %s", actions)
		}
	})
}

// takenOver starts a task, and returns a way to take over at its next question, do something and hand back.
func (r *rig) takenOver(task fields) (id string, next func() string, use func(...[]browser.RemoteInput)) {
	r.Client, task["task"] = r.serveWithWorker(), "Buy one."
	id = r.Submit(task)
	next = r.questions(id)
	return id, next, func(inputs ...[]browser.RemoteInput) {
		r.t.Helper()
		question, remote := next(), "POST /viewer/runs/"+id
		r.Expect(http.StatusNoContent, remote+"/take-over", fields{"id": question})
		if inputs != nil {
			r.Expect(http.StatusNoContent, remote+"/work", fields{"id": question, "inputs": slices.Concat(inputs...)})
		}
		r.Expect(http.StatusNoContent, remote+"/hand-back", fields{"id": question})
	}
}

const bands = `<style>body, form { margin: 0 } input, button { display: block; width: 600px; height: 100px }</style>`

func TestATakeOverVoidsOnlyTheRequestsThatWereWaiting(t *testing.T) {
	r := onSQLite(t, buy, `done {"success":false,"answer":"Not bought"}`)
	never := func(_ http.ResponseWriter, request *http.Request) { t.Errorf("%s was sent", request.URL) }
	site := testsite.Serve(t, testsite.Pages{"/start": never, "/order": never, "/mine": "Mine", "/": bands + `<form method=post action=/order><button>Buy</button></form>
		<button onclick="fetch('/mine', {method: 'POST'})">Mine</button><script>fetch('/start', {method: 'POST'})</script>`})
	id, next, use := r.takenOver(fields{"url": site.URL, "approve_writes": true})
	use()
	use(click(inBand(1), 1))
	question := next()
	holds(t, r.read(id).Pending.Question, "/mine")
	r.Expect(http.StatusOK, "POST /v1/runs/"+id+"/approval", fields{"id": question, "approve": true})
	r.Ends(id, loop.Failed)
	holds(t, r.asked(), "Clicked button", "/order was not sent: a person used the browser", "!Not done")
}

func TestWhatWasChosenBeforeATakeOverIsNotDone(t *testing.T) {
	r := onSQLite(t, `ask {"question":"Please sign in."}`+testmodel.And+buy, `done {"success":false,"answer":"Not bought"}`)
	site := testsite.Serve(t, `<button onclick="report('buy')">Buy</button>`)
	id, _, use := r.takenOver(fields{"url": site.URL, "ask": true})
	use()
	r.Ends(id, loop.Failed)
	holds(t, r.asked()+fmt.Sprint(site.Reports()), "Not done: a person has used the browser", "![buy]")
}

func TestASubtaskThatAsksIsShownAndNotTakenOver(t *testing.T) {
	r := onSQLite(t, `delegate {"subtasks":[{"task":"Buy one.","url":"/sub"}]}`, buy)
	r.Client = r.serveWithWorker()
	site := testsite.Serve(t, testsite.Pages{"/": "Start", "/sub": "<button>Buy</button>"})
	id := r.Submit(fields{"task": "Buy one.", "url": site.URL, "delegate": true, "approve": []string{"Buy"}})
	question := fields{"id": r.questions(id)()}
	holds(t, r.Expect(http.StatusConflict, "POST /viewer/runs/"+id+"/take-over", question).Body, "a subtask's tab")
	holds(t, r.Expect(http.StatusOK, "GET /viewer/runs/"+id+"/picture", nil).Body, site.URL+"/sub")
}

func TestAFieldThatTakesTheKeysItselfIsHiddenToo(t *testing.T) {
	r := onSQLite(t, `ask {"question":"Please enter the code."}`, done)
	site := testsite.Serve(t, bands+`<input aria-label=Code onkeydown="event.preventDefault(); value += event.key + '*'">`)
	id, _, use := r.takenOver(fields{"url": site.URL, "ask": true})
	use(click(inBand(0), 1), typed("48"))
	r.Ends(id, loop.Succeeded)
	holds(t, r.asked(), "password", "!4*8")
}

// serveWithWorker is one process with both, as SQLite needs for a live picture.
func (r *rig) serveWithWorker() testapi.Client {
	db := r.open()
	r.work(func(c *worker.Config) { c.Store = db })
	return r.serve(routes.Config{AllowPrivate: true, Store: db})
}

func TestTheViewerPassesOnMouseAndKeys(t *testing.T) {
	for _, width := range []int{1280, 390} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			r := onSQLite(t, `ask {"question":"Please sign in."}`, done)
			r.Client = r.serveWithWorker()
			site, v := testsite.Serve(t, loginPage), r.visitorAt(width)
			id := r.Submit(fields{"task": "Buy a mug", "url": site.URL, "ask": true})
			v.does("goto: /#/runs/"+id, "click: Take over the browser", "expect: {visible: {css: '#picture'}}")
			v.finds("document.querySelector('#picture').naturalWidth", "1280")
			at := v.placeOf("#picture")
			scale := min(1, float64(width-48)/1280)
			at.X, at.Y = at.X-300*scale, at.Y-350*scale
			v.uses(slices.Concat(click(at, 1), typed("kim@shop.test"), pressed("Tab"), typed("walrus77"), pressed("Enter"))...)
			v.does("expect: {text: '?user=', in: {css: '#live-address'}}")
			v.fits("takeover")
			v.does("click: Hand back", "expect: {text: [succeeded, Took over, Handed back]}")
			holds(t, fmt.Sprint(site.Reports()), "kim@shop.test walrus77")
			holds(t, r.asked(), "Welcome", "!kim@", "!kim%40", "!walrus")
		})
	}
}
