package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"webagent/flow"
)

func exportCommand() *cobra.Command {
	var folder string
	var pairs []string
	cmd := &cobra.Command{
		Use:   "export FILE_OR_DIR...",
		Short: "Write QA flows as Playwright Test files",
		Long: `Write each flow, with its subflows and its lock, as a Playwright Test file that needs no webagent.
What cannot be expressed is an error, and then no file is written.

Exit codes: 0 all were written, 2 bad usage, a bad file, or something that cannot be exported.`,
		Example: "  webagent export flows/ --out tests --var base=http://localhost:3000",
		RunE: func(_ *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("name the flow files or folders to export, as in webagent export flows/")
			}
			vars := map[string]string{}
			for _, pair := range pairs {
				name, value, ok := strings.Cut(pair, "=")
				if !ok {
					return fmt.Errorf("--var %s has no value: write --var name=value", pair)
				}
				vars[strings.TrimSpace(name)] = value
			}
			suite, err := flow.Load(paths...)
			if err != nil {
				return err
			}
			written, err := suite.Export(folder, vars)
			if err == nil {
				_, err = fmt.Println(strings.Join(written, "\n"))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&folder, "out", "playwright", "write the tests, and the library that they import, in this `folder`")
	cmd.Flags().StringArrayVar(&pairs, "var", nil, "`name=value` of a variable, which wins over the files and is written into the tests (repeatable)")
	return cmd
}
