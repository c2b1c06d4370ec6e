package loop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"webagent/model"
)

// gate is a reply that waits to be let through, or for its request to be cancelled.
type gate struct{ reached, open chan struct{} }

func newGate() gate { return gate{make(chan struct{}), make(chan struct{})} }

func (g gate) before(then reply) reply {
	return func(a asked) (model.Reply, error) {
		close(g.reached)
		select {
		case <-g.open:
			return then(a)
		case <-a.ctx.Done():
			return model.Reply{}, context.Cause(a.ctx)
		}
	}
}

func TestTurnsRunInOrderAndShareTheBrowserAndTheConversation(t *testing.T) {
	g := newGate()
	r := newRig(t, stepper, Config{}, g.before(click("More")), done, click("More"), done)
	r.submit(r.task())
	<-g.reached
	r.submit(Settings{MaxSteps: 1, Flash: true})
	r.submit(Task{Text: "One more.", ID: "second"})
	close(g.open)
	first, second := r.next(RunEnded).Result, r.next(RunEnded).Result
	if first.Steps != 2 || len(first.Guidance) > 0 || second.ID != "second" || guidanceOf(*second) != "1:last_call" || len(first.TraceID) != 32 || first.TraceID == second.TraceID {
		t.Errorf("got %+v and %+v", first, second)
	}
	r.reported("2", "3")
	holds(t, r.requests[2].whole(), systemPrompt, "Seat the guests.", "finished", "One more.", "Guests: 2")
}

func TestSessionsRunSideBySide(t *testing.T) {
	var both, runs sync.WaitGroup
	both.Add(2)
	meet := func(a asked) (model.Reply, error) {
		both.Done()
		both.Wait()
		return click("More")(a)
	}
	for _, r := range []*rig{newRig(t, stepper, Config{}, meet, done), newRig(t, stepper, Config{}, meet, done)} {
		runs.Go(func() {
			_, _ = r.Run(t.Context(), r.task())
			r.reported("2")
		})
	}
	runs.Wait()
}

func TestInputJoinsTheHistory(t *testing.T) {
	g := newGate()
	r := newRig(t, stepper, Config{}, g.before(done), click("More"), done)
	r.submit(r.task())
	<-g.reached
	r.submit(Input{"Make it two."})
	close(g.open)
	if result := r.next(RunEnded).Result; result.Steps != 3 {
		t.Errorf("the model finished without seeing the input: %+v", result)
	}
	history := r.requests[2]
	history.Messages = history.Messages[:len(history.Messages)-1]
	holds(t, history.whole(), "The user adds: Make it two.")
	for submission, want := range map[Submission]error{Input{"Late."}: ErrIdle, Interrupt{}: ErrIdle, Answer{ID: "x"}: ErrNoQuestion} {
		if err := r.Submit(submission); !errors.Is(err, want) {
			t.Errorf("%T: got %v", submission, err)
		}
	}
}

func TestAnInterruptLeavesTheSessionUsable(t *testing.T) {
	g := newGate()
	for name, c := range map[string]struct {
		first   reply
		reached func(*rig)
	}{
		"in the stream": {g.before(done), func(*rig) { <-g.reached }},
		"in an action":  {calls(`wait {"seconds":100}`, `click {"ref":"<More>"}`), func(r *rig) { r.until(ModelReplied) }},
		"in a question": {calls(`ask {"question":"Who?"}`), func(r *rig) { r.until(QuestionPut) }},
		"in a pause": {func(asked) (model.Reply, error) {
			return model.Reply{}, &model.Error{Cause: model.Transient, RetryAfter: time.Minute}
		}, func(r *rig) { r.until(Retrying) }},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, stepper, Config{Settings: Settings{Ask: true}}, c.first, click("More"), done)
			r.submit(r.task())
			c.reached(r)
			r.submit(Interrupt{})
			if result := r.next(RunEnded).Result; result.Status != Cancelled {
				t.Fatalf("got %+v", result)
			}
			r.ends(Succeeded, 2, Task{Text: "Go on."})
			r.reported("2")
		})
	}
}

func TestAskWaitsForItsOwnAnswer(t *testing.T) {
	r := newRig(t, stepper, Config{Settings: Settings{Ask: true}}, calls(`ask {"question":"Which code?"}`), done)
	r.submit(r.task())
	pending := r.next(QuestionPut).Pending
	if r.Submit(Answer{ID: "other", Text: "1"}) == nil || pending.Question != "Which code?" {
		t.Errorf("got %+v, or a stray answer was taken", pending)
	}
	r.submit(Answer{ID: pending.ID, Text: "4071"})
	r.until(RunEnded)
	holds(t, r.requests[1].whole(), "The user answers: 4071", "!"+pending.ID)
}

func TestQueuesAreBoundedAndCloseEndsEveryTurn(t *testing.T) {
	g := newGate()
	r := newRig(t, stepper, Config{}, g.before(done))
	for range 1 + maxQueuedTasks {
		r.submit(r.task())
	}
	<-g.reached
	for _, task := range []Task{r.task(), {Text: " "}, {Text: strings.Repeat("x", 1<<17)}} {
		if r.Submit(task) == nil {
			t.Errorf("a task of %d bytes was accepted", len(task.Text))
		}
	}
	r.Close()
	cancelled := 0
	for event := range r.listener.Events() {
		if event.Kind == RunEnded && event.Result.Status == Cancelled {
			cancelled++
		}
	}
	if cancelled != 1+maxQueuedTasks || !errors.Is(r.Submit(r.task()), ErrClosed) {
		t.Errorf("%d turns were cancelled", cancelled)
	}
}

func TestACancelledTaskLeavesTheQueueAtOnce(t *testing.T) {
	r := newRig(t, stepper, Config{}, newGate().before(done))
	r.submit(r.task())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if result, err := r.Run(ctx, r.task()); result.Status != Cancelled {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestAListenerThatReadsLateMissesOnlyDeltas(t *testing.T) {
	r := newRig(t, stepper, Config{}, func(a asked) (model.Reply, error) {
		for range 500 {
			a.stream(model.Chunk{Text: "Words. "})
		}
		return calls(`click {"ref":"<More>"}`, `click {"ref":"e99"}`, "back")(a)
	}, done)
	result := r.ends(Succeeded, 2)
	states, kinds := map[string]string{}, map[EventKind]int{}
	for _, event := range r.until(RunEnded) {
		kinds[event.Kind]++
		if event.Kind == ToolChanged {
			states[event.Tool.Name+string(event.Tool.Arguments)] += string(event.Tool.State) + " "
		}
		if event.Run != result.ID || event.TraceID != result.TraceID {
			t.Fatalf("got %+v", event)
		}
	}
	holds(t, fmt.Sprint(states), `"e1"}:pending running completed`, `"e99"}:pending running error`, "back{}:pending running error")
	if kinds[TextDelta] == 0 || kinds[TextDelta] > deltaBacklog || kinds[StepStarted] != 2 || kinds[ModelReplied] != 2 {
		t.Errorf("got %v", kinds)
	}
}

func TestAListenerThatNeverReadsIsDropped(t *testing.T) {
	l := newListener()
	for l.offer(Event{Kind: ToolChanged}) {
	}
	if len(l.queue) != maxBacklog || !errors.Is(l.Err(), ErrBacklog) {
		t.Errorf("%d events, %v", len(l.queue), l.Err())
	}
}

func TestDeltasAreFlushedAtASentenceAParagraphOrTheTimer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		flushed := make(chan string, 9)
		d := &deltas{emit: func(text string) { flushed <- text }}
		for _, token := range []string{"It", " is 4", ".5.", " Next", " line\nThen", " silence"} {
			d.add(token)
		}
		if got := []string{<-flushed, <-flushed, <-flushed}; !slices.Equal(got, []string{"It is 4.5. ", "Next line\n", "Then silence"}) {
			t.Errorf("got %q", got)
		}
	})
}

// counting is a context that never ends, and counts the functions that wait for it to.
type counting struct {
	context.Context
	never   chan struct{}
	waiting atomic.Int32
}

func (c *counting) Done() <-chan struct{} { return c.never }

func (c *counting) AfterFunc(func()) (stop func() bool) {
	c.waiting.Add(1)
	return func() bool { return c.waiting.Add(-1) >= 0 }
}

func TestALongLivedContextKeepsNoQueuedTask(t *testing.T) {
	release := make(chan struct{})
	r := newRig(t, stepper, Config{}, func(a asked) (model.Reply, error) { <-release; return done(a) }, done)
	r.submit(r.task())
	lasting := &counting{Context: context.Background(), never: make(chan struct{})}
	r.Session.mu.Lock()
	queued, err := r.enqueue(lasting, r.task())
	r.Session.mu.Unlock()
	if err != nil {
		t.Fatal(err)
	}
	close(release)
	<-queued.done
	if left := lasting.waiting.Load(); left != 0 {
		t.Errorf("%d functions still wait on the caller's context", left)
	}
}

func TestEventsCarryTheirFactsAsValues(t *testing.T) {
	dead := click("Dead")
	r := newRig(t, stepper, Config{}, calls(`click {"ref":"e9"}`, `note {"text":"skipped"}`), dead, dead, dead, dead, dead, done)
	r.submit(r.task())
	var failures []string
	for _, e := range r.until(RunEnded) {
		if e.Kind == StepStarted && e.Title != "Test" {
			t.Errorf("step %d is on %q", e.Step, e.Title)
		}
		if e.Kind == ToolChanged && e.Tool.Failure != nil {
			failures = append(failures, fmt.Sprint(e.Tool.Failure.Refused, " ", e.Tool.Failure.Message[:8]))
		}
	}
	holds(t, failures, "[false There is true Refused:]")
}
