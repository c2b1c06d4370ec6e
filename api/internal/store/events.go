package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"strings"

	"webagent/loop"
)

// The kinds of event that the service adds to the loop's.
const (
	RunQueued   loop.EventKind = "queued"    // Text says why, if it is not for the first time.
	RunAssigned loop.EventKind = "assigned"  // Text is the worker.
	Restored    loop.EventKind = "restored"  // The session's page was opened anew.
	FileKept    loop.EventKind = "file"      // File.
	FlowStep    loop.EventKind = "flow_step" // Text is the step that begins.
)

const eventsAtOnce = 200

// Event is one of the loop's or the service's.
type Event struct {
	loop.Event
	Status loop.Status `json:"status" doc:"The run's status after it."`
	File   *File       `json:"file,omitempty"`
	Result *Run        `json:"result,omitempty"`
}

// Logged is a stored event.
type Logged struct {
	ID   int64
	JSON string
}

// Events returns some of those after an id. last says that the run has no more, and will have none.
func (s *Store) Events(ctx context.Context, run string, after int64) (events []Logged, last bool, err error) {
	// A run that has ended has all its events, so this is read first.
	which, args := byID(ctx, run)
	ended, err := first(ctx, s.reader, column[bool], "SELECT ended_at IS NOT NULL FROM runs WHERE"+which, args...)
	if err != nil {
		return nil, false, err
	}
	events, err = collect(ctx, s.reader, func(rows *sql.Rows) (e Logged, err error) {
		err = rows.Scan(&e.ID, &e.JSON)
		return e, err
	}, "SELECT id, body FROM events WHERE run_id = $1 AND id > $2 ORDER BY id LIMIT $3", run, after, eventsAtOnce)
	return events, ended && err == nil && len(events) < eventsAtOnce, err
}

// emit appends an event to a locked run.
func (s *Store) emit(ctx context.Context, tx *transaction, r *record, e Event) error {
	e.Version, e.Run, e.TraceID, e.Status = loop.FormatVersion, r.Run.ID, r.Run.TraceID, r.Run.Status
	if e.Time.IsZero() {
		e.Time = now()
	}
	text, err := json.Marshal(e)
	if err != nil {
		return err
	}
	r.Events, tx.topics[r.Run.ID] = r.Events+1, true
	_, err = tx.ExecContext(ctx, "INSERT INTO events (run_id, id, body) VALUES ($1, $2, $3)", r.Run.ID, r.Events, validText(text))
	return err
}

// validText mends what raw JSON from a model may hold and PostgreSQL refuses.
func validText(text []byte) string { return strings.ToValidUTF8(string(text), "\uFFFD") }

// follow keeps the result up to date, so that a run whose worker dies shows how far it came.
func (r *Run) follow(e Event) {
	if e.URL != "" {
		r.FinalURL = e.URL
	}
	r.Seconds = max(r.Seconds, e.Time.Sub(r.StartedAt).Round(1e6).Seconds())
	switch e.Kind {
	case loop.ModelReplied:
		r.Steps, r.Usage = e.Step, r.Usage.Add(*e.Usage)
	case loop.Remarked:
		if e.Usage != nil {
			r.Usage = r.Usage.Add(*e.Usage)
		}
	case FlowStep:
		r.Steps = e.Step
	case loop.PlanChanged:
		r.Plan = e.Plan
	case loop.GuidanceGiven:
		r.Guidance = append(r.Guidance, *e.Guidance)
	case loop.QuestionPut:
		r.Status, r.Pending = loop.Waiting, e.Pending
	case loop.Resumed:
		r.Status, r.Pending = loop.Running, nil
	case Restored:
		r.Restored = true
	case FileKept:
		if e.File.Kind == Download {
			r.Downloads = append(r.Downloads, e.File.URL)
		}
	}
}
