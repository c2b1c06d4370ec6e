package store

import (
	"context"
	"database/sql"
	"math"
	"time"

	"webagent/model"
)

// DailyUsage is what a team's runs have used on one day.
type DailyUsage struct {
	Day   string      `json:"day" format:"date" doc:"By UTC."`
	Team  string      `json:"team,omitempty"`
	Runs  int         `json:"runs" doc:"How many were submitted."`
	Usage model.Usage `json:"usage"`
}

func dayOf(t time.Time) string { return t.UTC().Format(time.DateOnly) }

func untilTomorrow() time.Duration {
	return time.Until(now().Truncate(24 * time.Hour).Add(24 * time.Hour))
}

// count adds to today's usage what a run has used since it was read. Its row is the last to be locked.
func (s *Store) count(ctx context.Context, tx *transaction, r *record, runs int) error {
	u, before := r.Run.Usage, r.counted
	if u == before && runs == 0 {
		return nil
	}
	r.counted = u
	_, err := tx.ExecContext(ctx, `INSERT INTO daily_usage AS d VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (team, day) DO UPDATE SET runs = d.runs + $3,
		input_tokens = d.input_tokens + $4, cached_tokens = d.cached_tokens + $5, cache_write_tokens = d.cache_write_tokens + $6,
		output_tokens = d.output_tokens + $7, reasoning_tokens = d.reasoning_tokens + $8, cost = d.cost + $9`,
		r.Run.Team, dayOf(now()), runs, u.InputTokens-before.InputTokens, u.CachedTokens-before.CachedTokens, u.CacheWriteTokens-before.CacheWriteTokens,
		u.OutputTokens-before.OutputTokens, u.ReasoningTokens-before.ReasoningTokens, u.Cost-before.Cost)
	return err
}

// Usage lists the days from one to another, both included, oldest first.
func (s *Store) Usage(ctx context.Context, from, to time.Time) ([]DailyUsage, error) {
	args := arguments{dayOf(from), dayOf(to)}
	query := "SELECT day, team, runs, input_tokens, cached_tokens, cache_write_tokens, output_tokens, reasoning_tokens, cost FROM daily_usage WHERE day >= $1 AND day <= $2 AND " +
		ofCaller(ctx, &args) + " ORDER BY day, team"
	return collect(ctx, s.reader, func(rows *sql.Rows) (d DailyUsage, err error) {
		u := &d.Usage
		err = rows.Scan(&d.Day, &d.Team, &d.Runs, &u.InputTokens, &u.CachedTokens, &u.CacheWriteTokens, &u.OutputTokens, &u.ReasoningTokens, &u.Cost)
		return d, err
	}, query, args...)
}

// costLeft is infinite for a team with no limit.
func costLeft(ctx context.Context, from querier, t Team) (float64, error) {
	if t.MaxDailyCost == 0 {
		return math.Inf(1), nil
	}
	spent, err := first(ctx, from, column[float64], "SELECT coalesce(sum(cost), 0) FROM daily_usage WHERE team = $1 AND day = $2", t.Name, dayOf(now()))
	return t.MaxDailyCost - spent, err
}

// CostLeft returns what a team's runs may still cost today, which is infinite without a limit.
func (s *Store) CostLeft(ctx context.Context, team string) (float64, error) {
	t, err := first(ctx, s.reader, scanTeam, "SELECT name, rules FROM teams WHERE name = $1", team)
	if err != nil {
		return 0, err
	}
	return costLeft(ctx, s.reader, t)
}
