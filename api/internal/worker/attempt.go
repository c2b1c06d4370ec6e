package worker

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"webagent/agent"

	"github.com/riverqueue/river"

	"webagent/api/internal/store"
	"webagent/internal/process/tracing"
	"webagent/loop"
	"webagent/model"
)

// runner works the jobs of runs. It never fails one, since the run's row and lease say what happens next.
type runner struct {
	river.WorkerDefaults[store.RunJob]
	*Worker
	breakdowns atomic.Int64
}

func (*runner) Timeout(*river.Job[store.RunJob]) time.Duration { return -1 }

func (r *runner) Work(ctx context.Context, job *river.Job[store.RunJob]) error {
	hold := store.Hold{Run: job.Args.Run, Job: job.ID}
	// The shared queue and the worker's own each fetch as if they had all the slots.
	waiting, cancel := context.WithTimeout(r.taking, r.Store.Lease/2)
	defer cancel()
	own := &slot{Worker: r.Worker, yielded: make(chan struct{})}
	if job.Args.Flow || r.outage.await(waiting) {
		select {
		case r.slots <- struct{}{}:
			own.held = true
		case <-waiting.Done():
		}
	}
	if waiting.Err() != nil {
		own.release()
		brief, cancel := context.WithTimeout(ctx, tryLimit)
		defer cancel()
		_ = r.Store.Requeue(brief, hold) // If this fails, the job is found adrift.
		return nil
	}
	a := &attempt{Worker: r.Worker, hold: hold, slot: own}
	var asked time.Time
	if persist(waiting, func(ctx context.Context) (err error) {
		asked = time.Now()
		a.Assignment, err = r.Store.Claim(ctx, hold, r.id)
		return err
	}) != nil {
		own.release()
		return nil
	}
	ended := make(chan struct{})
	r.attempts.Go(func() {
		defer close(ended)
		defer own.release()
		r.restAfter(a.carryOut(asked))
	})
	select {
	case <-ended:
	case <-own.yielded:
	}
	return nil
}

// restAfter holds a slot empty once Chrome or the model has failed several runs in a row.
// A worker that fails at once would otherwise take nearly the whole queue from those that work.
func (r *runner) restAfter(broke bool) {
	if !broke {
		r.breakdowns.Store(0)
	} else if count := r.breakdowns.Add(1); count > 2 {
		r.resting.Add(1)
		defer r.resting.Add(-1)
		select {
		case <-time.After(min(time.Second<<min(count-2, 10), time.Minute)):
		case <-r.taking.Done():
		}
	}
}

// attempt is one try at a run.
type attempt struct {
	*Worker
	store.Assignment
	hold store.Hold
	// stop ends the run's context. lose ends lost, and with it the run's, when the worker may no longer act at all.
	stop, lose context.CancelCauseFunc
	lost       context.Context
	journal    journal
	mailbox    mailbox
	remote     remote
	// background stores screenshots and hands over messages beside the run.
	background sync.WaitGroup
	ending     store.Ending
	slot       *slot
	// lastAsked is when its latest step began. replied says that the model has answered it, and spent is what that has cost.
	lastAsked time.Time
	replied   bool
	spent     atomic.Uint64
}

// carryOut reports whether the worker's own Chrome or model server failed.
func (a *attempt) carryOut(claimed time.Time) (broke bool) {
	a.lost, a.lose = context.WithCancelCause(a.working)
	defer a.lose(nil)
	ctx, stop := context.WithCancelCause(tracing.WithID(tracing.Under(a.lost, a.Traceparent), a.Run.TraceID))
	defer stop(nil)
	a.stop, a.journal.added = stop, make(chan struct{}, 1)
	defer a.leases.hold(a.hold.Job, claimed, a.lose)()
	a.Log.Info("run started", "run", a.Run.ID, "trace_id", a.Run.TraceID, "attempt", a.Run.Attempts)
	a.metrics.active.Inc()
	defer a.metrics.active.Dec()
	if a.Run.Attempts == 1 {
		a.metrics.waited.Observe(a.Run.StartedAt.Sub(a.Run.CreatedAt).Seconds())
	}

	var helpers sync.WaitGroup
	helpers.Go(func() { a.keepJournal(ctx) })
	helpers.Go(func() { a.followMessages(ctx) })
	var err error
	if a.Request.Flow != nil {
		err = a.runFlow(ctx)
	} else {
		err = a.runTask(ctx)
	}
	a.conclude(context.Cause(ctx), err)
	a.chromeFails.Store(errors.Is(err, errNoChrome))
	outage := a.metOutage()
	if outage && !a.replied && time.Since(a.Run.CreatedAt) < longestOutage {
		a.ending.Postpone = a.postponement()
	}
	stop(nil)
	helpers.Wait()
	a.finish()
	if result := a.ending.Result; result != nil && !outage && a.usesWorkersModel() {
		failure, ok := errors.AsType[*model.Error](result.Err)
		broke = ok && failure.Cause != model.Filtered
	}
	return broke || errors.Is(err, errNoChrome)
}

// conclude settles the status. cause is why the attempt was stopped, and err why it could not begin.
func (a *attempt) conclude(cause, err error) {
	e := &a.ending
	switch unfinished := err != nil || e.Status == loop.Cancelled; {
	case unfinished && errors.Is(cause, errCancelled):
		e.Status, e.Reason = loop.Cancelled, cause.Error()
	case (unfinished && errors.Is(cause, errTeamsCost)) || errors.Is(cause, errFlowsCost):
		e.Status, e.Reason = loop.OutOfBudget, cause.Error()
	case unfinished && cause != nil:
		e.Status, e.Reason = loop.Interrupted, cause.Error()
	case err != nil:
		e.Status, e.Reason = loop.Errored, err.Error()
	}
}

func (a *attempt) finish() {
	ctx, cancel := context.WithTimeout(context.Background(), a.Store.Lease)
	defer cancel()
	a.ending.Read = a.mailbox.lastRead()
	var run store.Run
	err := a.flush(ctx)
	if err == nil {
		err = persist(ctx, func(ctx context.Context) (err error) {
			run, err = a.Store.Finish(ctx, a.hold, a.ending)
			return err
		})
	}
	if err != nil {
		a.Log.Warn("a run's end was not stored", "run", a.Run.ID, "trace_id", a.Run.TraceID, "status", a.ending.Status, "error", err)
		return
	}
	a.report(run)
}

// report logs and counts the end of an attempt.
func (w *Worker) report(run store.Run) {
	level, message := slog.LevelInfo, "run ended"
	if !run.Status.Ended() {
		message = "run will be retried"
	}
	if run.Status == loop.Errored || run.Status == loop.Interrupted || !run.Status.Ended() {
		level = slog.LevelWarn
	}
	w.Log.Log(context.Background(), level, message,
		"run", run.ID, "trace_id", run.TraceID, "status", run.Status, "reason", run.Reason, "steps", run.Steps, "seconds", run.Seconds)
	w.metrics.count(run)
}

var errNoModel = errors.New("its worker has no model: start it with --model or WEBAGENT_MODEL")

// models returns the worker's models, with the request's settings.
func (a *attempt) models(context.Context) (main, fallback model.Model, err error) {
	client, ok := a.Model.(*model.Client)
	if a.Model == nil {
		return nil, nil, errNoModel
	} else if !ok {
		return a.Model, a.Fallback, nil
	}
	wanted := a.Request.Common().Options
	if main, err = client.Vary(change(wanted, wanted.Model)); err != nil || wanted.FallbackModel == "" {
		return main, a.Fallback, err
	}
	fallback, err = client.Vary(change(wanted, wanted.FallbackModel))
	return main, fallback, err
}

// change returns the function for model.Client.Vary that gives the named model a request's settings.
func change(wanted agent.Options, name string) func(*model.Config) {
	return func(c *model.Config) {
		*c = wanted.ModelConfig(*c)
		if name != "" && name != c.Model {
			c.Model, c.Prices = name, model.Prices{}
		}
		if c.Guided && c.API == model.Responses {
			c.API = model.ChatCompletions
		}
	}
}
