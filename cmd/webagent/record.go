package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"webagent/browser"
	"webagent/cmd/webagent/internal/terminal"
	"webagent/flow"
	"webagent/internal/text/render"
)

type recordFlags struct {
	browser browserFlags
	options optionFlags
	path    string
	force   bool
}

func recordCommand() *cobra.Command {
	var flags recordFlags
	cmd := &cobra.Command{
		Use:   "record URL",
		Short: "Write a QA flow from what you do in a browser",
		Long: `Open a browser, and write a flow from what you do in it. To make a check, press F2 and click
what the flow should see, or click it with Alt held. Passwords are written as secrets.

The file is saved after each step. Close the window or press Ctrl-C to end.`,
		Example: "  webagent record localhost:3000/login --out flows/login.yaml",
		Args:    oneArgument("URL"),
		RunE:    interruptible(func(ctx context.Context, _ *cobra.Command, args []string) error { return flags.record(ctx, args[0]) }),
	}
	set := cmd.Flags()
	set.SortFlags = false
	set.StringVarP(&flags.path, "out", "o", "recorded.yaml", "the flow's `file`")
	set.BoolVar(&flags.force, "force", false, "write over that file if it exists")
	flags.browser.registerChrome(set)
	flags.browser.registerRemote(set)
	flags.options.register(set, "browser")
	return cmd
}

func (f *recordFlags) record(ctx context.Context, typed string) error {
	address, err := f.options.resolve(typed)
	if err := cmp.Or(err, f.browser.resolve(f.options.Options), prepareOutput("--out", f.path)); err != nil {
		return err
	}
	if _, err := os.Stat(f.path); err == nil && !f.force {
		return fmt.Errorf("%s exists already: give --out another name, or add --force", f.path)
	}
	if f.browser.launch.CDPURL == "" && !hasDisplay() {
		return errors.New("recording needs a window, and this machine has no display: record on another one, or give --cdp-url")
	}
	f.browser.launch.Headed = true
	chrome, err := browser.Launch(ctx, f.browser.launch)
	if err != nil {
		return broken(err)
	}
	defer chrome.Close()
	downloads, err := os.MkdirTemp("", "webagent-record-")
	if err != nil {
		return broken(err)
	}
	defer os.RemoveAll(downloads)
	screen := terminal.NewScreen(os.Stderr, false)
	recording := flow.HandRecording{
		URL: address, Path: f.path,
		OnStep:    func(text string) { screen.Print(terminal.Normal, "  %s", text) },
		OnWarning: func(text string) { screen.Print(terminal.Warning, "  %s", text) },
	}
	recording.Page, err = f.options.OpenPage(ctx, chrome, func(page *browser.PageOptions) {
		page.ByHand, page.Journal, page.Downloads = true, true, downloads
		recording.Options = *page
	})
	if err != nil {
		return broken(err)
	}
	screen.Print(terminal.Faint, "Recording to %s. For a check, press F2 and click. Close the window to end.", f.path)
	steps, secrets, err := recording.Record(ctx)
	switch {
	case err != nil:
		return broken(err)
	case steps == 0:
		screen.Print(terminal.Warning, "Nothing was done, so no flow was written.")
		return nil
	case secrets != nil:
		screen.Print(terminal.Normal, "The flow reads these secrets from the environment: %s.", strings.Join(secrets, ", "))
	}
	screen.Print(terminal.Good, "Saved %d %s. To run the flow: webagent test %s", steps, render.Plural(steps, "step"), f.path)
	return nil
}
