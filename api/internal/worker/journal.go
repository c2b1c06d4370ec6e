package worker

import (
	"context"
	"errors"
	"sync"
	"time"

	"webagent/api/internal/store"
	"webagent/loop"
)

// journal holds an attempt's events on their way to the store. Those that pile up during a write share the next.
type journal struct {
	added chan struct{}

	mu      sync.Mutex
	pending []store.Event

	// writing guards stored.
	writing sync.Mutex
	stored  int
}

func (j *journal) add(e store.Event) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if e.Time.IsZero() {
		e.Time = time.Now().UTC()
	}
	j.pending = append(j.pending, e)
	select {
	case j.added <- struct{}{}:
	default:
	}
}

func (j *journal) note(kind loop.EventKind, step int, text string) {
	j.add(store.Event{Event: loop.Event{Kind: kind, Step: step, Text: text}})
}

func (a *attempt) keepJournal(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-a.journal.added:
			_ = a.flush(ctx) // The last flush reports.
		case <-ctx.Done():
		}
	}
}

// flush returns once all events so far are stored.
func (a *attempt) flush(ctx context.Context) error {
	j := &a.journal
	j.writing.Lock()
	defer j.writing.Unlock()
	j.mu.Lock()
	events := j.pending
	j.mu.Unlock()
	if len(events) == 0 {
		return nil
	}
	err := persist(ctx, func(ctx context.Context) error { return a.Store.Append(ctx, a.hold, j.stored, events) })
	if errors.Is(err, store.ErrLost) {
		a.lose(errLapsed)
	}
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.stored, j.pending = j.stored+len(events), j.pending[len(events):]
	return nil
}

// fence comes before each action. After it, either the action is on record and the run is ours and not cancelled, or the run's context has ended.
func (a *attempt) fence(ctx context.Context) {
	_ = a.flush(ctx)
	a.fetchMessages(ctx)
	a.leases.check(a.hold.Job)
}
