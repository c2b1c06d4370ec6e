package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"webagent/cmd/webagent/internal/terminal"

	"github.com/spf13/cobra"

	"webagent/internal/safety/untrusted"
	"webagent/loop"
	"webagent/planner"
)

func runCommand() *cobra.Command {
	var flags runFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   `run "TASK"`,
		Short: "Carry out one task",
		Long: `Carry out one task. Progress goes to stderr and the answer to stdout.

Exit codes: 0 succeeded, 1 any other outcome, 2 bad usage, 3 the model server or
the browser failed, 130 cancelled.`,
		Example: `  webagent run "Find the opening hours" --url example.com`,
		Args:    oneArgument("task"),
		RunE: interruptible(func(ctx context.Context, _ *cobra.Command, args []string) error {
			// The answer does not wait for what is left to do, such as writing lessons.
			var closing closers
			defer closing.close()
			result, err := runTask(ctx, &flags, &closing, args[0])
			if err != nil {
				return err
			}
			if asJSON {
				err = writeJSON(os.Stdout, result)
			} else {
				err = printAnswer(result)
			}
			if err = errors.Join(err, flags.report.write(ctx, result)); err != nil {
				return broken(err)
			}
			if err := flags.saveFlow.save(result, flags.options.Expect); err != nil && result.Status == loop.Succeeded {
				return &exit{exitOutcome, err}
			} else if err != nil {
				fmt.Fprintln(os.Stderr, "webagent:", err)
			}
			return exitFor(result.Status)
		}),
	}
	cmd.Flags().StringVar(&flags.url, "url", "", "`address` of the page to start on")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result object instead of the answer")
	flags.report.register(cmd.Flags())
	flags.options.register(cmd.Flags(), "checks")
	flags.saveFlow.register(cmd.Flags())
	flags.register(cmd.Flags())
	flags.browser.registerProfile(cmd.Flags())
	return cmd
}

// runTask returns an error only for bad usage. A browser or model that does not start is a result.
func runTask(ctx context.Context, flags *runFlags, closing *closers, task string) (_ loop.Result, err error) {
	if err := flags.report.begin(task); err != nil {
		return loop.Result{}, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, flags.report.write(ctx, loop.Result{Status: loop.Errored, Reason: err.Error()}))
		}
	}()
	if err := flags.resolve(); err != nil {
		return loop.Result{}, err
	}
	if err := flags.browser.openProfile(flags.options.Options, closing); err != nil {
		return loop.Result{}, err
	}
	log, err := createEventLog(flags.events)
	if err != nil {
		return loop.Result{}, err
	}
	closing.add(log.close)
	screen := terminal.NewScreen(os.Stderr, flags.quiet)
	first := loop.Task{Text: task, URL: flags.url}
	started, err := flags.open(ctx, closing, first)
	if err != nil {
		result := loop.Result{Version: loop.FormatVersion, Status: loop.Errored, Reason: err.Error(), Plan: []planner.Item{}, Guidance: []planner.Guidance{}}
		if ctx.Err() != nil {
			result.Status, result.Reason = loop.Cancelled, "it was interrupted"
		}
		screen.Conclude(result)
		return result, nil
	}
	return terminal.NewConsole(screen, started, log.write, false).Run(ctx, first)
}

// printAnswer prints the structured output if there is one, so that it can be piped on.
func printAnswer(result loop.Result) (err error) {
	if result.Output != nil {
		return writeJSON(os.Stdout, result.Output)
	}
	if result.Answer != "" {
		_, err = fmt.Println(untrusted.Printable(result.Answer))
	}
	return err
}
