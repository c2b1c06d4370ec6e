// Package otlp sends the program's spans where OpenTelemetry's environment variables say.
package otlp

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/trace"

	"webagent/internal/process/tracing"
	"webagent/internal/safety/urlpassword"
)

// flushTime is how long a receiver that is down can hold up the program's end.
const flushTime = 3 * time.Second

func setting(name string) string {
	return strings.TrimSpace(cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name)))
}

// Start does nothing unless an endpoint or the exporter is named. warn is told of the first failure. stop sends what is left.
func Start(version string, warn func(error)) (stop func()) {
	exporter := strings.ToLower(os.Getenv("OTEL_TRACES_EXPORTER"))
	wanted := strings.Contains(exporter, "otlp") || (exporter == "" && setting("ENDPOINT") != "")
	if !wanted || strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") {
		return func() {}
	}
	var once sync.Once
	failed := func(err error) {
		once.Do(func() {
			warn(fmt.Errorf("traces are not being sent (%s): check the OTEL_EXPORTER_OTLP_ variables", urlpassword.Mask(err.Error())))
		})
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(failed))
	to, err := connect()
	if err != nil {
		failed(err)
		return func() {}
	}
	// A mistake in OTEL_RESOURCE_ATTRIBUTES still leaves the rest.
	who, _ := resource.New(context.Background(), resource.WithAttributes(semconv.ServiceName("webagent"), semconv.ServiceVersion(version)), resource.WithTelemetrySDK(), resource.WithFromEnv())
	provider := sdk.NewTracerProvider(sdk.WithBatcher(to), sdk.WithResource(who), sdk.WithIDGenerator(ids{}))
	otel.SetTracerProvider(provider)
	return func() {
		ctx, cancel := context.WithTimeout(context.Background(), flushTime)
		defer cancel()
		if err := provider.Shutdown(ctx); err != nil {
			failed(err)
		}
	}
}

func connect() (*otlptrace.Exporter, error) {
	if address, err := url.Parse(cmp.Or(setting("ENDPOINT"), "http://localhost")); err != nil || address.Host == "" {
		return nil, fmt.Errorf("the endpoint is not a URL such as %s", "http://localhost:4318")
	}
	switch protocol := setting("PROTOCOL"); protocol {
	case "grpc":
		return otlptracegrpc.New(context.Background())
	case "", "http/protobuf", "http/json":
		return otlptracehttp.New(context.Background())
	default:
		return nil, fmt.Errorf("the protocol is http/protobuf or grpc, not %q", protocol)
	}
}

type ids struct{}

func (i ids) NewIDs(ctx context.Context) (trace.TraceID, trace.SpanID) {
	id := tracing.ChosenID(ctx)
	if !id.IsValid() {
		_, _ = rand.Read(id[:])
	}
	return id, i.NewSpanID(ctx, id)
}

func (ids) NewSpanID(context.Context, trace.TraceID) (id trace.SpanID) {
	_, _ = rand.Read(id[:])
	return id
}
