package main

import (
	"context"
	"errors"
	"io"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"webagent/api/internal/mcpserver"
)

type mcpFlags struct {
	config  mcpserver.Config
	model   modelFlags
	browser browserFlags
	db      databaseFlag
}

func mcpCommand() *cobra.Command {
	var flags mcpFlags
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Offer the browser, tasks and flows to an MCP client, on stdio",
		Long: `Offer the browser, tasks and flows to an MCP client, on stdio.

The browser's tools and run_flow need no model. With one, run_task is offered too.
Chrome starts with the first call that needs it. In a client's settings:

  {"mcpServers": {"webagent": {"command": "webagent", "args": ["mcp"]}}}`,
		Example: "  webagent mcp --headed --allow example.com",
		Args:    cobra.NoArgs,
		RunE:    interruptible(func(ctx context.Context, _ *cobra.Command, _ []string) error { return flags.serve(ctx) }),
	}
	set, c := cmd.Flags(), &flags.config
	set.SortFlags = false
	set.StringVar(&c.Flows, "flows", "", "`folder` whose flows may be run (default: the current one)")
	registerFiles(set, &flags.browser.page)
	set.StringArrayVar(&flags.browser.page.Approve, "approve", nil, "refuse to act on an element whose name has these `words`, as nobody can be asked (repeatable, or with commas)")
	flags.browser.register(set)
	registerBudget(set, &c.Settings)
	registerBehaviour(set, &c.Settings, &c.Aids)
	flags.db.register(set)
	flags.model.register(set)
	return cmd
}

func (f *mcpFlags) serve(ctx context.Context) (err error) {
	c, shared := &f.config, &sharedResources{model: &f.model}
	if _, err := f.browser.resolve(""); err != nil {
		return err
	}
	if err := f.model.resolve(); err == nil {
		c.Models = shared.models
	} else if !errors.Is(err, errNoModel) {
		return err
	}
	if err := resolveAgent(&c.Settings, c.Aids, &f.browser.page, f.model.contextWindow); err != nil {
		return err
	}
	if c.Flows, err = filepath.Abs(c.Flows); err != nil {
		return err
	}
	c.Version, c.Browser, c.Page, c.State, shared.launch = version(), shared.browser, f.browser.page, f.browser.state, f.browser.launch
	c.Page.Journal = true // A task may come with checks.
	closing := closers{shared.close}
	defer closing.close()
	if c.Aids.Memory {
		if c.Host.Memory, err = f.db.openMemory(ctx, &closing); err != nil {
			return broken(err)
		}
	}
	server := mcpserver.New(*c)
	// The SDK waits for the calls that are under way, so a signal has to end them.
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(call context.Context, method string, request mcp.Request) (mcp.Result, error) {
			call, cancel := context.WithCancel(call)
			defer cancel()
			defer context.AfterFunc(ctx, cancel)()
			return next(call, method, request)
		}
	})
	if err := server.Run(ctx, &mcp.StdioTransport{}); err != nil && !errors.Is(err, io.EOF) {
		return broken(err)
	}
	return nil
}
