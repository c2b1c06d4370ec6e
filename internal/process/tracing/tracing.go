// Package tracing starts OpenTelemetry spans. They go nowhere unless the program has set a tracer provider, as package otlp does.
package tracing

import (
	"context"
	"os"
	"strings"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/trace"
)

// Start begins a span below the context's.
func Start(ctx context.Context, name string, options ...trace.SpanStartOption) (context.Context, trace.Span) {
	return otel.Tracer("webagent").Start(ctx, name, options...) //nolint:spancheck // The caller ends it.
}

// TakesContent reports whether the user has asked for spans to hold what tasks, pages and models say.
func TakesContent(span trace.Span) bool {
	asked := strings.ToLower(os.Getenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"))
	return span.IsRecording() && (asked == "true" || asked == "span_only" || asked == "span_and_event")
}

// Fail marks a span with one of a few fixed words. The message counts as content.
func Fail(span trace.Span, kind, message string) {
	if !TakesContent(span) {
		message = ""
	}
	span.SetAttributes(semconv.ErrorTypeKey.String(kind))
	span.SetStatus(codes.Error, message)
}

// Under returns a context whose spans are children of a W3C traceparent, or of nothing if that is not valid.
func Under(ctx context.Context, traceparent string) context.Context {
	ctx = trace.ContextWithSpanContext(ctx, trace.SpanContext{})
	return propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{"traceparent": traceparent})
}

// ID returns that of the context's trace, or "".
func ID(ctx context.Context) string {
	if id := trace.SpanContextFromContext(ctx).TraceID(); id.IsValid() {
		return id.String()
	}
	return ""
}

type idKey struct{}

// WithID chooses the id of a trace that begins in the context, so that a result's trace_id finds it.
func WithID(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, idKey{}, id)
}

// ChosenID returns what WithID was given, which may not be valid.
func ChosenID(ctx context.Context) trace.TraceID {
	text, _ := ctx.Value(idKey{}).(string)
	id, _ := trace.TraceIDFromHex(text)
	return id
}
