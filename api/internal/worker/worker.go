// Package worker takes runs from the store's queue and carries them out in Chrome.
package worker

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/riverqueue/river"

	"webagent/api/internal/store"
	"webagent/browser"
	"webagent/model"
)

const webhooksAtOnce = 16

// Config is what a Worker is made of. A zero field takes its default.
type Config struct {
	Store   *store.Store
	Log     *slog.Logger
	Metrics prometheus.Registerer
	// Concurrency is how many runs it carries out at once. With 0 it only tends the database.
	Concurrency int
	Chrome      browser.Options
	// Without a Model, tasks end as errors and flows cannot record or heal.
	Model, Fallback model.Model
	ContextWindow   int
	AllowPrivate    bool
	// Drain is how long runs may go on once it has been told to stop.
	Drain time.Duration
	// SessionIdle is how long a session's page stays open between runs. Default: 10 minutes.
	SessionIdle time.Duration
	// Retention is how long what has ended is kept. Default: for ever.
	Retention time.Duration
	// ChromePages is how many pages one Chrome opens before another takes over. Default: 200.
	ChromePages int
	// OutagePause is how often a run is tried while the model server is down. Default: 15 seconds.
	OutagePause time.Duration
}

// Worker is one process's share of the work.
type Worker struct {
	Config
	id        string
	slots     chan struct{}
	chromes   *chromes
	idlePages *idlePages
	leases    *leases
	metrics   *metrics
	// memories has an *agent.Memory for each team.
	memories    sync.Map
	outage      *outage
	chromeFails atomic.Bool
	// resting counts the slots that are held empty after failures.
	resting atomic.Int64
	// attempts may outlast their jobs. waitingRuns counts those that have given up their slots.
	attempts    sync.WaitGroup
	waitingRuns atomic.Int64
	webhooks    *http.Client
	// taking ends when it is told to stop, and working when the time to drain is up.
	taking, working context.Context
}

// The causes with which an attempt is stopped from outside.
var (
	errCancelled = errors.New("it was cancelled")
	errLapsed    = errors.New("its worker lost the database for too long, and its last action may or may not have taken effect")
	errShutDown  = errors.New("its worker was shut down before it ended, and its last action may or may not have taken effect")
)

// Run works until ctx ends, and then drains.
func Run(ctx context.Context, config Config) error {
	config.SessionIdle, config.ChromePages = cmp.Or(config.SessionIdle, 10*time.Minute), cmp.Or(config.ChromePages, 200)
	w := &Worker{Config: config, id: store.NewWorkerID(), slots: make(chan struct{}, config.Concurrency), metrics: newMetrics(config.Metrics), taking: ctx}
	w.chromes = &chromes{options: config.Chrome, maxPages: config.ChromePages, started: w.metrics.chromes, newPage: (*browser.Browser).NewPage}
	w.idlePages = &idlePages{idle: map[string]*sessionPage{}, busy: map[string]int{}, limit: max(8, config.Concurrency)}
	w.leases = &leases{held: map[int64]*lease{}, length: config.Store.Lease}
	w.outage = &outage{pause: cmp.Or(config.OutagePause, 15*time.Second), changed: make(chan struct{})}
	defer w.awaitLessons()
	w.webhooks = newWebhookClient(config.AllowPrivate)
	defer w.webhooks.CloseIdleConnections()

	alive, die := context.WithCancel(context.WithoutCancel(ctx))
	var jobs sync.WaitGroup
	defer jobs.Wait()
	defer die()
	w.startMaintenance(alive, &jobs)
	if config.Concurrency == 0 {
		<-ctx.Done()
		return nil
	}
	return w.consume(alive)
}

func (w *Worker) consume(alive context.Context) error {
	working, stopWork := context.WithCancelCause(alive)
	defer stopWork(nil)
	w.working = working
	kinds := river.NewWorkers()
	river.AddWorker(kinds, &runner{Worker: w})
	river.AddWorker(kinds, river.WorkFunc(w.deliver))
	queue, err := w.Store.Consumer(&river.Config{
		ID: w.id, Workers: kinds, Logger: slog.New(warningsOnly{w.Log.Handler()}),
		Queues: map[string]river.QueueConfig{
			store.RunQueue: {MaxWorkers: w.Concurrency}, w.id: {MaxWorkers: w.Concurrency}, store.WebhookQueue: {MaxWorkers: webhooksAtOnce},
		},
		FetchCooldown: 10 * time.Millisecond, JobTimeout: webhookTimeout, RescueStuckJobsAfter: 2 * webhookTimeout,
		// A finished webhook's job holds a run's result, which should not outlast the run by much.
		CompletedJobRetentionPeriod: time.Minute, CancelledJobRetentionPeriod: time.Minute, DiscardedJobRetentionPeriod: time.Minute,
	})
	if err == nil {
		err = queue.Start(alive)
	}
	if err != nil {
		return err
	}
	w.Log.Info("taking runs", "worker", w.id, "concurrency", w.Concurrency)
	<-w.taking.Done()

	w.Log.Info("draining", "worker", w.id, "runs", len(w.slots)+int(w.waitingRuns.Load()), "limit", w.Drain.String())
	defer time.AfterFunc(w.Drain, func() { stopWork(errShutDown) }).Stop()
	var leaving sync.WaitGroup
	leaving.Go(func() { _ = w.heartbeat(alive) })
	// With the database away, the runs are left to their leases.
	patience, cancel := context.WithTimeout(alive, w.Drain+2*w.Store.Lease)
	defer cancel()
	err = queue.Stop(patience)
	w.awaitAttempts(patience)
	leaving.Wait()
	w.idlePages.evict(func(*sessionPage) bool { return true })
	w.chromes.close()
	return err
}

func (w *Worker) awaitAttempts(ctx context.Context) {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		w.attempts.Wait()
	}()
	select {
	case <-ended:
	case <-ctx.Done():
	}
}

// warningsOnly keeps River's routine messages out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}

// tryLimit bounds one try at the database, which may hang as well as fail.
const tryLimit = 10 * time.Second

// persist repeats a call to the store until it gives an answer or ctx ends. A try is never cut short by ctx.
func persist(ctx context.Context, try func(context.Context) error) error {
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		brief, cancel := context.WithTimeout(context.WithoutCancel(ctx), tryLimit)
		err := try(brief)
		cancel()
		if err == nil || errors.Is(err, store.ErrLost) || errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrUnreadable) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}
