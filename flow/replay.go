package flow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"webagent/internal/text/yamlfile"
	"webagent/loop"
)

// keyFor names an ai step in the lock of the flow at path.
func keyFor(path string, s step) recording {
	key := recording{AI: fold(s.AI), Nth: s.nth}
	if s.At.File != path {
		key.File = relativePath(filepath.Dir(path), s.At.File)
	}
	return key
}

// ai replays a step's recording, and has the model do what that leaves undone. written still has its variables.
func (r *run) ai(ctx context.Context, written step, task string, shown *StepResult) error {
	if written.Record != nil && !*written.Record {
		shown.Mode = ModeModel
		_, err := r.ask(ctx, written, r.newRecorder(task, true, nil), task, shown)
		return err
	}
	key, values := keyFor(r.flow.At.File, written), map[string]string{}
	counter := fmt.Sprint(key.File, key.Nth, " ", key.AI)
	key.Round, r.rounds[counter] = r.rounds[counter], r.rounds[counter]+1
	for _, name := range referenced(written.AI) {
		values[name], _ = r.vars.lookUp(name)
	}
	old, recorded := choose(r.recordings, key, values)
	if !recorded {
		if why := r.agent.unavailable(); why != "" {
			round := ""
			if key.Round > 0 {
				round = fmt.Sprintf(" (round %d)", key.Round+1)
			}
			return fail("this step has no recording for its text and variables%s in %s, and %s", round, lockPath(r.flow.At.File), why)
		}
		shown.Mode, key.Strict = ModeRecorded, true
		return r.record(ctx, written, task, task, key, values, shown)
	}
	shown.Mode = ModeReplayed
	done, told, err := r.replay(ctx, old, shown)
	misfit := failureIn(err)
	if misfit == nil {
		return err
	}
	// What the site has turned down is a fault of the site, and no change to find a way round.
	if why := cmp.Or(map[bool]string{true: "the site did not take it"}[misfit.refused], r.agent.unavailable()); why != "" {
		misfit.Message = fmt.Sprintf("the recording no longer fits at %s (%s): %s", old.Steps[done].At, old.Steps[done], misfit.Message)
		misfit.Details = append(misfit.Details, "It was not healed, because "+why+".")
		return misfit
	}
	shown.Mode, key.Steps, key.Strict = ModeHealed, slices.Clone(old.Steps[:done]), old.Strict || done == 0
	shown.Old = titles(old.Steps[done:])
	prompt := task
	if done > 0 {
		prompt += "\nPart of it is done already. Do not do this again:\n" + strings.Join(told, "\n")
	}
	if !misfit.inVain {
		return r.record(ctx, written, task, prompt, key, values, shown)
	}
	prompt += fmt.Sprintf("\nThis was tried too, but %s. Look at the page before you do it again:\n%s", misfit.Message, old.Steps[done].withoutEffect())
	err = r.record(ctx, written, task, prompt, key, values, shown)
	if err == nil && shown.Mode == ModeHealed && shown.New == nil {
		misfit.Details = append(misfit.Details, "The model found nothing more to do. If the page now works otherwise, delete the step's recording from the lock.")
		return misfit
	}
	return err
}

func (s step) withoutEffect() step {
	s.Effect = nil
	return s
}

// replay returns how many steps it has done.
func (r *run) replay(ctx context.Context, old recording, shown *StepResult) (done int, told []string, err error) {
	r.needsBefore = r.needsBefore || slices.ContainsFunc(old.Steps, step.answersWithEffect)
	for done = range old.Steps {
		// A recording follows the tabs that open, as the model did.
		r.checker.finder = finder{page: r.page, strict: old.Strict, recorded: true, describing: r.options.watch != nil}
		s, err := expandIn(r.vars, old.Steps[done])
		s.strict, s.Spot = old.Strict, yamlfile.Spot{}
		if err != nil {
			return done, told, fail("%v", err)
		}
		summary := ""
		if s.Expect != nil {
			r.checker.recorded = false
			err = r.checker.await(ctx, *s.Expect, r.limitFor(s), r.limitFor(s))
		} else {
			summary, err = r.act(ctx, s)
		}
		if err != nil {
			return done, told, err
		}
		told, shown.Details = append(told, s.withoutEffect().String()), append(shown.Details, cmp.Or(summary, s.String()))
	}
	if len(old.Steps) == 0 {
		shown.Details = append(shown.Details, "The recording holds no action, so this step does and checks nothing.")
	}
	return len(old.Steps), told, nil
}

// record has the model work, and adds what it did to the steps that key holds already.
func (r *run) record(ctx context.Context, written step, task, prompt string, key recording, values map[string]string, shown *StepResult) error {
	recorder, err := r.ask(ctx, written, r.newRecorder(task, key.Strict, values), prompt, shown)
	if err != nil {
		return err
	}
	added := generalise(recorder.steps, values)
	for i := range added {
		added[i].At = yamlfile.Place{File: lockPath(r.flow.At.File)}
	}
	shown.New, key.Steps = titles(added), append(key.Steps, added...)
	if recorder.gap != "" {
		shown.Mode, shown.New = ModeModel, nil
		r.warn(written, "not recorded, because "+recorder.gap)
		return nil
	}
	if len(key.Steps) == 0 {
		r.warn(written, "the model did nothing, so a replay will neither do nor check anything here")
	}
	key.Pins = pinsFor(key.Steps, values, written.AI)
	r.recordings = append(slices.DeleteFunc(r.recordings, func(old recording) bool { return old.sameStep(key) && old.Round == key.Round }), key)
	return nil
}

func (r *run) newRecorder(task string, strict bool, values map[string]string) *Recorder {
	return &Recorder{
		finder: finder{page: r.page, strict: strict, recorded: true}, task: task, base: r.base, files: r.files, folder: filepath.Dir(r.flow.At.File),
		values: slices.Collect(maps.Values(values)), beginning: r.noteBeginning,
	}
}

func (r *run) ask(ctx context.Context, written step, recorder *Recorder, prompt string, shown *StepResult) (*Recorder, error) {
	r.checker.actions++
	r.checker.tab = 0
	settings := r.options.Settings
	settings.MaxSteps = cmp.Or(written.MaxSteps, settings.MaxSteps)
	result, err := r.agent.run(ctx, prompt, settings, loop.Hooks{BeforeAction: recorder.BeforeAction})
	shown.Details = append(shown.Details, recorder.told...)
	for _, s := range recorder.steps {
		if s.Dialog != nil && s.Dialog.Says == nil {
			r.expectAlert()
		}
	}
	if err == nil && result.Status != loop.Succeeded {
		err = fail("the model could not do it: %s", fold(result.Answer))
	}
	return recorder, err
}

func titles(steps []step) (all []string) {
	for _, s := range steps {
		all = append(all, s.String())
	}
	return all
}

// saveLock keeps the recordings of the ai steps that the flow still has, whether or not they ran this time.
func (r *run) saveLock() error {
	var keys []recording
	for _, f := range r.flow.withSubflows() {
		f.eachStep(func(s *step) {
			if s.AI != "" && (s.Record == nil || *s.Record) {
				keys = append(keys, keyFor(r.flow.At.File, *s))
			}
		})
	}
	kept := slices.DeleteFunc(r.recordings, func(each recording) bool { return !slices.ContainsFunc(keys, each.sameStep) })
	path := lockPath(r.flow.At.File)
	if err := writeLock(r.flow.source, path, r.flow.recordings, kept); err != nil {
		return fmt.Errorf("the flow passed, but %s could not be written: %w", path, err)
	}
	r.flow.recordings = kept
	return nil
}
