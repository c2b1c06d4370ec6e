package store

import (
	"context"
	"database/sql"
	"regexp"
	"strings"
	"time"

	"webagent/loop"
)

// Page asks for the newest entries before a cursor. A cursor of 0 is the start, and as a result the end.
type Page struct {
	Cursor int64
	Limit  int
	// OldestFirst asks for the oldest after the cursor instead.
	OldestFirst bool
}

// clause ends a query. It asks for one row more, to learn whether there is another page.
func (p Page) clause(args *arguments, conditions []string) string {
	beyond, direction := "seq < ", "DESC"
	if p.OldestFirst {
		beyond, direction = "seq > ", "ASC"
	}
	if p.Cursor > 0 {
		conditions = append(conditions, beyond+args.add(p.Cursor))
	}
	return "WHERE " + strings.Join(append(conditions, "TRUE"), " AND ") + " ORDER BY seq " + direction + " LIMIT " + args.add(p.Limit+1)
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

// idStart matches a run's id, or enough of its start to be meant as one.
var idStart = regexp.MustCompile(`^run_[a-z2-7]+$`)

func (f Filter) conditions(ctx context.Context, args *arguments) []string {
	conditions := []string{ofCaller(ctx, args)}
	if len(f.Statuses) == 1 {
		conditions = append(conditions, "status = "+args.add(f.Statuses[0])) // This reads its index in order.
	} else if len(f.Statuses) > 1 {
		conditions = append(conditions, "status IN "+listOf(args, f.Statuses))
	}
	if f.SessionID != "" {
		conditions = append(conditions, "session_id = "+args.add(plain(f.SessionID)))
	}
	if text := searchable(f.Text); idStart.MatchString(text) {
		pattern := likeEscapes.Replace(text) + "%"
		conditions = append(conditions, "(id LIKE "+args.add(pattern)+` ESCAPE '\' OR search LIKE `+args.add("%"+pattern)+` ESCAPE '\')`)
	} else if f.Text != "" {
		conditions = append(conditions, "search LIKE "+args.add("%"+likeEscapes.Replace(text)+"%")+` ESCAPE '\'`)
	}
	if !f.After.IsZero() {
		conditions = append(conditions, "created_at >= "+args.add(f.After.UnixMilli()))
	}
	if !f.Before.IsZero() {
		conditions = append(conditions, "created_at < "+args.add(f.Before.UnixMilli()))
	}
	return conditions
}

func (s *Store) records(ctx context.Context, f Filter, p Page) (records []*record, next int64, err error) {
	var args arguments
	query := s.selectRecords() + p.clause(&args, f.conditions(ctx, &args))
	records, err = collect(ctx, s.reader, scanRecord, query, args...)
	records, next = cut(p, records, func(r *record) int64 { return r.seq })
	return records, next, err
}

// CountRuns counts the runs that pass a filter, up to a limit.
func (s *Store) CountRuns(ctx context.Context, f Filter, limit int) (int, error) {
	var args arguments
	query := "SELECT count(*) FROM (SELECT 1 FROM runs WHERE " + strings.Join(f.conditions(ctx, &args), " AND ") + " LIMIT " + args.add(limit) + ") AS counted"
	return first(ctx, s.reader, column[int], query, args...)
}

// Runs lists runs, newest first.
func (s *Store) Runs(ctx context.Context, f Filter, p Page) (runs []Run, next int64, err error) {
	records, next, err := s.records(ctx, f, p)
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
