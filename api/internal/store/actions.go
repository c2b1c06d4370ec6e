package store

import (
	"cmp"
	"context"
	"database/sql"
	"strings"
	"time"
)

// The kinds of Action.
const (
	Approved      = "approved"
	Refused       = "refused"
	Answered      = "answered"
	Instructed    = "instructed"
	Cancelled     = "cancelled"
	Deleted       = "deleted"
	SessionClosed = "session_closed"
	TokenCreated  = "token_created"
	TokenRevoked  = "token_revoked"
	RulesChanged  = "rules_changed"
	KeyRotated    = "key_rotated"
)

// Action is something that a person has done. Its record outlasts what it was done to.
type Action struct {
	Time    time.Time `json:"time"`
	Team    string    `json:"team,omitempty"`
	Actor   string    `json:"actor" doc:"A token's id and name, WEBAGENT_TOKEN, or a user of the command line."`
	Kind    string    `json:"kind" doc:"Such as approved, refused, answered, instructed, cancelled or deleted."`
	Subject string    `json:"subject" doc:"The id of the run, session, file or token, a team's name, or memory."`
	Detail  string    `json:"detail,omitempty" doc:"For an approval, its question. Never what a person typed."`

	seq int64
}

// audit records an action of the context's caller on something of a team's.
func (s *Store) audit(ctx context.Context, tx *transaction, team, kind, subject, detail string) error {
	_, err := tx.ExecContext(ctx, "INSERT INTO actions (team, done_at, actor, kind, subject, detail) VALUES ($1, "+s.now+", $2, $3, $4, $5)",
		team, cmp.Or(CallerOf(ctx).Name, "webagent"), kind, subject, storable(detail))
	return err
}

// storable leaves out what PostgreSQL refuses in a text.
func storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, " "), "\x00", " ")
}

// Actions lists those on one subject, or with "" all, newest first.
func (s *Store) Actions(ctx context.Context, subject string, p Page) (actions []Action, next int64, err error) {
	var args arguments
	conditions := []string{ofCaller(ctx, &args)}
	if subject != "" {
		conditions = append(conditions, "subject = "+args.add(storable(subject)))
	}
	query := "SELECT seq, team, done_at, actor, kind, subject, detail FROM actions " + p.clause(&args, conditions)
	actions, err = collect(ctx, s.reader, func(rows *sql.Rows) (a Action, err error) {
		var at int64
		err = rows.Scan(&a.seq, &a.Team, &at, &a.Actor, &a.Kind, &a.Subject, &a.Detail)
		a.Time = timeOf(at)
		return a, err
	}, query, args...)
	actions, next = cut(p, actions, func(a Action) int64 { return a.seq })
	return actions, next, err
}
