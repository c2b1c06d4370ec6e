package loop

import (
	"context"
	"slices"

	"webagent/model"
)

// prefill has the model read the start of the first request while the page opens. Call stop when the turn ends.
func (t *turn) prefill(ctx context.Context) (stop func()) {
	server, ok := t.model.(interface {
		Prefill(context.Context, model.Request)
	})
	if !ok {
		return func() {}
	}
	task := model.Message{Role: model.User, Text: taskMessage(t.job.task.Text, t.settings, t.page)}
	request := model.Request{Messages: t.inModelsForm(slices.Concat(t.session.conversation.messages(), []model.Message{task}))}
	for _, each := range t.tools {
		request.Tools = append(request.Tools, each.Tool)
	}
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		server.Prefill(ctx, request)
	}()
	return func() {
		cancel()
		<-ended
	}
}
