package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"webagent/agent"
	"webagent/api"
	"webagent/cmd/webagent/internal/terminal"

	"github.com/spf13/cobra"

	"webagent/internal/process/localmodel"
	"webagent/model"
)

func doctorCommand() *cobra.Command {
	var models modelFlags
	var chrome browserFlags
	var options optionFlags
	var db databaseFlag
	var download bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the browser, the model, the data folder and the database, and say how to fix each",
		Long:  "Check the browser, the model, the data folder and the database, and say how to fix each.\n\nA server's model is sent three requests, of about 12,000 tokens in all, to try tools, the cache and images.\nA local model is started and timed, if it has been downloaded.\nThe database is set up or upgraded, as by serve.",
		Args:  cobra.NoArgs,
		RunE: interruptible(func(ctx context.Context, cmd *cobra.Command, _ []string) (outcome error) {
			screen := terminal.NewScreen(os.Stdout, false)
			if path := configPath(cmd); path != "" {
				screen.Print(terminal.Good, "ok    %-8s %s", "config", path)
			}
			report := func(name string) func(string, error) {
				return func(found string, err error) {
					if slow, ok := errors.AsType[slowness](err); ok {
						screen.Print(terminal.Warning, "slow  %-8s %s. %s.", name, found, string(slow))
					} else if advice, ok := errors.AsType[caution](err); ok {
						screen.Print(terminal.Warning, "note  %-8s %s. %s.", name, found, string(advice))
					} else if err != nil {
						screen.Print(terminal.Bad, "FAIL  %-8s %v", name, err)
						outcome = &exit{code: exitOutcome}
					} else {
						screen.Print(terminal.Good, "ok    %-8s %s", name, found)
					}
				}
			}
			report("browser")(checkBrowser(ctx, &chrome))
			checkModel(ctx, &models, download, report)
			report("data")(checkHome())
			report("database")(checkDatabase(ctx, db.database()))
			return outcome
		}),
	}
	cmd.Flags().BoolVar(&download, "download", false, "download a local model that is missing")
	models.register(cmd.Flags(), &options)
	chrome.registerChrome(cmd.Flags())
	chrome.registerRemote(cmd.Flags())
	db.register(cmd.Flags())
	return cmd
}

func checkBrowser(ctx context.Context, flags *browserFlags) (string, error) {
	var closing closers
	defer closing.close()
	if err := flags.resolve(agent.Options{}); err != nil {
		return "", err
	}
	page, err := flags.open(ctx, agent.Options{}, &closing)
	if err == nil {
		_, err = page.Observe(ctx)
	}
	return flags.version + " starts and opens a page", err
}

func checkModel(ctx context.Context, flags *modelFlags, download bool, report func(name string) func(string, error)) {
	var closing closers
	defer closing.close()
	_, err := flags.options.resolve("")
	if err == nil {
		err = flags.resolve()
	}
	name := flags.options.Model
	if err == nil && flags.isLocal(name) {
		report("model")(checkLocalModel(ctx, flags.localOptions(name), download))
		return
	}
	var client model.Model
	config := flags.configOf(name)
	if err == nil {
		client, err = flags.open(ctx, config, &closing)
	}
	if err != nil {
		report("model")("", err)
		return
	}
	t := newTrial(client, config.BaseURL)
	found, err := t.tools(ctx)
	report("model")(strings.Replace(found, "the model", name, 1), err)
	if len(t.usage) == 2 {
		report("cache")(t.cache())
		report("speed")(t.speed())
		report("images")(t.images(ctx))
	}
}

// caution is a check that found no fault, but something that the user should know.
type caution string

func (c caution) Error() string { return string(c) }

// slowness is a check that passed, with what would make it faster.
type slowness string

func (s slowness) Error() string { return string(s) }

func checkLocalModel(ctx context.Context, options localmodel.Options, download bool) (string, error) {
	program, err := localmodel.Program()
	if err != nil {
		return "", err
	}
	var advice error
	if reason := localmodel.SlowBuild(ctx, program); reason != "" {
		advice = slowness(reason)
	}
	if _, repo, _ := localmodel.Locate(options); repo != "" && !download {
		return program + " with " + repo + ", which will be downloaded on first use", advice
	}
	server, err := localmodel.Start(ctx, options)
	if err != nil {
		return "", err
	}
	defer server.Stop()
	defer options.Status.During("Timing the model")()
	speed, err := server.Measure(ctx)
	if err != nil {
		return "", err
	}
	if advice == nil && speed.IsSlow() {
		advice = slowness("That is slow. Close other programs, or use a smaller model, a GPU or a hosted model")
	}
	return fmt.Sprintf("%s with %s reads %.0f tokens a second and writes %.1f, so a step takes about %s", program, server.Model, speed.Reading, speed.Writing, speed.Step()), advice
}

func checkHome() (string, error) {
	err := os.MkdirAll(home(), 0o700)
	if err == nil {
		var probe string
		if probe, err = os.MkdirTemp(home(), "check-"); err == nil {
			err = os.Remove(probe)
		}
	}
	if err != nil {
		return "", fmt.Errorf("cannot write to %s (%w): set WEBAGENT_HOME to a folder of yours", home(), err)
	}
	return home() + " can be written to", nil
}

func checkDatabase(ctx context.Context, database api.Database) (string, error) {
	name := database.Address
	if database.IsShared() {
		name = "PostgreSQL" // Its URL may hold a password.
	}
	queued, err := database.Queued(ctx)
	return fmt.Sprintf("%s opens with its key; %d runs are queued", name, queued), err
}
