package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/spf13/pflag"

	"webagent/api/internal/store"
	"webagent/api/internal/worker"
	"webagent/browser"
	"webagent/loop"
)

const maxConcurrency = 1000

// serviceFlags are those that serve and worker share.
type serviceFlags struct {
	worker   worker.Config
	model    modelFlags
	db       databaseFlag
	lease    time.Duration
	verbose  bool
	hasModel bool
	registry *prometheus.Registry
}

func (f *serviceFlags) register(set *pflag.FlagSet) {
	w := &f.worker
	f.db.register(set)
	set.IntVar(&w.Concurrency, "concurrency", 4, "how many `runs` this process carries out at once")
	set.BoolVar(&w.AllowPrivate, "allow-private", false, "let the browser and webhooks reach private and loopback addresses")
	set.Var((*days)(&w.Retention), "retention", "delete runs, sessions and uploads this long after their end or last use, such as 30d (default: never)")
	set.DurationVar(&w.Drain, "drain", time.Minute, "how long runs may go on after SIGTERM")
	set.DurationVar(&w.SessionIdle, "session-idle", 10*time.Minute, "how long a session's page stays open between runs")
	set.DurationVar(&f.lease, "lease", 20*time.Second, "how long a silent worker keeps its runs")
	set.BoolVarP(&f.verbose, "verbose", "v", false, "log reads as well as changes")
	registerChrome(set, &w.Chrome)
	f.model.register(set)
}

func (f *serviceFlags) resolve() error {
	w := &f.worker
	w.Chrome.Path = cmp.Or(w.Chrome.Path, os.Getenv("WEBAGENT_CHROME"))
	switch {
	case w.Concurrency < 0 || w.Concurrency > maxConcurrency:
		return errors.New("--concurrency is between 0 and 1000")
	case w.Drain < 0 || w.Retention < 0 || w.SessionIdle <= 0 || f.lease < time.Second:
		return errors.New("--drain and --retention cannot be negative, --session-idle is above 0, and --lease is at least 1s")
	case w.Concurrency == 0:
		return nil
	}
	err := f.model.resolve()
	// On a shared database it would take tasks from the workers that can do them.
	if f.hasModel = err == nil; errors.Is(err, errNoModel) && store.IsPostgres(f.db.options().Address) {
		return fmt.Errorf("%w; or give serve --concurrency 0, to leave the runs to workers", err)
	} else if err != nil && !errors.Is(err, errNoModel) {
		return err
	}
	w.ContextWindow = f.model.contextWindow
	return loop.Settings{ContextWindow: w.ContextWindow}.Validate()
}

// open fills in the worker's store, models, log and metrics.
func (f *serviceFlags) open(ctx context.Context, closing *closers) (err error) {
	w := &f.worker
	w.Log, f.registry = newLog(f.verbose), prometheus.NewRegistry()
	f.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	options := f.db.options()
	options.Lease, options.Log, w.Metrics = f.lease, w.Log, f.registry
	if w.Store, err = store.Open(ctx, options); err != nil {
		return err
	}
	closing.add(w.Store.Close)
	if w.Concurrency > 0 && store.IsPostgres(options.Address) {
		chrome, err := browser.Launch(ctx, w.Chrome)
		if err != nil {
			return err
		}
		chrome.Close()
	}
	if f.hasModel {
		w.Model, w.Fallback, err = f.model.openBoth(ctx, closing)
	} else if w.Concurrency > 0 {
		w.Log.Warn("no model is set, so this process can only run flows that need none: give --model or WEBAGENT_MODEL")
	}
	return err
}

// newLog writes JSON, unless a person is watching.
func newLog(verbose bool) *slog.Logger {
	options := &slog.HandlerOptions{}
	if verbose {
		options.Level = slog.LevelDebug
	}
	if isTerminal(os.Stderr) {
		return slog.New(slog.NewTextHandler(os.Stderr, options))
	}
	return slog.New(slog.NewJSONHandler(os.Stderr, options))
}

type databaseFlag struct{ given string }

func (f *databaseFlag) register(set *pflag.FlagSet) {
	set.StringVar(&f.given, "db", "", "the database of runs and lessons: a SQLite file's `path`, or a postgres:// URL (default $WEBAGENT_DB, else webagent.db in $WEBAGENT_HOME)")
}

func (f *databaseFlag) options() store.Options {
	return store.Options{
		Address: cmp.Or(strings.TrimSpace(cmp.Or(f.given, os.Getenv("WEBAGENT_DB"))), filepath.Join(home(), "webagent.db")),
		Key:     strings.TrimSpace(os.Getenv("WEBAGENT_KEY")), KeyFile: filepath.Join(home(), "key"),
	}
}

// days is a duration that may also be written as 30d.
type days time.Duration

func (*days) Type() string { return "duration" }

func (d *days) String() string {
	if *d == 0 {
		return "0"
	}
	return time.Duration(*d).String()
}

func (d *days) Set(text string) error {
	if count, ok := strings.CutSuffix(text, "d"); ok {
		n, err := strconv.ParseUint(count, 10, 16)
		*d = days(time.Duration(n) * 24 * time.Hour)
		return err
	}
	parsed, err := time.ParseDuration(text)
	*d = days(parsed)
	return err
}
