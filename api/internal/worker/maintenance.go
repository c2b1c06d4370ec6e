package worker

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"webagent/api/internal/store"
)

// startMaintenance runs each periodic job by itself, so that a slow one cannot hold up the heartbeat.
// Every process tends the whole database: each change is made under the run's lock, so no leader is needed.
func (w *Worker) startMaintenance(ctx context.Context, jobs *sync.WaitGroup) {
	every := func(interval time.Duration, what string, job func(context.Context) error) {
		jobs.Go(func() {
			for failing := false; ctx.Err() == nil; {
				err := job(ctx)
				if err != nil && !failing && ctx.Err() == nil {
					w.Log.Warn("cannot "+what, "error", err)
				}
				failing = err != nil
				select {
				case <-ctx.Done():
				case <-time.After(interval):
				}
			}
		})
	}
	lease := w.Store.Lease
	every(lease/10, "end the runs of dead workers", w.reap)
	every(lease/4, "look for lost jobs", (&lostJobFinder{Worker: w}).rescue)
	every(3*lease, "remove old runs", func(ctx context.Context) error { return w.Store.Purge(ctx, w.Retention) })
	every(lease/10, "start the runs that wait for their team's limits", w.Store.AdmitParked)
	every(lease, "hold room back on the disk", w.Store.KeepReserve)
	if w.Concurrency > 0 {
		every(w.outage.pause/3, "tell how the model server is", func(ctx context.Context) error {
			w.probeModel(ctx)
			return w.heartbeat(ctx)
		})
		every(w.outage.pause/15, "let flows past the tasks", w.pullFlows)
		every(lease/10, "renew the leases", w.heartbeat)
		every(lease/10, "let go of sessions", w.tidy)
	}
}

func (w *Worker) reap(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, tryLimit)
	defer cancel()
	reaped, err := w.Store.Reap(ctx)
	for _, run := range reaped {
		w.report(run)
	}
	return err
}

// lostJobFinder queues again the runs whose jobs were fetched by a worker that died before it claimed them.
type lostJobFinder struct {
	*Worker
	since map[store.Hold]time.Time
}

func (r *lostJobFinder) rescue(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, tryLimit)
	defer cancel()
	adrift, err := r.Store.Adrift(ctx)
	if err != nil {
		return err
	}
	before := r.since
	r.since = map[store.Hold]time.Time{}
	for _, a := range adrift {
		since, known := before[a.Hold]
		if !known {
			since = time.Now()
		}
		// A live worker claims a job or gives it back within half a lease.
		r.since[a.Hold] = since
		if a.Certain || time.Since(since) > r.Store.Lease*6/10 {
			if err := r.Store.Requeue(ctx, a.Hold); err != nil && !errors.Is(err, store.ErrLost) && !errors.Is(err, store.ErrNotFound) {
				return err
			}
		}
	}
	return nil
}

// tidy closes the pages of sessions that are idle, closed or with another worker, and Chromes that are no longer needed.
func (w *Worker) tidy(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, tryLimit)
	defer cancel()
	w.idlePages.evict(func(s *sessionPage) bool { return time.Since(s.leftAt) > w.SessionIdle || !s.chrome.mayKeepPages() })
	w.chromes.tidy()
	asked := time.Now()
	kept, err := w.Store.KeepSessions(ctx, w.id, w.idlePages.sessions)
	if err == nil {
		w.idlePages.evict(func(s *sessionPage) bool { return s.leftAt.Before(asked) && !slices.Contains(kept, s.session) })
	}
	return err
}
