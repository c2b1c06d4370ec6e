package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var flagValues = map[string][]string{
	"observer": {"low", "medium", "high"}, "api": {"chat", "responses"}, "reasoning-effort": {"none", "low", "medium", "high"}, "model": {"local"},
}

// completeValues adds the values of flags and arguments to what cobra completes. Files are offered only where one is meant.
func completeValues(cmd *cobra.Command) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		directive := cobra.ShellCompDirectiveNoFileComp
		if value, _ := pflag.UnquoteUsage(flag); value == "folder" {
			directive = cobra.ShellCompDirectiveFilterDirs
		} else if takesPath(flag) || flag.Name == "model" {
			directive = cobra.ShellCompDirectiveDefault
		}
		_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(flagValues[flag.Name], directive))
	})
	switch {
	case cmd.Name() == "test":
		cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt)
	case cmd.Name() == "eval":
		cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"builtin", "miniwob", "infinity"}, cobra.ShellCompDirectiveDefault)
	case cmd.Name() != "compare" && !strings.Contains(cmd.Use, "FILE"):
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	for _, below := range cmd.Commands() {
		completeValues(below)
	}
}
