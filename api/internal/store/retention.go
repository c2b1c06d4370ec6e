package store

import (
	"context"
	"time"
)

// purgeBatch keeps each deletion short, so that other writers get their turn.
const purgeBatch = "50"

// Purge removes what has not been in use for the given time, or with 0 only what was left half done and old lessons.
func (s *Store) Purge(ctx context.Context, retention time.Duration) error {
	type rule struct {
		table, condition string
		age              time.Duration
	}
	cutoff := s.now + " - $1"
	rules := []rule{
		{"workers", "lease_until < " + cutoff, time.Hour},
		{"files", "size IS NULL AND created_at < " + cutoff, 24 * time.Hour},
		{"lessons", "learnt_at < " + cutoff, lessonLife},
	}
	if retention > 0 {
		rules = append(rules,
			rule{"runs", "ended_at < " + cutoff, retention},
			rule{"sessions", "used_at < " + cutoff + " AND NOT EXISTS (SELECT 1 FROM runs WHERE session_id = sessions.id AND ended_at IS NULL)", retention},
			// An upload stays while any run that might name it has yet to end. The minute allows for clocks that differ.
			rule{"files", "run_id IS NULL AND used_at < " + cutoff +
				" AND NOT EXISTS (SELECT 1 FROM runs WHERE status IN ('queued', 'running', 'waiting') AND created_at < files.used_at + 60000)", retention},
		)
	}
	for _, r := range rules {
		for deleted := int64(1); deleted > 0; {
			var err error
			deleted, err = s.remove(ctx,
				"DELETE FROM "+r.table+" WHERE "+r.condition+" AND id IN (SELECT id FROM "+r.table+" WHERE "+r.condition+" LIMIT "+purgeBatch+")", r.age.Milliseconds())
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// remove runs a DELETE, which works on a full disk too, and counts its rows.
func (s *Store) remove(ctx context.Context, query string, args ...any) (count int64, err error) {
	err = s.transact(ctx, func(tx *transaction) error {
		result, err := tx.ExecContext(ctx, query, args...)
		if err == nil {
			count, err = result.RowsAffected()
		}
		return err
	})
	return count, err
}
