package main

import (
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	traces "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"webagent/internal/testkit/testsite"
)

const (
	callersTrace = "0af7651916cd43dd8448eb211c80319c"
	callersSpan  = "b7ad6b7169203331"
	traceparent  = "00-" + callersTrace + "-" + callersSpan + "-01"
)

// receiveSpans returns a function that lists those of one trace so far, each with the names of all above it, and forgets them.
func (b *bench) receiveSpans() func(trace string) string {
	var mu sync.Mutex
	spans := map[string]*traces.Span{}
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		var sent collector.ExportTraceServiceRequest
		body, _ := io.ReadAll(r.Body)
		if err := proto.Unmarshal(body, &sent); err != nil {
			b.t.Error(err)
		}
		for _, span := range sent.ResourceSpans[0].ScopeSpans[0].Spans {
			spans[string(span.SpanId)] = span
		}
	}))
	b.t.Cleanup(receiver.Close)
	b.env = append(b.env, "OTEL_EXPORTER_OTLP_ENDPOINT="+receiver.URL)
	return func(trace string) (all string) {
		mu.Lock()
		defer mu.Unlock()
		for _, span := range spans {
			path, top := span.Name, span
			for parent := spans[string(top.ParentSpanId)]; parent != nil; parent = spans[string(top.ParentSpanId)] {
				path, top = parent.Name+" > "+path, parent
			}
			if hex.EncodeToString(span.TraceId) == trace {
				all += fmt.Sprintf("%x > %s: %v\n", top.ParentSpanId, path, span)
			}
		}
		clear(spans)
		return all
	}
}

func TestARunIsTracedWithoutItsContent(t *testing.T) {
	dead := `click {"ref":"<Private>"}`
	b, site := newBench(t, dead, dead, dead, `Private {}`, done, dead, done), testsite.Serve(t, "<button>Private</button>")
	received := b.receiveSpans()
	result := b.command("run", "A private task", "--url", site.URL+"/?private", "--json").exits(0).stdout.String()
	_, id, _ := strings.Cut(result, `"trace_id"`)
	holds(t, received(strings.Split(id, `"`)[1]), "invoke_agent webagent > step > chat scripted:", "step > execute_tool click:", "execute_tool unknown",
		"gen_ai.usage.input_tokens", `"guidance"`, `"nudge"`, "!rivate", "!All done")

	b.env = append(b.env, "TRACEPARENT="+traceparent, "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=true", "WORD=hunter22")
	b.command("run", "A private task, hunter22", "--url", site.URL, "--secret", "WORD").exits(0)
	holds(t, received(callersTrace), callersSpan+" > invoke_agent", "gen_ai.input.messages", "A private task", "!hunter22")
}

func TestAReceiverThatIsDownFailsNoRun(t *testing.T) {
	b, gone := newBench(t, done), httptest.NewServer(nil)
	gone.Close()
	b.env = append(b.env, "OTEL_EXPORTER_OTLP_ENDPOINT="+gone.URL)
	holds(t, &b.command("run", "Nothing.").exits(0).stderr, "traces are not being sent")
}
