package model

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"
)

// responses speaks the Responses API without storing anything on the server. So reasoning comes back
// encrypted, and is sent again with the message that it led to, as is each text's phase.
func (x *exchange) responses(ctx context.Context) error {
	params := responses.ResponseNewParams{Model: x.model, Store: openai.Bool(false)}
	if x.known&noReasoning == 0 {
		params.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
	}
	params.Reasoning.Effort = shared.ReasoningEffort(x.effort())
	if temperature := x.temperature(); temperature != nil {
		params.Temperature = openai.Float(*temperature)
	}
	if x.breakpoints != nil && !x.isClaude() {
		params.PromptCacheOptions.Mode, params.PromptCacheKey = "explicit", openai.String(x.conversation)
	}
	for i, m := range x.Messages {
		for _, item := range x.inputItems(i, m) {
			params.Input.OfInputItemList = append(params.Input.OfInputItemList, param.Override[responses.ResponseInputItemUnionParam](item))
		}
	}
	for _, tool := range x.Tools {
		params.Tools = append(params.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name: tool.Name, Description: openai.String(tool.Description), Parameters: schemaFields(tool.Schema), Strict: openai.Bool(false),
		}})
	}
	service := responses.NewResponseService(x.openAIOptions()...)
	stream := service.NewStreaming(ctx, params)
	defer stream.Close()
	var kept []any
	for stream.Next() {
		event := stream.Current()
		if item := itemToKeep(event); item != nil {
			kept = append(kept, item)
			x.keepState(kept)
		}
		if err := x.takeEvent(event); err != nil {
			return err
		}
	}
	return stream.Err()
}

func itemToKeep(event responses.ResponseStreamEventUnion) any {
	switch item := event.Item; {
	case event.Type != "response.output_item.done":
	case item.Type == "reasoning" && item.EncryptedContent != "":
		return json.RawMessage(item.RawJSON())
	case item.Type == "message" && item.Phase != "":
		var text strings.Builder
		for _, part := range item.AsMessage().Content {
			text.WriteString(part.Text)
		}
		return object{"type": "message", "role": Assistant, "phase": item.Phase, "content": text.String()}
	}
	return nil
}

func (x *exchange) inputItems(index int, m Message) (items []object) {
	var content any = m.Text
	if m.Role != Assistant && (len(m.Images) > 0 || x.breakpoints != nil) {
		parts := []object{{"type": "input_text", "text": m.Text}}
		for _, image := range m.Images {
			parts = append(parts, object{"type": "input_image", "image_url": dataURL(image), "detail": "auto"})
		}
		content = x.marked(index, parts...)
	}
	if m.Role == ToolResult {
		return []object{{"type": "function_call_output", "call_id": m.CallID, "output": content}}
	}
	items = stateOf[[]object](m)
	if content != "" && !slices.ContainsFunc(items, func(item object) bool { return item["type"] == "message" }) {
		items = append(items, object{"type": "message", "role": m.Role, "content": content})
	}
	for _, call := range m.Calls {
		items = append(items, object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": call.Arguments})
	}
	return items
}

func (x *exchange) takeEvent(event responses.ResponseStreamEventUnion) error {
	reply := x.reply
	index := event.OutputIndex
	if !event.JSON.OutputIndex.Valid() {
		index = -1
	}
	switch event.Type {
	case "response.refusal.delta":
		reply.refusal += event.Delta
		return reply.addText(event.Delta)
	case "response.output_text.delta":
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
		reply.usage.CacheWriteTokens, reply.usage.ReasoningTokens = int(u.InputTokensDetails.CacheWriteTokens), int(u.OutputTokensDetails.ReasoningTokens)
		reply.stop(event.Response.IncompleteDetails.Reason)
		reply.ended, reply.truncated = true, event.Type == "response.incomplete"
	case "response.failed":
		return x.streamFailure([]byte(event.Response.Error.RawJSON()))
	case "error":
		return x.streamFailure([]byte(event.RawJSON()))
	}
	return nil
}
