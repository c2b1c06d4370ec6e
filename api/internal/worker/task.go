package worker

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"webagent/agent"
	"webagent/api/internal/request"
	"webagent/api/internal/store"
	"webagent/browser"
	"webagent/loop"
)

// lastLookLimit is how long a page gets for its last screenshot and its state, even after a cancel.
const lastLookLimit = 10 * time.Second

func (a *attempt) runTask(ctx context.Context) error {
	main, fallback, err := a.models(ctx)
	if err != nil {
		return err
	}
	if id := a.Run.SessionID; id != "" {
		defer a.idlePages.reserve(id)()
	}
	s, err := a.takePage(ctx)
	if err != nil {
		return err
	}
	defer a.leavePage(s)
	defer a.serveRemote(ctx, s.page)()
	if state, _ := a.Request.Common().State(); state != nil {
		if err := s.page.LoadState(ctx, *state); err != nil {
			return fmt.Errorf("load_state did not load: %w", err)
		}
	}
	running, err := agent.Start(ctx, a.options(), agent.Environment{
		Model: main, Fallback: fallback, Page: s.page, Earlier: s.conversation, Memory: a.memoryOf(a.Run.Team), Hooks: a.hooks(ctx, s), BeforeSubtaskAction: a.fence,
	})
	if err != nil {
		return err
	}
	defer running.Close()
	a.mailbox.open(running.Session)
	result, err := running.Run(ctx, loop.Task{
		Text: a.Request.Task.Task, URL: a.Request.Task.URL, ID: a.Run.ID, TraceID: a.Run.TraceID,
		Verify: func(ctx context.Context) error {
			a.fetchMessages(ctx) // An input that has just been accepted holds the end back.
			return nil
		},
	})
	a.background.Wait()
	if err != nil {
		return err
	}
	a.ending.Result, a.ending.Status, a.ending.Reason = &result, result.Status, result.Reason
	// A task that the model never answered may be tried again, and should not then stand there twice.
	s.conversation = cmp.Or(s.conversation, &loop.Conversation{})
	if a.replied || result.Status != loop.Errored {
		s.conversation = running.Conversation()
	}
	a.keepFromPage(ctx, s, result)
	return nil
}

func (a *attempt) hooks(run context.Context, s *sessionPage) loop.Hooks {
	return loop.Hooks{
		OnEvent: func(e loop.Event) {
			a.remote.follow(e)
			a.follow(e)
			// The store writes the last event, with the run's end.
			if e.Kind != loop.RunEnded {
				a.journal.add(store.Event{Event: e})
			}
		},
		BeforeModel: func(_ context.Context, m loop.Moment) (string, error) {
			a.checkTeamsCost(run)
			// The page has nothing else to do while the model thinks.
			if wanted := a.Request.Common().Screenshots; wanted != request.LastScreenshot && wanted != request.NoScreenshots {
				a.background.Go(func() { a.screenshot(run, s.page, m.Step) })
			}
			return a.remote.news(), nil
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

func (a *attempt) follow(e loop.Event) {
	if e.Usage != nil {
		a.addCost(e.Usage.Cost)
	}
	switch e.Kind {
	case loop.RunStarted:
		a.background.Go(a.mailbox.handOver)
	case loop.StepStarted:
		a.lastAsked = time.Now()
	case loop.ModelReplied:
		a.replied = true
		a.outage.noteReply()
	case loop.QuestionPut:
		a.slot.yield()
	case loop.Resumed:
		a.slot.resume()
	}
}

// keepFromPage takes from the page what outlasts the run.
func (a *attempt) keepFromPage(run context.Context, s *sessionPage, result loop.Result) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(run), lastLookLimit)
	defer cancel()
	a.keepDownloads(ctx, s.folder)
	// A cancel should not wait for a page that hangs.
	if a.Request.Common().Screenshots != request.NoScreenshots && run.Err() == nil {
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
	// An address in which something is masked cannot be opened again.
	if strings.Contains(result.FinalURL, "${") {
		s.url = cmp.Or(a.Request.Task.URL, s.url)
	} else if result.FinalURL != "" {
		s.url = result.FinalURL
	}
	a.ending.Saved = &store.Saved{Conversation: s.conversation, State: s.state, URL: s.url, UsedRefs: s.page.UsedRefs()}
}

func (a *attempt) warn(text string) { a.ending.Warnings = append(a.ending.Warnings, text) }
