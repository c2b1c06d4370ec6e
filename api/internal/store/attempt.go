package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"webagent/api/internal/request"
	"webagent/flow"
	"webagent/loop"
)

const (
	firstBackoff = 2 * time.Second
	maxBackoff   = 2 * time.Minute
)

// Hold is a worker's claim on one attempt at a run. A method that takes one returns ErrLost once it has lapsed,
// and may be repeated after any other error.
type Hold struct {
	Run string
	Job int64
}

// Assignment is what a worker needs for an attempt.
type Assignment struct {
	Run     Run
	Request request.Request
	// Turn numbers the attempt in its session, from 1.
	Turn        int64
	Traceparent string
	// CostLeft is what its team may still spend today, which is infinite without a limit.
	CostLeft float64
	// Postponed is how often it has been put back for want of the model.
	Postponed int
}

// Claim starts an attempt.
func (s *Store) Claim(ctx context.Context, h Hold, worker string) (a Assignment, err error) {
	if err := s.checkSpace(ctx); err != nil {
		return a, err
	}
	a.Run, err = s.change(ctx, h.Run, func(tx *transaction, r *record) error {
		if r.job != h.Job || (r.isActive() && r.worker != worker) {
			return ErrLost
		}
		sealed, err := first(ctx, tx, column[[]byte], "SELECT body FROM requests WHERE run_id = $1", h.Run)
		if err != nil {
			return err
		}
		t, err := s.lockTeam(ctx, tx, r.Run.Team)
		if err != nil {
			return err
		}
		// The team's rules may have changed since the run was queued.
		unfit := s.box.open(h.Run, sealed, &a.Request)
		if unfit == nil {
			unfit = a.Request.Bind(t.Rules)
		} else if err := s.checkKey(ctx, tx); err != nil {
			return err
		}
		if unfit != nil {
			r.Run.Status, r.Run.Reason = loop.Errored, unfit.Error()
			return s.end(ctx, tx, r)
		}
		if may, err := s.mayStart(ctx, tx, t, r, "running"); err != nil {
			return err
		} else if !may && !r.isActive() {
			r.parked, r.worker = true, ""
			return s.dropJob(ctx, tx, r)
		}
		if a.CostLeft, err = costLeft(ctx, tx, t); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, "UPDATE teams SET reached = $2 WHERE name = $1 AND reached < $2", t.Name, r.place); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, "UPDATE runs SET lease_until = "+s.now+" + $2 WHERE seq = $1", r.seq, s.Lease.Milliseconds()); err != nil {
			return err
		}
		begun := 0
		a.Traceparent, a.Postponed, r.NotBefore = r.Traceparent, r.Postponed, time.Time{}
		if !r.isActive() { // It is active if only the answer to an earlier try was lost.
			begun, r.worker, r.Received, r.Spent = 1, worker, 0, r.Run.Usage
			r.Run.Result = blankResult(r.Run.ID, r.Run.TraceID)
			r.Run.Status, r.Run.Usage, r.Run.Attempts, r.Run.StartedAt = loop.Running, r.Spent, r.Run.Attempts+1, now()
			err = s.emit(ctx, tx, r, Event{Event: loop.Event{Kind: RunAssigned, Text: worker}})
		}
		if err == nil && r.Run.SessionID != "" {
			a.Turn, err = first(ctx, tx, column[int64], "UPDATE sessions SET worker = $2, turns = turns + $3 WHERE id = $1 RETURNING turns", r.Run.SessionID, worker, begun)
		}
		return err
	})
	if errors.Is(err, ErrNotFound) || (err == nil && (a.Run.Status.Ended() || a.Run.Status == loop.Queued)) {
		err = ErrLost
	}
	return a, err
}

func (s *Store) changeHeld(ctx context.Context, h Hold, do func(*transaction, *record) error) (Run, error) {
	run, err := s.change(ctx, h.Run, func(tx *transaction, r *record) error {
		if r.job != h.Job || !r.isActive() {
			return ErrLost
		}
		return do(tx, r)
	})
	if errors.Is(err, ErrNotFound) {
		err = ErrLost
	}
	return run, err
}

// Append stores an attempt's events. before is how many it has had stored.
func (s *Store) Append(ctx context.Context, h Hold, before int, events []Event) error {
	_, err := s.changeHeld(ctx, h, func(tx *transaction, r *record) error {
		for _, e := range events[min(len(events), r.Received-before):] {
			r.Received++
			r.Run.follow(e)
			err := s.emit(ctx, tx, r, e)
			if err == nil && e.Kind == loop.QuestionPut {
				err = s.queueWebhook(ctx, tx, r, "run.waiting")
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

// Ending is how an attempt ended.
type Ending struct {
	// Result, if the attempt came to one, replaces what its events added up to. Status and Reason win over it.
	Result   *loop.Result
	Status   loop.Status
	Reason   string
	Flow     *flow.Result
	Lock     string
	Warnings []string
	// Read is the id of the last message that the attempt took in.
	Read int64
	// Saved is what its session is restored from, if that could be had.
	Saved *Saved
	// Postpone, if it is above 0, says that the attempt did nothing for want of the model, and how long to pause before the next.
	Postpone time.Duration
}

// Finish ends an attempt, and with it the run, unless that has retries left and has earned one.
func (s *Store) Finish(ctx context.Context, h Hold, e Ending) (Run, error) {
	return s.changeHeld(ctx, h, func(tx *transaction, r *record) error {
		run := &r.Run
		if e.Result != nil {
			result := *e.Result
			result.ID, result.TraceID, result.Downloads, result.Usage = run.ID, run.TraceID, run.Downloads, r.Spent.Add(result.Usage)
			run.Result = result
		}
		run.Status, run.Reason, run.Flow, run.Lock, run.Warnings = e.Status, e.Reason, e.Flow, e.Lock, e.Warnings
		unread, err := s.messages(ctx, tx, h.Run, e.Read)
		if err != nil {
			return err
		}
		for _, m := range unread {
			if m.Input != "" {
				run.Warnings = append(run.Warnings, "an input came too late for the model to see it")
				break
			}
		}
		if e.Saved != nil {
			if err := s.saveSession(ctx, tx, run.SessionID, e.Saved); err != nil {
				return err
			}
		}
		if e.Postpone > 0 && !r.Cancelling {
			r.Postponed, run.Attempts, run.Warnings = r.Postponed+1, run.Attempts-1, nil
			return s.queueAgain(ctx, tx, r, e.Postpone, "it has taken no step, and waits for the model server ("+e.Reason+")")
		}
		return s.settle(ctx, tx, r)
	})
}

// settle follows up the status that an attempt has ended with.
func (s *Store) settle(ctx context.Context, tx *transaction, r *record) error {
	run := &r.Run
	broke := run.Status == loop.Interrupted || run.Status == loop.Errored
	run.Pending = nil
	if broke && r.Cancelling {
		run.Status, run.Reason = loop.Cancelled, cancelReason
	}
	if !broke || r.Cancelling || run.Attempts > r.Retries {
		return s.end(ctx, tx, r)
	}
	pause := min(firstBackoff<<(run.Attempts-1), maxBackoff)
	return s.queueAgain(ctx, tx, r, pause, fmt.Sprintf("attempt %d ended as %s (%s); the next begins in %s", run.Attempts, run.Status, run.Reason, pause))
}

func (s *Store) queueAgain(ctx context.Context, tx *transaction, r *record, pause time.Duration, why string) error {
	r.Run.Status, r.Run.Reason, r.NotBefore = loop.Queued, why, now().Add(pause)
	if err := s.emit(ctx, tx, r, Event{Event: loop.Event{Kind: RunQueued, Text: why}}); err != nil {
		return err
	}
	return s.dispatch(ctx, tx, r)
}

// end closes a run whose status is final, and forgets its request.
func (s *Store) end(ctx context.Context, tx *transaction, r *record) error {
	r.Run.EndedAt, r.worker = now(), ""
	if err := s.queueWebhook(ctx, tx, r, "run.ended"); err != nil {
		return err
	}
	if err := s.emit(ctx, tx, r, Event{Event: loop.Event{Kind: loop.RunEnded}, Result: &r.Run}); err != nil {
		return err
	}
	for _, table := range []string{"requests", "messages"} {
		if _, err := tx.ExecContext(ctx, "DELETE FROM "+table+" WHERE run_id = $1", r.Run.ID); err != nil {
			return err
		}
	}
	return s.dropJob(ctx, tx, r)
}
