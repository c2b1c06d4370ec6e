package worker

import (
	"context"
	"fmt"
	"time"

	"webagent/agent/internal/assist"
	"webagent/api/internal/request"
	"webagent/api/internal/store"
	"webagent/browser"
	"webagent/flow"
	"webagent/loop"
)

// parting is how long a page gets for its last screenshot and its state, even after a cancel.
const parting = 10 * time.Second

func (a *attempt) runTask(ctx context.Context) error {
	main, fallback, err := a.models(ctx)
	if err != nil {
		return err
	}
	if id := a.Run.SessionID; id != "" {
		defer a.seats.reserve(id)()
	}
	s, err := a.takeSeat(ctx)
	if err != nil {
		return err
	}
	defer a.leaveSeat(s)
	if state, _ := a.Request.Options().State(); state != nil {
		if err := s.page.LoadState(ctx, *state); err != nil {
			return fmt.Errorf("load_state did not load: %w", err)
		}
	}
	config := loop.Config{
		Model: main, Fallback: fallback, Page: s.page, Earlier: s.conversation, Settings: a.Request.Settings(a.ContextWindow), Hooks: a.hooks(ctx, s),
	}
	a.Request.Task.Aids().Attach(&config, assist.Host{Memory: a.memory, BeforeChildAction: a.fence})
	session, err := loop.NewSession(config)
	if err != nil {
		return err
	}
	defer session.Close()
	a.mailbox.open(session)
	checks, _ := a.Request.Task.Checks()
	verify := flow.Verify(s.page, main, checks...)
	result, err := session.Run(ctx, loop.Task{
		Text: a.Request.Task.Task, URL: a.Request.Task.URL, ID: a.Run.ID, TraceID: a.Run.TraceID,
		Verify: func(ctx context.Context) error {
			defer a.fetchMessages(ctx) // An input that has just been accepted holds the end back.
			return verify(ctx)
		},
	})
	a.errands.Wait()
	if err != nil {
		return err
	}
	a.ending.Result, a.ending.Status, a.ending.Reason = &result, result.Status, result.Reason
	s.conversation = session.Conversation()
	a.part(ctx, s, result)
	return nil
}

func (a *attempt) hooks(run context.Context, s *seat) loop.Hooks {
	return loop.Hooks{
		OnEvent: func(e loop.Event) {
			if e.Kind == loop.RunStarted {
				a.errands.Go(a.mailbox.handOver)
			}
			// The store writes the last event, with the run's end.
			if e.Kind != loop.RunEnded {
				a.journal.add(store.Event{Event: e})
			}
		},
		BeforeModel: func(_ context.Context, m loop.Moment) (string, error) {
			// The page has nothing else to do while the model thinks.
			if wanted := a.Request.Options().Screenshots; wanted != request.LastScreenshot && wanted != request.NoScreenshots {
				a.errands.Go(func() { a.screenshot(run, s.page, m.Step) })
			}
			return "", nil
		},
		BeforeAction: func(ctx context.Context, _ string, _ map[string]string) func(browser.Outcome, error) {
			a.fence(ctx)
			return func(outcome browser.Outcome, _ error) {
				if len(outcome.Downloads) > 0 {
					a.keepDownloads(run, s.folder)
				}
			}
		},
	}
}

// part takes from the page what outlasts the run.
func (a *attempt) part(run context.Context, s *seat, result loop.Result) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(run), parting)
	defer cancel()
	a.keepDownloads(ctx, s.folder)
	// A cancel should not wait for a page that hangs.
	if a.Request.Options().Screenshots != request.NoScreenshots && run.Err() == nil {
		a.screenshot(ctx, s.page, 0)
	}
	if s.session == "" {
		return
	}
	if state, err := s.page.State(ctx); err == nil {
		s.state = &state
	} else {
		a.warn("the session's login state could not be read, so that of the run before is kept")
	}
	if result.FinalURL != "" {
		s.url = result.FinalURL
	}
	a.ending.Saved = &store.Saved{Conversation: s.conversation, State: s.state, URL: s.url, UsedRefs: s.page.UsedRefs()}
}

func (a *attempt) warn(text string) { a.ending.Warnings = append(a.ending.Warnings, text) }
