package store

import (
	"context"
	"encoding/json"
	"slices"

	"webagent/loop"
)

const (
	// endingEvents is how far back from its end a run is read, and endingSteps how many of its steps are wanted.
	endingEvents = 200
	endingSteps  = 9
)

// StuckRun is a run that ended as stuck, with the judged events of its last steps in order.
type StuckRun struct {
	Run
	Judged []loop.Event
}

// StuckRuns returns the newest, up to a limit. Its work does not grow with the database.
func (s *Store) StuckRuns(ctx context.Context, limit int) (stuck []StuckRun, more bool, err error) {
	records, next, err := s.records(ctx, Filter{Statuses: []string{string(loop.Stuck)}}, Page{Limit: limit})
	if err != nil {
		return nil, false, err
	}
	for _, r := range records {
		// The pattern only spares the reading of pages. The event's own field decides.
		bodies, err := collect(ctx, s.reader, column[[]byte],
			`SELECT body FROM events WHERE run_id = $1 AND id > $2 AND substr(body, 1, 60) LIKE '%"kind":"judged"%' ORDER BY id DESC LIMIT $3`,
			r.Run.ID, r.Events-endingEvents, endingSteps)
		if err != nil {
			return nil, false, err
		}
		run := StuckRun{Run: r.Run}
		for _, body := range slices.Backward(bodies) {
			var e loop.Event
			if json.Unmarshal(body, &e) == nil && e.Kind == loop.StepJudged {
				run.Judged = append(run.Judged, e)
			}
		}
		stuck = append(stuck, run)
	}
	return stuck, next != 0, nil
}
