package evals

import (
	"context"
	"fmt"
	"sync"

	"webagent/model"

	"golang.org/x/sync/errgroup"

	"webagent/agent"
	"webagent/browser"
	"webagent/loop"
)

// maxErrors in a row end an eval, since a model server or a site that is down would spoil all the rest.
const maxErrors = 3

// Variant is a model and settings to measure.
type Variant struct {
	Name string
	// Settings describes it, and must be the same for an eval to be resumed.
	Settings string
	// ModelKey is the same for variants whose models would answer a request alike.
	ModelKey string
	// Options are the agent's. Limits that they leave at 0 are the suite's.
	Options agent.Options
	// Models gives the models for an episode.
	Models func(ctx context.Context, seed int64) (main, fallback model.Model, err error)
	// Rescue gives the model that Options.RescueModel names. It may be nil, as agent.Environment.Rescue may.
	Rescue func(context.Context) (model.Model, error)
}

// Options say how a suite is played.
type Options struct {
	// Browser is called for each episode, so it can replace one that has crashed.
	Browser      func(context.Context) (*browser.Browser, error)
	Variants     []Variant
	Seeds        []int64
	Parallel     int
	ShareReplies bool
	// OpenLessons opens the database at a path, for a variant with Options.Memory. It is closed after each episode.
	OpenLessons func(ctx context.Context, path string) (lessons agent.LessonStore, close func(), err error)
	// OnEpisode is told of each as it ends, one at a time.
	OnEpisode func(Episode)
}

type runner struct {
	Options
	folder string
	turns  turns
	stop   context.CancelCauseFunc

	mu     sync.Mutex
	errors int
}

// Missing counts the episodes that a folder has not got yet.
func (s *Suite) Missing(f *Folder, options Options) (count int) {
	for _, seed := range options.Seeds {
		for _, task := range s.tasks {
			count += len(f.lacking(task, seed, options.Variants))
		}
	}
	return count
}

// Run plays the episodes that the folder has not got, and adds each as it ends.
// It goes seed by seed and task by task, so an eval that is cut short has whole pairs.
func (s *Suite) Run(ctx context.Context, f *Folder, options Options) error {
	if err := f.begin(s.tasks, options); err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r := &runner{Options: options, folder: f.path, stop: stop}
	var playing errgroup.Group
	playing.SetLimit(max(1, options.Parallel))
	for _, seed := range options.Seeds {
		for _, task := range s.tasks {
			if variants := f.lacking(task, seed, options.Variants); variants != nil && ctx.Err() == nil {
				playing.Go(func() error { r.playAll(ctx, f, task, seed, variants); return nil })
			}
		}
	}
	_ = playing.Wait()
	return context.Cause(ctx)
}

func (r *runner) playAll(ctx context.Context, f *Folder, task *suiteTask, seed int64, variants []Variant) {
	running, err := task.Site.open(&r.turns)
	if err != nil {
		r.stop(err)
		return
	}
	defer running.close()
	var shared *replies
	if r.ShareReplies {
		shared = &replies{}
	}
	for _, v := range variants {
		e, kept := r.play(ctx, task, seed, v, running, shared)
		if ctx.Err() != nil {
			return
		}
		r.record(f, masked(e), kept)
	}
}

func (r *runner) record(f *Folder, e Episode, kept evidence) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := f.add(e, kept); err != nil {
		r.stop(fmt.Errorf("an episode could not be saved: %w", err))
		return
	}
	r.OnEpisode(e)
	r.errors++
	if e.Status != loop.Errored {
		r.errors = 0
	} else if r.errors == maxErrors {
		r.stop(fmt.Errorf("%d episodes in a row ended in an error, the last because %s", maxErrors, e.Reason))
	}
}
