package main

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"webagent/evals"
)

// infinityFlags find WebArena-Infinity, and choose among its tasks.
type infinityFlags struct {
	checkout           string
	apps, difficulties []string
}

func (f *infinityFlags) register(set *pflag.FlagSet) {
	set.StringVar(&f.checkout, "infinity", "", "`folder` of a checkout of WebArena-Infinity")
	set.StringSliceVar(&f.apps, "app", nil, "with infinity, play only the tasks of these `apps`, such as gmail")
	set.StringSliceVar(&f.difficulties, "difficulty", nil, "with infinity, play only the tasks of these `levels`: easy, medium or hard")
}

func (f *infinityFlags) load() (*evals.Suite, error) {
	if f.checkout == "" {
		return nil, errors.New("name a checkout of WebArena-Infinity: run git clone https://github.com/web-arena-x/webarena-infinity, and add --infinity webarena-infinity")
	}
	return evals.Infinity(f.checkout, home())
}

// narrow selects twice, since a task needs both one of the apps and one of the levels, and each is a tag.
func (f *infinityFlags) narrow(suite *evals.Suite) (_ *evals.Suite, err error) {
	if suite, err = suite.Select(evals.Selection{Tags: f.apps}); err != nil {
		return nil, fmt.Errorf("--app: %w", err)
	}
	if suite, err = suite.Select(evals.Selection{Tags: f.difficulties}); err != nil {
		return nil, fmt.Errorf("--difficulty: %w", err)
	}
	return suite, nil
}
