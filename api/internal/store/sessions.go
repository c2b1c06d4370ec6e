package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"webagent/agent"

	"webagent/api/internal/request"
	"webagent/browser"
	"webagent/loop"
)

// Session is a browser state and a conversation that runs share.
type Session struct {
	ID        string    `json:"id"`
	Team      string    `json:"team,omitempty"`
	Status    string    `json:"status" enum:"open,closed"`
	CreatedAt time.Time `json:"created_at"`
	UsedAt    time.Time `json:"used_at"`

	seq int64
}

// Saved is what a session is restored from.
type Saved struct {
	Conversation *loop.Conversation `json:"conversation"`
	State        *browser.State     `json:"state"`
	URL          string             `json:"url"`
	UsedRefs     int                `json:"used_refs"`
}

const sessionColumns = "seq, id, team, status, created_at, used_at"

func scanSession(rows *sql.Rows) (s Session, err error) {
	var created, used int64
	err = rows.Scan(&s.seq, &s.ID, &s.Team, &s.Status, &created, &used)
	s.CreatedAt, s.UsedAt = timeOf(created), timeOf(used)
	return s, err
}

// NewSession makes one.
func (s *Store) NewSession(ctx context.Context) (made Session, err error) {
	if err := s.checkSpace(ctx); err != nil {
		return made, err
	}
	err = s.transact(ctx, func(tx *transaction) (err error) {
		made, err = first(ctx, tx, scanSession,
			"INSERT INTO sessions (id, team, status, created_at, used_at) VALUES ($1, $2, 'open', "+s.now+", "+s.now+") RETURNING "+sessionColumns, newID("ses"), CallerOf(ctx).Team)
		return err
	})
	return made, err
}

// Session returns one.
func (s *Store) Session(ctx context.Context, id string) (Session, error) {
	which, args := byID(ctx, id)
	return first(ctx, s.reader, scanSession, "SELECT "+sessionColumns+" FROM sessions WHERE"+which, args...)
}

// Sessions lists them, newest first. status may be empty.
func (s *Store) Sessions(ctx context.Context, status string, p Page) (sessions []Session, next int64, err error) {
	var args arguments
	conditions := []string{ofCaller(ctx, &args)}
	if status != "" {
		conditions = append(conditions, "status = "+args.add(status))
	}
	query := "SELECT " + sessionColumns + " FROM sessions " + p.clause(&args, conditions)
	sessions, err = collect(ctx, s.reader, scanSession, query, args...)
	sessions, next = cut(p, sessions, func(each Session) int64 { return each.seq })
	return sessions, next, err
}

// CloseSession cancels a session's runs, and forgets its conversation, login state and secrets.
func (s *Store) CloseSession(ctx context.Context, id string) (closed Session, err error) {
	err = s.transact(ctx, func(tx *transaction) error {
		which, args := byID(ctx, id)
		closed, err = first(ctx, tx, scanSession,
			"UPDATE sessions SET status = 'closed', worker = NULL, saved = NULL, secrets = NULL WHERE"+which+" RETURNING "+sessionColumns, args...)
		if err == nil {
			err = s.audit(ctx, tx, closed.Team, SessionClosed, id, "")
		}
		if err != nil {
			return err
		}
		records, err := collect(ctx, tx, scanRecord, s.selectRecords()+"WHERE session_id = $1 AND ended_at IS NULL ORDER BY seq"+s.forUpdate, id)
		for _, r := range records {
			if err == nil {
				err = s.cancel(ctx, tx, r)
			}
			if err == nil {
				err = s.save(ctx, tx, r)
			}
		}
		return err
	})
	return closed, err
}

// join locks a session for a new run, and pools their secrets: what one run typed, the next may see.
func (s *Store) join(ctx context.Context, tx *transaction, id string, asked request.Request) (team string, err error) {
	var sealed []byte
	which, args := byID(ctx, id)
	err = tx.QueryRowContext(ctx, "UPDATE sessions SET used_at = "+s.now+" WHERE"+which+" AND status = 'open' RETURNING team, secrets", args...).Scan(&team, &sealed)
	if errors.Is(err, sql.ErrNoRows) {
		return "", &request.Fault{Field: "session_id", Message: "no open session has this id: make one with POST /v1/sessions"}
	}
	var earlier map[string]agent.Secret
	if err == nil {
		err = s.box.open(id, sealed, &earlier)
	}
	brings := len(asked.Common().Secrets) > 0
	if err == nil {
		err = asked.Inherit(earlier)
	}
	if err != nil || !brings {
		return team, err
	}
	if sealed, err = s.box.seal(id, asked.Common().Secrets); err == nil {
		_, err = tx.ExecContext(ctx, "UPDATE sessions SET secrets = $2 WHERE id = $1", id, sealed)
	}
	return team, err
}

func (s *Store) saveSession(ctx context.Context, tx *transaction, id string, saved *Saved) error {
	sealed, err := s.box.seal(id, saved)
	if err == nil {
		_, err = tx.ExecContext(ctx, "UPDATE sessions SET saved = $2, saved_turn = turns, used_at = "+s.now+" WHERE id = $1 AND status = 'open'", id, sealed)
	}
	return err
}

// Saved returns what a session last saved, which is nil before its first run ends, and the turn that saved it.
func (s *Store) Saved(ctx context.Context, id string) (saved *Saved, turn int64, err error) {
	var sealed []byte
	if err = s.reader.QueryRowContext(ctx, "SELECT saved, saved_turn FROM sessions WHERE id = $1", id).Scan(&sealed, &turn); err == nil {
		err = s.box.open(id, sealed, &saved)
	}
	return saved, turn, err
}
