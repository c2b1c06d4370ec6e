package loop

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.opentelemetry.io/otel/trace"

	"webagent/browser"
	"webagent/fingerprint"
	"webagent/internal/safety/urlpassword"
	"webagent/internal/text/schemas"
	"webagent/loop/internal/guided"
	"webagent/model"
	"webagent/planner"
)

// turn is one task being carried out. It has three stages: context, inference and response.
type turn struct {
	session  *Session
	job      *job
	settings Settings
	page     page
	model    model.Model
	tools    []tool
	schema   *jsonschema.Schema
	planner  *planner.Planner
	detector *fingerprint.Detector
	began    time.Time
	result   Result
	// spending guards result.Usage while calls run.
	spending sync.Mutex

	// step is the number of the step under way. It changes only while no call runs.
	step int
	// view is the latest look at the page, and stale says that time has passed since.
	view  browser.View
	stale bool
	// These go into the next request's last message, and no further.
	due        []planner.Guidance
	screenshot []byte
	// sentPage is the last message of the latest request, if it is to stay in the conversation.
	sentPage *keptPage
	stepSpan trace.Span
	// limit is a request size that the server has refused, less a margin, or 0.
	limit int
	// inputs are what the user has added to the task.
	inputs []string
	guide  guided.Guide
	// found are the elements that the latest step came upon with find.
	found []browser.Element
	// contradicted is set once Verify has sent a claim of success back.
	contradicted bool
	// warned is set once a failed write has.
	warned             bool
	fellBack, rescuing bool
	entries            entries
	lastWrite          fingerprint.Effect
	// missed is the last action in words, if it did not have its effect.
	missed string
	// failedLast is the same, if it gave an error.
	failedLast string
	// circling is the evidence of the latest rung of the ladder, until there is progress.
	circling string
	// achieved says that the site has accepted a write, or given a file.
	achieved bool
	visited  map[string]bool
	// hits has what the latest click at each point came down on.
	hits map[string]fingerprint.Step
	// footholds are the addresses of the latest pages that were progress.
	footholds []string
}

func newTurn(s *Session, j *job, settings Settings) *turn {
	schema, _ := schemas.Compile(settings.Schema) // Checked when the settings were submitted.
	return &turn{
		session: s, job: j, settings: settings, page: s.page, model: s.config.Model, schema: schema,
		tools:   toolsFor(settings, s),
		planner: planner.New(planner.Config{MaxSteps: settings.MaxSteps, Flash: settings.Flash}),
		began:   time.Now(),
		visited: map[string]bool{},
		hits:    map[string]fingerprint.Step{},
		result:  Result{Version: FormatVersion, ID: j.task.ID, TraceID: j.task.TraceID, Guidance: []planner.Guidance{}},
	}
}

func (t *turn) run(ctx context.Context) (result Result) {
	ctx, endSpan := t.startRunSpan(ctx)
	defer func() { t.endStepSpan(); endSpan(result) }()
	ctx = context.WithValue(browser.WithOnce(browser.WithApprover(ctx, t.approveAction), t.settings.Once), turnKey{}, t)
	t.emit(Event{Kind: RunStarted, Text: urlpassword.Mask(t.job.task.Text)})
	defer t.prefill(ctx)()
	var end *ending
	var failure error
	if err := t.buildContext(ctx); err != nil {
		failure = &ContextError{err}
	} else if end, err = t.infer(ctx); err != nil {
		failure = &InferenceError{err}
	}
	return t.respond(ctx, end, failure)
}

// buildContext opens the start page and adds the task to the conversation.
func (t *turn) buildContext(ctx context.Context) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	trouble := ""
	if address := t.job.task.URL; address == "" {
		t.stale = true
	} else {
		outcome, err := t.page.Navigate(ctx, address)
		t.view, t.result.Downloads = outcome.View, outcome.Downloads
		if err := startFailure(err); err != nil {
			return err
		}
		trouble = startTrouble(outcome, err)
	}
	if err := t.refresh(ctx); err != nil {
		return err
	}
	start := t.startDetector()
	t.keepShown()
	t.noteProgress(fingerprint.Step{})
	t.session.conversation.beginTask(taskMessage(t.job.task.Text, t.settings, t.page) + trouble)
	t.emit(Event{Kind: PageOpened, URL: t.view.URL, State: start, Detection: &t.settings.Detection})
	return nil
}

func (t *turn) startDetector() fingerprint.Fingerprint {
	start := fingerprint.Of(pageOf(t.view))
	t.detector = fingerprint.New(t.settings.Detection, start)
	t.detector.Begin(pageOf(t.view))
	return start
}

// startFailure returns what ends a turn whose start page failed to open. A frozen page is left for the model to deal with.
func startFailure(err error) error {
	refusal, ok := errors.AsType[*browser.ActionError](err)
	switch {
	case !ok:
		return err
	case refusal.Cause == browser.Frozen:
		return nil
	case refusal.Unwrap() != nil:
		return fmt.Errorf("The start URL leads to an address which was refused: %w", refusal.Unwrap()) //nolint:staticcheck // A result's reason, like the browser's.
	}
	return fmt.Errorf("%w Check the start URL", err)
}

// startTrouble tells the model what went wrong with a start page that is still worth looking at.
func startTrouble(opened browser.Outcome, err error) string {
	switch {
	case err != nil:
		return "\n\nOpening the start URL: " + err.Error()
	case len(opened.Problems) > 0 || len(opened.Downloads) > 0 || opened.Loading || !opened.Changed && opened.View.URL == "about:blank":
		return "\n\nOpening the start URL: " + opened.Summary
	}
	return ""
}

// respond settles the status and saves the result. The session publishes it.
func (t *turn) respond(ctx context.Context, end *ending, failure error) Result {
	t.joinInputs(true)
	r := &t.result
	if stopped, ok := errors.AsType[*ending](failure); ok {
		end = stopped
	} else if refusal, ok := errors.AsType[*model.Error](failure); ok && refusal.Cause == model.Refused {
		end = &ending{Failed, t.page.Mask(refusal.Message)}
	} else if failure != nil && ctx.Err() != nil && !errors.Is(failure, browser.ErrClosed) {
		end = &ending{Cancelled, "it was interrupted"}
	}
	if end != nil {
		r.Status, r.Reason = end.status, end.reason
	} else {
		r.Status, r.Reason, r.Err = Errored, t.page.Mask(strings.TrimSuffix(failure.Error(), ".")), failure
	}
	r.FinalURL, r.Plan, r.Seconds = t.view.URL, t.planner.Plan(), time.Since(t.began).Round(time.Millisecond).Seconds()
	if save := t.session.config.Hooks.Save; save != nil {
		if err := save(context.WithoutCancel(ctx), *r); err != nil {
			r.Err = &ResponseError{err}
			r.Status, r.Reason = Errored, r.Err.Error()
		}
	}
	return *r
}

func (t *turn) refresh(ctx context.Context) error {
	if !t.stale {
		return nil
	}
	view, err := t.page.Observe(ctx)
	if err == nil {
		t.view, t.stale = view, false
		t.keepShown()
	}
	return err
}

func pageOf(view browser.View) fingerprint.Page {
	return fingerprint.Page{URL: view.URL, Text: view.Content, Notices: view.Notices, Controls: view.Controls, Look: view.Look, Status: view.Status}
}

func (t *turn) stamp(event Event) Event {
	event.Version, event.Time, event.Run, event.TraceID = FormatVersion, time.Now().UTC(), t.result.ID, t.result.TraceID
	if event.Step == 0 {
		event.Step = t.step
	}
	return event
}

func (t *turn) emit(event Event) { t.session.publish(t.stamp(event)) }

// joinInputs moves what the user has sent into the conversation. With seal, no more is accepted.
func (t *turn) joinInputs(seal bool) {
	s := t.session
	s.mu.Lock()
	inputs := t.job.inputs
	t.job.inputs, t.job.sealed = nil, seal
	s.mu.Unlock()
	for _, text := range inputs {
		t.inputs = append(t.inputs, "The user adds: "+text)
		s.conversation.addInput(t.inputs[len(t.inputs)-1])
		t.emit(Event{Kind: InputJoined, Text: text})
	}
}

// seal refuses further input, unless some has arrived that the model has not seen.
func (t *turn) seal() bool {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	t.job.sealed = len(t.job.inputs) == 0
	return t.job.sealed
}

// ask puts a question to the user and waits for the answer.
func (t *turn) ask(ctx context.Context, text string, yesOrNo bool) (Answer, error) {
	s, q := t.session, &question{Pending{ID: newID(), Question: text, YesOrNo: yesOrNo}, make(chan Answer, 1)}
	s.mu.Lock()
	t.job.question = q
	s.offer(t.stamp(Event{Kind: QuestionPut, Pending: &q.Pending}))
	s.mu.Unlock()
	select {
	case answer := <-q.answer:
		t.emit(Event{Kind: Resumed})
		return answer, nil
	case <-ctx.Done():
		s.mu.Lock()
		defer s.mu.Unlock()
		t.job.question = nil
		return Answer{}, context.Cause(ctx)
	}
}

// approve holds an action for a person's yes. Anything else ends the turn.
func (t *turn) approve(ctx context.Context, question string) error {
	limit := t.settings.ApprovalTimeout
	ctx, cancel := context.WithTimeoutCause(ctx, limit, &ending{Denied, fmt.Sprintf("nobody answered in %s: %s", limit, question)})
	defer cancel()
	answer, err := t.ask(ctx, question, true)
	if err == nil && !answer.Approve {
		return &ending{Denied, "the answer was no: " + question}
	}
	return err
}

// unansweredError ended the wait for a yes, so what waited is known not to have happened.
type unansweredError struct{ error }

func (e *unansweredError) Unwrap() error { return e.error }

func (t *turn) approveAction(ctx context.Context, question string) error {
	if err := t.approve(ctx, question); err != nil {
		return &unansweredError{err}
	}
	return nil
}
