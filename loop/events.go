package loop

import (
	"encoding/json"
	"errors"
	"iter"
	"slices"
	"sync"
	"time"

	"webagent/fingerprint"
	"webagent/model"
	"webagent/planner"
)

// EventKind says which of an Event's fields are set.
type EventKind string

// The kinds of event. Later releases may add more.
const (
	RunStarted    EventKind = "run_started"  // Text is the task.
	PageOpened    EventKind = "page_opened"  // URL, State and Detection: where the first step begins.
	StepStarted   EventKind = "step_started" // Text is the request's last message, with the page whole; URL and Title.
	TextDelta     EventKind = "text_delta"   // Text is the next piece of the reply. The only kind that may be dropped.
	ModelReplied  EventKind = "reply"        // Text and Usage.
	ToolChanged   EventKind = "tool"         // Tool.
	StepJudged    EventKind = "judged"       // Trace: what the detector was told.
	GuidanceGiven EventKind = "guidance"     // Guidance.
	PlanChanged   EventKind = "plan"         // Plan.
	InputJoined   EventKind = "input"        // Text.
	Retrying      EventKind = "retry"        // Text says what failed and what happens next.
	Remarked      EventKind = "remark"       // Text is news of the observer, a subtask or the site memory. Usage is what that spent, if anything.
	Compacted     EventKind = "compaction"   // Compaction.
	QuestionPut   EventKind = "waiting"      // Pending.
	Resumed       EventKind = "resumed"      // The question was answered.
	RunEnded      EventKind = "run_ended"    // Result.
)

// Event is one thing that happened in a turn.
type Event struct {
	Version int       `json:"version"`
	Kind    EventKind `json:"kind"`
	Time    time.Time `json:"time"`
	Run     string    `json:"run"`
	TraceID string    `json:"trace_id"`
	// Step is the step that it belongs to, from 1.
	Step int `json:"step,omitempty"`

	Text       string                  `json:"text,omitempty"`
	URL        string                  `json:"url,omitempty"`
	Title      string                  `json:"title,omitempty"`
	State      fingerprint.Fingerprint `json:"state,omitempty"`
	Detection  *fingerprint.Config     `json:"detection,omitempty"`
	Usage      *model.Usage            `json:"usage,omitempty"`
	Tool       *ToolCall               `json:"tool,omitempty"`
	Trace      []fingerprint.Step      `json:"trace,omitempty"`
	Guidance   *planner.Guidance       `json:"guidance,omitempty"`
	Plan       []planner.Item          `json:"plan,omitempty"`
	Compaction *Compaction             `json:"compaction,omitempty"`
	Pending    *Pending                `json:"pending,omitempty"`
	Result     *Result                 `json:"result,omitempty"`
}

// ToolState is how far a call has come. Every call goes from pending through running to completed or error.
type ToolState string

// The states of a ToolCall.
const (
	ToolPending   ToolState = "pending"
	ToolRunning   ToolState = "running"
	ToolCompleted ToolState = "completed"
	ToolFailed    ToolState = "error"
)

// ToolCall is one call of a tool.
type ToolCall struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	State     ToolState       `json:"state"`
	// Result is what the model is told, once the call has ended.
	Result string `json:"result,omitempty"`
	// Failure is set for a call that failed in a way that the model can deal with. One that was skipped or stopped has none.
	Failure *ToolFailure `json:"failure,omitempty"`
}

// ToolFailure says why a call failed.
type ToolFailure struct {
	Message string `json:"message"`
	// Refused says that the ladder kept it from running, as it was known to lead nowhere.
	Refused bool `json:"refused,omitempty"`
}

// Compaction says how the conversation was shortened. The sizes are estimates, in tokens.
type Compaction struct {
	Before int `json:"before"`
	After  int `json:"after"`
	// Summarised counts the steps that were replaced by a summary.
	Summarised int `json:"summarised"`
}

// Pending is a question that a turn is waiting on. Submit an Answer with its ID.
type Pending struct {
	ID       string `json:"id"`
	Question string `json:"question"`
	// YesOrNo says that Answer.Approve is wanted, and not Answer.Text.
	YesOrNo bool `json:"yes_or_no,omitempty"`
}

const (
	// deltaBacklog is how far a listener may fall behind and still get text deltas.
	deltaBacklog = 64
	// maxBacklog is several times the events of a turn of 1,000 steps.
	maxBacklog = 50000
)

// ErrBacklog ends a listener that has fallen 50,000 events behind.
var ErrBacklog = errors.New("the listener fell too far behind")

// Listener is one reader of a session's events. However slow it is, the session does not wait for it.
type Listener struct {
	mu      sync.Mutex
	arrived sync.Cond
	queue   []Event
	closed  bool
	err     error
}

func newListener() *Listener {
	l := &Listener{}
	l.arrived.L = &l.mu
	return l
}

// Events yields the events in order, until the listener or the session is closed and none is left.
func (l *Listener) Events() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for event, ok := l.next(); ok && yield(event); event, ok = l.next() {
		}
	}
}

func (l *Listener) next() (event Event, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.queue) == 0 {
		if l.closed {
			return event, false
		}
		l.arrived.Wait()
	}
	event, l.queue[0], l.queue = l.queue[0], Event{}, l.queue[1:]
	return event, true
}

// Close stops further events from being queued.
func (l *Listener) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	l.arrived.Broadcast()
}

// Err returns ErrBacklog if that is what closed the listener.
func (l *Listener) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

func (l *Listener) offer(event Event) (open bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.closed, event.Kind == TextDelta && len(l.queue) >= deltaBacklog:
	case len(l.queue) >= maxBacklog:
		l.closed, l.err = true, ErrBacklog
	default:
		l.queue = append(l.queue, event)
	}
	l.arrived.Broadcast()
	return !l.closed
}

// Listen returns a listener for all events from now on.
func (s *Session) Listen() *Listener {
	l := newListener()
	s.mu.Lock()
	defer s.mu.Unlock()
	l.closed = s.closed
	if !l.closed {
		s.listeners = append(s.listeners, l)
	}
	return l
}

func (s *Session) publish(event Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.offer(event)
}

// offer runs under mu.
func (s *Session) offer(event Event) {
	if tell := s.config.Hooks.OnEvent; tell != nil {
		tell(event)
	}
	s.listeners = slices.DeleteFunc(s.listeners, func(l *Listener) bool { return !l.offer(event) })
}
