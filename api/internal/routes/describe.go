package routes

import (
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"webagent/api/internal/store"
)

const runStatuses = "queued running waiting succeeded failed stuck out_of_budget denied cancelled interrupted error"

// enums has the values of the fields whose Go types lie in packages that know nothing of OpenAPI.
var enums = map[string]string{
	"Run.status":   runStatuses,
	"Event.status": runStatuses,
	"Event.kind": "queued assigned restored run_started page_opened step_started text_delta reply tool judged guidance plan input retry remark " +
		"compaction waiting took_over resumed file flow_step run_ended",
	"ToolCall.state":        "pending running completed error",
	"PlanItem.status":       "todo doing done skipped",
	"PlanGuidance.kind":     "nudge change_strategy terminate plan replan budget use_tool last_call",
	"PlanGuidance.pattern":  "repeat same_error cycle no_effect wander rephrase waiting inaction busy same_write guessing past_end drift",
	"DetectorStep.kind":     "act probe wait think",
	"FlowResult.status":     "passed healed flaky failed skipped error",
	"FlowStepResult.status": "passed healed flaky failed skipped error",
	"FlowStepResult.stage":  "setup teardown",
}

type object = map[string]any

// WebhookMessage is the body of a webhook.
type WebhookMessage struct {
	Type      string    `json:"type" enum:"run.waiting,run.ended"`
	Timestamp time.Time `json:"timestamp"`
	Data      store.Run `json:"data"`
}

func exampleRun(status string, more object) object {
	run := object{
		"version": 1, "id": "run_k5xw2mzqa7c4t3hbnd6e", "status": status, "task": "Put a blue mug in the basket", "url": "https://shop.example.com",
		"reason": "", "answer": "", "output": nil, "steps": 2, "final_url": "https://shop.example.com/mugs/blue", "plan": []any{}, "guidance": []any{},
		"usage": object{"input_tokens": 4210, "cached_tokens": 1920, "output_tokens": 96}, "seconds": 6.4, "attempts": 1,
		"trace_id": "0af7651916cd43dd8448eb211c80319c", "created_at": "2026-01-31T09:00:00Z", "started_at": "2026-01-31T09:00:00Z",
	}
	for name, value := range more {
		run[name] = value
	}
	return run
}

func examples() map[string]any {
	const question = "qv3n7dk2xw5rb4tz"
	waiting := exampleRun("waiting", object{"pending": object{"id": question, "question": `May the agent click button "Add to basket" on shop.example.com?`, "yes_or_no": true}})
	return object{
		"TaskRequest":    object{"task": "Put a blue mug in the basket", "url": "https://shop.example.com", "approve": []any{"Add to basket"}, "expect": "Basket (1)", "max_time": "5m"},
		"FlowRequest":    object{"flow": "url: https://shop.example.com\nsteps:\n  - click: Mugs\n  - expect: Blue mug\n"},
		"Input":          object{"text": "The blue one", "id": question},
		"Approval":       object{"id": question, "approve": true},
		"Run":            exampleRun("succeeded", object{"answer": "The blue mug is in the basket.", "ended_at": "2026-01-31T09:00:06Z"}),
		"WebhookMessage": object{"type": "run.waiting", "timestamp": "2026-01-31T09:00:04Z", "data": waiting},
		"ErrorModel": object{
			"title": "Unprocessable Entity", "status": http.StatusUnprocessableEntity, "detail": "task: it is empty: fill it in",
			"errors": []any{object{"location": "body.task", "message": "it is empty: fill it in"}},
		},
	}
}

// describe adds to the OpenAPI document what the routes' types do not say. It comes after all routes.
func (s *service) describe() {
	document := s.api.OpenAPI()
	document.Webhooks = map[string]*huma.PathItem{"run": {Post: s.webhook()}}
	schemas := document.Components.Schemas.Map()
	for place, values := range enums {
		name, property, _ := strings.Cut(place, ".")
		schema := schemas[name].Properties[property]
		for value := range strings.FieldsSeq(values) {
			schema.Enum = append(schema.Enum, value)
		}
	}
	schemas["Event"].Properties["kind"].Description = "Later releases may add more."
	for name, example := range examples() {
		schemas[name].Examples = []any{example}
	}
}

func (s *service) webhook() *huma.Operation {
	header := func(name, about string) *huma.Param {
		return &huma.Param{Name: name, In: "header", Required: true, Description: about, Schema: &huma.Schema{Type: huma.TypeString}}
	}
	return &huma.Operation{
		OperationID: "runWebhook", Method: http.MethodPost, Summary: "A run waits for a person, or has ended", Security: []map[string][]string{{}},
		Description: "Sent to the url in a run's webhook field, and signed with its secret as Standard Webhooks describes.",
		Parameters: []*huma.Param{
			header("webhook-id", "The same in every try of one message."),
			header("webhook-timestamp", "When this try was sent, in Unix seconds."),
			header("webhook-signature", "v1, then a comma and the base64 of the HMAC-SHA256 of ID.TIMESTAMP.BODY."),
		},
		RequestBody: &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"application/json": {Schema: schemaOf[WebhookMessage](s)}}},
		Responses: map[string]*huma.Response{
			"2XX":     {Description: "The message is delivered."},
			"410":     {Description: "The message is not sent again."},
			"default": {Description: "The message is sent again, up to 12 times in all over about 11 hours."},
		},
	}
}
