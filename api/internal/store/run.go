package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"webagent/api/internal/request"
	"webagent/flow"
	"webagent/loop"
	"webagent/model"
)

// Run is a run as clients see it: the result so far, and what only a service has.
type Run struct {
	loop.Result
	Team      string        `json:"team,omitempty" doc:"The team that it belongs to. Absent for WEBAGENT_TOKEN."`
	Task      string        `json:"task"`
	URL       string        `json:"url,omitempty"`
	SessionID string        `json:"session_id,omitempty"`
	Pending   *loop.Pending `json:"pending,omitempty" doc:"The question that a waiting run waits on."`
	Attempts  int           `json:"attempts" doc:"How often it has been started. The result is that of the latest attempt, and usage that of all."`
	Restored  bool          `json:"restored,omitempty" doc:"Its session's page was opened anew: cookies and local storage were kept, tabs and unsent forms were not."`
	Warnings  []string      `json:"warnings,omitempty"`
	Flow      *flow.Result  `json:"flow,omitempty" doc:"A flow's steps and failures. Lists leave it out."`
	Lock      string        `json:"lock,omitempty" doc:"A flow's lock, to send with it next time. Lists leave it out."`
	Webhook   string        `json:"webhook,omitempty" doc:"How its latest webhook fared."`
	CreatedAt time.Time     `json:"created_at"`
	StartedAt time.Time     `json:"started_at,omitzero"`
	EndedAt   time.Time     `json:"ended_at,omitzero"`
}

// record is a run with the store's own notes on it.
type record struct {
	Run     Run  `json:"run"`
	Retries int  `json:"retries"`
	IsFlow  bool `json:"is_flow,omitempty"`
	Inputs  int  `json:"inputs,omitempty"`
	// Events and Messages are the ids of the latest of each.
	Events   int64 `json:"events"`
	Messages int64 `json:"messages"`
	// Received counts the events from the current attempt's worker.
	Received int `json:"received"`
	// Spent is the usage of earlier attempts.
	Spent       model.Usage `json:"spent"`
	NotBefore   time.Time   `json:"not_before,omitzero"`
	Cancelling  bool        `json:"cancelling,omitempty"`
	Traceparent string      `json:"traceparent,omitempty"`
	// Postponed counts the attempts that found the model server down before they had done anything.
	Postponed int `json:"postponed,omitempty"`
	// Settings outlast the request. TakenOver is the latest question during which a person had the browser.
	Settings  []request.Setting `json:"settings,omitempty"`
	TakenOver string            `json:"taken_over,omitempty"`

	seq    int64
	job    int64
	worker string
	lapsed bool
	place  int64
	parked bool
	// counted is the usage that its team has been charged with.
	counted model.Usage
}

func (r *record) isActive() bool { return r.Run.Status == loop.Running || r.Run.Status == loop.Waiting }

func (s *Store) selectRecords() string {
	return "SELECT seq, coalesce(job, 0), coalesce(worker, ''), coalesce(lease_until, 0) < " + s.now + ", place, parked, record FROM runs "
}

func scanRecord(rows *sql.Rows) (*record, error) {
	r := &record{}
	var text []byte
	if err := rows.Scan(&r.seq, &r.job, &r.worker, &r.lapsed, &r.place, &r.parked, &text); err != nil {
		return nil, err
	}
	err := json.Unmarshal(text, r)
	r.counted = r.Run.Usage
	if string(r.Run.Output) == "null" {
		r.Run.Output = nil
	}
	return r, err
}

// Run returns one run.
func (s *Store) Run(ctx context.Context, id string) (Run, error) {
	r, err := s.read(ctx, id)
	if err != nil {
		return Run{}, err
	}
	return r.Run, nil
}

// change runs do on a locked run and stores what it leaves. A session is always locked before its runs.
func (s *Store) change(ctx context.Context, id string, do func(*transaction, *record) error) (run Run, err error) {
	madeRoom := false
	err = s.transact(ctx, func(tx *transaction) error {
		if s.forUpdate != "" {
			if _, err := tx.ExecContext(ctx, "SELECT 1 FROM sessions WHERE id = (SELECT session_id FROM runs WHERE id = $1)"+s.forUpdate, plain(id)); err != nil {
				return err
			}
		}
		r, err := s.lock(ctx, tx, id)
		if err != nil {
			return err
		}
		ended, before := r.Run.Status.Ended(), r.Run.Status
		if err := do(tx, r); err != nil {
			return err
		}
		if err := s.save(ctx, tx, r); err != nil {
			return err
		}
		run, madeRoom = r.Run, r.Run.Status != before && r.Run.Status != loop.Running
		if !ended && run.Status.Ended() && run.SessionID != "" {
			if err := s.advance(ctx, tx, run.SessionID); err != nil {
				return err
			}
		}
		return s.count(ctx, tx, r, 0)
	})
	if err == nil && madeRoom && run.Team != "" {
		_ = s.admit(ctx, run.Team) // AdmitParked gets what this misses.
	}
	return run, err
}

func (s *Store) lock(ctx context.Context, tx *transaction, id string) (*record, error) {
	which, args := byID(ctx, id)
	return first(ctx, tx, scanRecord, s.selectRecords()+"WHERE"+which+s.forUpdate, args...)
}

func (s *Store) save(ctx context.Context, tx *transaction, r *record) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	ended := sql.Null[int64]{V: r.Run.EndedAt.UnixMilli(), Valid: r.Run.Status.Ended()}
	_, err = tx.ExecContext(ctx, "UPDATE runs SET status = $2, job = $3, worker = $4, ended_at = $5, record = $6, place = $7, parked = $8, is_flow = $9, not_before = $10 WHERE seq = $1",
		r.seq, string(r.Run.Status), orNull(r.job), orNull(r.worker), ended, validText(text), r.place, r.parked && !ended.Valid, r.IsFlow,
		sql.Null[int64]{V: r.NotBefore.UnixMilli(), Valid: !r.NotBefore.IsZero()})
	return err
}

// Delete removes a run that has ended, with its events and files.
func (s *Store) Delete(ctx context.Context, id string) error {
	return s.transact(ctx, func(tx *transaction) error {
		r, err := s.lock(ctx, tx, id)
		if err != nil {
			return err
		}
		if !r.Run.Status.Ended() {
			return Conflict("the run has not ended: cancel it first")
		}
		if _, err = tx.ExecContext(ctx, "DELETE FROM runs WHERE seq = $1", r.seq); err != nil {
			return err
		}
		return s.audit(ctx, tx, r.Run.Team, Deleted, id, "")
	})
}
