package loop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"webagent/model"
)

var retryPauses = []time.Duration{2 * time.Second, 4 * time.Second, 8 * time.Second}

const (
	// maxRetryAfter is the longest pause that a server may ask for before its retries count as used up.
	maxRetryAfter = 2 * time.Minute
	maxOverflows  = 4
)

// complete gets the step's reply, and hands each call to the batch as it arrives.
func (t *turn) complete(ctx context.Context, offered []tool, calls *batch) (model.Message, error) {
	extra, err := t.runHook(ctx, t.session.config.Hooks.BeforeModel)
	if err != nil {
		return model.Message{}, err
	}
	for overflows := 0; ; overflows++ {
		request, err := t.buildRequest(ctx, offered, &extra)
		if err != nil {
			return model.Message{}, err
		}
		calls.shown = t.view.Text
		if overflows == 0 {
			shown := request.Messages[len(request.Messages)-1].Text
			if t.sentPage != nil {
				shown = t.lastMessage(t.sentPage.view, extra) // Whoever reads the events has no use for a difference.
			}
			t.emit(Event{Kind: StepStarted, Text: shown, URL: t.view.URL, Title: t.view.Title})
		}
		reply, err := t.stream(ctx, request, calls)
		if failure, ok := errors.AsType[*model.Error](err); ok && failure.Cause == model.Overflow && overflows < maxOverflows {
			// The server knows its model better than the setting does.
			t.limit = t.sizeOf(request) * 3 / 4
			continue
		}
		return reply, err
	}
}

func (t *turn) stream(ctx context.Context, request model.Request, calls *batch) (model.Message, error) {
	due, screenshot, found := t.due, t.screenshot, t.found
	t.due, t.screenshot = nil, nil // Calls may set them again as soon as the stream begins.
	text := &deltas{emit: func(text string) { t.emit(Event{Kind: TextDelta, Text: text}) }}
	t.showGuide(request)
	expand, received := t.guide.Expander(t.scene()), 0
	add := func(call model.Call) {
		received++
		for _, each := range expand(call) {
			calls.add(each)
		}
	}
	t.found = nil
	reply, err := t.retry(ctx, func() (model.Reply, error) {
		if t.sentPage != nil {
			t.sentPage.message = request.Messages[len(request.Messages)-1]
		}
		reply, err := t.model.Complete(ctx, model.Request{Messages: t.inModelsForm(request.Messages), Tools: request.Tools, Lasting: request.Lasting, Final: t.isClosing()}, func(chunk model.Chunk) {
			text.add(chunk.Text)
			if chunk.Call != nil {
				text.flush()
				add(*chunk.Call)
			}
		})
		text.flush()
		if failure, ok := errors.AsType[*model.Error](err); ok && failure.Cause == model.TooLong {
			request.Messages = slices.Clone(request.Messages)
			request.Messages[len(request.Messages)-1].Text += "\nYour reply was too long and was cut off. Give a shorter one."
		}
		// A model that does not stream gives its calls only now.
		for err == nil && received < len(reply.Message.Calls) {
			add(reply.Message.Calls[received])
		}
		if err == nil && t.settings.MaxCost > 0 && reply.Usage.Cost == 0 {
			return reply, errors.New("the limit on cost cannot hold, since this reply's cost is not known: give the model's --prices, and use a server that reports its usage")
		}
		// Asking again would repeat the actions that have begun, so what arrived counts as the reply.
		if failure, broke := errors.AsType[*model.Error](err); broke && len(calls.calls) > 0 && failure.Cause != model.Refused && failure.Cause != model.Filtered {
			t.emit(Event{Kind: Retrying, Text: err.Error() + "; going on with the calls that arrived whole"})
			err = nil
		}
		return reply, err
	})
	calls.replied = err == nil || len(calls.calls) > 0
	if calls.replied {
		calls.said = reply.Message.Text
		t.emit(Event{Kind: ModelReplied, Text: reply.Message.Text, Usage: &reply.Usage})
		return reply.Message, err
	}
	t.due, t.screenshot, t.found = due, screenshot, found
	return model.Message{}, err
}

// retry sends a request until it gets through: after pauses, then to the fallback model, then for as long as the user says.
func (t *turn) retry(ctx context.Context, send func() (model.Reply, error)) (model.Reply, error) {
	for tries := 0; ; tries++ {
		reply, err := send()
		t.charge(reply.Usage, t.rescuing)
		failure, ok := errors.AsType[*model.Error](err)
		if !ok || (failure.Cause != model.Transient && failure.Cause != model.TooLong) {
			return reply, err
		}
		if tries < len(retryPauses) && failure.RetryAfter <= maxRetryAfter {
			pause := retryPauses[tries]
			if failure.RetryAfter > 0 {
				pause = failure.RetryAfter
			}
			t.emit(Event{Kind: Retrying, Text: fmt.Sprintf("%v; trying again in %s", err, pause.Round(time.Millisecond))})
			select {
			case <-time.After(pause):
				continue
			case <-ctx.Done():
				return model.Reply{}, context.Cause(ctx)
			}
		}
		if err := t.afterRetries(ctx, failure); err != nil {
			return model.Reply{}, err
		}
		tries = -1
	}
}

// afterRetries returns nil if there is a reason to start over.
func (t *turn) afterRetries(ctx context.Context, failure *model.Error) error {
	if fallback := t.session.config.Fallback; fallback != nil && !t.fellBack {
		t.model, t.fellBack, t.rescuing, t.limit = fallback, true, false, 0
		t.emit(Event{Kind: Retrying, Text: failure.Message + "; the fallback model takes over"})
		return nil
	}
	if t.settings.AskToRetry {
		if answer, err := t.ask(ctx, "The retries ran out: "+failure.Message+". Try again?", true); err != nil || answer.Approve {
			return err
		}
	}
	if failure.RetryAfter > maxRetryAfter {
		return fmt.Errorf("%w and asks for a pause of %s: try again later", failure, failure.RetryAfter.Round(time.Second))
	}
	return fmt.Errorf("%w, and retries did not help: try again later, or set --fallback-model", failure)
}

func (t *turn) runHook(ctx context.Context, hook func(context.Context, Moment) (string, error)) (string, error) {
	if err := t.refresh(ctx); err != nil || hook == nil {
		return "", err
	}
	added, err := hook(ctx, Moment{
		Run: t.result.ID, Task: t.job.task.Text, Step: t.step, URL: t.view.URL, Page: t.view.Text, Messages: t.session.conversation.messages(),
	})
	return t.page.Mask(added), err
}
