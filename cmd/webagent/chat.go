package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"webagent/cmd/webagent/internal/terminal"

	"github.com/spf13/cobra"

	"webagent/loop"
)

func chatCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "chat",
		Short: "Give tasks one after another, in one browser and one conversation",
		Long: `Give tasks one after another, in one browser and one conversation.

A line typed while a task runs is passed on to the model. Ctrl-C interrupts the
task. Ctrl-D, /exit, or Ctrl-C at the prompt ends the chat. Piped input is read
as one task a line.`,
		Example: "  webagent chat --url example.com",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return errors.New("chat reads its tasks as you type them: for a single task, use webagent run")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return chat(cmd.Context(), &flags) },
	}
	cmd.Flags().StringVar(&flags.url, "url", "", "`address` of the page to start on")
	flags.register(cmd.Flags())
	flags.browser.registerProfile(cmd.Flags())
	if terminal.IsTerminal(os.Stdin) {
		flags.options.Ask, cmd.Flags().Lookup("ask").DefValue = true, "true"
	}
	return cmd
}

func chat(ctx context.Context, flags *runFlags) error {
	if err := flags.resolve(); err != nil {
		return err
	}
	var closing closers
	defer closing.close()
	if err := flags.browser.openProfile(flags.options.Options, &closing); err != nil {
		return err
	}
	log, err := createEventLog(flags.events)
	if err != nil {
		return err
	}
	closing.add(log.close)
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	starting, started := untilInterrupt(ctx, interrupts)
	opened, err := flags.open(starting, &closing, loop.Task{})
	if interrupted := started(); interrupted {
		return &exit{code: exitCancelled}
	} else if err != nil {
		return broken(err)
	}
	interactive := terminal.IsTerminal(os.Stdin)
	return converse(ctx, terminal.NewConsole(terminal.NewScreen(os.Stderr, flags.quiet), opened, log.write, interactive), interactive, flags.url, interrupts)
}

// converse runs a turn for each line. With piped input, its exit code is that of the last task that did not succeed.
func converse(ctx context.Context, console *terminal.Console, interactive bool, start string, interrupts <-chan os.Signal) (outcome error) {
	for {
		if interactive {
			fmt.Fprint(os.Stderr, "> ")
		}
		var line string
		var open bool
		select {
		case line, open = <-terminal.TypedLines():
		case <-interrupts:
			return &exit{code: exitCancelled}
		case <-ctx.Done():
			return &exit{code: exitCancelled}
		}
		if !open || line == "/exit" {
			return outcome
		}
		if line == "" {
			continue
		}
		turn, ended := untilInterrupt(ctx, interrupts)
		result, err := console.Run(turn, loop.Task{Text: line, URL: start})
		if interrupted := ended(); interrupted && !interactive {
			return &exit{code: exitCancelled}
		}
		if err == nil {
			err = printAnswer(result)
		}
		if err != nil {
			console.Print(terminal.Bad, "%v", err)
		}
		if result.FinalURL != "" && result.FinalURL != "about:blank" {
			start = ""
		}
		if !interactive && result.Status != loop.Succeeded {
			outcome = exitFor(result.Status)
		}
	}
}

// untilInterrupt returns a context that the next Ctrl-C cancels. release reports whether it was cancelled.
func untilInterrupt(parent context.Context, interrupts <-chan os.Signal) (ctx context.Context, release func() bool) {
	ctx, cancel := context.WithCancel(parent)
	released := make(chan struct{})
	go func() {
		defer close(released)
		select {
		case <-interrupts:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, func() bool {
		cancelled := ctx.Err() != nil
		cancel()
		<-released
		return cancelled
	}
}
