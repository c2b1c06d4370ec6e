package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"webagent/loop"
)

// Teams take turns. Each run has a place in the queue, one behind the last of its team, but never before the place that the queue has reached.
// So a backlog stretches far out, and a team that has had no turn lately comes next.

// firstPlace is the time that stands for place 0, since River orders its jobs by time. All places must lie in the past.
var firstPlace = time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)

func (s *Store) givePlace(ctx context.Context, tx *transaction, r *record) (err error) {
	r.place, err = first(ctx, tx, column[int64], `SELECT max(place) FROM (
		SELECT max(reached) AS place FROM teams UNION ALL SELECT reached + 1 FROM teams WHERE name = $1
		UNION ALL SELECT max(place) + 1 FROM runs WHERE team = $1 AND ended_at IS NULL AND NOT parked) AS places`, r.Run.Team)
	return err
}

// placeEarlierRuns is for the runs that were queued before there were places.
func (s *Store) placeEarlierRuns(ctx context.Context) error {
	ids, err := collect(ctx, s.reader, column[string], "SELECT id FROM runs WHERE team = '' AND place = 0 AND ended_at IS NULL ORDER BY seq")
	for _, id := range ids {
		if _, err := s.change(ctx, id, func(tx *transaction, r *record) error {
			if err := s.givePlace(ctx, tx, r); err != nil || r.Run.Status != loop.Queued || r.job == 0 {
				return err
			}
			return s.dispatch(ctx, tx, r)
		}); err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
	}
	return err
}

// mayStart reports whether a locked team's limits leave room for one more run, beside those of its runs that have a job and one of some statuses.
func (s *Store) mayStart(ctx context.Context, tx *transaction, t Team, r *record, statuses ...string) (bool, error) {
	if left, err := costLeft(ctx, tx, t); err != nil || left <= 0 || t.MaxRunning == 0 {
		return left > 0, err
	}
	args := arguments{t.Name, r.seq, t.MaxRunning}
	query := "SELECT count(*) < $3 FROM runs WHERE team = $1 AND job IS NOT NULL AND seq <> $2 AND not_before IS NULL AND status IN " + listOf(&args, statuses)
	return first(ctx, tx, column[bool], query, args...)
}

// offer dispatches a run that has no job, or parks it until its team has room.
func (s *Store) offer(ctx context.Context, tx *transaction, r *record) error {
	if r.Run.Team == "" {
		return s.dispatch(ctx, tx, r)
	}
	t, err := s.lockTeam(ctx, tx, r.Run.Team)
	var may, behind bool
	if err == nil {
		may, err = s.mayStart(ctx, tx, t, r, "queued", "running")
	}
	if err == nil && may {
		behind, err = first(ctx, tx, column[bool], "SELECT EXISTS (SELECT 1 FROM runs WHERE team = $1 AND parked AND seq < $2)", t.Name, r.seq)
	}
	if err == nil && r.parked && may && !behind {
		err = s.givePlace(ctx, tx, r) // The queue has moved on, and the turns that were missed are not made up for.
	}
	r.parked = !may || behind
	if err != nil || r.parked {
		return err
	}
	return s.dispatch(ctx, tx, r)
}

var errNoRoom = errors.New("the team has no room")

// admit dispatches a team's parked runs, oldest first, as far as there is room. Each has its own transaction, so that runs are locked before teams.
func (s *Store) admit(ctx context.Context, team string) error {
	for {
		id, err := first(ctx, s.reader, column[string], "SELECT id FROM runs WHERE team = $1 AND parked ORDER BY seq LIMIT 1", team)
		if err == nil {
			_, err = s.change(ctx, id, func(tx *transaction, r *record) error {
				if !r.parked {
					return nil
				}
				if err := s.offer(ctx, tx, r); err != nil || !r.parked {
					return err
				}
				return errNoRoom
			})
		}
		if errors.Is(err, ErrNotFound) || errors.Is(err, errNoRoom) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// AdmitParked finds the room that a new day or a new limit has made, and any that a run's end has left unused.
func (s *Store) AdmitParked(ctx context.Context) error {
	teams, err := collect(ctx, s.reader, column[string], "SELECT name FROM teams WHERE EXISTS (SELECT 1 FROM runs WHERE team = name AND parked)")
	for _, team := range teams {
		err = errors.Join(err, s.admit(ctx, team))
	}
	return err
}

// OverLimit refuses a submission for now.
type OverLimit struct {
	Why        string
	RetryAfter time.Duration
}

func (o *OverLimit) Error() string { return o.Why }

// checkLimits is for a submission to a locked team.
func checkLimits(ctx context.Context, tx *transaction, t Team) error {
	if left, err := costLeft(ctx, tx, t); err != nil {
		return err
	} else if left <= 0 {
		return &OverLimit{fmt.Sprintf("your team has reached its limit of %g on a day's cost: try again after midnight UTC, or ask for a higher limit", t.MaxDailyCost), untilTomorrow()}
	}
	return nil
}
