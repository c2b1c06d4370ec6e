package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"webagent/browser"
)

func observeCommand() *cobra.Command {
	var flags browserFlags
	var options optionFlags
	var picture string
	cmd := &cobra.Command{
		Use:   "observe URL",
		Short: "Print a page as the model would see it",
		Long: `Print a page as the model would see it.

With --headed and --profile, the window then stays open until you close it, so
that you can sign in by hand for later runs.`,
		Example: "  webagent observe example.com\n  webagent observe example.com/login --headed --profile work",
		Args:    oneArgument("URL"),
		RunE: interruptible(func(ctx context.Context, _ *cobra.Command, args []string) error {
			address, err := options.resolve(args[0])
			if err := cmp.Or(err, flags.resolve(options.Options)); err != nil {
				return err
			}
			var closing closers
			defer closing.close()
			if err := flags.openProfile(options.Options, &closing); err != nil {
				return err
			}
			page, err := flags.open(ctx, options.Options, &closing)
			if err != nil {
				return broken(err)
			}
			outcome, err := page.Navigate(ctx, address)
			if err != nil {
				return broken(err)
			}
			fmt.Println(outcome.View.Text)
			if err := saveScreenshot(ctx, page, picture); err != nil {
				return err
			}
			return flags.awaitSignIn(ctx, page)
		}),
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&picture, "screenshot", "", "also save what --vision would show, as a JPEG `file`")
	flags.register(cmd.Flags(), &options)
	flags.registerProfile(cmd.Flags())
	return cmd
}

func saveScreenshot(ctx context.Context, page *browser.Page, path string) error {
	if path == "" {
		return nil
	}
	image, err := page.Screenshot(ctx, true)
	if err != nil {
		return broken(err)
	}
	return os.WriteFile(path, image, 0o600)
}
