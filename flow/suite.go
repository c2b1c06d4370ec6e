package flow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"webagent/browser"
	"webagent/internal/process/tracing"
	"webagent/loop"
	"webagent/model"
)

const (
	maxParallel = 64
	maxRetries  = 10
)

// Options say how a suite is run.
type Options struct {
	// Browser returns the browser for a flow's page. It is called for each try, so it can replace one that has crashed. Run needs it, or In.
	Browser func(context.Context) (*browser.Browser, error)
	// Page holds the settings that a flow does not give itself. Without Downloads, files are kept only while a flow runs.
	Page browser.PageOptions
	// In is an open page to run in, in place of a fresh one for each flow. It keeps its own settings, and stays open.
	In *browser.Page
	// Base is what the addresses of a flow without a url are relative to.
	Base string
	// State is the login state that each flow starts with.
	State *browser.State
	// Models is called each time that a step needs the model. fallback may be nil. Without Models, such a step fails.
	Models func(context.Context) (main, fallback model.Model, err error)
	// Settings are the agent's, in ai steps.
	Settings loop.Settings
	// Vars win over those in the files.
	Vars map[string]string
	// Frozen calls no model and writes no lock.
	Frozen bool
	// Parallel is how many flows run at once. Default: 1.
	Parallel int
	// Retries is how many more tries a flow gets that does not pass.
	Retries int
	// Report is the folder for screenshot steps. With it, each StepResult has a screenshot too.
	Report string
	// Abort, if it ends, cuts off the teardowns too, which outlast Run's own context by 30 seconds. Run's must derive from it.
	Abort context.Context
	// OnStep is told of each step as it begins, from the goroutine of its flow.
	OnStep func(flow, step string)
	// OnResult gets each result as soon as it is known, one at a time.
	OnResult func(Result)
	// FailOnProblems fails a flow for a script error, a failed request to its own site or an unexpected alert.
	FailOnProblems bool
	// UpdateSnapshots replaces each baseline that is missing or differs, even with Frozen, if its flow passes.
	UpdateSnapshots bool
	// PictureFailures gives a step that fails its screenshot even without Report.
	PictureFailures bool
	// OnPause is called before each step and after a flow's first failure, from the goroutine of that flow, which waits for it.
	OnPause func(context.Context, Pause)

	// watch is told what each step works on, when a flow's mutants are being chosen.
	watch *watcher
}

func (o Options) validate() error {
	if o.Parallel < 0 || o.Parallel > maxParallel || o.Retries < 0 || o.Retries > maxRetries {
		return fmt.Errorf("up to %d flows can run in parallel, and each can be retried up to %d times", maxParallel, maxRetries)
	}
	for name := range o.Vars {
		if err := checkName(name); err != nil {
			return err
		}
	}
	return o.Settings.Validate()
}

// ended is a flow that has run.
type ended struct {
	flow   *flow
	result Result
	legacy legacy
}

// Run validates the flows, runs each once those that it needs have ended, and returns their results in the order of Files.
// One Suite must not be run twice at the same time.
func (s *Suite) Run(ctx context.Context, options Options) ([]Result, error) {
	if err := s.Validate(options); err != nil {
		return nil, err
	}
	if options.Browser == nil && options.In == nil {
		return nil, errors.New("flows need a browser to run in")
	}
	done, finished := map[*flow]ended{}, make(chan ended)
	waiting, running := slices.Clone(s.flows), 0
	for len(waiting)+running > 0 {
		next := slices.IndexFunc(waiting, func(f *flow) bool {
			return !slices.ContainsFunc(f.needed(), func(needed *flow) bool { return done[needed].flow == nil })
		})
		if next >= 0 && running < max(1, options.Parallel) {
			f := waiting[next]
			waiting, running = slices.Delete(waiting, next, next+1), running+1
			inherited, obstacle := f.inheritance(done)
			needed := slices.ContainsFunc(waiting, func(other *flow) bool { return slices.Contains(other.needed(), f) })
			go func() { finished <- f.runWithRetries(ctx, &options, inherited, obstacle, needed) }()
			continue
		}
		e := <-finished
		done[e.flow], running = e, running-1
		if options.OnResult != nil {
			options.OnResult(e.result)
		}
	}
	results := []Result{}
	for _, f := range s.flows {
		results = append(results, done[f].result)
	}
	return results, nil
}

// inheritance gathers from each of all, and from the first of any that passed. obstacle says why the flow cannot run.
func (f *flow) inheritance(done map[*flow]ended) (inherited []legacy, obstacle string) {
	passed := func(needed *flow) bool { return done[needed].result.Status.OK() }
	for _, needed := range f.all {
		if !passed(needed) {
			return nil, fmt.Sprintf("it needs %s, which did not pass", needed.At.File)
		}
		inherited = append(inherited, done[needed].legacy)
	}
	if first := slices.IndexFunc(f.any, passed); first >= 0 {
		return append(inherited, done[f.any[first]].legacy), ""
	} else if len(f.any) > 0 {
		return nil, "it needs one of " + strings.Join(f.Needs.Any, ", ") + ", and none passed"
	}
	return inherited, ""
}

func (f *flow) runWithRetries(ctx context.Context, options *Options, inherited []legacy, obstacle string, needed bool) ended {
	fresh := Result{Version: resultVersion, Name: f.name(), File: f.At.File, Steps: []StepResult{}}
	e, began := ended{flow: f, result: fresh}, time.Now()
	if ctx.Err() != nil {
		obstacle = "the run was cancelled"
	}
	if obstacle != "" {
		e.result.Status, e.result.Failures = Skipped, []*Failure{{Message: obstacle}}
		return e
	}
	ctx, span := tracing.Start(ctx, "flow", trace.WithAttributes(attribute.String("webagent.flow.file", f.At.File)))
	defer func() { endSpan(span, e.result.Status) }()
	var earlier []Result
	for {
		e.result = fresh
		e.legacy = f.try(ctx, options, inherited, needed, &e.result)
		if e.result.Status.OK() || len(earlier) == options.Retries || ctx.Err() != nil {
			break
		}
		earlier = append(earlier, e.result)
	}
	e.result.Earlier, e.result.Seconds = earlier, secondsSince(began)
	if e.result.Status.OK() && earlier != nil {
		e.result.Status = Flaky
	}
	for _, each := range earlier {
		e.result.Usage = e.result.Usage.Add(each.Usage)
	}
	return e
}
