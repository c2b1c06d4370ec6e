package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"sync"
	"time"

	"webagent/api/internal/request"
	"webagent/loop"
	"webagent/planner"
)

// Submission is a request that has been checked.
type Submission struct {
	request.Request
	// Traceparent is the client's header of that name, if it is valid.
	TraceID, Traceparent string
	// Key, if set, makes a repeat of the submission return the first one's run.
	Key string
	// MaxQueued is how many runs may wait.
	MaxQueued int
}

// ErrKeyReused means that a submission's key belongs to a different request.
var ErrKeyReused = errors.New("this key was used for a different request: send the same one, or use a new key")

// Submit stores a run and queues it. fresh is false if its key had been used.
func (s *Store) Submit(ctx context.Context, sub Submission) (run Run, fresh bool, err error) {
	var key, hash string
	if sub.Key != "" {
		key, hash = s.box.hash(sub.Key), s.box.hash(sub.Request)
		if run, err := s.runWithKey(ctx, key, hash); !errors.Is(err, ErrNotFound) {
			return run, false, err
		}
	}
	if err := s.makeRoom(ctx, sub.MaxQueued); err != nil {
		return Run{}, false, err
	}
	r := &record{Retries: sub.Common().Retries, IsFlow: sub.Flow != nil, Traceparent: sub.Traceparent, Run: Run{Result: blankResult(newID("run"), sub.TraceID), CreatedAt: now()}}
	if sub.Task != nil {
		r.Run.SessionID = sub.Task.SessionID
	}
	err = s.transact(ctx, func(tx *transaction) error { return s.insert(ctx, tx, r, sub.Request, key, hash) })
	if errors.Is(err, sql.ErrNoRows) { // A twin with the same key got in first.
		run, err = s.runWithKey(ctx, key, hash)
		return run, false, err
	}
	return r.Run, true, err
}

func blankResult(id, trace string) loop.Result {
	return loop.Result{Version: loop.FormatVersion, ID: id, TraceID: trace, Status: loop.Queued, Plan: []planner.Item{}, Guidance: []planner.Guidance{}}
}

func (s *Store) runWithKey(ctx context.Context, key, hash string) (Run, error) {
	var id, earlier string
	err := s.reader.QueryRowContext(ctx, "SELECT id, idempotency_hash FROM runs WHERE idempotency_key = $1", key).Scan(&id, &earlier)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return Run{}, ErrNotFound
	case err != nil:
		return Run{}, err
	case earlier != hash:
		return Run{}, ErrKeyReused
	}
	return s.Run(ctx, id)
}

func (s *Store) insert(ctx context.Context, tx *transaction, r *record, asked request.Request, key, hash string) error {
	run := &r.Run
	if run.SessionID != "" {
		if err := s.join(ctx, tx, run.SessionID, asked); err != nil {
			return err
		}
	}
	run.Task, run.URL = asked.Summary()
	if err := tx.QueryRowContext(ctx, `INSERT INTO runs (id, session_id, status, created_at, idempotency_key, idempotency_hash, search, record)
		VALUES ($1, $2, $3, $4, $5, $6, $7, '') ON CONFLICT (idempotency_key) DO NOTHING RETURNING seq`,
		run.ID, orNull(run.SessionID), string(run.Status), run.CreatedAt.UnixMilli(), orNull(key), orNull(hash), searchable(run.Task+" "+run.URL),
	).Scan(&r.seq); err != nil {
		return err
	}
	if err := s.keepRequest(ctx, tx, run.ID, asked); err != nil {
		return err
	}
	if err := s.emit(ctx, tx, r, Event{Event: loop.Event{Kind: RunQueued}}); err != nil {
		return err
	}
	if run.SessionID == "" {
		if err := s.dispatch(ctx, tx, r); err != nil {
			return err
		}
	}
	if err := s.save(ctx, tx, r); err != nil || run.SessionID == "" {
		return err
	}
	return s.advance(ctx, tx, run.SessionID)
}

func (s *Store) keepRequest(ctx context.Context, tx *transaction, run string, asked request.Request) error {
	body, err := s.box.seal(run, asked)
	if err != nil {
		return err
	}
	var webhook []byte
	if w := asked.Common().Webhook; w != nil {
		webhook, _ = s.box.seal(run, w)
	}
	if _, err = tx.ExecContext(ctx, "INSERT INTO requests (run_id, body, webhook) VALUES ($1, $2, $3)", run, body, webhook); err != nil {
		return err
	}
	if files := asked.Common().Files; len(files) > 0 {
		var args arguments
		_, err = tx.ExecContext(ctx, "UPDATE files SET used_at = "+s.now+" WHERE id IN "+listOf(&args, files), args...)
	}
	return err
}

func searchable(text string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ToValidUTF8(text, " "), "\x00", " "))
}

// queueDepth spares most submissions a count of the queue, which would make filling it quadratic.
type queueDepth struct {
	mu      sync.Mutex
	atMost  int
	counted time.Time
}

func (s *Store) makeRoom(ctx context.Context, limit int) error {
	d := &s.depth
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.atMost >= limit || time.Since(d.counted) > time.Second {
		count, err := first(ctx, s.reader, column[int], "SELECT count(*) FROM runs WHERE status = 'queued'")
		if err != nil {
			return err
		}
		d.atMost, d.counted = count, time.Now()
	}
	if d.atMost >= limit {
		return ErrFull
	}
	d.atMost++
	return nil
}
