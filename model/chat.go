package model

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/shared"
)

// chatState is what servers add to Chat Completions and want back: reasoning under the names of DeepSeek, vLLM and OpenRouter, and Gemini's signatures.
type chatState struct {
	Reasoning string                     `json:"reasoning_content,omitempty"`
	Thought   string                     `json:"reasoning,omitempty"`
	Details   []map[string]any           `json:"reasoning_details,omitempty"`
	Calls     map[string]json.RawMessage `json:"extra_content,omitempty"`
}

func (x *exchange) chat(ctx context.Context) error {
	params := openai.ChatCompletionNewParams{Model: x.model, ReasoningEffort: shared.ReasoningEffort(x.effort())}
	if x.known&noUsageOption == 0 {
		params.StreamOptions.IncludeUsage = openai.Bool(true)
	}
	if temperature := x.temperature(); temperature != nil {
		params.Temperature = openai.Float(*temperature)
	}
	if x.reply.guided {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "step", Schema: guidedSchema(x.reply.tools)},
		}
	}
	if seed := x.seed(); seed != nil {
		params.Seed = openai.Int(*seed)
	}
	if x.prefilling {
		params.MaxTokens = openai.Int(1)
	}
	if x.breakpoints != nil && !x.isClaude() {
		params.PromptCacheOptions.Mode, params.PromptCacheKey = "explicit", openai.String(x.conversation)
	}
	for i, m := range x.Messages {
		params.Messages = append(params.Messages, x.chatMessage(i, m))
	}
	for _, tool := range x.Tools {
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(shared.FunctionDefinitionParam{
			Name: tool.Name, Description: openai.String(tool.Description), Parameters: schemaFields(tool.Schema),
		}))
	}
	service := openai.NewChatCompletionService(x.openAIOptions()...)
	stream := service.NewStreaming(ctx, params)
	defer stream.Close()
	state := chatState{Calls: map[string]json.RawMessage{}}
	defer func() {
		if state.Reasoning != "" || state.Details != nil {
			state.Thought = "" // The same again, under another name.
		}
		if asJSON(state) != "{}" {
			x.keepState(state)
		}
	}()
	for stream.Next() {
		if err := takeChunk(stream.Current(), x.reply, &state); err != nil {
			return err
		}
	}
	return stream.Err()
}

// schemaFields keeps the properties in their written order, which is the order that a model fills them in.
func schemaFields(schema json.RawMessage) map[string]any {
	var raw map[string]json.RawMessage
	_ = json.Unmarshal(schema, &raw)
	fields := map[string]any{"type": "object", "properties": map[string]any{}}
	for name, value := range raw {
		fields[name] = value
	}
	return fields
}

func dataURL(jpeg []byte) string {
	return "data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(jpeg)
}

type object = map[string]any

// marked returns the parts of the message with that index, with a breakpoint on the last if one belongs there.
func (x *exchange) marked(index int, parts ...object) []object {
	switch last := parts[len(parts)-1]; {
	case !slices.Contains(x.breakpoints, index):
	case x.isClaude():
		last["cache_control"] = object{"type": "ephemeral"}
	default:
		last["prompt_cache_breakpoint"] = object{"mode": "explicit"}
	}
	return parts
}

func (x *exchange) chatMessage(index int, m Message) openai.ChatCompletionMessageParamUnion {
	if m.Role != Assistant {
		message := object{"role": m.Role, "content": m.Text}
		if m.Role == ToolResult {
			message["tool_call_id"] = m.CallID
		}
		// With breakpoints all messages are in parts, so that none changes its form as they move on.
		if len(m.Images) > 0 || x.breakpoints != nil {
			parts := []object{{"type": "text", "text": m.Text}}
			for _, image := range m.Images {
				parts = append(parts, object{"type": "image_url", "image_url": object{"url": dataURL(image)}})
			}
			message["content"] = x.marked(index, parts...)
		}
		return param.Override[openai.ChatCompletionMessageParamUnion](message)
	}
	state := stateOf[chatState](m)
	assistant := &openai.ChatCompletionAssistantMessageParam{}
	if m.Text != "" {
		assistant.Content.OfString = openai.String(m.Text)
	}
	for _, call := range m.Calls {
		function := &openai.ChatCompletionMessageFunctionToolCallParam{ID: call.ID}
		function.Function.Name, function.Function.Arguments = call.Name, call.Arguments
		if extra := state.Calls[call.ID]; extra != nil {
			function.SetExtraFields(map[string]any{"extra_content": extra})
		}
		assistant.ToolCalls = append(assistant.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{OfFunction: function})
	}
	extras := map[string]any{}
	if state.Reasoning != "" {
		extras["reasoning_content"] = state.Reasoning
	}
	if state.Thought != "" {
		extras["reasoning"] = state.Thought
	}
	if state.Details != nil {
		extras["reasoning_details"] = state.Details
	}
	assistant.SetExtraFields(extras)
	return openai.ChatCompletionMessageParamUnion{OfAssistant: assistant}
}

func takeChunk(chunk openai.ChatCompletionChunk, reply *assembler, state *chatState) error {
	if chunk.Usage.PromptTokens > 0 {
		reply.usage = chatUsage(chunk.Usage)
	}
	if len(chunk.Choices) == 0 {
		return nil
	}
	choice := chunk.Choices[0]
	delta := choice.Delta
	var reasoning, thought string
	_ = json.Unmarshal([]byte(delta.JSON.ExtraFields["reasoning"].Raw()), &thought)
	_ = json.Unmarshal([]byte(delta.JSON.ExtraFields["reasoning_content"].Raw()), &reasoning)
	state.Reasoning, state.Thought, reply.refusal = state.Reasoning+reasoning, state.Thought+thought, reply.refusal+delta.Refusal
	details := delta.JSON.ExtraFields["reasoning_details"].Raw()
	state.addDetails(details)
	if err := reply.grow(len(reasoning) + len(thought) + len(details)); err != nil {
		return err
	}
	if err := reply.addText(delta.Content + delta.Refusal); err != nil {
		return err
	}
	for _, fragment := range delta.ToolCalls {
		index := fragment.Index
		if !fragment.JSON.Index.Valid() {
			index = -1
		}
		d := reply.draftFor(index, fragment.ID, fragment.Function.Name)
		if extra := fragment.JSON.ExtraFields["extra_content"].Raw(); isObject(extra) {
			state.Calls[d.id] = json.RawMessage(extra)
		}
		arguments := fragment.Function.Arguments
		if raw := fragment.Function.JSON.Arguments.Raw(); isObject(raw) {
			arguments = raw // An object, where the protocol has a string.
		}
		if err := reply.addToCall(d, fragment.Function.Name, arguments); err != nil {
			return err
		}
	}
	reply.stop(choice.FinishReason)
	return nil
}

func chatUsage(u openai.CompletionUsage) Usage {
	// DeepSeek, LiteLLM and OpenRouter add these.
	var more struct {
		Hits   int `json:"prompt_cache_hit_tokens"`
		Writes int `json:"cache_creation_input_tokens"`
		Cost   float64
	}
	_ = json.Unmarshal([]byte(u.RawJSON()), &more)
	// Gemini counts thinking in the total alone.
	output := max(u.CompletionTokens, u.TotalTokens-u.PromptTokens)
	return Usage{
		InputTokens: int(u.PromptTokens), OutputTokens: int(output), ReasoningTokens: int(max(u.CompletionTokensDetails.ReasoningTokens, output-u.CompletionTokens)),
		CachedTokens: max(int(u.PromptTokensDetails.CachedTokens), more.Hits), CacheWriteTokens: max(int(u.PromptTokensDetails.CacheWriteTokens), more.Writes), Cost: max(0, more.Cost),
	}
}

// addDetails joins the pieces of each reasoning block, whose signature covers its whole text.
func (s *chatState) addDetails(raw string) {
	var pieces []map[string]any
	_ = json.Unmarshal([]byte(raw), &pieces)
	for _, piece := range pieces {
		kind, _ := piece["type"].(string)
		index, _ := piece["index"].(float64)
		field := map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}[kind]
		if n := len(s.Details); n > 0 && field != "" && s.Details[n-1]["type"] == kind {
			if at, _ := s.Details[n-1]["index"].(float64); at == index {
				before, _ := s.Details[n-1][field].(string)
				more, _ := piece[field].(string)
				maps.DeleteFunc(piece, func(_ string, value any) bool { return value == nil || value == "" })
				maps.Copy(s.Details[n-1], piece)
				s.Details[n-1][field] = before + more
				continue
			}
		}
		s.Details = append(s.Details, piece)
	}
}

// asStream turns the answer of a server that ignores "stream" into a stream of one chunk.
func asStream(response *http.Response) {
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	var whole map[string]json.RawMessage
	var choices []map[string]json.RawMessage
	if json.Unmarshal(body, &whole) == nil && whole != nil {
		_ = json.Unmarshal(whole["choices"], &choices)
		for _, choice := range choices {
			if choice != nil {
				choice["delta"] = choice["message"]
			}
		}
		whole["choices"], _ = json.Marshal(choices)
		body = []byte("data: " + asJSON(whole) + "\n\n")
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
}
