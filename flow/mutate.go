package flow

import (
	"context"
	"errors"
	"fmt"
)

// maxMutants limits those of one flow, which a loop could make many.
const maxMutants = 500

// MutationKind says how an app was changed.
type MutationKind string

// The kinds. All but Harmless break the app.
const (
	DroppedHandler MutationKind = "dropped handler"
	LostValue      MutationKind = "lost value"
	ServerError    MutationKind = "server error"
	DroppedWrite   MutationKind = "dropped write"
	Renamed        MutationKind = "renamed target"
	Replaced       MutationKind = "look-alike"
	ChangedDigit   MutationKind = "changed digit"
	SwappedRows    MutationKind = "swapped rows"
	Harmless       MutationKind = "harmless"
)

// Mutation is one change to the app under a flow, and what the flow made of it.
type Mutation struct {
	Version int    `json:"version"`
	File    string `json:"file"`
	// At and Step are the step that the change is aimed at, if any.
	At     string       `json:"at,omitempty"`
	Step   string       `json:"step,omitempty"`
	Kind   MutationKind `json:"kind"`
	Change string       `json:"change"`
	// Applied says that the change took hold. If not, the run says nothing about it.
	Applied bool `json:"applied"`
	// Failure is the flow's, or nil if it passed.
	Failure *Failure `json:"failure,omitempty"`
}

// Unnoticed reports whether the app was broken, and the flow passed.
func (m Mutation) Unnoticed() bool { return m.Applied && m.Kind != Harmless && m.Failure == nil }

// Mutate runs each flow as it is, and then once for each way of changing the app that its steps suggest. It calls no model.
// The app is really used, with wrong rows and lost writes, so its data must be disposable. tell gets each result with the number of mutants of that flow.
// The error is a *Failure if a flow does not pass on the unchanged app, before or after.
func (s *Suite) Mutate(ctx context.Context, options Options, tell func(m Mutation, of int)) (all []Mutation, err error) {
	options.Frozen, options.Report = true, ""
	if err := s.Validate(options); err != nil {
		return nil, err
	}
	if options.Browser == nil || options.In != nil {
		return nil, errors.New("each mutant needs a page of its own: give Browser, and not In")
	}
	done := map[*flow]ended{}
	const spoilt = "no longer passes on the unchanged app, so some mutants may only seem to be caught: reset the app's data in the flow's first steps"
	for _, f := range s.flows {
		inherited, _ := f.inheritance(done)
		mutants, err := f.mutants(ctx, options, inherited)
		if err != nil {
			return all, err
		}
		// Otherwise each mutant would seem to be caught.
		if _, err := f.watched(ctx, options, inherited, nil).sound("does not pass a second time, so it cannot be run once for each mutant: let it clean up after itself"); err != nil {
			return all, err
		}
		mutants = append(mutants, harmlessMutants(1)...)
		for _, m := range mutants {
			mutation, early, err := f.tryMutant(ctx, options, inherited, m)
			// What an earlier mutant has left behind may be the cause.
			if early && err == nil {
				_, err = f.watched(ctx, options, inherited, nil).sound(spoilt)
			}
			if err != nil {
				return all, err
			}
			all = append(all, mutation)
			tell(mutation, len(mutants))
		}
		if done[f], err = f.watched(ctx, options, inherited, nil).sound(spoilt); err != nil {
			return all, err
		}
	}
	return all, nil
}

type watchedRun struct {
	ended
	*watcher
	cancelled error
}

func (f *flow) watched(ctx context.Context, options Options, inherited []legacy, m *mutant) watchedRun {
	w := newWatcher()
	options.watch, options.Retries, options.Page.Tap = w, 0, w.tap(m)
	if m != nil {
		options.Page.Script += "\n;" + m.script()
	}
	return watchedRun{f.runWithRetries(ctx, &options, inherited, "", m == nil), w, context.Cause(ctx)}
}

// sound returns an error unless the run has passed.
func (r watchedRun) sound(complaint string) (ended, error) {
	if err := r.broken(); err != nil || r.result.Status.OK() {
		return r.ended, err
	}
	f := *r.result.Failures[0]
	f.Message, f.Details = "the flow "+complaint, append([]string{f.Message}, f.Details...)
	return r.ended, &f
}

func (r watchedRun) broken() error {
	if r.cancelled == nil && r.result.Status == Errored {
		return fmt.Errorf("%s: %s", r.result.File, r.result.Failures[0].Message)
	}
	return r.cancelled
}

func (f *flow) mutants(ctx context.Context, options Options, inherited []legacy) ([]mutant, error) {
	run := f.watched(ctx, options, inherited, nil)
	if _, err := run.sound("does not pass on the unchanged app"); err != nil {
		return nil, err
	}
	mutants := distinct(run.mutants)
	if len(mutants) > maxMutants {
		return nil, fail("%s would have %d mutants, and the limit is %d: split it, or give its loops fewer rounds", f.At.File, len(mutants), maxMutants)
	}
	return mutants, nil
}

// tryMutant also says whether the flow failed before the step that the mutant is aimed at.
func (f *flow) tryMutant(ctx context.Context, options Options, inherited []legacy, m mutant) (_ Mutation, early bool, _ error) {
	run := f.watched(ctx, options, inherited, &m)
	run.mu.Lock()
	defer run.mu.Unlock()
	m.Version, m.File, m.Applied, m.Failure = resultVersion, f.At.File, run.applied, failureIn(run.failure)
	return m.Mutation, m.Failure != nil && (run.steps < m.step || m.Kind == Harmless), run.broken()
}
