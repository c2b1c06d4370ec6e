package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/spf13/cobra"

	"webagent/api/internal/routes"
	"webagent/api/internal/store"
	"webagent/api/internal/worker"
)

func serveCommand() *cobra.Command {
	var flags serviceFlags
	var address string
	var maxQueued int
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run tasks and flows for HTTP clients, with a viewer",
		Long: `Run tasks and flows for HTTP clients. Open its address for the viewer and the API's reference.

It listens on loopback unless WEBAGENT_TOKEN is set. With --concurrency 0 it leaves
the runs to other processes on the same PostgreSQL database.`,
		Example: "  webagent serve --model local\n  curl 'localhost:8080/v1/runs?wait=600' -d '{\"task\": \"Find the opening hours\", \"url\": \"example.com\"}'",
		Args:    cobra.NoArgs,
		RunE: interruptible(func(ctx context.Context, _ *cobra.Command, _ []string) error {
			token := strings.TrimSpace(os.Getenv("WEBAGENT_TOKEN"))
			if _, _, err := net.SplitHostPort(address); err != nil {
				return errors.New("--addr is a host and a port, such as 127.0.0.1:8080")
			} else if token == "" && !routes.IsLoopback(address) {
				return fmt.Errorf("anyone who can reach %s could use the browser and read the runs: set WEBAGENT_TOKEN, or listen on 127.0.0.1", address)
			} else if maxQueued < 1 {
				return errors.New("--max-queued is at least 1")
			}
			return flags.run(ctx, "--addr", address, func(closing context.Context) http.Handler {
				w := flags.worker
				return routes.New(routes.Config{
					Store: w.Store, Log: w.Log, Metrics: flags.registry, Token: token, AllowPrivate: w.AllowPrivate, MaxQueued: maxQueued, Draining: ctx, Closing: closing,
				})
			})
		}),
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&address, "addr", "127.0.0.1:8080", "`host:port` to listen on")
	cmd.Flags().IntVar(&maxQueued, "max-queued", 20000, "how many `runs` may wait before more are refused")
	flags.register(cmd.Flags())
	return cmd
}

func workerCommand() *cobra.Command {
	var flags serviceFlags
	var address string
	cmd := &cobra.Command{
		Use:     "worker",
		Short:   "Carry out the runs that servers on the same database accept",
		Example: "  WEBAGENT_KEY=… webagent worker --db postgres://webagent@db/webagent --concurrency 10",
		Args:    cobra.NoArgs,
		RunE: interruptible(func(ctx context.Context, _ *cobra.Command, _ []string) error {
			if !store.IsPostgres(flags.db.options().Address) {
				return errors.New("a worker shares a PostgreSQL database with the servers: give --db postgres://…, or run webagent serve alone")
			} else if flags.worker.Concurrency == 0 {
				return errors.New("a worker's --concurrency is at least 1")
			}
			return flags.run(ctx, "--metrics-addr", address, func(context.Context) http.Handler { return promhttp.HandlerFor(flags.registry, promhttp.HandlerOpts{}) })
		}),
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&address, "metrics-addr", "", "`host:port` to offer Prometheus metrics on, with no token")
	flags.register(cmd.Flags())
	return cmd
}

// run works until ctx ends and the runs have drained. It serves routes meanwhile, if there is an address.
func (f *serviceFlags) run(ctx context.Context, flag, address string, routes func(closing context.Context) http.Handler) error {
	if err := f.resolve(); err != nil {
		return err
	}
	var closing closers
	defer closing.close()
	if err := f.open(ctx, &closing); err != nil {
		return broken(err)
	}
	if address != "" {
		listener, err := net.Listen("tcp", address)
		if err != nil {
			return fmt.Errorf("cannot listen on %s (%w): give %s another address or port", address, errors.Unwrap(err), flag)
		}
		closing.add(serveOn(listener, f.worker.Log, routes))
	}
	if err := worker.Run(ctx, f.worker); err != nil {
		return broken(err)
	}
	return nil
}

func serveOn(listener net.Listener, log *slog.Logger, routes func(closing context.Context) http.Handler) (stop func()) {
	closing, begin := context.WithCancel(context.Background())
	server := &http.Server{
		Handler: routes(closing), ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelError),
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	log.Info("listening", "url", "http://"+listener.Addr().String())
	go func() { _ = server.Serve(listener) }()
	return func() {
		begin()
		brief, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		if server.Shutdown(brief) != nil {
			_ = server.Close()
		}
	}
}
