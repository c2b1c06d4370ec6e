package routes

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"webagent/api/internal/store"
)

const (
	// keepAlive keeps a proxy from closing a quiet stream.
	keepAlive = 15 * time.Second
	// stallLimit is how long a client may take no bytes.
	stallLimit = time.Minute
)

func (s *service) addEvents() {
	op := operation("streamEvents", "GET /v1/runs/{id}/events", "Follow a run's events, to the last")
	op.Responses = content("text/event-stream", "Server-sent events with rising ids. The data of each is an Event.", &huma.Schema{
		Type: huma.TypeObject, Properties: map[string]*huma.Schema{"id": {Type: huma.TypeString}, "data": {
			Type: huma.TypeString, Extensions: map[string]any{"contentMediaType": "application/json", "contentSchema": schemaOf[store.Event](s)},
		}},
	})
	op.Responses["204"] = &huma.Response{Description: "The client has had the last event."}
	huma.Register(s.api, op, func(ctx context.Context, in *struct {
		ByID
		After int64 `header:"Last-Event-ID" minimum:"0" doc:"The id of the last event that the client has."`
	}) (*huma.StreamResponse, error) {
		events, last, err := s.Store.Events(ctx, in.ID, in.After)
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			if last && len(events) == 0 {
				ctx.SetStatus(http.StatusNoContent) // That keeps an EventSource from connecting again.
				return
			}
			s.stream(humagin.Unwrap(ctx), in.ID, in.After)
		}}, problem(err)
	})
}

func (s *service) stream(c *gin.Context, run string, after int64) {
	ctx := c.Request.Context()
	waiting, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.Closing, cancel)()
	watch := s.Store.WatchRun(run)
	defer watch.Close()
	c.Header("Content-Type", "text/event-stream")
	c.Header("X-Accel-Buffering", "no")
	c.Writer.Flush()
	for more, spoke := true, time.Now(); ctx.Err() == nil; {
		// While the database is away the stream stays open, because its end would pass for the run's.
		events, last, err := s.Store.Events(ctx, run, after)
		for _, e := range events {
			fmt.Fprintf(patient{c.Writer}, "id: %d\ndata: %s\n\n", e.ID, e.JSON)
			after, spoke = e.ID, time.Now()
		}
		if time.Since(spoke) > keepAlive {
			fmt.Fprint(patient{c.Writer}, ":\n\n")
			spoke = time.Now()
		}
		c.Writer.Flush()
		if last || errors.Is(err, store.ErrNotFound) || (!more && len(events) == 0) {
			return
		}
		if len(events) == 0 {
			more = watch.Wait(waiting)
		}
	}
}

// patient writes a long reply, and gives up on a client that has stopped reading.
type patient struct{ http.ResponseWriter }

func (p patient) Write(data []byte) (int, error) {
	_ = http.NewResponseController(p.ResponseWriter).SetWriteDeadline(time.Now().Add(stallLimit))
	return p.ResponseWriter.Write(data)
}
