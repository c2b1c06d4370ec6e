// Package api is webagent as a service: HTTP routes with a viewer, the workers that carry runs out, and an MCP server.
package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"webagent/api/internal/routes"
	"webagent/api/internal/store"
	"webagent/api/internal/worker"
	"webagent/browser"
	"webagent/model"
)

// Config is what a process of the service is made of. A zero field takes its default.
type Config struct {
	Database Database
	// Log defaults to slog's own.
	Log *slog.Logger

	// Listener gets the HTTP API and the viewer. With MetricsOnly it gets only the metrics, and with none the process only works.
	Listener    net.Listener
	MetricsOnly bool
	// Token is the operator's, and sees the runs of all teams. Without one, only this machine's own clients are served.
	Token string
	// MaxQueued is how many runs of one team may wait before more are refused. Default: 20,000.
	MaxQueued int
	// AllowPrivate lets the browser and webhooks reach private and loopback addresses.
	AllowPrivate bool

	// Concurrency is how many runs this process carries out at once. With 0 it leaves them to other processes.
	Concurrency int
	Chrome      browser.Options
	// Without a Model, tasks end as errors, and flows can neither record nor heal.
	Model, Fallback model.Model
	// ContextWindow is the model's size in tokens, for the runs that give none.
	ContextWindow int
	// Drain is how long runs may go on once the process has been told to stop.
	Drain time.Duration
	// Lease is how long a silent worker keeps its runs. Default: 20 seconds.
	Lease time.Duration
	// SessionIdle is how long a session's page stays open between runs. Default: 10 minutes.
	SessionIdle time.Duration
	// Retention is how long what has ended is kept. Default: for ever.
	Retention time.Duration
}

const defaultMaxQueued = 20000

// Serve serves and works until ctx ends or the listener fails, and then lets the runs drain. It closes the listener.
func Serve(ctx context.Context, config Config) error {
	if config.Listener != nil {
		defer config.Listener.Close()
	}
	if config.Chrome.Profile != nil {
		return errors.New("a service cannot have a profile, whose logins all its clients would share: leave out Chrome.Profile")
	}
	if config.Log == nil {
		config.Log = slog.Default()
	}
	db, err := config.Database.open(ctx, config.Lease, config.Log)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := config.tryChrome(ctx); err != nil {
		return err
	}
	metrics := prometheus.NewRegistry()
	metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))

	working, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if config.Listener != nil {
		defer config.listen(working, db, metrics, stop)()
	}
	err = worker.Run(working, worker.Config{
		Store: db, Log: config.Log, Metrics: metrics, Concurrency: config.Concurrency, Chrome: config.Chrome,
		Model: config.Model, Fallback: config.Fallback, ContextWindow: config.ContextWindow, AllowPrivate: config.AllowPrivate,
		Drain: config.Drain, SessionIdle: config.SessionIdle, Retention: config.Retention,
	})
	if ctx.Err() == nil {
		return errors.Join(context.Cause(working), err)
	}
	return err
}

// tryChrome keeps a process whose browser cannot start from taking the runs of a shared database.
func (c Config) tryChrome(ctx context.Context) error {
	if c.Concurrency == 0 || !c.Database.IsShared() {
		return nil
	}
	chrome, err := browser.Launch(ctx, c.Chrome)
	if err == nil {
		chrome.Close()
	}
	return err
}

// listen calls failed if the listener breaks, since a process with no API must not live on unnoticed.
func (c Config) listen(working context.Context, db *store.Store, metrics *prometheus.Registry, failed func(error)) (shutDown func()) {
	closing, beginClosing := context.WithCancel(context.Background())
	own := http.NewServeMux()
	own.Handle("/", promhttp.HandlerFor(metrics, promhttp.HandlerOpts{}))
	own.Handle("/readyz", http.NotFoundHandler()) // The metrics would pass for a yes.
	var handler http.Handler = own
	if !c.MetricsOnly {
		handler = routes.New(routes.Config{
			Store: db, Log: c.Log, Metrics: metrics, Token: c.Token, AllowPrivate: c.AllowPrivate,
			MaxQueued: cmp.Or(c.MaxQueued, defaultMaxQueued), Draining: working, Closing: closing,
		})
	}
	server := &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(c.Log.Handler(), slog.LevelError),
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	c.Log.Info("listening", "url", "http://"+c.Listener.Addr().String())
	go func() {
		if err := server.Serve(c.Listener); !errors.Is(err, http.ErrServerClosed) {
			c.Log.Error("cannot take connections any more", "error", err)
			failed(fmt.Errorf("the service stopped listening: %w", err))
		}
	}()
	return func() {
		beginClosing()
		brief, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		if server.Shutdown(brief) != nil {
			_ = server.Close()
		}
	}
}
