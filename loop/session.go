// Package loop runs an agent: it asks a model what to do, does it in a browser, and watches for circles.
//
// A Session owns a page and a conversation, and runs one task at a time as a turn. Front ends
// send it submissions and read its events.
package loop

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"webagent/internal/process/tracing"
)

const (
	maxQueuedTasks  = 64
	maxQueuedInputs = 64
	maxTextBytes    = 64 << 10
)

// Errors from Submit and Run.
var (
	ErrClosed     = errors.New("the session is closed")
	ErrQueueFull  = errors.New("too much is waiting in this session: try again when some of it is done")
	ErrIdle       = errors.New("no task is running")
	ErrNoQuestion = errors.New("no question with that id is waiting for an answer")
)

// Submission is something sent to a session: a Task, an Input, an Interrupt, an Answer, or Settings for the turns that have not begun.
// Only the first two ever reach the model.
type Submission interface{ submitTo(s *Session) error }

// Task starts a turn when those before it have ended.
type Task struct {
	// Text says what to do.
	Text string
	// URL is opened first. Without one the turn begins where the last one ended.
	URL string
	// ID and TraceID name the turn in its result and events. They are made up if empty.
	ID, TraceID string
	// Verify checks a claim of success. The first error that it returns goes back to the model, and a second fails the turn.
	Verify func(context.Context) error
}

// Input is something more from the user, for the running turn. It joins the conversation before the next step.
type Input struct{ Text string }

// Interrupt ends the running turn as Cancelled. The session stays usable.
type Interrupt struct{}

// Answer answers a Pending question.
type Answer struct {
	ID      string
	Text    string
	Approve bool
}

// Session is safe for concurrent use.
type Session struct {
	config  Config
	page    page
	workers sync.WaitGroup
	// Only the running turn touches these.
	conversation conversation
	// shown outlasts a turn, as the conversation does.
	shown    shown
	breakers breakers

	mu        sync.Mutex
	settings  Settings
	queue     []*job
	running   *job
	listeners []*Listener
	closed    bool
}

// job is a task on its way through the session. Session.mu guards the fields after done.
type job struct {
	task   Task
	ctx    context.Context
	cancel context.CancelCauseFunc
	result Result
	done   chan struct{}

	inputs   []string
	sealed   bool // It is ending, and takes no more input.
	question *question
}

type question struct {
	Pending
	answer chan Answer
}

// NewSession checks the configuration. It starts nothing until it gets a task.
func NewSession(config Config) (*Session, error) {
	if config.Model == nil || config.Page == nil {
		return nil, errors.New("a session needs a model and a page")
	}
	return newSession(config, config.Page)
}

func newSession(config Config, p page) (*Session, error) {
	if err := errors.Join(config.Settings.Validate(), checkTools(config.Tools)); err != nil {
		return nil, err
	}
	config.Tools = slices.Clone(config.Tools)
	return &Session{config: config, page: p, settings: config.Settings.frozen(), conversation: newConversation(config.Instructions, config.Earlier)}, nil
}

// Submit hands something to the session and returns at once.
func (s *Session) Submit(submission Submission) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return ErrClosed
	}
	return submission.submitTo(s)
}

// Run submits a task and waits for its result. Cancelling ctx interrupts it.
// The error says why the task was not accepted; all else is in the Result.
func (s *Session) Run(ctx context.Context, task Task) (Result, error) {
	s.mu.Lock()
	j, err := s.enqueue(ctx, task)
	s.mu.Unlock()
	if err != nil {
		return Result{}, err
	}
	<-j.done
	return j.result, nil
}

// Close cancels the running and queued turns, waits for them to end, and closes the listeners.
func (s *Session) Close() {
	s.mu.Lock()
	s.closed = true
	for _, j := range append(slices.Clone(s.queue), s.running) {
		if j != nil {
			j.cancel(&ending{Cancelled, "the session was closed"})
		}
	}
	s.mu.Unlock()
	s.workers.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, l := range s.listeners {
		l.Close()
	}
}

func checkText(what, text string) error {
	if strings.TrimSpace(text) == "" {
		return fmt.Errorf("the %s is empty: say what to do", what)
	}
	if len(text) > maxTextBytes {
		return fmt.Errorf("the %s is over 64 KiB: shorten it", what)
	}
	return nil
}

// The methods from here to withdraw run under mu.

func (t Task) submitTo(s *Session) error {
	_, err := s.enqueue(context.Background(), t)
	return err
}

func (s *Session) enqueue(ctx context.Context, task Task) (*job, error) {
	switch err := checkText("task", task.Text); {
	case s.closed:
		return nil, ErrClosed
	case err != nil:
		return nil, err
	case len(s.queue) >= maxQueuedTasks:
		return nil, ErrQueueFull
	}
	trace := make([]byte, 16)
	_, _ = rand.Read(trace)
	task.ID, task.TraceID = cmp.Or(task.ID, "run_"+newID()), cmp.Or(task.TraceID, tracing.ID(ctx), fmt.Sprintf("%x", trace))
	task.Text = s.page.Mask(task.Text)
	j := &job{task: task, done: make(chan struct{})}
	j.ctx, j.cancel = context.WithCancelCause(ctx)
	if s.running != nil {
		s.queue = append(s.queue, j)
		// The job's own context always ends with the job, so a caller's long-lived one is left holding nothing.
		context.AfterFunc(j.ctx, func() { s.withdraw(j) })
		return j, nil
	}
	s.running = j
	settings := s.settings
	s.workers.Go(func() { s.work(j, settings) })
	return j, nil
}

func newID() string { return strings.ToLower(rand.Text()[:16]) }

func (i Input) submitTo(s *Session) error {
	switch err := checkText("input", i.Text); {
	case err != nil:
		return err
	case s.running == nil || s.running.sealed:
		return ErrIdle
	case len(s.running.inputs) >= maxQueuedInputs:
		return ErrQueueFull
	}
	s.running.inputs = append(s.running.inputs, s.page.Mask(i.Text))
	return nil
}

func (Interrupt) submitTo(s *Session) error {
	if s.running == nil {
		return ErrIdle
	}
	s.running.cancel(context.Canceled)
	return nil
}

func (a Answer) submitTo(s *Session) error {
	if s.running == nil || s.running.question == nil || s.running.question.ID != a.ID {
		return ErrNoQuestion
	}
	if len(a.Text) > maxTextBytes {
		return checkText("answer", a.Text)
	}
	a.Text = s.page.Mask(a.Text)
	s.running.question.answer <- a
	s.running.question = nil
	return nil
}

func (settings Settings) submitTo(s *Session) error {
	if err := settings.Validate(); err != nil {
		return err
	}
	s.settings = settings.frozen()
	return nil
}

// withdraw ends a cancelled task that is still queued, without waiting for those before it.
func (s *Session) withdraw(j *job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(s.queue, j); i >= 0 {
		s.queue = slices.Delete(s.queue, i, i+1)
		t := newTurn(s, j, s.settings)
		j.result = t.result
		j.result.Status, j.result.Reason, j.result.Plan = Cancelled, "it was cancelled before it began", t.planner.Plan()
		s.offer(t.stamp(Event{Kind: RunEnded, Result: &j.result}))
		close(j.done)
	}
}

// work runs turns until the queue is empty.
func (s *Session) work(j *job, settings Settings) {
	for j != nil {
		t := newTurn(s, j, settings)
		j.result = t.run(j.ctx)
		j.cancel(nil)
		ended := j
		// The session moves on in the same breath, so that whoever hears of the end finds it free.
		s.mu.Lock()
		s.offer(t.stamp(Event{Kind: RunEnded, Result: &ended.result}))
		j = nil
		if len(s.queue) > 0 {
			j, s.queue = s.queue[0], s.queue[1:]
		}
		s.running, settings = j, s.settings
		s.mu.Unlock()
		close(ended.done)
	}
}
