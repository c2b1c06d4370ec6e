package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"webagent/cmd/webagent/internal/terminal"

	"github.com/spf13/cobra"

	"webagent/evals"
)

func compareCommand() *cobra.Command {
	var maxDrop float64
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "compare A B",
		Short: "Compare two evals, or two variants, episode by episode",
		Long: `Compare B with A on the tasks and seeds that both have. Each is an eval's folder or its
results.json, followed by :VARIANT if it has several.

It exits with 1 on a regression: more tasks got worse than chance explains (a one-sided
sign test at 5%), or with --max-drop, success fell by more than that.`,
		Example: "  webagent eval compare baseline.json eval-results --max-drop 5\n  webagent eval compare eval-results:off eval-results:on",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 || !(maxDrop >= 0) {
				return errors.New("name two results, the earlier first, as in webagent eval compare before after; --max-drop is not negative")
			}
			a, errA := readEpisodes(args[0])
			b, errB := readEpisodes(args[1])
			if err := errors.Join(errA, errB); err != nil {
				return err
			}
			c, err := evals.Compare(a, b)
			if err != nil {
				return err
			}
			if !asJSON {
				terminal.PrintComparison(c)
			} else if err := writeJSON(os.Stdout, c); err != nil {
				return broken(err)
			}
			if drop := 100 * float64(c.A.Passed-c.B.Passed) / float64(c.Pairs); cmd.Flags().Changed("max-drop") && drop > maxDrop {
				return &exit{exitOutcome, fmt.Errorf("a regression: success fell by %.1f points", drop)}
			} else if !cmd.Flags().Changed("max-drop") && c.IsRegression() {
				return &exit{exitOutcome, fmt.Errorf("a regression: %d tasks got worse and %d better", len(c.Worse), len(c.Better))}
			}
			return nil
		},
	}
	cmd.Flags().Float64Var(&maxDrop, "max-drop", 0, "fail if success falls by more than these percentage `points`, in place of the test")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the comparison as JSON")
	return cmd
}

func readEpisodes(written string) ([]evals.Episode, error) {
	path, variant := written, ""
	if _, err := os.Stat(written); err != nil && strings.LastIndexByte(written, ':') > 0 {
		at := strings.LastIndexByte(written, ':')
		path, variant = written[:at], written[at+1:]
	}
	results, err := evals.ReadResults(path)
	if err != nil {
		return nil, err
	}
	episodes, err := results.Variant(variant)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, warning := range results.Warnings() {
		terminal.NewScreen(os.Stderr, false).Print(terminal.Warning, "%s: %s", written, warning)
	}
	return episodes, nil
}
