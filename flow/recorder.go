package flow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"webagent/internal/safety/untrusted"

	"webagent/browser"
)

// Recorder turns what an agent does into scripted steps. Give its BeforeAction to the session's hooks.
type Recorder struct {
	finder
	// task is what the agent was told, and base is the address that others are written relative to.
	task, base string
	// files are those that may be uploaded, and folder is where the steps will be kept.
	files  []string
	folder string
	// values are those of the variables in the task, which may differ in a replay.
	values []string
	// beginning, if it is set, is told of each action before it is done.
	beginning func(context.Context, step)

	// spare, if it is set, may give a target for an element that no words will find.
	spare func(ref string) (target, bool)

	// draft is the flow that Save adds the steps to.
	draft file

	steps []step
	// told holds what each action came to, for people.
	told []string
	// idle is a click that changed nothing, but may yet turn out to matter.
	idle *step
	// onTab is the tab that the steps so far would be on.
	onTab int
	// waited is how long the agent has waited since its last action.
	waited time.Duration
	// gap says why the steps would not do what the agent did, or is "".
	gap string
}

// BeforeAction is for loop.Hooks.
func (r *Recorder) BeforeAction(ctx context.Context, tool string, args map[string]string) func(browser.Outcome, error) {
	if tool == "wait" {
		return r.beforeWait(args["text"])
	}
	if tool == "script" {
		// Even one that fails or changes nothing on the page may have had an effect.
		r.gap = "the model ran a script, which a flow has no step for"
		return nil
	}
	if args["ref"] != "" {
		// The action would dismiss an alert too, but the page cannot be read until then.
		if _, _, err := r.page.Locate(ctx, browser.Query{Ref: args["ref"]}); err != nil {
			_ = dismissAlert(ctx, r.page)
		}
	}
	s, named := r.stepFor(ctx, tool, args)
	if r.beginning != nil {
		r.beginning(ctx, s)
	}
	before, _ := r.page.Glance(ctx)
	stored := r.storage(ctx, s)
	r.followTab()
	return func(outcome browser.Outcome, err error) {
		if err != nil {
			return
		}
		r.told = append(r.told, untrusted.Plain(outcome.Summary))
		if s.Fill != nil && outcome.Differs {
			s.Fill.Submit, s.Fill.MustStick = false, new(false) // The model's tool held Enter back.
		}
		if s.Select != nil {
			s.Select.Option = cmp.Or(outcome.Option, s.Select.Option)
			if outcome.Differs {
				s.Select.MustStick = new(false)
			}
		} else if s.Fill != nil && outcome.Option != "" {
			s.Fill.Value = outcome.Option
		}
		after, _ := r.page.Glance(ctx)
		s.Effect = r.effectOf(s, outcome, before, after)
		matters := outcome.Changed || s.Effect != nil || mayMatterUnseen(s, outcome) ||
			(s.Click != nil && (r.hasSentSomething() || r.storage(ctx, s) != stored))
		if s.Press != nil && !s.Press.given() {
			r.keepIdle() // It put the focus there.
		}
		r.idle = nil
		switch {
		case tool == "extract":
			r.gap = "a flow has no step that saves a table as a file"
		case matters && !named:
			r.gap = fmt.Sprintf("nothing but its position tells apart the target of: %s", r.told[len(r.told)-1])
		case matters:
			r.keep(s)
			if s.Tab != nil {
				r.onTab = r.page.Document().Tab
			}
			if s.Goto != "" {
				r.base = cmp.Or(r.base, s.Goto)
			}
		case named && s.Click != nil:
			r.idle = &s
		}
	}
}

// followTab writes down a move to a tab that has opened, since a flow stays on its own. A lock follows by itself.
func (r *Recorder) followTab() {
	now := r.page.Document()
	if !r.recorded && now.Tab != r.onTab && slices.Contains(now.Tabs, r.onTab) {
		r.keep(step{Tab: &tab{Number: now.Tab}})
	}
	r.onTab = now.Tab
}

func (r *Recorder) hasSentSomething() bool {
	return slices.ContainsFunc(r.page.Requests(), func(q browser.Request) bool { return !q.Earlier })
}

// storage sums up what the page keeps in the browser, which a click may change with nothing to show for it.
func (r *Recorder) storage(ctx context.Context, s step) string {
	if s.Click == nil {
		return ""
	}
	sum, _ := r.page.Evaluate(ctx, `[...JSON.stringify([{...localStorage}, {...sessionStorage}, document.cookie])].reduce((sum, c) => sum * 31 + c.codePointAt(0) | 0, 0)`)
	return string(sum)
}

// mayMatterUnseen holds for what moves the caret, the focus or the selection, and for a field that had the right value only this time.
func mayMatterUnseen(s step, outcome browser.Outcome) bool {
	inField := s.Click != nil && slices.Contains([]string{"textbox", "searchbox", "spinbutton", "combobox"}, outcome.Target.Role)
	return inField || s.Press != nil || s.Fill != nil || s.Select != nil || s.Drag != nil || s.Upload != nil
}

func (r *Recorder) keep(s step) {
	if r.waited > time.Second {
		s.Timeout = new((2*r.waited + defaultTimeout).Round(time.Second))
	}
	r.steps, r.waited = append(r.steps, s), 0
}

func (r *Recorder) keepIdle() {
	if r.idle != nil {
		r.steps, r.idle = append(r.steps, *r.idle), nil
	}
}

// beforeWait keeps no pause. A wait for text becomes a check, and any other gives the next step more time.
func (r *Recorder) beforeWait(text string) func(browser.Outcome, error) {
	began := time.Now()
	return func(outcome browser.Outcome, err error) {
		r.waited += time.Since(began)
		if outcome.Changed {
			r.keepIdle() // Its effect came late.
		}
		if wanted := exactly(text); err == nil && wanted != nil && wanted.in(outcome.View.Content) {
			r.followTab()
			if !wanted.within(outcome.View.Content, wholeWords) {
				wanted.Words, wanted.Contains = "", wanted.Words
			}
			r.keep(step{Expect: &check{Text: []phrase{*wanted}}})
		}
	}
}
