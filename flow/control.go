package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"webagent/internal/text/tokens"
)

// holds answers a condition. It fails only if there is no clear answer, as with a target that has several matches.
func (r *run) holds(ctx context.Context, c check, s step, shown *StepResult) (because *Failure, err error) {
	shown.Mode = modeOf(c.AI)
	err = r.checker.await(ctx, c, *cmp.Or(s.Timeout, new(time.Duration(0))), r.limitFor(s))
	because = failureIn(err)
	if err == nil || because != nil {
		r.compareCheck(ctx, s, c, err == nil)
	}
	if err == nil {
		r.expectWhatIsChecked(c)
	}
	// A loop may be waiting for a server to recover. A branch must not go past its error.
	if because != nil && because.status != 0 && s.strict {
		because.unclear = s.If != nil
	}
	if d := r.page.Document(); because != nil && s.Repeat != nil {
		r.checker.pages = errorPages{expected: r.checker.pages.expected, passed: d.ID}
	}
	if because != nil && !because.unclear {
		shown.Details = []string{"It does not hold."}
		return because, nil
	} else if err == nil {
		shown.Details = []string{"It holds."}
	}
	return nil, err
}

func (r *run) inside(do func() error) error {
	r.depth++
	defer func() { r.depth-- }()
	return do()
}

func (r *run) branch(ctx context.Context, s, written step) error {
	var unmet *Failure
	err := r.show(ctx, s, func(shown *StepResult) (err error) {
		unmet, err = r.holds(ctx, *s.If, s, shown)
		return err
	})
	if err != nil {
		return err
	}
	return r.inside(func() error {
		if unmet != nil {
			return r.steps(ctx, written.Else)
		}
		return r.steps(ctx, written.Then)
	})
}

func (r *run) repeat(ctx context.Context, written step) error {
	for round := 0; ; round++ {
		// A round may have changed the variables in the check.
		s, err := expandIn(r.vars, written.head())
		if err != nil {
			return placed(s.At, err)
		}
		var unmet *Failure
		err = r.show(ctx, s, func(shown *StepResult) (err error) {
			unmet, err = r.holds(ctx, s.Repeat.Until, s, shown)
			if unmet != nil && round == s.Repeat.Max {
				unmet.Message = fmt.Sprintf("reached the max of %d rounds, and still %s", round, unmet.Message)
				return unmet
			}
			return err
		})
		if err == nil && unmet != nil {
			err = r.inside(func() error { return r.steps(ctx, written.Repeat.Steps) })
		}
		if err != nil || unmet == nil {
			return err
		}
	}
}

func (r *run) forEach(ctx context.Context, s step, steps []step) error {
	items := s.ForEach.items()
	// Each round shows its own item.
	s.ForEach = (&forEach{CSV: s.ForEach.CSV, As: s.ForEach.As})
	if s.ForEach.CSV == "" {
		s.ForEach.As = cmp.Or(s.ForEach.As, "item")
	}
	for i, item := range items {
		var pairs []string
		for _, name := range slices.Sorted(maps.Keys(item)) {
			pairs = append(pairs, fmt.Sprintf("%s=%q", name, item[name]))
		}
		round := r.page.Mask(fmt.Sprintf("%d of %d: %s", i+1, len(items), strings.Join(pairs, ", ")))
		round = tokens.Shorten(round, 60)
		err := r.show(ctx, s, func(shown *StepResult) error {
			shown.Details = []string{"Item " + round}
			return nil
		})
		if err == nil {
			err = r.within(item, "In item "+round, func() error { return r.steps(ctx, steps) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) subflow(ctx context.Context, s step) error {
	var added variables
	err := r.show(ctx, s, func(*StepResult) (err error) {
		added, err = r.vars.forSubflow(s)
		return err
	})
	if err != nil {
		return err
	}
	return r.within(added, "In the subflow run at "+s.At.String(), func() error { return r.body(ctx, s.subflow, func() error { return nil }) })
}

// within runs nested steps with more variables, and tells a failure where it happened. The step before them shares their fate.
func (r *run) within(added variables, where string, do func() error) error {
	defer r.vars.shadow(added)()
	head, began := len(r.result.Steps)-1, time.Now()
	err := r.inside(do)
	shown := &r.result.Steps[head]
	shown.Seconds = secondsSince(began)
	if err != nil {
		shown.Status = map[bool]Status{true: Failed, false: Errored}[failureIn(err) != nil]
	}
	if f, ok := errors.AsType[*Failure](err); ok {
		f.Details = append(f.Details, where)
	}
	return err
}
