package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"webagent/api"

	"github.com/spf13/cobra"
)

type mcpFlags struct {
	options optionFlags
	flows   string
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
	set := cmd.Flags()
	set.SortFlags = false
	set.StringVar(&flags.flows, "flows", "", "`folder` whose flows may be run (default: the current one)")
	flags.browser.registerFiles(set)
	flags.options.register(set, "approve", "approve_writes", "allow_script")
	set.Lookup("approve-writes").Usage = "refuse every request other than GET, HEAD and OPTIONS, as nobody can be asked"
	set.Lookup("approve").Usage = "refuse to act on an element whose name has these `words`, as nobody can be asked (repeatable)"
	flags.browser.register(set, &flags.options)
	flags.browser.registerProfile(set)
	flags.options.register(set, "limits", "behaviour", "assist", "detection")
	flags.db.register(set)
	flags.model.register(set, &flags.options)
	flags.model.registerRescue(set)
	return cmd
}

func (f *mcpFlags) serve(ctx context.Context) error {
	_, err := f.options.resolve("")
	if err := cmp.Or(err, f.options.refuseZeros(), f.browser.resolve(f.options.Options)); err != nil {
		return err
	}
	if err := f.browser.keepDownloads(); err != nil {
		return err
	}
	var closing closers
	defer closing.close()
	if err := f.browser.openProfile(f.options.Options, &closing); err != nil {
		return err
	}
	shared := &sharedResources{model: &f.model, launch: f.browser.launch}
	closing.add(shared.close)
	config := api.MCPConfig{Version: version(), Browser: shared.browser, Files: f.browser.files, Downloads: f.browser.downloads}
	if err := f.model.resolve(); err == nil {
		config.Models, config.Rescue = shared.models, shared.rescuer
	} else if !errors.Is(err, errNoModel) {
		return err
	}
	config.Options = f.options.Options
	if config.Flows, err = filepath.Abs(f.flows); err != nil {
		return err
	}
	if config.Options.Memory {
		if config.Memory, err = f.db.openMemory(ctx, &closing); err != nil {
			return broken(err)
		}
	}
	if err := api.ServeMCP(ctx, config); err != nil {
		return broken(err)
	}
	return nil
}
