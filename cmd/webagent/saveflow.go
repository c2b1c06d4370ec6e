package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"webagent/agent"
	"webagent/browser"
	"webagent/flow"
	"webagent/loop"
)

// flowSaver records a run for --save-flow. Without a path it does nothing.
type flowSaver struct {
	path     string
	recorder *flow.Recorder
}

func (f *flowSaver) register(set *pflag.FlagSet) {
	set.StringVar(&f.path, "save-flow", "", "save a successful run to this new `file`, as a flow of scripted steps")
}

func (f *flowSaver) resolve() error {
	if _, err := os.Stat(f.path); err == nil {
		return fmt.Errorf("%s exists already: give --save-flow a new name, or remove it", f.path)
	}
	return prepareOutput("--save-flow", f.path)
}

func (f *flowSaver) attach(env *agent.Environment, page browser.PageOptions, task loop.Task) {
	if f.path != "" {
		f.recorder = flow.NewRecorder(env.Page, page, task, f.path)
		env.Hooks.BeforeAction = f.recorder.BeforeAction
	}
}

func (f *flowSaver) save(result loop.Result, expect agent.Checks) error {
	if f.recorder == nil {
		return nil
	}
	err := errors.New("the run did not succeed")
	if result.Status == loop.Succeeded {
		checks, _ := expect.Parse()
		err = f.recorder.Save(result.FinalURL, checks...)
	}
	if err != nil {
		return fmt.Errorf("no flow was saved, because %w", err)
	}
	return nil
}
