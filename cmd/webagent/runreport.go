package main

import (
	"context"
	"fmt"
	"sync"

	"webagent/agent"

	"github.com/spf13/pflag"

	"webagent/browser"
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

	taking      sync.WaitGroup
	screenshots sync.Map
}

func (r *runReport) register(set *pflag.FlagSet) {
	set.StringVar(&r.path, "report", "", "write the steps, with screenshots and a graph of the page's states, to this HTML `file`")
}

func (r *runReport) attach(env *agent.Environment) {
	if r.path == "" {
		return
	}
	r.page = env.Page
	env.Hooks.OnEvent = func(e loop.Event) {
		switch e.Kind {
		case loop.TextDelta:
			return
		case loop.RunStarted:
			r.task = e.Text
		case loop.StepStarted:
			// The page has nothing else to do while the model thinks.
			r.taking.Go(func() { r.screenshots.Store(e.Step, r.screenshot(context.Background())) })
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
	if r.page == nil {
		return nil
	}
	run := report.Run(r.task, result, report.Steps(r.events), "#step-")
	if ctx.Err() == nil {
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
