package model

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"
)

// The API needs a limit on a reply, thinking included. The lower one is for a server that refuses the higher.
const (
	longestReply      = 32000
	longestShortReply = 4096
)

// block is a part of a reply. A reply that has thinking must go back with its parts in their order. Of a call, ID is enough for that.
type block struct {
	Type      string `json:"type"`
	Text      string `json:"text,omitempty"`
	Signature string `json:"signature,omitempty"`
	ID        string `json:"id,omitempty"`

	index int64
	call  *draft
}

func (x *exchange) anthropic(ctx context.Context) error {
	options := []option.RequestOption{
		option.WithBaseURL(x.to.base()), option.WithHTTPClient(x.http), option.WithMaxRetries(0), option.WithMiddleware(x.inspect), option.WithoutOpenTelemetry(),
	}
	if x.config.APIKey != "" {
		options = append(options, option.WithAPIKey(x.config.APIKey))
	}
	if x.config.APIKey != "" && x.at.Host != anthropicHost {
		options = append(options, option.WithHeader("X-Api-Key", x.config.APIKey)) // Gateways know this older header best.
	}
	if temperature := x.temperature(); temperature != nil {
		options = append(options, option.WithJSONSet("temperature", *temperature)) // Only older models take it, so the SDK has no field.
	}
	service := anthropic.NewMessageService(options...)
	stream := service.NewStreaming(ctx, x.anthropicParams())
	defer stream.Close()
	var blocks []block
	defer func() {
		if slices.ContainsFunc(blocks, func(b block) bool { return b.Signature != "" }) {
			x.keepState(blocks)
		}
	}()
	for stream.Next() {
		if err := x.takeAnthropicEvent(stream.Current(), &blocks); err != nil {
			return err
		}
	}
	if inStream, ok := errors.AsType[*anthropic.Error](stream.Err()); ok {
		return x.streamFailure([]byte(inStream.RawJSON()))
	}
	return stream.Err()
}

func (x *exchange) anthropicParams() anthropic.MessageNewParams {
	params := anthropic.MessageNewParams{Model: x.model, MaxTokens: cmp.Or(unless(x.known&shortReplies, int64(longestReply)), longestShortReply)}
	if effort := strings.ToLower(x.effort()); effort == "none" {
		params.Thinking.OfDisabled = &anthropic.ThinkingConfigDisabledParam{}
	} else if effort != "" {
		params.Thinking.OfAdaptive = &anthropic.ThinkingConfigAdaptiveParam{}
		params.OutputConfig.Effort = anthropic.OutputConfigEffort(strings.Replace(effort, "minimal", "low", 1))
	}
	if x.reply.guided {
		params.OutputConfig.Format.Schema = schemaFields(guidedSchema(x.reply.tools))
	}
	for _, tool := range x.Tools {
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: tool.Name, Description: anthropic.String(tool.Description), InputSchema: param.Override[anthropic.ToolInputSchemaParam](schemaFields(tool.Schema)),
		}})
	}
	for i, m := range x.Messages {
		content := anthropicContent(m)
		if slices.Contains(x.breakpoints, i) {
			*content[len(content)-1].GetCacheControl() = anthropic.NewCacheControlEphemeralParam()
		}
		switch last := len(params.Messages) - 1; {
		case m.Role == System && content[0].OfText != nil:
			params.System = append(params.System, *content[0].OfText)
		case m.Role == Assistant:
			params.Messages = append(params.Messages, anthropic.NewAssistantMessage(content...))
		case last >= 0 && params.Messages[last].OfUser != nil: // A step's results and the page after them are one turn.
			params.Messages[last].OfUser.Content = append(params.Messages[last].OfUser.Content, content...)
		default:
			params.Messages = append(params.Messages, anthropic.NewUserMessage(content...))
		}
	}
	return params
}

func anthropicContent(m Message) (content []anthropic.ContentBlockParamUnion) {
	if m.Role == ToolResult {
		return append(content, anthropic.NewToolResultBlock(notInToolName.ReplaceAllString(m.CallID, "_"), m.Text, false))
	}
	blocks := stateOf[[]block](m)
	if blocks == nil {
		blocks = []block{{Type: "text", Text: m.Text}}
	}
	for _, call := range m.Calls {
		if !slices.ContainsFunc(blocks, func(b block) bool { return b.ID == call.ID }) {
			blocks = append(blocks, block{Type: "tool_use", ID: call.ID})
		}
	}
	for _, b := range blocks {
		switch at := slices.IndexFunc(m.Calls, func(call Call) bool { return call.ID == b.ID }); {
		case b.Type == "text" && strings.TrimSpace(b.Text) != "":
			content = append(content, anthropic.NewTextBlock(b.Text))
		case b.Type == "thinking" && b.Signature != "":
			content = append(content, anthropic.NewThinkingBlock(b.Signature, b.Text))
		case b.Type == "redacted_thinking":
			content = append(content, anthropic.NewRedactedThinkingBlock(b.Signature))
		case b.Type == "tool_use" && at >= 0:
			content = append(content, anthropic.NewToolUseBlock(notInToolName.ReplaceAllString(b.ID, "_"), json.RawMessage(m.Calls[at].Arguments), m.Calls[at].Name))
		}
	}
	for _, image := range m.Images {
		content = append(content, anthropic.NewImageBlockBase64("image/jpeg", base64.StdEncoding.EncodeToString(image)))
	}
	return content
}

func (x *exchange) takeAnthropicEvent(event anthropic.MessageStreamEventUnion, blocks *[]block) error {
	reply, delta := x.reply, event.Delta
	switch at := slices.IndexFunc(*blocks, func(b block) bool { return b.index == event.Index }); {
	case event.Type == "message_start":
		reply.usage = withAnthropicUsage(reply.usage, event.Message.Usage.RawJSON())
	case event.Type == "message_delta":
		reply.usage = withAnthropicUsage(reply.usage, event.Usage.RawJSON())
		reply.refusal += delta.StopDetails.Explanation
		reply.stop(string(delta.StopReason))
	case event.Type == "content_block_start":
		start := event.ContentBlock
		b := block{Type: start.Type, Text: start.Text + start.Thinking, Signature: start.Signature + start.Data, index: event.Index}
		err := cmp.Or(reply.addText(start.Text), reply.grow(len(start.Thinking)+len(b.Signature)+blockOverhead))
		if start.Type == "tool_use" && err == nil {
			b.call = reply.draftFor(event.Index, start.ID, start.Name)
			b.ID = b.call.id
			// Only a gateway puts the arguments here.
			err = reply.addToCall(b.call, start.Name, strings.TrimPrefix(start.JSON.Input.Raw(), "{}"))
		}
		*blocks = append(*blocks, b)
		return err
	case event.Type != "content_block_delta":
	case at < 0:
		return reply.addText(delta.Text)
	case (*blocks)[at].call != nil:
		return reply.addToCall((*blocks)[at].call, "", delta.PartialJSON)
	default:
		(*blocks)[at].Text += delta.Text + delta.Thinking
		(*blocks)[at].Signature += delta.Signature
		return cmp.Or(reply.addText(delta.Text), reply.grow(len(delta.Thinking)+len(delta.Signature)))
	}
	return nil
}

// blockOverhead makes empty blocks count towards the limit on a reply's size.
const blockOverhead = 1024

// withAnthropicUsage takes in a report, which gives running totals and may leave some out. Its input_tokens are only those that no cache had a part in.
func withAnthropicUsage(before Usage, report string) Usage {
	var u anthropic.Usage
	_ = json.Unmarshal([]byte(report), &u)
	fresh := cmp.Or(int(u.InputTokens), before.InputTokens-before.CachedTokens-before.CacheWriteTokens)
	now := Usage{
		CachedTokens: cmp.Or(int(u.CacheReadInputTokens), before.CachedTokens), CacheWriteTokens: cmp.Or(int(u.CacheCreationInputTokens), before.CacheWriteTokens),
		OutputTokens: cmp.Or(int(u.OutputTokens), before.OutputTokens), ReasoningTokens: cmp.Or(int(u.OutputTokensDetails.ThinkingTokens), before.ReasoningTokens),
	}
	now.InputTokens = fresh + now.CachedTokens + now.CacheWriteTokens
	return now
}
