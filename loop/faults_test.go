package loop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"webagent/internal/testkit/testsite"
	"webagent/model"
)

func TestRetriesThenTheFallbackThenTheUser(t *testing.T) {
	outage := slices.Repeat([]reply{fails(model.Transient)}, 4)
	r := newRig(t, stepper, Config{}, slices.Concat(outage[:3], []reply{click("More")}, outage)...)
	holds(t, r.ends(Errored, 1).Reason, "it broke", "--fallback-model")
	holds(t, fmt.Sprint(r.next(Retrying).Text, r.next(Retrying).Text, r.next(Retrying).Text), "in 2ms", "in 4ms", "in 8ms")

	fallback := &script{t: t, replies: slices.Concat([]reply{click("More")}, outage, []reply{done})}
	r = newRig(t, stepper, Config{Fallback: fallback, Settings: Settings{AskToRetry: true}}, append(outage, done)...)
	r.submit(r.task())
	r.submit(Answer{ID: r.next(QuestionPut).Pending.ID, Approve: true})
	if result := r.next(RunEnded).Result; result.Status != Succeeded || len(r.requests) != 4 {
		t.Errorf("got %+v", result)
	}
	r.ends(Succeeded, 1) // The next turn tries the first model again.
}

func TestAServersOwnPauseIsHonoured(t *testing.T) {
	asksFor := func(pause time.Duration) reply {
		return func(asked) (model.Reply, error) {
			return model.Reply{}, &model.Error{Cause: model.Transient, RetryAfter: pause}
		}
	}
	r := newRig(t, stepper, Config{}, asksFor(33*time.Millisecond), asksFor(time.Hour))
	holds(t, r.ends(Errored, 0).Reason+r.next(Retrying).Text, "pause of 1h", "in 33ms")
}

func TestACallRunsWhileTheReplyStreamsAndNeverTwice(t *testing.T) {
	var r *rig
	r = newRig(t, stepper, Config{}, func(a asked) (model.Reply, error) {
		made, _ := click("More")(a)
		for r.next(ToolChanged).Tool.State != ToolCompleted {
		}
		return made, &model.Error{Cause: model.Transient, Message: "it broke"}
	}, done)
	r.ends(Succeeded, 2)
	r.reported("2")
	holds(t, r.requests[1].whole(), `Clicked button "More"`)
}

func TestReadsRunTogetherAndChangesInOrder(t *testing.T) {
	var met sync.WaitGroup
	met.Add(2)
	var r *rig
	count := func(context.Context) (string, error) { return fmt.Sprint("saw ", len(r.site.Reports())), nil }
	meet := ownTool("meet", true, func(ctx context.Context) (string, error) {
		met.Done()
		met.Wait()
		return count(ctx)
	})
	more := `click {"ref":"<More>"}`
	r = newRig(t, stepper, Config{Tools: []Tool{meet, ownTool("count", true, count)}}, calls(more, "meet", `find {"text":"Guests"}`, "read", "meet", more, "count"), done)
	r.ends(Succeeded, 2)
	var results []string
	for _, m := range r.requests[1].Messages[3:10] {
		results = append(results, m.Text)
	}
	holds(t, fmt.Sprint(results[1], results[2], results[4], results[6]), "saw 11 match:\nGuests: 2saw 1saw 2")
}

func TestOwnTools(t *testing.T) {
	lookup := Tool{Name: "lookup", Schema: json.RawMessage(`{"type":"object","required":["id"]}`), Run: func(_ context.Context, arguments json.RawMessage) (string, error) {
		return "", errors.New("database down: " + string(arguments))
	}}
	r := newRig(t, stepper, Config{Tools: []Tool{lookup}}, calls("lookup"), calls(`lookup {"id":7}`))
	holds(t, r.ends(Errored, 2).Reason, `database down: {"id":7}`)
	holds(t, r.requests[1].whole(), "missing property 'id'")
	lookup.Name = "click"
	if checkTools([]Tool{lookup}) == nil {
		t.Error("a tool may take a built-in one's name")
	}
}

func TestTheBreakerRestsAToolThatKeepsFailing(t *testing.T) {
	runs := 0
	flaky := ownTool("flaky", false, func(context.Context) (string, error) {
		runs++
		return "", &ToolError{Message: "no route", Broken: true}
	})
	r := newRig(t, stepper, Config{Tools: []Tool{flaky}, Settings: Settings{NoLoopDetection: true}}, append(slices.Repeat([]reply{calls("flaky")}, 5), done)...)
	r.ends(Succeeded, 6)
	holds(t, r.requests[5].whole(), "switched off")
	if runs != 3 || len(r.requests[5].Tools) != len(r.requests[0].Tools) {
		t.Errorf("it ran %d times", runs)
	}
	synctest.Test(t, func(t *testing.T) {
		var b breakers
		for range 5 {
			b.record("mine", mistake("the model's fault"))
			b.record("flaky", &ToolError{Broken: true})
		}
		open := b.check("flaky")
		<-time.After(breakerPause)
		if open == nil || b.check("mine") != nil || b.check("flaky") != nil {
			t.Error("the breaker did not open and close")
		}
	})
}

var logbook = testsite.Pages{"/": func(r *http.Request) string {
	return "<a href='?n=x" + r.FormValue("n") + "'>Next</a>" + testsite.Repeat(100, "<p>Entry %d of log "+r.FormValue("n")+", wind fair</p>")
}}

// reader pages through the logbook, and answers a request without tools with summary.
func reader(pages int, summary reply) []reply {
	return slices.Repeat([]reply{func(a asked) (model.Reply, error) {
		if len(a.Tools) == 0 {
			return summary(a)
		}
		pages--
		if pages < 0 {
			return done(a)
		}
		return calls(fmt.Sprintf(`note {"text":"fact %d."}`, pages), `plan_update {"steps":["Read the log"]}`, "read", `click {"ref":"<Next>"}`)(a)
	}}, 99)
}

func TestCompactionKeepsWhatMatters(t *testing.T) {
	for name, summary := range map[string]reply{"Read so far.": talks("Read so far."), "call: note": fails(model.Rejected)} {
		hooks := Hooks{
			BeforeModel:      func(_ context.Context, m Moment) (string, error) { return fmt.Sprint("Hook at step ", m.Step), nil },
			BeforeCompaction: func(context.Context, Moment) (string, error) { return "Mind the tide", nil },
		}
		r := newRig(t, logbook, Config{Hooks: hooks, Settings: Settings{ContextWindow: 7000}}, reader(16, summary)...)
		r.ends(Succeeded, 17)
		var lasts string
		for _, a := range r.requests {
			lasts += a.last()
			if requestSize(a.Request) > 7000 {
				t.Fatalf("a request has %d tokens", requestSize(a.Request))
			}
		}
		final := r.requests[len(r.requests)-1]
		holds(t, final.whole(), "Today is", "Seat the guests.", "- fact 15.", "fact 0.", "Read the log", "Entry 99 of log xxxxxxxxxxxxxxx,", name, "Hook at step 17", "!Hook at step 16")
		holds(t, lasts, "Mind the tide")
		if first := r.next(Compacted).Compaction; first.After >= first.Before || first.Summarised > 0 {
			t.Errorf("the first compaction should only trim: %+v", first)
		}
	}
}

func TestCompactionAfterTheServerRefuses(t *testing.T) {
	inner := reader(8, talks("Read so far."))[0]
	refusals := 0
	r := newRig(t, logbook, Config{}, slices.Repeat([]reply{func(a asked) (model.Reply, error) {
		if requestSize(a.Request) > 8000 {
			refusals++
			return fails(model.Overflow)(a)
		}
		return inner(a)
	}}, 40)...)
	r.ends(Succeeded, 9)
	if refusals != 1 {
		t.Errorf("the server had to refuse %d times", refusals)
	}
	r = newRig(t, stepper, Config{}, slices.Repeat([]reply{fails(model.Overflow)}, 9)...)
	holds(t, r.ends(Errored, 0).Reason, "--context-window")
}
