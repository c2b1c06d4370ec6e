package model

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"maps"
	"net/http"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"
)

// chatState is what servers add to Chat Completions and want back: DeepSeek's and OpenRouter's reasoning, and Gemini's signatures.
type chatState struct {
	Reasoning string                     `json:"reasoning_content,omitempty"`
	Details   []map[string]any           `json:"reasoning_details,omitempty"`
	Calls     map[string]json.RawMessage `json:"extra_content,omitempty"`
}

func (c *Client) chat(ctx context.Context, request Request, known quirk, reply *assembler, options []option.RequestOption) error {
	params := openai.ChatCompletionNewParams{Model: c.config.Model, ReasoningEffort: shared.ReasoningEffort(c.config.ReasoningEffort)}
	if known&noUsageOption == 0 {
		params.StreamOptions.IncludeUsage = openai.Bool(true)
	}
	if c.config.Temperature != nil {
		params.Temperature = openai.Float(*c.config.Temperature)
	}
	if reply.guided {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "step", Schema: guidedSchema(reply.tools)},
		}
	}
	if c.config.Seed != nil {
		params.Seed = openai.Int(*c.config.Seed)
	}
	for _, m := range request.Messages {
		params.Messages = append(params.Messages, c.chatMessage(m))
	}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(shared.FunctionDefinitionParam{
			Name: tool.Name, Description: openai.String(tool.Description), Parameters: schemaFields(tool.Schema),
		}))
	}
	service := openai.NewChatCompletionService(options...)
	stream := service.NewStreaming(ctx, params)
	defer stream.Close()
	state := chatState{Calls: map[string]json.RawMessage{}}
	defer func() {
		if data, _ := json.Marshal(state); string(data) != "{}" {
			reply.state = &State{Owner: c.owner(), Data: data}
		}
	}()
	for stream.Next() {
		if err := takeChunk(stream.Current(), reply, &state); err != nil {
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

func (c *Client) chatMessage(m Message) openai.ChatCompletionMessageParamUnion {
	switch {
	case m.Role == System:
		return openai.SystemMessage(m.Text)
	case m.Role == ToolResult:
		return openai.ToolMessage(m.Text, m.CallID)
	case m.Role == User && len(m.Images) == 0:
		return openai.UserMessage(m.Text)
	case m.Role == User:
		parts := []openai.ChatCompletionContentPartUnionParam{openai.TextContentPart(m.Text)}
		for _, image := range m.Images {
			parts = append(parts, openai.ImageContentPart(openai.ChatCompletionContentPartImageImageURLParam{URL: dataURL(image)}))
		}
		return openai.UserMessage(parts)
	}
	var state chatState
	_ = json.Unmarshal(c.stateOf(m), &state)
	assistant := &openai.ChatCompletionAssistantMessageParam{}
	if m.Text != "" {
		assistant.Content.OfString = openai.String(m.Text)
	}
	for _, call := range m.Calls {
		param := &openai.ChatCompletionMessageFunctionToolCallParam{ID: call.ID}
		param.Function.Name, param.Function.Arguments = call.Name, call.Arguments
		if extra := state.Calls[call.ID]; extra != nil {
			param.SetExtraFields(map[string]any{"extra_content": extra})
		}
		assistant.ToolCalls = append(assistant.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{OfFunction: param})
	}
	extras := map[string]any{}
	if state.Reasoning != "" {
		extras["reasoning_content"] = state.Reasoning
	}
	if state.Details != nil {
		extras["reasoning_details"] = state.Details
	}
	assistant.SetExtraFields(extras)
	return openai.ChatCompletionMessageParamUnion{OfAssistant: assistant}
}

func takeChunk(chunk openai.ChatCompletionChunk, reply *assembler, state *chatState) error {
	if u := chunk.Usage; u.PromptTokens > 0 {
		cached := int(u.PromptTokensDetails.CachedTokens)
		_ = json.Unmarshal([]byte(u.JSON.ExtraFields["prompt_cache_hit_tokens"].Raw()), &cached) // DeepSeek's name for it.
		reply.usage = Usage{InputTokens: int(u.PromptTokens), CachedTokens: cached, OutputTokens: int(u.CompletionTokens)}
	}
	if len(chunk.Choices) == 0 {
		return nil
	}
	choice := chunk.Choices[0]
	delta := choice.Delta
	var reasoning string
	_ = json.Unmarshal([]byte(delta.JSON.ExtraFields["reasoning_content"].Raw()), &reasoning)
	state.Reasoning += reasoning
	details := delta.JSON.ExtraFields["reasoning_details"].Raw()
	state.addDetails(details)
	if err := reply.grow(len(reasoning) + len(details)); err != nil {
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
	if reason := choice.FinishReason; reason != "" {
		reply.ended, reply.truncated = reason != "error", reason == "length" || reason == "content_filter"
	}
	return nil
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
