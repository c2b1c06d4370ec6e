package store

import (
	"context"
	"database/sql"
	"time"

	"webagent/agent"
)

const (
	lessonsPerSite = 20
	// lessonLife is how long a lesson lasts unless it is learnt again, since sites change.
	lessonLife    = 90 * 24 * time.Hour
	listedLessons = 10000
)

// Learn keeps lessons, and drops the oldest of their sites'.
func (s *Store) Learn(ctx context.Context, lessons []agent.Lesson) error {
	team := CallerOf(ctx).Team
	return s.transact(ctx, func(tx *transaction) error {
		for _, l := range lessons {
			if _, err := tx.ExecContext(ctx, "INSERT INTO lessons (site, path, text, team, learnt_at) VALUES ($1, $2, $3, $4, "+s.now+
				") ON CONFLICT (team, site, path, text) DO UPDATE SET learnt_at = excluded.learnt_at", l.Site, l.Path, validText([]byte(l.Text)), team); err != nil {
				return err
			}
			if _, err := tx.ExecContext(ctx, "DELETE FROM lessons WHERE team = $3 AND site = $1 AND id NOT IN "+
				"(SELECT id FROM lessons WHERE team = $3 AND site = $1 ORDER BY learnt_at DESC, id DESC LIMIT $2)", l.Site, lessonsPerSite, team); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, "DELETE FROM lessons WHERE learnt_at < "+s.now+" - $1", lessonLife.Milliseconds())
		return err
	})
}

// Lessons returns a site's lessons, or with "" those of all sites, newest first.
func (s *Store) Lessons(ctx context.Context, site string) ([]agent.Lesson, error) {
	var args arguments
	query := "SELECT site, path, text, learnt_at FROM lessons WHERE " + ofSite(ctx, &args, site) + " AND learnt_at >= " + s.now + " - " +
		args.add(lessonLife.Milliseconds()) + " ORDER BY learnt_at DESC, id DESC LIMIT " + args.add(listedLessons)
	return collect(ctx, s.reader, func(rows *sql.Rows) (l agent.Lesson, err error) {
		var learnt int64
		err = rows.Scan(&l.Site, &l.Path, &l.Text, &learnt)
		l.LearntAt = timeOf(learnt)
		return l, err
	}, query, args...)
}

// Forget deletes a site's lessons, or with "" all, and says how many there were.
func (s *Store) Forget(ctx context.Context, site string) (count int64, err error) {
	var args arguments
	query := "DELETE FROM lessons WHERE " + ofSite(ctx, &args, site)
	err = s.transact(ctx, func(tx *transaction) error {
		ids, err := collect(ctx, tx, column[int64], query+" RETURNING id", args...)
		count = int64(len(ids))
		if count == 0 {
			return err
		}
		return s.audit(ctx, tx, CallerOf(ctx).Team, Deleted, "memory", site)
	})
	return count, err
}

// ofSite keeps even the operator to lessons of its own, since they go into prompts.
func ofSite(ctx context.Context, args *arguments, site string) string {
	condition := "team = " + args.add(CallerOf(ctx).Team)
	if site == "" {
		return condition
	}
	return condition + " AND site = " + args.add(site)
}
