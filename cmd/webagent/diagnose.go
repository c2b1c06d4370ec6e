package main

import (
	"bufio"
	"fmt"
	"os"

	"webagent/internal/text/textfile"

	"github.com/spf13/cobra"

	"webagent/report"
)

func diagnoseCommand() *cobra.Command {
	var asJSON bool
	var options optionFlags
	cmd := &cobra.Command{
		Use:   "diagnose FILE",
		Short: "Run the loop detector over recorded runs",
		Long: `Run the loop detector over recorded runs, and show where each rung would fire.

FILE holds the events of "run --events", or any agent's runs, one JSON object a
line (docs/loop-detection.md). It may be gzipped, and - is stdin.`,
		Example: "  webagent diagnose events.jsonl",
		Args:    oneArgument("file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := options.resolve(""); err != nil {
				return err
			}
			given := options.Settings().Detection
			return readRuns(args[0], func(run report.Recording) error {
				override(cmd, "patience", &run.Config.Patience, given.Patience)
				override(cmd, "loop-repeats", &run.Config.Repeats, given.Repeats)
				override(cmd, "loop-idle", &run.Config.Idle, given.Idle)
				override(cmd, "loop-window", &run.Config.Window, given.Window)
				if asJSON {
					return writeJSON(os.Stdout, report.Diagnose(run))
				}
				out := bufio.NewWriter(os.Stdout)
				report.Diagnose(run).WriteTimeline(out)
				return out.Flush()
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each run")
	options.register(cmd.Flags(), "patience", "loop_repeats", "loop_idle", "loop_window")
	return cmd
}

func readRuns(path string, each func(report.Recording) error) error {
	source, err := textfile.OpenStream(path)
	if err != nil {
		return err
	}
	defer source.Close()
	found := false
	for run, err := range report.ReadRecordings(path, source) {
		if err != nil {
			return err
		}
		found = true
		if each(run) != nil {
			return &exit{code: exitError} // Whoever was reading has gone.
		}
	}
	if !found {
		return fmt.Errorf("%s holds no runs: record one with run --events", path)
	}
	return nil
}

func override[T any](cmd *cobra.Command, flag string, recorded *T, given T) {
	if cmd.Flags().Changed(flag) {
		*recorded = given
	}
}
