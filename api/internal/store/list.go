package store

import (
	"context"
	"database/sql"
	"strings"
	"time"

	"webagent/loop"
)

// Page asks for the newest entries before a cursor. A cursor of 0 is the start, and as a result the end.
type Page struct {
	Cursor int64
	Limit  int
}

// clause ends a query. It asks for one row more, to learn whether there is another page.
func (p Page) clause(args *arguments, conditions []string) string {
	if p.Cursor > 0 {
		conditions = append(conditions, "seq < "+args.add(p.Cursor))
	}
	return "WHERE " + strings.Join(append(conditions, "TRUE"), " AND ") + " ORDER BY seq DESC LIMIT " + args.add(p.Limit+1)
}

func cut[T any](p Page, found []T, seq func(T) int64) (page []T, next int64) {
	if len(found) <= p.Limit {
		return found, 0
	}
	return found[:p.Limit], seq(found[p.Limit-1])
}

// Filter narrows a list of runs. A zero field lets all through.
type Filter struct {
	Statuses      []string
	SessionID     string
	Text          string
	After, Before time.Time
}

var likeEscapes = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)

// Runs lists runs, newest first.
func (s *Store) Runs(ctx context.Context, f Filter, p Page) (runs []Run, next int64, err error) {
	var args arguments
	conditions := []string{ofCaller(ctx, &args)}
	if len(f.Statuses) == 1 {
		conditions = append(conditions, "status = "+args.add(f.Statuses[0])) // This reads its index in order.
	} else if len(f.Statuses) > 1 {
		conditions = append(conditions, "status IN "+listOf(&args, f.Statuses))
	}
	if f.SessionID != "" {
		conditions = append(conditions, "session_id = "+args.add(plain(f.SessionID)))
	}
	if f.Text != "" {
		conditions = append(conditions, "search LIKE "+args.add("%"+likeEscapes.Replace(searchable(f.Text))+"%")+` ESCAPE '\'`)
	}
	if !f.After.IsZero() {
		conditions = append(conditions, "created_at >= "+args.add(f.After.UnixMilli()))
	}
	if !f.Before.IsZero() {
		conditions = append(conditions, "created_at < "+args.add(f.Before.UnixMilli()))
	}
	query := s.selectRecords() + p.clause(&args, conditions)
	records, err := collect(ctx, s.reader, scanRecord, query, args...)
	records, next = cut(p, records, func(r *record) int64 { return r.seq })
	runs = []Run{}
	for _, r := range records {
		r.Run.Flow, r.Run.Lock = nil, ""
		runs = append(runs, r.Run)
	}
	return runs, next, err
}

// Unfinished counts the runs of each status that is not an end.
func (s *Store) Unfinished(ctx context.Context) (map[loop.Status]int, error) {
	counts := map[loop.Status]int{loop.Queued: 0, loop.Running: 0, loop.Waiting: 0}
	_, err := collect(ctx, s.reader, func(rows *sql.Rows) (status loop.Status, err error) {
		var count int
		err = rows.Scan(&status, &count)
		counts[status] = count
		return status, err
	}, "SELECT status, count(*) FROM runs WHERE status IN ('queued', 'running', 'waiting') GROUP BY status")
	return counts, err
}
