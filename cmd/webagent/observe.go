package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

func observeCommand() *cobra.Command {
	var flags browserFlags
	var options optionFlags
	var picture string
	cmd := &cobra.Command{
		Use:     "observe URL",
		Short:   "Print a page as the model would see it",
		Example: "  webagent observe example.com",
		Args:    oneArgument("URL"),
		RunE: interruptible(func(ctx context.Context, _ *cobra.Command, args []string) error {
			address, err := options.resolve(args[0])
			if err := cmp.Or(err, flags.resolve(options.Options)); err != nil {
				return err
			}
			var closing closers
			defer closing.close()
			page, err := flags.open(ctx, options.Options, &closing)
			if err != nil {
				return broken(err)
			}
			outcome, err := page.Navigate(ctx, address)
			if err != nil {
				return broken(err)
			}
			fmt.Println(outcome.View.Text)
			if picture == "" {
				return nil
			}
			image, err := page.Screenshot(ctx, true)
			if err != nil {
				return broken(err)
			}
			return os.WriteFile(picture, image, 0o600)
		}),
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&picture, "screenshot", "", "also save what --vision would show, as a JPEG `file`")
	flags.register(cmd.Flags(), &options)
	return cmd
}
