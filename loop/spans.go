package loop

import (
	"context"
	"slices"

	"go.opentelemetry.io/otel/attribute"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/trace"

	"webagent/internal/process/tracing"
	"webagent/planner"
)

// Unless the user asks for content, a span holds only numbers and words of our own.

func (t *turn) startRunSpan(ctx context.Context) (_ context.Context, end func(Result)) {
	ctx, span := tracing.Start(tracing.WithID(ctx, t.result.TraceID), "invoke_agent webagent", trace.WithAttributes(
		semconv.GenAIOperationNameInvokeAgent, semconv.GenAIAgentName("webagent"), attribute.String("webagent.run.id", t.result.ID),
	))
	return ctx, func(r Result) {
		defer span.End()
		// The usage is on the model's spans alone, since receivers add it up.
		span.SetAttributes(attribute.String("webagent.status", string(r.Status)), attribute.Int("webagent.steps", r.Steps), attribute.Int("webagent.doubts", len(r.Doubts)))
		if tracing.TakesContent(span) {
			span.SetAttributes(attribute.String("webagent.task", t.job.task.Text), attribute.String("webagent.answer", r.Answer))
		}
		if r.Status != Succeeded {
			tracing.Fail(span, string(r.Status), r.Reason)
		}
	}
}

// startStepSpan ends the span of the step before, which so includes its review. The turn's end ends the last.
func (t *turn) startStepSpan(ctx context.Context) context.Context {
	t.endStepSpan()
	ctx, t.stepSpan = tracing.Start(ctx, "step", trace.WithAttributes(attribute.Int("webagent.step", t.step), attribute.Bool("webagent.closing", t.isClosing())))
	return ctx
}

func (t *turn) endStepSpan() {
	if t.stepSpan != nil {
		t.stepSpan.End()
	}
}

func (t *turn) traceGuidance(g planner.Guidance) {
	if t.stepSpan == nil {
		return
	}
	facts := []attribute.KeyValue{attribute.String("webagent.guidance.kind", string(g.Kind)), attribute.String("webagent.guidance.pattern", string(g.Pattern))}
	if tracing.TakesContent(t.stepSpan) {
		facts = append(facts, attribute.String("webagent.guidance.evidence", g.Evidence))
	}
	t.stepSpan.AddEvent("guidance", trace.WithAttributes(facts...))
}

func (b *batch) startCallSpan(c *call) (_ context.Context, end func()) {
	name := "unknown" // A model may write anything there.
	if slices.ContainsFunc(b.offered, func(each tool) bool { return each.Name == c.Name }) {
		name = c.Name
	}
	ctx, span := tracing.Start(b.ctx, "execute_tool "+name, trace.WithAttributes(semconv.GenAIOperationNameExecuteTool, semconv.GenAIToolName(name), semconv.GenAIToolCallID(c.ID)))
	return ctx, func() {
		defer span.End()
		if tracing.TakesContent(span) {
			span.SetAttributes(semconv.GenAIToolCallArgumentsKey.String(b.turn.page.Mask(c.Arguments)), semconv.GenAIToolCallResultKey.String(c.result))
		}
		if c.failure != nil {
			tracing.Fail(span, map[bool]string{true: "refused", false: "tool_error"}[c.failure.Refused], c.failure.Message)
		}
	}
}
