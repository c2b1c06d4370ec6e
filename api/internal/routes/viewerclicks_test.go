package routes_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"webagent/api/internal/request"
	"webagent/browser"
	"webagent/internal/testkit/testapi"
	"webagent/internal/testkit/testsite"
	"webagent/loop"
)

// placeOf returns the middle of an element, as an input without a kind.
func (v visitor) placeOf(selector string) (at browser.RemoteInput) {
	v.t.Helper()
	value, err := v.page.Evaluate(v.t.Context(), fmt.Sprintf("(b => ({x: b.x + b.width / 2, y: b.y + b.height / 2}))(document.querySelector(%q).getBoundingClientRect())", selector))
	if err != nil || json.Unmarshal(value, &at) != nil {
		v.t.Fatalf("%s: %s, %v", selector, value, err)
	}
	return at
}

// uses gives the viewer raw input, which unlike a flow's click neither aims nor waits.
func (v visitor) uses(inputs ...browser.RemoteInput) {
	v.t.Helper()
	remote := v.page.Remote()
	if err := remote.TakeOver(v.t.Context(), false); err != nil {
		v.t.Fatal(err)
	}
	defer remote.HandBack(v.t.Context())
	for _, input := range inputs {
		if err := remote.Send(v.t.Context(), input); err != nil {
			v.t.Fatal(err)
		}
	}
}

// click is the count-th click in a row at a place.
func click(at browser.RemoteInput, count int) []browser.RemoteInput {
	return []browser.RemoteInput{{Kind: "down", X: at.X, Y: at.Y, Count: count}, {Kind: "up", X: at.X, Y: at.Y, Count: count}}
}

func (r *rig) read(id string) testapi.Run {
	return testapi.Decode[testapi.Run](r.t, r.Expect(http.StatusOK, "GET /v1/runs/"+id, nil))
}

func TestNoClickReachesAButtonThatItWasNotMeantFor(t *testing.T) {
	for _, width := range []int{1280, 390} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			r := onSQLite(t, buy, `click {"ref":"<Pay>"}`, `ask {"question":"Which colour?"}`)
			r.work()
			site, v := testsite.Serve(t, buyPage+`<button onclick="report('pay')">Pay</button>`), r.visitorAt(width)
			v.does("goto: /#/start", "fill: {label: Task, value: Buy a mug}", "fill: {label: Start page, value: a b, submit: true}", "expect: not a web address")
			v.fits("start")
			v.does("fill: {label: Start page, value: '"+site.URL+"'}", "fill: {label: Ask me before, value: 'Buy, Pay'}", "click: More options", "check: Let the model ask me questions", "click: More options")
			start := v.placeOf(".primary")
			v.uses(slices.Concat(click(start, 1), click(start, 2), click(start, 1))...)
			v.does("expect: {enabled: {role: button, name: Approve}}")
			runs := testapi.Decode[struct{ Runs []testapi.Run }](t, r.Expect(http.StatusOK, "GET /v1/runs", nil)).Runs
			if len(runs) != 1 {
				t.Fatalf("Start made %d runs", len(runs))
			}
			v.fits("approval")

			approve, cancel := v.placeOf("[value=yes]"), v.placeOf("#cancel button")
			v.finds(`void new MutationObserver(() => (window.born ??= document.querySelector('[value=yes]')?.disabled)).observe(document.querySelector('#question'), {childList: true})`)
			v.uses(click(approve, 1)...)
			v.does(`expect: {text: 'click button "Pay"', in: {css: .question}}`, "expect: {enabled: {role: button, name: Approve}}")
			v.finds("window.born", "true")
			v.uses(click(approve, 2)...)
			v.finds("document.querySelector('.question').ariaBusy", "null")
			if v.placeOf("#cancel button") != cancel || !slices.Equal(site.Reports(), []string{"buy"}) {
				t.Fatalf("Cancel has moved, or more was approved than %q", site.Reports())
			}

			v.does("click: Approve", "expect: {text: 'Which colour?', in: {css: .question}}")
			v.fits("question")
			input := "POST /v1/runs/" + runs[0].ID + "/input"
			r.Expect(http.StatusConflict, input, fields{"text": "Blue", "id": runs[0].Pending.ID})
			r.Expect(http.StatusUnprocessableEntity, input, fields{"text": "Blue", "id": r.read(runs[0].ID).Pending.ID, "add": true})
			v.uses(click(cancel, 1)...)
			r.Ends(runs[0].ID, loop.Cancelled)
		})
	}
}

func TestATeamFindsItsRunsAndWhereTheyGetStuck(t *testing.T) {
	postgres.Both(t, func(t *testing.T, address string) {
		r := newRig(t, address)
		r.Client = r.team("qa", request.Rules{})
		r.work()
		page := `<title>The orders of the month, with their states and the people who placed them</title><button>Save</button><button>Export everything as a spreadsheet</button>`
		site := testsite.Serve(t, testsite.Pages{"/orders/17": page, "/orders/18": page})
		var ids []string
		for _, each := range [][2]string{{"17", "Export everything as a spreadsheet"}, {"17", "Save"}, {"18?tab=items", "Save"}} {
			r.model.Add(append(slices.Repeat([]string{`click {"ref":"<` + each[1] + `>"}`}, 5), done)...)
			ids = append(ids, r.Ends(r.Submit(fields{
				"task": "Work on order " + each[0], "url": site.URL + "/orders/" + each[0], "max_steps": 30, "instructions": "Use hush-secret", "secrets": fields{"WORD": fields{"value": "hush-secret"}},
				"headers": []fields{{"name": "X-Key", "value": "hush-header"}}, "basic_auth": []fields{{"user": "kim", "password": "hush-login"}},
				"load_state": fields{"cookies": []fields{{"name": "id", "value": "hush-cookie", "domain": "127.0.0.1", "path": "/"}}},
			}), loop.Stuck).ID)
		}
		view := func(path string, parts ...string) {
			holds(t, r.Expect(http.StatusOK, "GET /viewer/"+path, nil).Body, parts...)
		}
		view("runs/"+ids[0], "<dt>max_steps</dt><dd>30</dd>", "<dd>WORD</dd>", "<dd>X-Key</dd>", "<dt>load_state</dt><dd>given</dd>", "!hush")
		view("runs?q="+ids[1][:12], ">1 run<", ids[1], "!"+ids[0])
		view("runs?sort=oldest&cursor=2", ">3 runs<", ids[2], "!"+ids[1])
		view("runs?sort=tokens&cursor=999", "No run matches")

		width := map[bool]int{true: 390, false: 1280}[address[0] == '/']
		v := r.visitorAt(width)
		v.does("goto: /", "fill: {label: WEBAGENT_TOKEN, value: "+r.Token+", submit: true}", "expect: 3 runs", "select: {label: Order, option: Oldest first}",
			"fill: {label: From, value: '2020-01-01'}", "click: Filter", "expect: {text: "+ids[0]+", in: {css: 'tbody tr:first-child'}}")
		v.fits("list")
		v.does("fill: {label: To, value: '2020-01-02'}", "click: Filter", "expect: No run matches", "click: {role: link, name: Stuck}", "expect: 3 stuck runs")
		v.finds("[...document.querySelectorAll('.snag')].map(e => e.querySelector('h2').innerText + ' ' + e.querySelector('code').innerText.replace(/^[^/]*/, '')).join('; ')",
			`2 runs click button \"Save\" /orders/*; 1 run click button \"Export`)
		v.fits("stuck")
		v.does("click: {css: '.snag:last-child a'}", "click: Settings", "expect: {text: ["+ids[0]+", team qa, X-Key]}")
		v.fits("run")
		v.finds("document.querySelector('#graph').scrollIntoView()")
		v.finds("[...document.querySelectorAll('.graph text')].filter(e => e.getBoundingClientRect().right > document.querySelector('.graph').getBoundingClientRect().right).length", "0")
		v.fits("graph")
		v.does("goto: /docs", "click: A run waits for a person", "expect: webhook-signature")
		v.fits("reference")
	})
}
