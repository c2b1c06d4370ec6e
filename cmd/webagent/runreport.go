package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"webagent/agent"

	"github.com/spf13/pflag"

	"webagent/browser"
	"webagent/internal/text/render"
	"webagent/internal/text/textfile"
	"webagent/loop"
	"webagent/report"
)

// runReport gathers what --report shows. Without a path it does nothing.
type runReport struct {
	path   string
	page   *browser.Page
	events []loop.Event
	task   string
	began  time.Time
	// objection is what a check of the caller's holds against a claim of success.
	objection string

	taking      sync.WaitGroup
	screenshots sync.Map
}

func (r *runReport) register(set *pflag.FlagSet) {
	set.StringVar(&r.path, "report", "", "write the steps, with screenshots and a graph of the page's states, to this HTML `file`")
}

// begin replaces the report of an earlier run, which a run that is killed would leave as its own.
func (r *runReport) begin(task string) error {
	r.task, r.began = task, time.Now()
	if err := prepareOutput("--report", r.path); err != nil {
		return err
	}
	return r.write(context.Background(), loop.Result{Status: "unfinished", Reason: "the run is still going, or was killed"})
}

func (r *runReport) attach(env *agent.Environment) {
	if r.path == "" {
		return
	}
	r.page = env.Page
	steps := 0
	env.Hooks.OnEvent = func(e loop.Event) {
		switch e.Kind {
		case loop.TextDelta:
			return
		case loop.RunStarted:
			r.task = e.Text
		case loop.StepStarted:
			steps++
			step := steps
			// The page has nothing else to do while the model thinks.
			r.taking.Go(func() { r.screenshots.Store(step, r.screenshot(context.Background())) })
		}
		r.events = append(r.events, e)
	}
}

// screenshot is nil while a dialog is open, and for a page that hangs.
func (r *runReport) screenshot(ctx context.Context) []byte {
	image, _ := r.page.Screenshot(ctx, false)
	return image
}

func (r *runReport) write(ctx context.Context, result loop.Result) error {
	if r.path == "" {
		return nil
	}
	run := report.Run(r.task, result, report.Steps(r.events), "#step-")
	run.Date = render.Date(r.began)
	if result.Status == loop.Succeeded && r.objection != "" {
		run.RefuteClaim(r.objection)
	}
	if r.page != nil && ctx.Err() == nil {
		r.taking.Wait()
		run.Screenshot = r.screenshot(ctx)
	}
	for i := range run.Steps {
		image, _ := r.screenshots.Load(i + 1)
		run.Steps[i].Screenshot, _ = image.([]byte)
	}
	html, err := run.HTML()
	if err == nil {
		err = textfile.Replace(r.path, html, 0o600)
	}
	if err != nil {
		return fmt.Errorf("the report was not written: %w", err)
	}
	return nil
}
