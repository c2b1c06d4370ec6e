package loop

import (
	"net/http"
	"testing"

	"webagent/browser"
	"webagent/internal/testkit/testchrome"
	"webagent/internal/testkit/testsite"
)

func TestWhatWaitsForAYesIsNotDoneWhenTheRunEnds(t *testing.T) {
	for name, c := range map[string]struct {
		options browser.PageOptions
		want    Status
	}{
		"a click is cancelled": {browser.PageOptions{Approve: []string{"Pay"}}, Cancelled},
		"a write is cancelled": {browser.PageOptions{ApproveWrites: true}, Cancelled},
		"a write is denied":    {browser.PageOptions{ApproveWrites: true}, Denied},
	} {
		t.Run(name, func(t *testing.T) {
			page, err := testchrome.Shared(t).NewPage(t.Context(), c.options)
			if err != nil {
				t.Fatal(err)
			}
			site := testsite.Pages{"/": `<form method=post action=/order><button>Pay</button>`, "/order": func(*http.Request) string {
				t.Error("the order was sent")
				return ""
			}}
			r := newRig(t, site, Config{Page: page}, click("Pay"))
			r.submit(r.task())
			if pending := r.next(QuestionPut).Pending; c.want == Denied {
				r.submit(Answer{ID: pending.ID})
			} else {
				r.submit(Interrupt{})
			}
			holds(t, r.next(ToolChanged).Tool.Result, "Not done", "!may or may not")
			if result := r.next(RunEnded).Result; result.Status != c.want {
				t.Errorf("got %s (%s), want %s", result.Status, result.Reason, c.want)
			}
		})
	}
}

func TestACallChosenBeforeAnAlertIsNotDone(t *testing.T) {
	r := newRig(t, `<button onclick="alert('Price changed')">Update</button><button onclick="report('bought')">Buy</button>`, Config{},
		calls(`click {"ref":"<Update>"}`, `click {"ref":"<Buy>"}`), done)
	r.ends(Succeeded, 2)
	r.reported()
	holds(t, r.requests[1].whole(), "Price changed", "a dialog has opened")
}
