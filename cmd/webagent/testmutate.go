package main

import (
	"context"
	"errors"
	"os"

	"webagent/cmd/webagent/internal/terminal"
	"webagent/flow"
)

// runMutants leaves the exit code at 0 for what a flow did not notice, since not every breakage is one that it is there for.
func (f *testFlags) runMutants(ctx context.Context, suite *flow.Suite, flows *terminal.FlowScreen) error {
	screen := &terminal.MutationScreen{FlowScreen: flows}
	mutations, err := suite.Mutate(ctx, f.options, screen.Mutation)
	screen.Finish(mutations)
	if f.asJSON {
		err = errors.Join(err, writeJSON(os.Stdout, append([]flow.Mutation{}, mutations...)))
	}
	if _, failed := errors.AsType[*flow.Failure](err); failed {
		return &exit{code: exitOutcome, err: err}
	} else if err != nil && ctx.Err() == nil {
		return broken(err)
	}
	return err
}
