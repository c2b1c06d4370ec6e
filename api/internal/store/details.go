package store

import (
	"context"
	"errors"

	"webagent/api/internal/request"
)

// Details is a run with what only the viewer shows of it.
type Details struct {
	Run
	IsFlow   bool
	Settings []request.Setting
	// TakenOver says that a person has its browser.
	TakenOver bool
	// Instructions are all that have been sent to a run that has not ended, in order, with their secrets masked.
	Instructions []string
}

func (s *Store) read(ctx context.Context, id string) (*record, error) {
	which, args := byID(ctx, id)
	return first(ctx, s.reader, scanRecord, s.selectRecords()+"WHERE"+which, args...)
}

// Details returns one run.
func (s *Store) Details(ctx context.Context, id string) (d Details, err error) {
	r, err := s.read(ctx, id)
	if err != nil {
		return d, err
	}
	d = Details{Run: r.Run, IsFlow: r.IsFlow, Settings: r.Settings, TakenOver: r.checkTakenOver(r.TakenOver) == nil}
	if r.Inputs > 0 && !r.Run.Status.Ended() {
		d.Instructions, err = s.instructions(ctx, id)
	}
	return d, err
}

func (s *Store) instructions(ctx context.Context, run string) (texts []string, err error) {
	sealed, err := first(ctx, s.reader, column[[]byte], "SELECT body FROM requests WHERE run_id = $1", run)
	if errors.Is(err, ErrNotFound) {
		return nil, nil // It has just ended.
	} else if err != nil {
		return nil, err
	}
	var asked request.Request
	if err := s.box.open(run, sealed, &asked); err != nil {
		return nil, err
	}
	messages, err := s.messages(ctx, s.reader, run, 0)
	mask := asked.Masker()
	for _, m := range messages {
		if m.Input != "" {
			texts = append(texts, mask(m.Input))
		}
	}
	return texts, err
}
