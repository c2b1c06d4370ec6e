package worker

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// leases stops each attempt before the store would give its run away.
type leases struct {
	length time.Duration

	mu   sync.Mutex
	held map[int64]*lease
}

type lease struct {
	until time.Time
	timer *time.Timer
	stop  context.CancelCauseFunc
}

// expiry counts from before the store was asked, and leaves a quarter for an action that is under way to end.
func (l *leases) expiry(asked time.Time) time.Time { return asked.Add(l.length * 3 / 4) }

func (l *leases) hold(job int64, asked time.Time, stop context.CancelCauseFunc) (release func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	held := &lease{until: l.expiry(asked), stop: stop}
	held.timer, l.held[job] = time.AfterFunc(time.Until(held.until), func() { stop(errLapsed) }), held
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		held.timer.Stop()
		delete(l.held, job)
	}
}

// check stops an attempt whose time is up. In a process that has been frozen, the timer may not have fired yet.
func (l *leases) check(job int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if held := l.held[job]; held != nil && time.Now().After(held.until) {
		held.stop(errLapsed)
	}
}

func (w *Worker) heartbeat(ctx context.Context) error {
	l, asked := w.leases, time.Now()
	ctx, cancel := context.WithTimeout(ctx, l.length/4)
	defer cancel()
	l.mu.Lock()
	jobs := slices.Collect(maps.Keys(l.held))
	l.mu.Unlock()
	renewed, err := w.Store.Heartbeat(ctx, w.id, w.taking.Err() != nil, w.trouble(), jobs)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, job := range jobs {
		if held := l.held[job]; held != nil && slices.Contains(renewed, job) {
			held.until = l.expiry(asked)
			held.timer.Reset(time.Until(held.until))
		} else if held != nil {
			held.stop(errLapsed)
		}
	}
	return nil
}
