package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"webagent/loop"
)

// The queues that all workers share. Each has one more, named by its id, for the sessions that it has open.
const (
	RunQueue     = "runs"
	WebhookQueue = "webhooks"
)

// RunJob says that a run is ready.
type RunJob struct {
	Run  string `json:"run"`
	Flow bool   `json:"flow,omitempty"`
}

// Kind implements river.JobArgs.
func (RunJob) Kind() string { return "run" }

// keepPlace lets a job's time be its place in the queue. River would hold a job that has one for its scheduler.
var keepPlace = []rivertype.Hook{river.HookInsertBeginFunc(func(_ context.Context, job *rivertype.JobInsertParams) error {
	job.State = rivertype.JobStateAvailable
	return nil
})}

// Consumer returns a River client that works this database's queues.
func (s *Store) Consumer(config *river.Config) (*river.Client[*sql.Tx], error) {
	return river.NewClient(s.queue, config)
}

// dispatch gives a queued run a new job, in its place in the queue, or in that of the worker that has its session open.
func (s *Store) dispatch(ctx context.Context, tx *transaction, r *record) (err error) {
	r.worker = ""
	if r.Run.SessionID != "" {
		r.worker, err = first(ctx, tx, column[string],
			"SELECT w.id FROM sessions s JOIN workers w ON w.id = s.worker WHERE s.id = $1 AND w.lease_until >= "+s.now, r.Run.SessionID)
		if err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
	}
	return s.newJob(ctx, tx, r)
}

func (s *Store) newJob(ctx context.Context, tx *transaction, r *record) error {
	options := &river.InsertOpts{Queue: RunQueue, MaxAttempts: 1, ScheduledAt: firstPlace.Add(time.Duration(r.place) * time.Millisecond)}
	if r.worker != "" {
		options.Queue = r.worker
	}
	if r.NotBefore.After(now()) {
		options.ScheduledAt = r.NotBefore // That is behind all places, so Adrift finds it once the pause is over.
	} else {
		r.NotBefore = time.Time{}
	}
	if err := s.dropJob(ctx, tx, r); err != nil {
		return err
	}
	inserted, err := s.jobs.InsertTx(ctx, tx.Tx, RunJob{r.Run.ID, r.IsFlow}, options)
	if err == nil {
		r.job = inserted.Job.ID
	}
	return err
}

// dropJob goes around River's client, which will not delete a job that a dead worker has left running.
func (s *Store) dropJob(ctx context.Context, tx *transaction, r *record) (err error) {
	if r.job != 0 {
		_, err = tx.ExecContext(ctx, "DELETE FROM river_job WHERE id = $1", r.job)
	}
	r.job = 0
	return err
}

// advance dispatches a locked session's next run. Only the oldest that has not ended ever has a job.
func (s *Store) advance(ctx context.Context, tx *transaction, session string) error {
	r, err := first(ctx, tx, scanRecord, s.selectRecords()+"WHERE session_id = $1 AND ended_at IS NULL ORDER BY seq LIMIT 1"+s.forUpdate, session)
	if errors.Is(err, ErrNotFound) || (err == nil && r.job != 0) {
		return nil
	}
	if err == nil {
		err = s.offer(ctx, tx, r)
	}
	if err != nil {
		return err
	}
	return s.save(ctx, tx, r)
}

// Requeue replaces a job that will not start its run. The run keeps its place.
func (s *Store) Requeue(ctx context.Context, h Hold) error {
	_, err := s.change(ctx, h.Run, func(tx *transaction, r *record) error {
		if r.job != h.Job || r.Run.Status != loop.Queued {
			return ErrLost
		}
		return s.dispatch(ctx, tx, r)
	})
	return err
}

// PullFlows moves the first queued flows to a worker's own queue, until it has so many.
func (s *Store) PullFlows(ctx context.Context, worker string, count int) error {
	ids, err := collect(ctx, s.reader, column[string], `SELECT id FROM (SELECT id, worker FROM runs
		WHERE status = 'queued' AND is_flow AND job IS NOT NULL AND not_before IS NULL AND (worker IS NULL OR worker = $1) ORDER BY place LIMIT $2) AS next WHERE worker IS NULL`, worker, count)
	for _, id := range ids {
		if _, err := s.change(ctx, id, func(tx *transaction, r *record) error {
			if r.Run.Status != loop.Queued || r.job == 0 {
				return nil
			}
			r.worker = worker
			return s.newJob(ctx, tx, r)
		}); err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
	}
	return err
}
