package store

import (
	"context"
	"database/sql"

	"webagent/loop"
)

const (
	maxInputs    = 64
	cancelReason = "it was cancelled"
)

// Message is something for whichever worker holds a run. One field is set, besides the id.
type Message struct {
	ID     int64        `json:"-"`
	Cancel bool         `json:"cancel,omitempty"`
	Input  string       `json:"input,omitempty"`
	Answer *loop.Answer `json:"answer,omitempty"`
}

// Messages returns those after an id.
func (s *Store) Messages(ctx context.Context, run string, after int64) ([]Message, error) {
	return s.messages(ctx, s.reader, run, after)
}

func (s *Store) messages(ctx context.Context, from querier, run string, after int64) ([]Message, error) {
	return collect(ctx, from, func(rows *sql.Rows) (m Message, err error) {
		var sealed []byte
		if err = rows.Scan(&m.ID, &sealed); err == nil {
			err = s.box.open(run, sealed, &m)
		}
		return m, err
	}, "SELECT id, body FROM messages WHERE run_id = $1 AND id > $2 ORDER BY id", run, after)
}

func (s *Store) send(ctx context.Context, tx *transaction, r *record, m Message) error {
	sealed, err := s.box.seal(r.Run.ID, m)
	if err != nil {
		return err
	}
	if err := s.auditMessage(ctx, tx, r, m); err != nil {
		return err
	}
	if m.Answer != nil {
		// The question is gone at once, so that it cannot be answered twice.
		r.Run.Status, r.Run.Pending = loop.Running, nil
	}
	r.Messages, tx.topics[messagesOf(r.Run.ID)] = r.Messages+1, true
	_, err = tx.ExecContext(ctx, "INSERT INTO messages (run_id, id, body) VALUES ($1, $2, $3)", r.Run.ID, r.Messages, sealed)
	return err
}

func (s *Store) auditMessage(ctx context.Context, tx *transaction, r *record, m Message) error {
	switch asked := r.Run.Pending; {
	case m.Input != "":
		return s.audit(ctx, tx, r.Run.Team, Instructed, r.Run.ID, "")
	case m.Answer == nil || asked == nil:
		return nil
	case asked.YesOrNo:
		return s.audit(ctx, tx, r.Run.Team, map[bool]string{true: Approved, false: Refused}[m.Answer.Approve], r.Run.ID, asked.Question)
	default:
		return s.audit(ctx, tx, r.Run.Team, Answered, r.Run.ID, asked.Question)
	}
}

// Cancel ends a queued run, and tells the worker of one that has begun. One that has ended stays as it is.
func (s *Store) Cancel(ctx context.Context, id string) (Run, error) {
	return s.change(ctx, id, func(tx *transaction, r *record) error { return s.cancel(ctx, tx, r) })
}

func (s *Store) cancel(ctx context.Context, tx *transaction, r *record) error {
	if !r.Run.Status.Ended() && !r.Cancelling {
		if err := s.audit(ctx, tx, r.Run.Team, Cancelled, r.Run.ID, ""); err != nil {
			return err
		}
	}
	switch {
	case r.Run.Status == loop.Queued:
		r.Run.Status, r.Run.Reason = loop.Cancelled, cancelReason+" while it was queued"
		return s.end(ctx, tx, r)
	case r.isActive() && !r.Cancelling:
		r.Cancelling, r.Run.Status, r.Run.Pending = true, loop.Running, nil
		return s.send(ctx, tx, r, Message{Cancel: true})
	}
	return nil
}

// Input adds to a run's task, or answers the question that it has asked.
func (s *Store) Input(ctx context.Context, id, text string) (Run, error) {
	return s.change(ctx, id, func(tx *transaction, r *record) error {
		if pending := r.Run.Pending; pending != nil && !pending.YesOrNo && !r.Cancelling {
			return s.send(ctx, tx, r, Message{Answer: &loop.Answer{ID: pending.ID, Text: text}})
		}
		return s.instruct(ctx, tx, r, text)
	})
}

// Instruct adds to a run's task, even while it waits for an answer.
func (s *Store) Instruct(ctx context.Context, id, text string) (Run, error) {
	return s.change(ctx, id, func(tx *transaction, r *record) error { return s.instruct(ctx, tx, r, text) })
}

func (s *Store) instruct(ctx context.Context, tx *transaction, r *record, text string) error {
	switch {
	case r.Run.Status.Ended():
		return Conflict("the run has ended: to carry a conversation on, use a session")
	case r.Cancelling:
		return Conflict("the run has been cancelled")
	case r.IsFlow:
		return Conflict("a flow takes no input")
	case r.Inputs >= maxInputs:
		return Conflict("the run has had 64 inputs, which is the limit")
	}
	r.Inputs++
	return s.send(ctx, tx, r, Message{Input: text})
}

// Answer answers one question in words, if the run still waits on it.
func (s *Store) Answer(ctx context.Context, id, question, text string) (Run, error) {
	return s.change(ctx, id, func(tx *transaction, r *record) error {
		switch {
		case r.checkWaitsOn(question) != nil:
			return Conflict("no question with that id is waiting: read the run's pending field again")
		case r.Run.Pending.YesOrNo:
			return Conflict("that question needs a yes or a no: send it to /approval")
		}
		return s.send(ctx, tx, r, Message{Answer: &loop.Answer{ID: question, Text: text}})
	})
}

// Approve answers the yes-or-no question that a run waits on.
func (s *Store) Approve(ctx context.Context, id, question string, yes bool) (Run, error) {
	return s.change(ctx, id, func(tx *transaction, r *record) error {
		switch pending := r.Run.Pending; {
		case r.Cancelling || pending == nil || pending.ID != question:
			return Conflict("no question with that id is waiting: read the run's pending field again")
		case !pending.YesOrNo:
			return Conflict("that question needs an answer in words: send it to /input")
		}
		return s.send(ctx, tx, r, Message{Answer: &loop.Answer{ID: question, Approve: yes}})
	})
}
