package worker

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"webagent/api/internal/store"
)

type metrics struct {
	ended, tokens, guidance, webhooks *prometheus.CounterVec
	steps, retried, chromes           prometheus.Counter
	active                            prometheus.Gauge
	took, waited                      prometheus.Histogram
}

func newMetrics(registry prometheus.Registerer) *metrics {
	maker := promauto.With(registry)
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return maker.NewCounterVec(prometheus.CounterOpts{Namespace: "webagent", Name: name, Help: help}, labels)
	}
	seconds := func(name, help string) prometheus.Histogram {
		return maker.NewHistogram(prometheus.HistogramOpts{Namespace: "webagent", Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(0.25, 2, 15)})
	}
	return &metrics{
		ended:    counters("runs_ended_total", "Runs that this process saw to their end.", "status"),
		tokens:   counters("tokens_total", "Tokens of those runs. Cached ones are a part of the input.", "kind"),
		guidance: counters("guidance_total", "Guidance given in those runs.", "kind"),
		webhooks: counters("webhooks_total", "Tries at delivering a webhook.", "outcome"),
		steps:    counters("steps_total", "Steps of those runs.").WithLabelValues(),
		retried:  counters("retries_total", "Runs that were queued again.").WithLabelValues(),
		chromes:  counters("chrome_starts_total", "Times that Chrome was started.").WithLabelValues(),
		active:   maker.NewGauge(prometheus.GaugeOpts{Namespace: "webagent", Name: "active_runs", Help: "Runs that this process is carrying out."}),
		took:     seconds("run_seconds", "Time from the start of a run's last attempt to its end."),
		waited:   seconds("queue_seconds", "Time from a run's submission to its first attempt."),
	}
}

func (m *metrics) count(run store.Run) {
	if !run.Status.Ended() {
		m.retried.Inc()
		return
	}
	m.ended.WithLabelValues(string(run.Status)).Inc()
	m.took.Observe(run.EndedAt.Sub(run.StartedAt).Seconds())
	m.steps.Add(float64(run.Steps))
	for kind, count := range map[string]int{"input": run.Usage.InputTokens, "cached": run.Usage.CachedTokens, "cache_write": run.Usage.CacheWriteTokens, "reasoning": run.Usage.ReasoningTokens, "output": run.Usage.OutputTokens} {
		m.tokens.WithLabelValues(kind).Add(float64(max(0, count)))
	}
	for _, given := range run.Guidance {
		m.guidance.WithLabelValues(string(given.Kind)).Inc()
	}
}
