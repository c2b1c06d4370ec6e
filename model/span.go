package model

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"

	"go.opentelemetry.io/otel/attribute"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/trace"

	"webagent/internal/process/tracing"
)

// startSpan follows OpenTelemetry's conventions for a call to a generative model.
func (c *Client) startSpan(ctx context.Context, request Request) (_ context.Context, end func(Reply, error)) {
	port, err := strconv.Atoi(c.at.Port())
	if err != nil {
		port = map[string]int{"http": 80, "https": 443}[c.at.Scheme]
	}
	ctx, span := tracing.Start(ctx, "chat "+c.config.Model, trace.WithSpanKind(trace.SpanKindClient), trace.WithAttributes(
		semconv.GenAIOperationNameChat, semconv.GenAIProviderNameKey.String(c.at.provider(c.config.API)), semconv.GenAIRequestModel(c.config.Model),
		semconv.ServerAddress(c.at.Hostname()), semconv.ServerPort(port),
	))
	return ctx, func(reply Reply, err error) {
		defer span.End()
		u := reply.Usage
		span.SetAttributes(
			semconv.GenAIUsageInputTokens(u.InputTokens), semconv.GenAIUsageOutputTokens(u.OutputTokens), semconv.GenAIUsageReasoningOutputTokens(u.ReasoningTokens),
			semconv.GenAIUsageCacheReadInputTokens(u.CachedTokens), semconv.GenAIUsageCacheCreationInputTokens(u.CacheWriteTokens),
		)
		if u.Cost > 0 {
			span.SetAttributes(attribute.Float64("webagent.cost", u.Cost))
		}
		if tracing.TakesContent(span) {
			span.SetAttributes(semconv.GenAIInputMessagesKey.String(traced(request.Messages...)), semconv.GenAIOutputMessagesKey.String(traced(reply.Message)))
		}
		if failure, ok := errors.AsType[*Error](err); ok {
			tracing.Fail(span, string(failure.Cause), failure.Message)
		} else if err != nil {
			tracing.Fail(span, "cancelled", err.Error())
		}
	}
}

// traced leaves out images and reasoning.
func traced(messages ...Message) string {
	var all []object
	for _, m := range messages {
		parts := []object{}
		if m.Role == ToolResult {
			parts = append(parts, object{"type": "tool_call_response", "id": m.CallID, "response": m.Text})
		} else if m.Text != "" {
			parts = append(parts, object{"type": "text", "content": m.Text})
		}
		for _, call := range m.Calls {
			parts = append(parts, object{"type": "tool_call", "id": call.ID, "name": call.Name, "arguments": call.Arguments})
		}
		all = append(all, object{"role": m.Role, "parts": parts})
	}
	text, _ := json.Marshal(all)
	return string(text)
}
