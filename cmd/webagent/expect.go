package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"webagent/flow"
	"webagent/loop"
)

// checkFlags tie a single run to flows: their checks, and saving it as one.
type checkFlags struct {
	written  []string
	saveFlow string

	checks   []flow.Check
	recorder *flow.Recorder
}

func (f *checkFlags) register(set *pflag.FlagSet) {
	set.StringArrayVar(&f.written, "expect", nil, "a text, or a flow's `check` such as 'url: /done', that a claim of success must meet (repeatable)")
	set.StringVar(&f.saveFlow, "save-flow", "", "save a successful run to this new `file`, as a flow of scripted steps")
}

func (f *checkFlags) resolve() error {
	for _, text := range f.written {
		check, err := flow.ParseCheck("--expect", text)
		if err != nil {
			return err
		}
		f.checks = append(f.checks, check)
	}
	if _, err := os.Stat(f.saveFlow); err == nil {
		return fmt.Errorf("%s exists already: give --save-flow a new name, or remove it", f.saveFlow)
	}
	return prepareOutput("--save-flow", f.saveFlow)
}

// attach adds the checks to a task, and the recorder to its session.
func (f *checkFlags) attach(task *loop.Task, config *loop.Config, browser *browserFlags) {
	if len(f.checks) > 0 {
		task.Verify = flow.Verify(config.Page, config.Model, f.checks...)
	}
	if f.saveFlow != "" {
		f.recorder = flow.NewRecorder(config.Page, browser.page, *task, f.saveFlow)
		config.Hooks.BeforeAction = f.recorder.BeforeAction
	}
}

func (f *checkFlags) save(result loop.Result) error {
	if f.recorder == nil {
		return nil
	}
	err := errors.New("the run did not succeed")
	if result.Status == loop.Succeeded {
		err = f.recorder.Save(result.FinalURL, f.checks...)
	}
	if err != nil {
		return fmt.Errorf("no flow was saved, because %w", err)
	}
	return nil
}
