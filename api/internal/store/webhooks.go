package store

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/riverqueue/river"

	"webagent/api/internal/request"
)

// webhookAttempts, with River's pauses of attempt⁴ seconds, span about 11 hours.
const webhookAttempts = 12

// WebhookJob holds all that its delivery needs, so that it outlives the run's request.
type WebhookJob struct {
	Run    string `json:"run"`
	Sealed []byte `json:"sealed"`
}

// Kind implements river.JobArgs.
func (WebhookJob) Kind() string { return "webhook" }

// Delivery is one message for a webhook.
type Delivery struct {
	request.Webhook
	ID      string `json:"id"`
	TraceID string `json:"trace_id"`
	Body    []byte `json:"body"`
}

func (s *Store) queueWebhook(ctx context.Context, tx *transaction, r *record, kind string) error {
	sealed, err := first(ctx, tx, column[[]byte], "SELECT webhook FROM requests WHERE run_id = $1", r.Run.ID)
	d := Delivery{ID: newID("msg"), TraceID: r.Run.TraceID}
	if err != nil || len(sealed) == 0 || s.box.open(r.Run.ID, sealed, &d.Webhook) != nil {
		return err
	}
	r.Run.Webhook = ""
	if d.Body, err = json.Marshal(map[string]any{"type": kind, "timestamp": now(), "data": r.Run}); err != nil {
		return err
	}
	r.Run.Webhook = "pending"
	sealed, _ = s.box.seal(r.Run.ID, d)
	_, err = s.jobs.InsertTx(ctx, tx.Tx, WebhookJob{r.Run.ID, sealed}, &river.InsertOpts{Queue: WebhookQueue, MaxAttempts: webhookAttempts})
	return err
}

// Delivery opens a job.
func (s *Store) Delivery(job WebhookJob) (d Delivery, err error) {
	err = s.box.open(job.Run, job.Sealed, &d)
	return d, err
}

// NoteDelivery records how a delivery fared, if its run is still there.
func (s *Store) NoteDelivery(ctx context.Context, run, how string) error {
	_, err := s.change(ctx, run, func(_ *transaction, r *record) error {
		r.Run.Webhook = how
		return nil
	})
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}
