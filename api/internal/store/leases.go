package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"webagent/loop"
)

// NewWorkerID names a worker, and its queue.
func NewWorkerID() string { return newID("worker") }

// Heartbeat renews the leases of a worker's attempts, named by their jobs, and returns the jobs that it still holds.
// What is queued for a worker that is leaving goes to others. trouble is why it cannot carry out runs just now.
func (s *Store) Heartbeat(ctx context.Context, worker string, leaving bool, trouble string, jobs []int64) (held []int64, err error) {
	own := s.Lease.Milliseconds()
	if leaving {
		own = -1
	}
	err = s.transact(ctx, func(tx *transaction) error {
		if _, err := tx.ExecContext(ctx, "INSERT INTO workers (lease_until, id, trouble) VALUES ("+s.now+" + $1, $2, $3) "+
			"ON CONFLICT (id) DO UPDATE SET lease_until = excluded.lease_until, trouble = $3", own, worker, trouble); err != nil {
			return err
		}
		args := arguments{s.Lease.Milliseconds(), worker}
		query := "UPDATE runs SET lease_until = " + s.now + " + $1 WHERE status IN ('running', 'waiting') AND worker = $2 AND job IN " + listOf(&args, jobs) + " RETURNING job"
		held, err = collect(ctx, tx, column[int64], query, args...)
		return err
	})
	return held, err
}

// WorkersTrouble returns "" if any live worker can carry out runs, and else why one cannot. With none alive, it returns ErrNotFound.
func (s *Store) WorkersTrouble(ctx context.Context) (string, error) {
	return first(ctx, s.reader, column[string], "SELECT trouble FROM workers WHERE lease_until >= "+s.now+" ORDER BY trouble LIMIT 1")
}

// KeepSessions lets go of all of a worker's sessions but the given ones, and returns those of them that are still its own.
func (s *Store) KeepSessions(ctx context.Context, worker string, open func() []string) (kept []string, err error) {
	mine, err := collect(ctx, s.reader, column[string], "SELECT id FROM sessions WHERE worker = $1", worker)
	if err != nil {
		return nil, err
	}
	// This is asked second, so that a session that has just been claimed is among them.
	stillOpen := open()
	for _, id := range mine {
		if slices.Contains(stillOpen, id) {
			kept = append(kept, id)
		} else if _, err := s.writer.ExecContext(ctx, "UPDATE sessions SET worker = NULL WHERE id = $1 AND worker = $2", id, worker); err != nil {
			return nil, err
		}
	}
	return kept, nil
}

// Reap ends the attempts whose leases have run out, and returns their runs.
func (s *Store) Reap(ctx context.Context) (reaped []Run, err error) {
	ids, err := collect(ctx, s.reader, column[string], "SELECT id FROM runs WHERE status IN ('running', 'waiting') AND lease_until < "+s.now)
	for _, id := range ids {
		run, failure := s.change(ctx, id, func(tx *transaction, r *record) error {
			if !r.isActive() || !r.lapsed {
				return ErrLost
			}
			r.Run.Status, r.Run.Reason = loop.Interrupted, "its worker died or lost the database, and its last action may or may not have taken effect"
			return s.settle(ctx, tx, r)
		})
		if failure == nil {
			reaped = append(reaped, run)
		} else if !errors.Is(failure, ErrLost) {
			err = failure
		}
	}
	return reaped, err
}

// Adrift is a queued run whose job no worker will fetch.
type Adrift struct {
	Hold
	// Certain is false if a worker may have just fetched it.
	Certain bool
}

// Adrift finds the jobs that were fetched and not claimed, those that wait in the queue of a worker that has gone, and those whose pause is over.
func (s *Store) Adrift(ctx context.Context) ([]Adrift, error) {
	return collect(ctx, s.reader, func(rows *sql.Rows) (a Adrift, err error) {
		err = rows.Scan(&a.Run, &a.Job, &a.Certain)
		return a, err
	}, `SELECT r.id, r.job, (r.worker IS NOT NULL AND w.id IS NULL) OR coalesce(r.not_before < `+s.now+`, FALSE)
		FROM runs r LEFT JOIN river_job j ON j.id = r.job LEFT JOIN workers w ON w.id = r.worker AND w.lease_until >= `+s.now+`
		WHERE r.status = 'queued' AND r.job IS NOT NULL AND (j.id IS NULL OR j.state <> 'available' OR r.not_before < `+s.now+` OR (r.worker IS NOT NULL AND w.id IS NULL))`)
}
