package routes

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"webagent/api/internal/store"
	"webagent/internal/process/tracing"
)

const probeLimit = 3 * time.Second

type traceKey struct{}

// clientTrace is a request's trace, and the span in it that the client has named, if it has.
type clientTrace struct{ id, parent string }

// traceOf carries on a client's W3C trace, or begins one.
func traceOf(r *http.Request) clientTrace {
	const length = len("00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01")
	parent := r.Header.Get("Traceparent")
	if id := tracing.ID(tracing.Under(r.Context(), parent)); id != "" {
		return clientTrace{id, parent[:length]}
	}
	id := make([]byte, 16)
	_, _ = rand.Read(id)
	return clientTrace{id: hex.EncodeToString(id)}
}

// observer logs and times each request, by its route and never by its address or body.
func (s *service) observer() gin.HandlerFunc {
	took := promauto.With(s.Metrics).NewHistogramVec(prometheus.HistogramOpts{
		Namespace: "webagent", Name: "http_request_seconds", Help: "Time to answer a request, with any wait that it asked for.",
	}, []string{"route", "code"})
	return func(c *gin.Context) {
		began, trace, route := time.Now(), traceOf(c.Request), "none"
		c.Request = c.Request.WithContext(context.WithValue(c.Request.Context(), traceKey{}, trace))
		if c.FullPath() != "" {
			route = c.Request.Method + " " + c.FullPath()
		}
		c.Next()
		status, level := c.Writer.Status(), slog.LevelInfo
		took.WithLabelValues(route, strconv.Itoa(status)).Observe(time.Since(began).Seconds())
		details := []any{"route", route, "status", status, "seconds", time.Since(began).Round(time.Microsecond).Seconds(), "trace_id", trace.id}
		if team := store.CallerOf(c.Request.Context()).Team; team != "" {
			details = append(details, "team", team)
		}
		if len(c.Errors) > 0 {
			level, details = slog.LevelError, append(details, "error", c.Errors.Last().Error())
		} else if c.Request.Method == http.MethodGet && status < http.StatusBadRequest {
			level = slog.LevelDebug
		}
		s.Log.Log(c, level, "request", details...)
	}
}

// Health is the answer of a server that can take requests.
type Health struct {
	Status string `json:"status" enum:"ok"`
}

func (s *service) addOperations() {
	health := operation("health", "GET /healthz", "Check that the server reaches its database and is not stopping")
	health.Security = []map[string][]string{{}}
	huma.Register(s.api, health, func(ctx context.Context, _ *struct{}) (*reply[Health], error) {
		if s.Draining.Err() != nil {
			return nil, huma.Error503ServiceUnavailable("this server is stopping")
		}
		ctx, cancel := context.WithTimeout(ctx, probeLimit)
		defer cancel()
		return answer(Health{"ok"}, s.Store.Ping(ctx))
	})

	s.Metrics.MustRegister(runGauge{s.Store})
	exposed := promhttp.HandlerFor(s.Metrics, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError})
	metrics := operation("metrics", "GET /metrics", "Read the Prometheus metrics")
	metrics.Responses = content("text/plain", "The metrics.", &huma.Schema{Type: huma.TypeString})
	huma.Register(s.api, metrics, func(ctx context.Context, _ *struct{}) (*huma.StreamResponse, error) {
		if store.CallerOf(ctx).Team != "" {
			return nil, huma.Error403Forbidden("the metrics are those of all teams, so they need WEBAGENT_TOKEN: /v1/usage has your own")
		}
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			c := humagin.Unwrap(ctx)
			exposed.ServeHTTP(c.Writer, c.Request)
		}}, nil
	})
}

// content describes a reply that huma does not write itself.
func content(kind, description string, schema *huma.Schema) map[string]*huma.Response {
	return map[string]*huma.Response{"200": {Description: description, Content: map[string]*huma.MediaType{kind: {Schema: schema}}}}
}

// runGauge reads the database at each scrape, so every server reports the same.
type runGauge struct{ store *store.Store }

var unfinishedRuns = prometheus.NewDesc("webagent_runs", "Runs in the database that have not ended.", []string{"status"}, nil)

func (runGauge) Describe(to chan<- *prometheus.Desc) { to <- unfinishedRuns }

func (g runGauge) Collect(to chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), probeLimit)
	defer cancel()
	if counts, err := g.store.Unfinished(ctx); err == nil {
		for status, count := range counts {
			to <- prometheus.MustNewConstMetric(unfinishedRuns, prometheus.GaugeValue, float64(count), string(status))
		}
	}
}
