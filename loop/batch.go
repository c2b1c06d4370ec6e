package loop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"webagent/browser"
	"webagent/fingerprint"
	"webagent/internal/safety/untrusted"
	"webagent/internal/text/tokens"
	"webagent/model"
)

// maxResultTokens bounds what any tool adds to the conversation.
const maxResultTokens = 4000

// batch runs the calls of one reply. Those that only read run together. Any other waits for all before it.
type batch struct {
	turn    *turn
	ctx     context.Context
	offered []tool
	// shown is the view that the reply was written for.
	shown string
	// takeOvers is how often a person had used the browser by then.
	takeOvers int64
	workers   sync.WaitGroup

	// These belong to the goroutine that reads the reply.
	calls   []*call
	barrier *call // The latest call that does more than read.
	replied bool
	said    string

	// These belong to whichever call is finishing. Calls finish in order.
	skip     string // Why the remaining calls do not run.
	failed   bool
	fatal    error
	claim    *claim
	trace    []fingerprint.Step
	verdicts []fingerprint.Verdict
}

type call struct {
	model.Call
	result   string
	failure  *ToolFailure
	skip     string // The batch's, as this call left it.
	finished chan struct{}
}

func (t *turn) startBatch(ctx context.Context, offered []tool) *batch {
	b := &batch{turn: t, ctx: ctx, offered: offered, shown: t.view.Text}
	if page, isReal := t.page.(*browser.Page); isReal {
		b.takeOvers = page.Remote().TakeOvers()
	}
	return b
}

func (b *batch) add(made model.Call) {
	c := &call{Call: made, finished: make(chan struct{})}
	b.announce(c, ToolPending)
	var previous *call
	if len(b.calls) > 0 {
		previous = b.calls[len(b.calls)-1]
	}
	b.calls = append(b.calls, c)
	at := slices.IndexFunc(b.offered, func(each tool) bool { return each.Name == made.Name })
	after := b.barrier
	if at < 0 || !b.offered[at].readOnly {
		after, b.barrier = previous, c
	}
	b.workers.Go(func() {
		defer close(c.finished)
		skip := after.wait()
		b.announce(c, ToolRunning)
		var e effect
		var err error
		if skip == "" {
			ctx, endSpan := b.startCallSpan(c)
			defer endSpan()
			e, err = b.execute(ctx, c, at)
		}
		previous.wait()
		b.finish(c, skip, e, err)
	})
}

func (c *call) wait() (skip string) {
	if c == nil {
		return ""
	}
	<-c.finished
	return c.skip
}

// wait returns once every call has ended, with the error that ends the turn, if one had any.
func (b *batch) wait() error {
	b.workers.Wait()
	return b.fatal
}

func (b *batch) execute(ctx context.Context, c *call, at int) (effect, error) {
	if err := context.Cause(ctx); err != nil {
		return effect{}, err
	}
	if err := b.checkPeople(ctx); err != nil {
		return effect{}, err
	}
	misuse := effect{step: fingerprint.Step{Kind: fingerprint.Act, Action: c.Name}}
	if at < 0 {
		var names []string
		for _, each := range b.offered {
			names = append(names, each.Name)
		}
		return misuse, mistake("There is no tool %s. The tools: %s.", untrusted.Quote(c.Name), strings.Join(names, ", "))
	}
	t, chosen := b.turn, b.offered[at]
	args, err := chosen.read(c.Arguments)
	if err != nil {
		return misuse, err
	}
	step := chosen.stepFor(t.page, args)
	if err := b.checkRepeat(&step, chosen.readOnly); err != nil {
		return effect{step: step}, err
	}
	if err := b.checkLadder(step, chosen.readOnly); err != nil {
		return effect{step: step}, err
	}
	if err := b.checkDialog(step, chosen.readOnly); err != nil {
		return effect{}, err
	}
	if err := t.session.breakers.check(chosen.Name); err != nil {
		return effect{step: step}, err
	}
	e, err := chosen.run(ctx, t, args)
	t.session.breakers.record(chosen.Name, err)
	step.Result, step.Waited, step.Progress, step.Confirmed = e.step.Result, e.step.Waited, e.step.Progress, e.step.Confirmed
	e.step = step
	if step.Target == "" && e.outcome != nil && e.outcome.Target.Ref != "" {
		// Clicks by position count by what they hit, not by the pixel.
		e.step.Target, e.step.Place = e.outcome.Target.String(), e.outcome.Target.Row
		if e.outcome.Target.Name != "" {
			e.step.Args = nil
		}
		if step.Action == "click" {
			t.hits[fmt.Sprint(step.Args)] = e.step
		}
	}
	return e, err
}

// checkPeople first asks about what the page has sent while the model was thinking, above all before done.
// It withholds a call that was chosen before one of those requests was lost, or before a person used the browser.
func (b *batch) checkPeople(ctx context.Context) error {
	page, isReal := b.turn.page.(*browser.Page)
	if !isReal {
		return nil
	}
	err := page.ReviewHeld(ctx)
	if lost, is := errors.AsType[*browser.ActionError](err); is {
		return mistake("This call has not run, because there is news since you chose it. %s", lost.Message)
	} else if err == nil && page.Remote().TakeOvers() != b.takeOvers {
		return mistake("Not done: a person has used the browser since you chose this. Look at the page first.")
	}
	return err
}

// errRefused marks a call that the ladder kept from running.
var errRefused = errors.New("refused")

// checkRepeat withholds a step that would make the same write a third time.
func (b *batch) checkRepeat(step *fingerprint.Step, readOnly bool) error {
	if readOnly || b.turn.settings.NoLoopDetection {
		return nil
	}
	named := *step
	if hit, known := b.turn.hits[fmt.Sprint(step.Args)]; known && step.Target == "" {
		named.Target, named.Place, named.Args = hit.Target, hit.Place, hit.Args
	}
	evidence := b.turn.detector.WouldRepeat(named)
	if evidence == "" || step.Action == "drag" || step.Action == "upload" {
		return nil
	}
	*step = named
	step.Withheld = true
	return errors.Join(errRefused, mistake("Refused: you %s. If the task needs it yet again, add again: true.", untrusted.Escape(evidence)))
}

// checkLadder refuses a step that is known to be fruitless, once the model has been told to change its strategy.
func (b *batch) checkLadder(step fingerprint.Step, readOnly bool) error {
	t := b.turn
	if readOnly || (step.Again && t.lastWrite.Write != "" && !t.lastWrite.Failed) || !t.planner.Refusing() || t.detector.Fruitless(fingerprint.Of(pageOf(t.view)), step) == "" {
		return nil
	}
	// The page may have moved on while the model was thinking.
	t.stale = true
	if err := t.refresh(b.ctx); err != nil {
		return err
	}
	if evidence := t.detector.Fruitless(fingerprint.Of(pageOf(t.view)), step); evidence != "" {
		return errors.Join(errRefused, mistake("Refused: you %s. Do something different.", untrusted.Escape(strings.TrimSuffix(evidence, "."))))
	}
	return nil
}

// checkDialog withholds an action that was chosen before a dialog opened. It would dismiss an alert that the model has not read.
func (b *batch) checkDialog(step fingerprint.Step, readOnly bool) error {
	if readOnly || step.Kind == "" || step.Kind == fingerprint.Think || slices.Contains([]string{"dialog", "note", "done"}, step.Action) {
		return nil
	}
	if view := b.turn.view; !view.Dialog || view.Text == b.shown {
		return nil
	}
	return mistake("Not done: a dialog has opened since you chose this. Read it first.")
}

func (b *batch) finish(c *call, skip string, e effect, err error) {
	t, state := b.turn, ToolFailed
	failure, forModel := errors.AsType[*ToolError](err)
	end, ended := errors.AsType[*ending](err)
	_, unapproved := errors.AsType[*unansweredError](err)
	switch {
	case skip != "":
		c.result = "Skipped: " + skip + "."
	case ended && end.status == Denied:
		c.result, b.skip, b.fatal, t.stale = "Not done: the user did not approve it.", "the run was stopped", err, true
	case forModel:
		c.result, b.failed, b.skip = "Error: "+failure.Message, true, "an earlier call in this reply failed"
		c.failure = &ToolFailure{Message: tokens.Shorten(t.page.Mask(failure.Message), maxResultTokens), Refused: errors.Is(err, errRefused)}
		if !c.failure.Refused {
			e.step.Error = failure.Message
		}
	case err != nil:
		c.result, b.skip = fmt.Sprintf("Stopped before it finished: %v. It may or may not have taken effect.", err), "the run was stopped"
		if unapproved {
			c.result = "Not done: the run was stopped before the user approved it."
		}
		t.stale = true
		if b.fatal == nil {
			b.fatal = err
		}
	default:
		c.result, state = e.text, ToolCompleted
		b.claim = e.claim
		if e.claim != nil {
			b.skip = "done was called before it"
		} else if e.outcome != nil && e.outcome.NewDocument {
			b.skip = "a new page was loaded. Look at it first"
		} else if e.outcome != nil && e.outcome.Missed {
			b.skip = "an earlier call in this reply did not have the effect that it asked for"
		}
	}
	if skip == "" && (err == nil || forModel) {
		b.heed(c, b.absorb(e))
	}
	c.result, c.skip = tokens.Shorten(t.page.Mask(c.result), maxResultTokens), b.skip
	b.announce(c, state)
}

// heed acts on a verdict at once, since the ladder speaks only when the whole reply has run.
func (b *batch) heed(c *call, v fingerprint.Verdict) {
	if b.turn.settings.NoLoopDetection || v.Level == fingerprint.Healthy || v.Progress || v.Pattern == fingerprint.Inaction {
		return
	}
	if v.Pattern == fingerprint.SameWrite && c.failure == nil {
		c.result += " That was the same request to the site as before."
	}
	// A nudge's weaker signs are no reason to drop the work that follows.
	if b.skip == "" && (v.Level > fingerprint.Suspect || v.Pattern == fingerprint.Repeat || v.Pattern == fingerprint.SameWrite) {
		b.skip = "the calls before it in this reply were going in circles"
	}
}

// absorb takes in what a call found out about the page, and returns the detector's verdict on it.
func (b *batch) absorb(e effect) fingerprint.Verdict {
	t := b.turn
	t.annotate(&e.step, e.outcome)
	t.stale = e.outcome == nil
	if !t.stale {
		t.view, t.result.Downloads = e.outcome.View, append(t.result.Downloads, e.outcome.Downloads...)
		t.keepShown()
	}
	t.witness(e)
	t.found = append(t.found, e.found...)
	if e.image != nil {
		t.screenshot = e.image
	}
	if e.step.Action == "note" && e.step.Asked {
		e.step.Kind = fingerprint.Think
	}
	if e.step.Kind == "" {
		return fingerprint.Verdict{}
	}
	return b.judge(e.step, e.outcome != nil)
}

// judge shows the detector a step, with the page if the step has just looked at it.
func (b *batch) judge(step fingerprint.Step, looked bool) fingerprint.Verdict {
	if looked {
		step.Page = new(pageOf(b.turn.view))
	}
	verdict := b.turn.detector.Observe(step)
	step.Page, step.Seen = nil, &verdict.Seen
	b.trace, b.verdicts = append(b.trace, step), append(b.verdicts, verdict)
	if verdict.Progress {
		b.turn.circling = ""
		b.turn.noteProgress(step)
	}
	return verdict
}

func (b *batch) announce(c *call, state ToolState) {
	arguments := json.RawMessage(c.Arguments)
	if !json.Valid(arguments) {
		arguments, _ = json.Marshal(c.Arguments)
	}
	b.turn.emit(Event{Kind: ToolChanged, Tool: &ToolCall{ID: c.ID, Name: c.Name, Arguments: arguments, State: state, Result: c.result, Failure: c.failure}})
}

func (b *batch) made() (made []model.Call) {
	for _, c := range b.calls {
		made = append(made, c.Call)
	}
	return made
}

func (b *batch) results() (results []model.Message) {
	for _, c := range b.calls {
		results = append(results, model.Message{Role: model.ToolResult, CallID: c.ID, Text: c.result})
	}
	return results
}
