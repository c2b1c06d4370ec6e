package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"webagent/agent"
	"webagent/cmd/webagent/internal/terminal"
	"webagent/loop"
)

// runFlags are those of run, chat and demo.
type runFlags struct {
	options   optionFlags
	model     modelFlags
	browser   browserFlags
	db        databaseFlag
	saveFlow  flowSaver
	report    runReport
	url       string
	events    string
	hook      string
	saveState string
	quiet     bool
}

func (f *runFlags) register(set *pflag.FlagSet) {
	set.SortFlags = false
	f.options.register(set, "limits")
	f.options.register(set, "task")
	f.browser.registerFiles(set)
	set.StringVar(&f.saveState, "save-state", "", "save the cookies and local storage to this `file` after a task succeeds")
	set.StringVar(&f.events, "events", "", "write every event to this `file`, as JSON Lines")
	set.StringVar(&f.hook, "hook", "", "shell `command` run before each model call and compaction; it gets JSON, and what it prints goes to the model")
	set.BoolVarP(&f.quiet, "quiet", "q", false, "show no progress")
	f.options.register(set, "behaviour", "assist", "detection")
	f.db.register(set)
	f.model.register(set, &f.options)
	f.model.registerRescue(set)
	f.browser.register(set, &f.options)
}

// resolve checks everything that can be checked before anything starts.
func (f *runFlags) resolve() (err error) {
	if f.options.Delegate && f.saveFlow.path != "" {
		return errors.New("a flow cannot hold what subtasks do side by side: leave out --delegate or --save-flow")
	}
	if err := cmp.Or(f.options.refuseZeros(), checkWritable("--save-state", f.saveState), f.saveFlow.resolve()); err != nil {
		return err
	}
	if f.url, err = f.options.resolve(f.url); err != nil {
		return err
	}
	if err := cmp.Or(f.browser.resolve(f.options.Options), f.model.resolve()); err != nil {
		return err
	}
	return f.browser.keepDownloads()
}

// open starts the browser and the model, and returns an agent on them. first is the task that --save-flow records.
func (f *runFlags) open(ctx context.Context, closing *closers, first loop.Task) (_ *agent.Agent, err error) {
	options := f.options.Options
	env := agent.Environment{Hooks: commandHooks(f.hook), AskToRetry: terminal.IsTerminal(os.Stdin) && terminal.IsTerminal(os.Stderr)}
	if options.Memory {
		if env.Memory, err = f.db.openMemory(ctx, closing); err != nil {
			return nil, err
		}
	}
	f.browser.recording = f.saveFlow.path != ""
	if err := f.openTogether(ctx, closing, &env); err != nil {
		return nil, err
	}
	// A failed run may have been logged out, and must not replace a state that works.
	env.Hooks.Save = func(ctx context.Context, result loop.Result) error {
		if result.Status != loop.Succeeded {
			return nil
		}
		return saveState(ctx, env.Page, f.saveState)
	}
	settings := options.PageOptions()
	f.browser.addFiles(&settings)
	f.saveFlow.attach(&env, settings, first)
	f.report.attach(&env)
	started, err := agent.Start(ctx, options, env)
	if err == nil {
		closing.add(started.Close)
	}
	return started, err
}

// openTogether starts Chrome while a local model loads.
func (f *runFlags) openTogether(ctx context.Context, closing *closers, env *agent.Environment) error {
	var ofBrowser closers
	defer func() { closing.add(ofBrowser.close) }()
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() (err error) {
		env.Page, err = f.browser.open(ctx, f.options.Options, &ofBrowser)
		return err
	})
	both.Go(func() (err error) {
		if env.Model, env.Fallback, err = f.model.openBoth(ctx, closing); err == nil {
			env.Rescue, err = f.model.openRescue(ctx, closing)
		}
		return err
	})
	return both.Wait()
}
