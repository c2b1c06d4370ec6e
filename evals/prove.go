package evals

import (
	"context"
	"errors"
	"fmt"

	"webagent/agent"

	"golang.org/x/sync/errgroup"

	"webagent/loop"
)

// ErrNoReference is what Prove says of a task whose graders are sound as far as can be told without one.
var ErrNoReference = errors.New("it has no reference")

// Prove shows with no model that each task's graders fail when nothing is done and success is claimed,
// and pass after its reference. told gets each task's fault, or nil, one at a time.
func (s *Suite) Prove(ctx context.Context, options Options, told func(task string, fault error)) {
	r := &runner{Options: options}
	var proving errgroup.Group
	proving.SetLimit(max(1, options.Parallel))
	for _, task := range s.tasks {
		proving.Go(func() error {
			fault := r.prove(ctx, task)
			r.mu.Lock()
			defer r.mu.Unlock()
			if ctx.Err() == nil {
				told(task.Name, fault)
			}
			return nil
		})
	}
	_ = proving.Wait()
}

func (r *runner) prove(ctx context.Context, task *suiteTask) error {
	running, err := task.Site.open(&r.turns)
	if err != nil {
		return err
	}
	defer running.close()
	s, err := r.openEpisodePage(ctx, task, r.Seeds[0], running, agent.Options{})
	if err != nil {
		return err
	}
	defer s.close()
	if objection, err := s.grade(ctx, loop.Result{Status: loop.Succeeded, Answer: "Done."}); err != nil {
		return err
	} else if objection == "" {
		return task.At.Errorf("its graders pass when nothing is done")
	}
	if task.Reference == nil {
		return ErrNoReference
	}
	if err := s.follow(ctx, task.Reference.Steps); err != nil {
		return fmt.Errorf("its reference failed: %w", err)
	}
	if err := s.makeCalls(ctx, task.Reference.Calls); err != nil {
		return fmt.Errorf("its reference failed: %w", err)
	}
	result := loop.Result{Status: loop.Succeeded, Answer: withSeed(task.Reference.Answer, s.seed)}
	if task.Impossible {
		result.Status = loop.Failed
	}
	objection, err := s.grade(ctx, result)
	if objection != "" {
		return errors.New("its graders fail after its reference: " + objection)
	}
	return err
}
