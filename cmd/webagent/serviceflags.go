package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"webagent/api"
	"webagent/cmd/webagent/internal/terminal"
)

const maxConcurrency = 1000

// serviceFlags are those that serve and worker share.
type serviceFlags struct {
	config  api.Config
	options optionFlags
	model   modelFlags
	browser browserFlags
	db      databaseFlag
	verbose bool
}

func (f *serviceFlags) register(set *pflag.FlagSet) {
	c := &f.config
	f.db.register(set)
	set.IntVar(&c.Concurrency, "concurrency", 4, "how many `runs` this process carries out at once")
	set.BoolVar(&c.AllowPrivate, "allow-private", false, "let the browser and webhooks reach private and loopback addresses")
	set.Var((*days)(&c.Retention), "retention", "delete runs, sessions and uploads this long after their end or last use, such as 30d (default: never)")
	set.DurationVar(&c.Drain, "drain", time.Minute, "how long runs may go on after SIGTERM")
	set.DurationVar(&c.SessionIdle, "session-idle", 10*time.Minute, "how long a session's page stays open between runs")
	set.DurationVar(&c.Lease, "lease", 20*time.Second, "how long a silent worker keeps its runs")
	set.BoolVarP(&f.verbose, "verbose", "v", false, "log reads as well as changes")
	f.browser.registerChrome(set)
	f.model.register(set, &f.options)
}

// resolve reports whether there is a model to open.
func (f *serviceFlags) resolve() (hasModel bool, err error) {
	c := &f.config
	switch {
	case c.Concurrency < 0 || c.Concurrency > maxConcurrency:
		return false, errors.New("--concurrency is between 0 and 1000")
	case c.Drain < 0 || c.Retention < 0 || c.SessionIdle <= 0 || c.Lease < time.Second:
		return false, errors.New("--drain and --retention cannot be negative, --session-idle is above 0, and --lease is at least 1s")
	}
	if _, err := f.options.resolve(""); err != nil {
		return false, err
	}
	if err := f.browser.resolve(f.options.Options); err != nil {
		return false, err
	}
	c.Database, c.Chrome, c.Log = f.db.database(), f.browser.launch, newLog(f.verbose)
	if c.Concurrency == 0 {
		return false, nil
	}
	f.model.notify = func(text string) { c.Log.Warn(text) }
	err = f.model.resolve()
	c.ContextWindow = f.options.ContextWindow
	switch {
	case !errors.Is(err, errNoModel):
		return true, err
	case c.Database.IsShared(): // It would take tasks from the workers that can do them.
		return false, fmt.Errorf("%w; or give serve --concurrency 0, to leave the runs to workers", err)
	}
	c.Log.Warn("no model is set, so this process can only run flows that need none: give --model or WEBAGENT_MODEL")
	return false, nil
}

// run works until ctx ends and the runs have drained. It listens meanwhile, if the flag of that name gave an address.
func (f *serviceFlags) run(ctx context.Context, flag, address string) error {
	hasModel, err := f.resolve()
	if err != nil {
		return err
	}
	var closing closers
	defer closing.close()
	if address != "" {
		if f.config.Listener, err = net.Listen("tcp", address); err != nil {
			return fmt.Errorf("cannot listen on %s (%w): give %s another address or port", address, errors.Unwrap(err), flag)
		}
	}
	if hasModel && f.model.isLocal(f.options.Model) {
		// A wrong database should not come to light only after a download.
		if _, err := f.config.Database.Queued(ctx); err != nil {
			return broken(err)
		}
	}
	if hasModel {
		if f.config.Model, f.config.Fallback, err = f.model.openBoth(ctx, &closing); err != nil {
			return broken(err)
		}
	}
	if err := api.Serve(ctx, f.config); err != nil {
		return broken(err)
	}
	return nil
}

// newLog writes JSON, unless a person is watching.
func newLog(verbose bool) *slog.Logger {
	options := &slog.HandlerOptions{}
	if verbose {
		options.Level = slog.LevelDebug
	}
	if terminal.IsTerminal(os.Stderr) {
		return slog.New(slog.NewTextHandler(os.Stderr, options))
	}
	return slog.New(slog.NewJSONHandler(os.Stderr, options))
}

type databaseFlag struct{ given string }

func (f *databaseFlag) register(set *pflag.FlagSet) {
	set.StringVar(&f.given, "db", "", "the database of runs and lessons: a SQLite file's `path`, or a postgres:// URL (default $WEBAGENT_DB, else webagent.db in $WEBAGENT_HOME)")
}

func (f *databaseFlag) database() api.Database {
	return api.Database{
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
