package routes

import (
	"context"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"webagent/api/internal/store"
)

// Input is something more for a run.
type Input struct {
	Text string `json:"text" minLength:"1" maxLength:"16000"`
	ID   string `json:"id,omitempty" minLength:"1" maxLength:"64" doc:"The id in the run's pending field. The text is then the answer to that question, or is refused with 409."`
	Add  bool   `json:"add,omitempty" doc:"Add the text to the task even if a question is waiting."`
}

// Approval answers a yes-or-no question.
type Approval struct {
	ID      string `json:"id" doc:"The id in the run's pending field."`
	Approve bool   `json:"approve"`
}

func (s *service) addControls() {
	huma.Register(s.api, operation("cancelRun", "POST /v1/runs/{id}/cancel", "Stop a run; one that has ended stays as it is"), func(ctx context.Context, in *struct {
		ByID
		Waiting
	}) (*reply[store.Run], error) {
		run, err := s.Store.Cancel(ctx, in.ID)
		if err == nil {
			run = s.await(ctx, run, in.Waiting)
		}
		return answer(run, err)
	})
	huma.Register(s.api, operation("sendInput", "POST /v1/runs/{id}/input", "Add to a run's task, or answer its question", http.StatusConflict), func(ctx context.Context, in *struct {
		ByID
		Body Input
	}) (*reply[store.Run], error) {
		if strings.TrimSpace(in.Body.Text) == "" {
			return nil, invalid("body.text", "it is empty: say what to add")
		}
		switch {
		case in.Body.ID != "" && in.Body.Add:
			return nil, invalid("body.add", "a text with an id is an answer: leave out one of the two")
		case in.Body.ID != "":
			return answer(s.Store.Answer(ctx, in.ID, in.Body.ID, in.Body.Text))
		case in.Body.Add:
			return answer(s.Store.Instruct(ctx, in.ID, in.Body.Text))
		}
		return answer(s.Store.Input(ctx, in.ID, in.Body.Text))
	})
	huma.Register(s.api, operation("sendApproval", "POST /v1/runs/{id}/approval", "Approve or refuse the action that a run waits on", http.StatusConflict), func(ctx context.Context, in *struct {
		ByID
		Body Approval
	}) (*reply[store.Run], error) {
		return answer(s.Store.Approve(ctx, in.ID, in.Body.ID, in.Body.Approve))
	})
}
