package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"webagent/internal/safety/hosts"

	"github.com/spf13/cobra"
)

func serveCommand() *cobra.Command {
	var flags serviceFlags
	var address string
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
			} else if token == "" && !hosts.IsLoopback(address) {
				return fmt.Errorf("anyone who can reach %s could use the browser and read the runs: set WEBAGENT_TOKEN, or listen on 127.0.0.1", address)
			} else if flags.config.MaxQueued < 1 {
				return errors.New("--max-queued is at least 1")
			}
			flags.config.Token = token
			return flags.run(ctx, "--addr", address)
		}),
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&address, "addr", "127.0.0.1:8080", "`host:port` to listen on")
	cmd.Flags().IntVar(&flags.config.MaxQueued, "max-queued", 20000, "how many `runs` of one team may wait before more are refused")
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
			if !flags.db.database().IsShared() {
				return errors.New("a worker shares a PostgreSQL database with the servers: give --db postgres://…, or run webagent serve alone")
			} else if flags.config.Concurrency == 0 {
				return errors.New("a worker's --concurrency is at least 1")
			}
			flags.config.MetricsOnly = true
			return flags.run(ctx, "--metrics-addr", address)
		}),
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&address, "metrics-addr", "", "`host:port` to offer Prometheus metrics on, with no token")
	flags.register(cmd.Flags())
	return cmd
}
