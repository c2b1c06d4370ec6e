package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"webagent/agent"
	"webagent/api"
	"webagent/cmd/webagent/internal/terminal"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"webagent/evals"
	"webagent/internal/text/render"
)

type evalFlags struct {
	base      variantFlags
	variants  []string
	selection evals.Selection
	options   evals.Options
	browser   browserFlags
	out       string
	miniwob   string
	infinity  infinityFlags
	repeats   int
	firstSeed int64

	resume, list, check, asJSON bool
	// started says that the reports in the folder are this eval's.
	started bool
}

func evalCommand() *cobra.Command {
	var flags evalFlags
	cmd := &cobra.Command{
		Use:   "eval SUITE",
		Short: "Measure models, prompts and settings on a suite of tasks",
		Long: `Measure models, prompts and settings on a suite of tasks. SUITE is a YAML file, builtin, miniwob
or infinity. The page's state decides whether a task was done, and never the agent's claim.

Exit codes: 0 every episode passed, 1 one failed, 2 bad usage or a bad file, 3 one ended in an
error, 130 cancelled. To fail CI only on a regression, use eval compare.`,
		Example: "  webagent eval builtin --variant on --variant 'off=--no-loop-detection'\n  webagent eval miniwob --sample 40 --repeats 3 --parallel 4 --out miniwob\n" +
			"  webagent eval infinity --infinity webarena-infinity --difficulty easy --sample 30",
		Args: oneArgument("suite"),
		RunE: interruptible(func(ctx context.Context, _ *cobra.Command, args []string) error {
			err := flags.carryOut(ctx, args[0])
			if err != nil && !flags.started && !flags.list && !flags.check {
				return errors.Join(err, evals.MarkNotStarted(flags.out, err))
			}
			return err
		}),
	}
	flags.register(cmd.Flags())
	cmd.AddCommand(compareCommand())
	return cmd
}

func (f *evalFlags) register(set *pflag.FlagSet) {
	s := &f.selection
	set.SortFlags = false
	set.StringVar(&f.out, "out", "eval-results", "`folder` for results.json, junit.xml, index.html and each episode's events and screenshots")
	set.BoolVar(&f.resume, "resume", false, "play only the episodes that the folder has not got")
	set.StringArrayVar(&f.variants, "variant", nil, "`settings` to measure, as 'NAME=FLAGS', with any of the flags from --instructions down (repeatable)")
	set.IntVar(&f.repeats, "repeats", 1, "`episodes` of each task, each with the next seed")
	set.Int64Var(&f.firstSeed, "first-seed", 1, "the `seed` of the first repeat, for the model and the site")
	set.IntVar(&f.options.Parallel, "parallel", 1, "`episodes` to play at once")
	set.BoolVar(&f.options.ShareReplies, "share-replies", false, "let variants of one model share its reply to the same request, so that they part only where they differ")
	set.StringSliceVar(&s.Names, "task", nil, "play only the tasks with these `names`")
	set.StringSliceVar(&s.Tags, "tag", nil, "play only the tasks that have one of these `tags`")
	set.IntVar(&s.Sample, "sample", 0, "play this many `tasks`, drawn by --sample-seed")
	set.Int64Var(&s.SampleSeed, "sample-seed", 1, "the `seed` of --sample")
	set.StringVar(&f.miniwob, "miniwob", "", "`folder` of MiniWoB++ (default: download its Python package)")
	f.infinity.register(set)
	set.BoolVar(&f.list, "list", false, "check the file and list the tasks")
	set.BoolVar(&f.check, "check", false, "with no model, show that each task's graders fail when nothing is done, and pass after its reference")
	set.BoolVar(&f.asJSON, "json", false, "print the results as JSON on stdout")
	f.browser.registerChrome(set)
	f.browser.registerHeaded(set)
	f.base.register()
	set.AddFlagSet(f.base.set)
}

func (f *evalFlags) carryOut(ctx context.Context, name string) error {
	suite, err := f.load(ctx, name)
	switch {
	case err != nil:
		return err
	case f.list:
		for _, name := range suite.TaskNames() {
			fmt.Println(name)
		}
		return nil
	}
	if err := suite.Prepare(ctx); err != nil {
		return err
	}
	shared := &sharedResources{launch: f.browser.launch}
	defer shared.close()
	f.options.Browser = shared.browser
	if f.check {
		return f.prove(ctx, suite)
	}
	return f.run(ctx, suite)
}

func (f *evalFlags) load(ctx context.Context, name string) (suite *evals.Suite, err error) {
	if f.repeats < 1 || f.repeats > 10_000 || f.options.Parallel < 1 || f.options.Parallel > 64 || f.selection.Sample < 0 {
		return nil, errors.New("--repeats is between 1 and 10000, --parallel between 1 and 64, and --sample is not negative")
	}
	for i := range int64(f.repeats) {
		f.options.Seeds = append(f.options.Seeds, f.firstSeed+i)
	}
	if err := f.browser.resolve(agent.Options{}); err != nil {
		return nil, err
	}
	switch name {
	case "builtin":
		suite, err = evals.Builtin()
	case "miniwob":
		suite, err = evals.MiniWoB(ctx, f.miniwob, home())
	case "infinity":
		suite, err = f.infinity.load()
	default:
		suite, err = evals.Load(name)
	}
	if err != nil {
		return nil, err
	}
	if suite, err = f.infinity.narrow(suite); err != nil {
		return nil, err
	}
	return suite.Select(f.selection)
}

func (f *evalFlags) prove(ctx context.Context, suite *evals.Suite) (outcome error) {
	screen := terminal.NewScreen(os.Stdout, false)
	suite.Prove(ctx, f.options, func(task string, fault error) {
		switch {
		case fault == nil:
			screen.Print(terminal.Good, "ok    %s", task)
		case errors.Is(fault, evals.ErrNoReference):
			screen.Print(terminal.Warning, "?     %s: it fails when nothing is done, but has no reference to show that it can be", task)
		default:
			screen.Print(terminal.Bad, "FAIL  %s: %v", task, fault)
			outcome = &exit{code: exitOutcome}
		}
	})
	return errors.Join(outcome, ctx.Err())
}

func (f *evalFlags) run(ctx context.Context, suite *evals.Suite) (err error) {
	models := &variantModels{open: map[string]*sharedResources{}}
	defer models.close()
	if f.options.Variants, err = f.base.variants(f.variants, models); err != nil {
		return err
	}
	folder, err := evals.OpenFolder(f.out, suite, f.options.Variants, f.resume)
	if err != nil {
		return err
	}
	defer folder.Close()
	f.started = true
	graded := 0
	for _, v := range folder.Results().Variants {
		graded += v.Episodes
	}
	screen := terminal.NewEvalScreen(os.Stderr, suite.Missing(folder, f.options), graded, len(f.variants) > 0)
	f.options.OnEpisode, f.options.OpenLessons = screen.Episode, openEvalLessons
	stopped := suite.Run(ctx, folder, f.options)
	results := folder.Results()
	if f.asJSON {
		err = writeJSON(os.Stdout, results)
	} else {
		terminal.PrintFigures(results)
	}
	if err := errors.Join(err, folder.Publish()); err != nil {
		return broken(err)
	}
	screen.Print(terminal.Faint, "Report: %s", filepath.Join(f.out, evals.ReportFile))
	if left := suite.Missing(folder, f.options); left > 0 {
		screen.Print(terminal.Warning, "%d %s left: run the same command with --resume.", left, render.Plural(left, "episode"))
		return broken(stopped)
	}
	if slices.ContainsFunc(results.Episodes, func(e evals.Episode) bool { return !e.Passed }) {
		return &exit{code: exitOutcome}
	}
	return nil
}

// openEvalLessons keeps the key beside the database, so that an eval's folder holds all that it needs.
func openEvalLessons(ctx context.Context, path string) (agent.LessonStore, func(), error) {
	lessons, err := api.OpenLessons(ctx, api.Database{Address: path, KeyFile: filepath.Join(filepath.Dir(path), "key")})
	if err != nil {
		return nil, nil, err
	}
	return lessons, lessons.Close, nil
}
