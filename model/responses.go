package model

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"
)

// responses speaks the Responses API without storing anything on the server, so reasoning comes
// back encrypted and is sent again with the message it led to.
func (c *Client) responses(ctx context.Context, request Request, known quirk, reply *assembler, options []option.RequestOption) error {
	params := responses.ResponseNewParams{Model: c.config.Model, Store: openai.Bool(false)}
	if known&noReasoning == 0 {
		params.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
	}
	params.Reasoning.Effort = shared.ReasoningEffort(c.config.ReasoningEffort)
	if c.config.Temperature != nil {
		params.Temperature = openai.Float(*c.config.Temperature)
	}
	for _, m := range request.Messages {
		for _, item := range c.inputItems(m) {
			params.Input.OfInputItemList = append(params.Input.OfInputItemList, param.Override[responses.ResponseInputItemUnionParam](item))
		}
	}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name: tool.Name, Description: openai.String(tool.Description), Parameters: schemaFields(tool.Schema), Strict: openai.Bool(false),
		}})
	}
	service := responses.NewResponseService(options...)
	stream := service.NewStreaming(ctx, params)
	defer stream.Close()
	var reasoning []json.RawMessage
	for stream.Next() {
		event := stream.Current()
		if event.Type == "response.output_item.done" && event.Item.Type == "reasoning" && event.Item.EncryptedContent != "" {
			reasoning = append(reasoning, json.RawMessage(event.Item.RawJSON()))
			data, _ := json.Marshal(reasoning)
			reply.state = &State{Owner: c.owner(), Data: data}
		}
		if err := c.takeEvent(event, reply); err != nil {
			return err
		}
	}
	return stream.Err()
}

func (c *Client) inputItems(m Message) (items []any) {
	type object = map[string]any
	if m.Role == ToolResult {
		return []any{object{"type": "function_call_output", "call_id": m.CallID, "output": m.Text}}
	}
	var reasoning []json.RawMessage
	_ = json.Unmarshal(c.stateOf(m), &reasoning)
	for _, item := range reasoning {
		items = append(items, item)
	}
	if len(m.Images) > 0 {
		parts := []object{{"type": "input_text", "text": m.Text}}
		for _, image := range m.Images {
			parts = append(parts, object{"type": "input_image", "image_url": dataURL(image), "detail": "auto"})
		}
		items = append(items, object{"type": "message", "role": m.Role, "content": parts})
	} else if m.Text != "" {
		items = append(items, object{"type": "message", "role": m.Role, "content": m.Text})
	}
	for _, call := range m.Calls {
		items = append(items, object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": call.Arguments})
	}
	return items
}

func (c *Client) takeEvent(event responses.ResponseStreamEventUnion, reply *assembler) error {
	index := event.OutputIndex
	if !event.JSON.OutputIndex.Valid() {
		index = -1
	}
	switch event.Type {
	case "response.output_text.delta", "response.refusal.delta":
		return reply.addText(event.Delta)
	case "response.output_item.added":
		if event.Item.Type == "function_call" {
			return reply.addToCall(reply.draftFor(index, event.Item.CallID, event.Item.Name), event.Item.Name, "")
		}
	case "response.function_call_arguments.delta":
		return reply.addToCall(reply.draftFor(index, "", ""), "", event.Delta)
	case "response.output_item.done":
		if event.Item.Type == "function_call" {
			// Some servers send the arguments only here.
			if call, d := event.Item.AsFunctionCall(), reply.draftFor(index, event.Item.CallID, ""); d.arguments.Len() == 0 {
				return reply.addToCall(d, call.Name, call.Arguments)
			}
		}
	case "response.completed", "response.incomplete":
		u := event.Response.Usage
		reply.usage = Usage{InputTokens: int(u.InputTokens), CachedTokens: int(u.InputTokensDetails.CachedTokens), OutputTokens: int(u.OutputTokens)}
		reply.ended, reply.truncated = true, event.Type == "response.incomplete"
	case "response.failed":
		return c.failure(http.StatusInternalServerError, []byte(event.Response.Error.RawJSON()))
	case "error":
		return c.failure(http.StatusInternalServerError, []byte(event.RawJSON()))
	}
	return nil
}
