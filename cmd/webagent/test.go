package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"webagent/cmd/webagent/internal/terminal"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"webagent/flow"
)

const aiStepReplies = 25

type testFlags struct {
	model      modelFlags
	browser    browserFlags
	runOptions optionFlags
	options    flow.Options
	selection  flow.Selection
	vars       []string
	shard      string
	junit      string

	list, schema, asJSON, verbose, upgrade, mutate bool
	pausing, stepping, watching                    bool

	shared *sharedResources
}

func testCommand() *cobra.Command {
	var flags testFlags
	cmd := &cobra.Command{
		Use:   "test FILE_OR_DIR...",
		Short: "Run QA flows",
		Long: `Run QA flows: YAML files of steps and checks. A step in plain words is carried out by the
model once, saved in a lock file beside the flow, and replayed with no model from then on.

Exit codes: 0 all passed, 1 a flow failed, 2 bad usage or a bad file, 3 the model server or
the browser failed, 130 cancelled.`,
		Example: "  webagent test flows/ --var base=http://localhost:3000\n  webagent test flows/ --frozen --junit junit.xml --report report",
		RunE: interruptible(func(ctx context.Context, _ *cobra.Command, paths []string) error {
			if flags.schema {
				_, err := os.Stdout.Write(flow.Schema())
				return err
			}
			return flags.carryOut(ctx, paths)
		}),
	}
	flags.register(cmd.Flags())
	return cmd
}

func (f *testFlags) register(set *pflag.FlagSet) {
	o, s := &f.options, &f.selection
	set.SortFlags = false
	set.StringArrayVar(&f.vars, "var", nil, "`name=value` of a variable, which wins over the files (repeatable)")
	set.BoolVar(&o.Frozen, "frozen", false, "call no model and write no lock, as in CI")
	set.BoolVar(&o.FailOnProblems, "fail-on-problems", false, "fail a flow for a script error, a failed request to its own site, or an unexpected alert")
	set.BoolVar(&o.UpdateSnapshots, "update-snapshots", false, "replace the baseline pictures that are missing or differ")
	set.BoolVar(&f.pausing, "pause-on-failure", false, "leave the browser open at a failure, to look at it and try steps")
	set.BoolVar(&f.stepping, "step", false, "stop before each step, and at a failure")
	set.BoolVar(&f.watching, "watch", false, "run a flow again each time that one of its files is saved")
	set.BoolVar(&f.upgrade, "upgrade", false, "rewrite the flows that pass to version 2, with their comments kept")
	set.BoolVar(&f.mutate, "mutate", false, "break the app in one way after another, and list what each flow does not notice; only on disposable data")
	set.StringVar(&f.junit, "junit", "", "write JUnit XML to this `file`")
	set.StringVar(&o.Report, "report", "", "write index.html, with a screenshot of each step, in this `folder`")
	set.StringSliceVar(&s.Tags, "tag", nil, "run only the flows that have one of these `tags`")
	set.StringSliceVar(&s.SkipTags, "skip-tag", nil, "leave out the flows that have one of these `tags`")
	set.StringArrayVar(&s.Names, "name", nil, "run only the flows whose name or path has this `text` (repeatable)")
	set.StringVar(&f.shard, "shard", "", "run one part of the flows, given as `i/n`")
	set.IntVar(&o.Parallel, "parallel", 1, "`flows` to run at once")
	set.IntVar(&o.Retries, "retries", 0, "further `tries` for a flow that fails; a later pass is reported as flaky")
	set.BoolVarP(&f.verbose, "verbose", "v", false, "show every step")
	set.BoolVar(&f.asJSON, "json", false, "print the results as JSON on stdout")
	set.BoolVar(&f.list, "list", false, "check the files and list the flows, without running them")
	set.BoolVar(&f.schema, "print-schema", false, "print the JSON Schema of flow files, for editors")
	set.StringVar(&f.browser.downloads, "downloads", "", "keep downloads in this `folder`")
	f.runOptions.register(set, "max_steps", "vision")
	f.runOptions.MaxSteps = aiStepReplies
	set.Lookup("max-steps").Usage, set.Lookup("max-steps").DefValue = "limit on the model's `replies` in one ai step", fmt.Sprint(aiStepReplies)
	f.model.register(set, &f.runOptions)
	f.browser.register(set, &f.runOptions)
}

func (f *testFlags) carryOut(ctx context.Context, paths []string) (err error) {
	if len(paths) == 0 {
		return errors.New("name the flow files or folders to run, as in webagent test flows/")
	}
	err = f.resolve()
	f.shared = &sharedResources{model: &f.model, launch: f.browser.launch}
	defer f.shared.close()
	if err == nil && f.watching {
		return f.watch(ctx, paths)
	}
	var suite *flow.Suite
	if err == nil {
		suite, err = f.load(paths)
	}
	switch {
	case err != nil && !f.list:
		return errors.Join(err, f.withdrawReports(err.Error()))
	case err != nil:
		return err
	case f.list:
		_, err := fmt.Println(strings.Join(suite.Files(), "\n"))
		return err
	}
	return f.run(ctx, suite)
}

// load checks every file. It starts nothing.
func (f *testFlags) load(paths []string) (*flow.Suite, error) {
	suite, err := flow.Load(paths...)
	if err == nil {
		suite, err = suite.Select(f.selection)
	}
	if err != nil {
		return nil, err
	}
	return suite, suite.Validate(f.options)
}

func (f *testFlags) resolve() error {
	o, s := &f.options, &f.selection
	if f.mutate && (f.upgrade || f.junit != "" || o.Report != "" || o.Parallel > 1 || o.Retries > 0) {
		return errors.New("--mutate runs one changed app after another and lists the results, so leave out --upgrade, --junit, --report, --parallel and --retries; --json saves the list")
	}
	if f.mutate && (f.watching || f.pausing || f.stepping || o.UpdateSnapshots) {
		return errors.New("--mutate breaks the app on purpose, so leave out --watch, --step, --pause-on-failure and --update-snapshots")
	}
	if f.watching && (f.list || f.upgrade) {
		return errors.New("--watch runs flows over and over, so leave out --list and --upgrade")
	}
	if f.pausing || f.stepping {
		if o.Parallel > 1 {
			return errors.New("only one flow at a time can pause: leave out --parallel")
		}
		f.browser.launch.Headed = f.browser.launch.Headed || hasDisplay()
	}
	o.Vars, o.PictureFailures = map[string]string{}, f.junit != ""
	for _, pair := range f.vars {
		name, value, ok := strings.Cut(pair, "=")
		o.Vars[strings.TrimSpace(name)] = value
		if !ok {
			return fmt.Errorf("--var %s has no value: write --var name=value", pair)
		}
	}
	if _, err := fmt.Sscanf(f.shard+"\n", "%d/%d\n", &s.Shard, &s.Shards); f.shard != "" && (err != nil || s.Shards < 1) {
		return fmt.Errorf("--shard takes a part and the number of parts, such as 1/4, not %q", f.shard)
	}
	// A flow reads the secrets that it names by itself, for its own site.
	secrets := f.runOptions.flags["secrets"].Value.(pflag.SliceValue)
	_ = secrets.Replace(slices.DeleteFunc(secrets.GetSlice(), func(secret string) bool { return os.Getenv(secret) != "" }))
	_, err := f.runOptions.resolve("")
	if err := cmp.Or(err, f.browser.resolve(f.runOptions.Options)); err != nil {
		return err
	}
	if !o.Frozen {
		if err := f.model.resolve(); err != nil && !errors.Is(err, errNoModel) {
			return err
		}
	}
	o.Settings, o.Page = f.runOptions.Settings(), f.runOptions.PageOptions()
	f.browser.addFiles(&o.Page)
	o.State, err = f.runOptions.State()
	return err
}

func (f *testFlags) run(ctx context.Context, suite *flow.Suite) error {
	page, out := f.reportPage(), os.Stdout
	if f.asJSON {
		out = os.Stderr
	}
	if err := errors.Join(prepareOutput("--junit", f.junit), prepareOutput("--report", page), f.withdrawReports("This run has not ended, or was cut off.")); err != nil {
		return err
	}
	f.options.Browser = f.shared.browser
	if f.runOptions.Model != "" {
		f.options.Models = f.shared.models
	}
	screen := terminal.NewFlowScreen(out, len(suite.Files()), f.verbose)
	if aside := suite.Subflows(); aside != nil {
		screen.Say("Run only as subflows: " + strings.Join(aside, ", "))
	}
	if f.mutate {
		return f.runMutants(ctx, suite, screen)
	}
	f.options.OnStep, f.options.OnResult = screen.Step, screen.Result
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	if f.pausing || f.stepping {
		f.options.OnStep, f.options.OnPause = nil, (&terminal.Debugger{Screen: screen, Stepping: f.stepping, Quit: quit}).Pause
	}
	began := time.Now()
	results, err := suite.Run(ctx, f.options)
	report := flow.Report{Results: results, Took: time.Since(began), Began: began}
	screen.Finish(report)
	if err != nil {
		return err
	}
	if err := f.publish(report); err != nil {
		return broken(err)
	} else if page != "" {
		screen.Print(terminal.Faint, "Report: %s", page)
	}
	if f.upgrade {
		said, err := suite.Upgrade(results)
		for _, line := range said {
			screen.Print(terminal.Normal, "%s", line)
		}
		if err != nil {
			return &exit{code: exitOutcome, err: err}
		}
	}
	switch {
	case slices.ContainsFunc(results, func(r flow.Result) bool { return r.Status == flow.Errored }):
		return &exit{code: exitError}
	case slices.ContainsFunc(results, func(r flow.Result) bool { return !r.Status.OK() }):
		return &exit{code: exitOutcome}
	}
	return nil
}
