package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/riverqueue/river"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"webagent/api/internal/store"
	"webagent/internal/safety/netguard"
)

const webhookTimeout = 30 * time.Second

var errGone = errors.New("the receiver answered 410")

func newWebhookClient(allowPrivate bool) *http.Client {
	return &http.Client{
		Transport: netguard.NewTransport(netguard.Rules{RefusePrivate: !allowPrivate, RefuseAPI: allowPrivate}),
		Timeout:   webhookTimeout * 2 / 3,
		// The standard counts a redirect as a failure.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// deliver returns an error if River is to try again.
func (w *Worker) deliver(ctx context.Context, job *river.Job[store.WebhookJob]) error {
	if job.Attempt > 1 {
		if _, err := w.Store.Run(ctx, job.Args.Run); errors.Is(err, store.ErrNotFound) {
			return nil
		}
	}
	d, err := w.Store.Delivery(job.Args)
	if err == nil {
		err = w.post(ctx, d)
	}
	_, refused := errors.AsType[*netguard.Refusal](err)
	outcome, note := "retrying", fmt.Sprint("retrying: ", err)
	if err == nil {
		outcome, note = "delivered", "delivered"
	} else if refused || errors.Is(err, errGone) || job.Attempt >= job.MaxAttempts {
		outcome, note, err = "failed", "failed: "+err.Error(), nil
	}
	w.metrics.webhooks.WithLabelValues(outcome).Inc()
	w.Log.Info("webhook", "run", job.Args.Run, "trace_id", d.TraceID, "attempt", job.Attempt, "outcome", note)
	_ = w.Store.NoteDelivery(ctx, job.Args.Run, note) // The note is no reason to send it twice.
	return err
}

func (w *Worker) post(ctx context.Context, d store.Delivery) error {
	signer, err := standardwebhooks.NewWebhook(d.Secret)
	if err != nil {
		return err
	}
	sent := time.Now()
	signature, err := signer.Sign(d.ID, sent, d.Body)
	if err != nil {
		return err
	}
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, d.URL, bytes.NewReader(d.Body))
	if err != nil {
		return errors.New("its address cannot be used")
	}
	r.Header = http.Header{
		"Content-Type": {"application/json"}, "User-Agent": {"webagent"},
		"Webhook-Id": {d.ID}, "Webhook-Timestamp": {strconv.FormatInt(sent.Unix(), 10)}, "Webhook-Signature": {signature},
	}
	response, err := w.webhooks.Do(r)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err // The address may hold a token.
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusGone:
		return errGone
	case response.StatusCode/100 != 2:
		return fmt.Errorf("the receiver answered %d", response.StatusCode)
	}
	return nil
}
