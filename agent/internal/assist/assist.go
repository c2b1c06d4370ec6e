// Package assist has three options for harder tasks: an observer, subtasks and site memory.
// Each is made of the loop's tools, hooks and events.
package assist

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"webagent/loop"
)

// The observer's levels.
const (
	Low    = "low"
	Medium = "medium"
	High   = "high"
)

// Options says which assists a session has. The zero value is none.
type Options struct {
	Observer         string
	Delegate, Memory bool
}

func (o Options) level() string { return strings.ToLower(strings.TrimSpace(o.Observer)) }

// Validate reports a fault in the observer's level.
func (o Options) Validate(settings loop.Settings) error {
	switch o.level() {
	case "", Low:
	case Medium, High:
		if settings.Flash {
			return errors.New("an observer above low makes plans, which flash turns off: leave one of the two out")
		}
	default:
		return fmt.Errorf("the observer's level is low, medium or high, not %q", o.Observer)
	}
	return nil
}

// Host is what the assists need from whoever runs the session.
type Host struct {
	// Memory is needed with Options.Memory.
	Memory *Memory
	// BeforeSubtaskAction, if set, runs before each action of a subtask, and may end its context.
	BeforeSubtaskAction func(context.Context)
}

// Attach adds the assists to a config that is otherwise complete.
func (o Options) Attach(config *loop.Config, host Host) {
	if o.Delegate {
		config.Tools = append(config.Tools, delegateTool(*config, host.BeforeSubtaskAction))
	}
	if o.Memory {
		v := &memoryUser{Memory: host.Memory, mask: config.Page.Mask}
		chain(&config.Hooks, v.hear, v.hints)
	}
	if level := o.level(); level == Medium || level == High {
		watcher := &observer{model: config.Model, mask: config.Page.Mask, refines: level == High}
		chain(&config.Hooks, watcher.hear, watcher.review)
	}
}

// chain runs two hooks after those that are there already.
func chain(hooks *loop.Hooks, hear func(loop.Event), add func(context.Context, loop.Moment) string) {
	earlier := *hooks
	hooks.OnEvent = func(e loop.Event) {
		if earlier.OnEvent != nil {
			earlier.OnEvent(e)
		}
		hear(e)
	}
	hooks.BeforeModel = func(ctx context.Context, m loop.Moment) (text string, err error) {
		if earlier.BeforeModel != nil {
			if text, err = earlier.BeforeModel(ctx, m); err != nil {
				return "", err
			}
		}
		return strings.TrimSpace(text + "\n" + add(ctx, m)), context.Cause(ctx)
	}
}
