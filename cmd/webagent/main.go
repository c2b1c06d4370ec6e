// Command webagent carries out tasks in real Chrome with any OpenAI-compatible model.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"webagent/cmd/webagent/internal/terminal"
	"webagent/internal/process/tracing"
	"webagent/internal/process/tracing/otlp"
	"webagent/internal/safety/untrusted"
	"webagent/loop"
)

const (
	exitOutcome   = 1 // The task or a check did not succeed.
	exitUsage     = 2
	exitError     = 3 // The model server, the browser or the store failed.
	exitCancelled = 130
)

// exit ends the program with a code. Any other error from a command is bad usage.
type exit struct {
	code int
	err  error // Nil if all has been said.
}

func (e *exit) Error() string { return fmt.Sprint(e.err) }

func broken(err error) error { return &exit{exitError, err} }

func exitFor(status loop.Status) error {
	switch status {
	case loop.Succeeded:
		return nil
	case loop.Errored:
		return &exit{code: exitError}
	}
	return &exit{code: exitOutcome}
}

func main() { os.Exit(execute()) }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "webagent",
		Short:         "Carry out tasks in real Chrome with any OpenAI-compatible model",
		Example:       "  webagent demo --model local\n  webagent run \"Find the opening hours\" --url example.com --model local",
		SilenceErrors: true, SilenceUsage: true, PersistentPreRunE: applyConfig,
		Version: versionLine(),
	}
	root.SetVersionTemplate("{{.Version}}")
	root.PersistentFlags().String("config", "", "YAML `file` of defaults for the flags, or none (default $WEBAGENT_CONFIG, else config.yaml in $WEBAGENT_HOME)")
	cobra.EnableCommandSorting = false
	root.AddCommand(
		runCommand(), chatCommand(), testCommand(), recordCommand(), exportCommand(), evalCommand(), serveCommand(), workerCommand(), tokenCommand(), teamCommand(), keyCommand(), mcpCommand(),
		observeCommand(), diagnoseCommand(), memoryCommand(), demoCommand(), doctorCommand(), versionCommand(),
	)
	return root
}

func execute() int {
	root := rootCommand()
	if len(os.Args) > 1 && strings.HasPrefix(os.Args[1], cobra.ShellCompRequestCmd) {
		completeValues(root)
	}
	root.SetFlagErrorFunc(explainFlag)
	// A closed pipe must not end the process before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	defer otlp.Start(version(), func(err error) { warn(err.Error()) })()
	err := root.ExecuteContext(tracing.Under(context.Background(), os.Getenv("TRACEPARENT")))
	if err == nil {
		return 0
	}
	code := exitUsage
	if e, ok := errors.AsType[*exit](err); ok {
		code, err = e.code, e.err
	}
	if err != nil {
		warn(err.Error())
	}
	return code
}

func warn(text string) {
	erase := map[bool]string{true: "\r\x1b[K"}[terminal.CanRedraw(os.Stderr)] // A line of progress may be there.
	fmt.Fprintln(os.Stderr, erase+"webagent:", untrusted.Printable(strings.TrimSpace(text)))
}

func explainFlag(cmd *cobra.Command, err error) error {
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		examples := map[string]string{"duration": "a time with its unit, such as 30s or 5m", "int": "a whole number", "int64": "a whole number", "uint16": "a whole number",
			"float64": "a number", "float64Slice": "numbers with commas between them", "bool": "true or false"}
		return fmt.Errorf("--%s takes %s, not %q", bad.GetFlag().Name, examples[bad.GetFlag().Value.Type()], bad.GetValue())
	}
	return fmt.Errorf("%w: see %s --help", err, cmd.CommandPath())
}

// interruptible gives a command a context that a signal cancels. A second signal ends the process at once.
func interruptible(run func(ctx context.Context, cmd *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		context.AfterFunc(ctx, stop)
		err := run(ctx, cmd, args)
		if err != nil && ctx.Err() != nil {
			return &exit{code: exitCancelled}
		}
		return err
	}
}

// oneArgument explains the two usual mistakes: leaving it out, and leaving out its quotes.
func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
		switch {
		case len(args) == 0 || strings.TrimSpace(args[0]) == "":
			return fmt.Errorf("the %s is missing or empty: give it as in %s", what, example)
		case len(args) > 1:
			return fmt.Errorf("the %s is one argument, and there are %d: put it in quotes, as in %s", what, len(args), example)
		}
		return nil
	}
}
