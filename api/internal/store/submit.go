package store

import (
	"cmp"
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
	// MaxQueued is how many runs of one team may wait, unless its own limit is lower.
	MaxQueued int
}

// ErrKeyReused means that a submission's key belongs to a different request.
var ErrKeyReused = errors.New("this key was used for a different request: send the same one, or use a new key")

// Submit stores a run of the caller's team, within that team's rules, and queues it. fresh is false if its key had been used.
func (s *Store) Submit(ctx context.Context, sub Submission) (run Run, fresh bool, err error) {
	var key, hash string
	team := CallerOf(ctx).Team
	if sub.Key != "" {
		key, hash = s.box.hash(sub.Key), s.box.hash(sub.Request)
		if team != "" {
			key = s.box.hash([]string{team, sub.Key})
		}
		if run, err := s.runWithKey(ctx, key, hash); !errors.Is(err, ErrNotFound) {
			return run, false, err
		}
	}
	if err := s.checkSpace(ctx); err != nil {
		return Run{}, false, err
	}
	err = s.transact(ctx, func(tx *transaction) error {
		r := &record{Retries: sub.Common().Retries, IsFlow: sub.Flow != nil, Traceparent: sub.Traceparent, Run: Run{Result: blankResult(newID("run"), sub.TraceID), Team: team, CreatedAt: now()}}
		if err := s.accept(ctx, tx, r, sub); err != nil {
			return err
		}
		if err := s.insert(ctx, tx, r, sub.Request, key, hash); err != nil {
			return err
		}
		run = r.Run
		return s.count(ctx, tx, r, 1)
	})
	if errors.Is(err, sql.ErrNoRows) { // A twin with the same key got in first.
		run, err = s.runWithKey(ctx, key, hash)
		return run, false, err
	}
	return run, true, err
}

// accept holds a submission to its session and its team, and gives it its place.
func (s *Store) accept(ctx context.Context, tx *transaction, r *record, sub Submission) (err error) {
	if sub.Task != nil && sub.Task.SessionID != "" {
		// The operator's run in a team's session is that team's too, and so under its rules.
		r.Run.SessionID = sub.Task.SessionID
		if r.Run.Team, err = s.join(ctx, tx, r.Run.SessionID, sub.Request); err != nil {
			return err
		}
	}
	t, err := first(ctx, tx, scanTeam, "SELECT name, rules FROM teams WHERE name = $1", r.Run.Team)
	if err != nil {
		return err
	}
	if err := cmp.Or(sub.Fits(t.Rules), checkLimits(ctx, tx, t)); err != nil {
		return err
	}
	if err := s.makeRoom(ctx, tx, t.Name, min(sub.MaxQueued, cmp.Or(t.MaxQueued, sub.MaxQueued))); err != nil {
		return err
	}
	return s.givePlace(ctx, tx, r)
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
	run.Task, run.URL = asked.Summary()
	r.Settings = asked.Shown()
	if err := tx.QueryRowContext(ctx, `INSERT INTO runs (id, session_id, status, created_at, idempotency_key, idempotency_hash, search, team, record)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, '') ON CONFLICT (idempotency_key) DO NOTHING RETURNING seq`,
		run.ID, orNull(run.SessionID), string(run.Status), run.CreatedAt.UnixMilli(), orNull(key), orNull(hash), searchable(run.Task+" "+run.URL), run.Team,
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
		if err := s.offer(ctx, tx, r); err != nil {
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

func searchable(text string) string { return strings.ToLower(storable(text)) }

// queueDepth spares most submissions a count of their team's queue, which would make filling it quadratic.
type queueDepth struct {
	mu      sync.Mutex
	atMost  map[string]int
	counted time.Time
}

func (s *Store) makeRoom(ctx context.Context, tx *transaction, team string, limit int) error {
	d := &s.depth
	d.mu.Lock()
	defer d.mu.Unlock()
	if time.Since(d.counted) > time.Second {
		d.atMost, d.counted = map[string]int{}, time.Now()
	}
	count, known := d.atMost[team]
	if !known || count >= limit {
		var err error
		if count, err = first(ctx, tx, column[int], "SELECT count(*) FROM runs WHERE team = $1 AND status = 'queued'", team); err != nil {
			return err
		}
	}
	if count >= limit {
		return ErrFull
	}
	d.atMost[team] = count + 1
	return nil
}
