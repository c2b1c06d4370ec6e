package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"webagent/internal/sites/demosite"
	"webagent/loop"
)

const demoTask = "Search the shop for the blue mug, and put 2 of them in the basket."

func demoCommand() *cobra.Command {
	var flags runFlags
	var address string
	cmd := &cobra.Command{
		Use:   `demo ["TASK"]`,
		Short: "Run a task in the built-in shop, or serve the shop",
		Long: `Run a task in the built-in shop, then show the shop's own record of what was done.
A report of the run is written to demo.html in $WEBAGENT_HOME, unless --report names another file.

The shop's account is ` + demosite.Email + ` with the password ` + demosite.Password + `.`,
		Example: "  webagent demo --model local\n  webagent demo --serve 127.0.0.1:3000",
		Args:    cobra.MaximumNArgs(1),
		RunE: interruptible(func(ctx context.Context, _ *cobra.Command, args []string) error {
			if address != "" {
				return serveDemo(ctx, address)
			}
			return runDemo(ctx, &flags, append(args, demoTask)[0])
		}),
	}
	cmd.Flags().StringVar(&address, "serve", "", "only serve the shop, at this `address`")
	flags.report.register(cmd.Flags())
	flags.register(cmd.Flags())
	return cmd
}

func serveDemo(ctx context.Context, address string) error {
	url, stop, err := demosite.New().Listen(address)
	if err != nil {
		return fmt.Errorf("%w: give --serve a free address, such as 127.0.0.1:3000", err)
	}
	defer stop()
	fmt.Printf("The shop is at %s and its state at %[1]s/state. Sign in as %s with %s.\n", url, demosite.Email, demosite.Password)
	<-ctx.Done()
	return nil
}

func runDemo(ctx context.Context, flags *runFlags, task string) error {
	shop := demosite.New()
	url, stop, err := shop.Listen("127.0.0.1:0")
	if err != nil {
		return broken(err)
	}
	defer stop()
	flags.url = url
	flags.report.path = cmp.Or(flags.report.path, filepath.Join(home(), "demo.html"))
	if task == demoTask {
		fmt.Fprintln(os.Stderr, "Task:", task)
	}
	var closing closers
	defer closing.close()
	result, err := runTask(ctx, flags, &closing, task)
	if err != nil {
		return err
	}
	state := shop.State()
	isDone := maps.Equal(state.Basket, map[string]int{"Blue mug": 2})
	if task == demoTask && !isDone {
		flags.report.objection = "By the shop's own record, the basket does not hold 2 blue mugs and nothing else."
	}
	if err := flags.report.write(ctx, result); err != nil {
		return broken(err)
	}
	if result.Status == loop.Errored || result.Status == loop.Cancelled {
		return exitFor(result.Status)
	}
	defer sayHowToOpen(flags.report.path)
	_ = printAnswer(result)
	fmt.Print("The shop's own record: ")
	_ = writeJSON(os.Stdout, state)
	switch {
	case task != demoTask:
		return exitFor(result.Status)
	case isDone:
		fmt.Println("Checked: the task was done.")
		return nil
	}
	fmt.Println("Checked: the task was NOT done.")
	return &exit{code: exitOutcome}
}

func sayHowToOpen(report string) {
	opener := map[string]string{"darwin": "open", "windows": "explorer"}[runtime.GOOS]
	fmt.Fprintf(os.Stderr, "To see each step with its screenshot, open the report:\n  %s %s\n", cmp.Or(opener, "xdg-open"), shellWord(report))
}

var plainWord = regexp.MustCompile(`^[\w/.][\w/.:@+-]*$`)

// shellWord quotes a path for pasting into a shell.
func shellWord(path string) string {
	switch {
	case plainWord.MatchString(path):
		return path
	case runtime.GOOS == "windows":
		return `"` + path + `"`
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
