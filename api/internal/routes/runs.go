package routes

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"webagent/api/internal/request"
	"webagent/api/internal/store"
)

// Waiting is the part of an input that holds the reply back.
type Waiting struct {
	Wait float64 `query:"wait" minimum:"0" maximum:"3600" doc:"Seconds to hold the reply until the run ends."`
}

// Resolve refuses the one value that is neither below the minimum nor above the maximum.
func (w *Waiting) Resolve(huma.Context) []error {
	if math.IsNaN(w.Wait) {
		return []error{&huma.ErrorDetail{Location: "query.wait", Message: "expected a number of seconds"}}
	}
	return nil
}

// Submitting is the part of an input that tasks and flows share.
type Submitting struct {
	Waiting
	Key string `header:"Idempotency-Key" maxLength:"255" doc:"A repeat with the same key and body returns the first run, for as long as that is kept."`
}

type submitted struct {
	Status   int
	Location string `header:"Location"`
	Body     store.Run
}

// Paging is the part of an input that asks for a page of a list.
type Paging struct {
	Limit  int   `query:"limit" minimum:"1" maximum:"200" default:"50"`
	Cursor int64 `query:"cursor" minimum:"0" doc:"The next_cursor of the page before."`
}

func (p Paging) page() store.Page { return store.Page{Cursor: p.Cursor, Limit: p.Limit} }

// RunList is a page of runs, newest first.
type RunList struct {
	Runs       []store.Run `json:"runs"`
	NextCursor int64       `json:"next_cursor,omitempty" doc:"Absent on the last page."`
}

type runFilter struct {
	Paging
	Statuses  []string  `query:"status" maxItems:"11" enum:"queued,running,waiting,succeeded,failed,stuck,out_of_budget,denied,cancelled,interrupted,error" doc:"One or more, with commas."`
	SessionID string    `query:"session_id"`
	Text      string    `query:"q" maxLength:"200" doc:"A part of the task or its url, in any letter case, or the start of a run's id."`
	After     time.Time `query:"created_after"`
	Before    time.Time `query:"created_before"`
}

func (s *service) addRuns() {
	huma.Register(s.api, s.submission("submitTask", "POST /v1/runs", "Run a task"), func(ctx context.Context, in *struct {
		Submitting
		Body request.Task
	}) (*submitted, error) {
		return s.submit(ctx, in.Submitting, request.Request{Task: &in.Body})
	})
	huma.Register(s.api, s.submission("submitFlow", "POST /v1/flows", "Run a QA flow"), func(ctx context.Context, in *struct {
		Submitting
		Body request.Flow
	}) (*submitted, error) {
		return s.submit(ctx, in.Submitting, request.Request{Flow: &in.Body})
	})
	huma.Register(s.api, operation("listRuns", "GET /v1/runs", "List runs, newest first"), func(ctx context.Context, in *runFilter) (*reply[RunList], error) {
		runs, next, err := s.Store.Runs(ctx, store.Filter{Statuses: in.Statuses, SessionID: in.SessionID, Text: in.Text, After: in.After, Before: in.Before}, in.page())
		return answer(RunList{runs, next}, err)
	})
	huma.Register(s.api, operation("getRun", "GET /v1/runs/{id}", "Read a run"), func(ctx context.Context, in *struct {
		ByID
		Waiting
	}) (*reply[store.Run], error) {
		run, err := s.Store.Run(ctx, in.ID)
		if err == nil {
			run = s.await(ctx, run, in.Waiting)
		}
		return answer(run, err)
	})
	huma.Register(s.api, operation("deleteRun", "DELETE /v1/runs/{id}", "Delete a run that has ended, with its events and files", http.StatusConflict),
		func(ctx context.Context, in *ByID) (*struct{}, error) {
			return nil, problem(s.Store.Delete(ctx, in.ID))
		})
}

func (s *service) submission(id, route, summary string) huma.Operation {
	op := operation(id, route, summary, http.StatusTooManyRequests)
	op.DefaultStatus, op.Responses = http.StatusCreated, content("application/json", "The run that has this Idempotency-Key.", schemaOf[store.Run](s))
	return op
}

func (s *service) submit(ctx context.Context, in Submitting, asked request.Request) (*submitted, error) {
	var names []string
	for i, id := range asked.Common().Files {
		file, err := s.Store.File(ctx, id)
		if errors.Is(err, store.ErrNotFound) || (err == nil && file.Kind != store.Upload) {
			return nil, invalid(fmt.Sprintf("body.files[%d]", i), "no upload has this id: send the file to /v1/uploads, and give the id that comes back")
		} else if err != nil {
			return nil, problem(err)
		}
		names = append(names, file.Name)
	}
	if err := asked.Check(s.AllowPrivate, names); err != nil {
		return nil, problem(err)
	}
	trace, _ := ctx.Value(traceKey{}).(clientTrace)
	run, fresh, err := s.Store.Submit(ctx, store.Submission{Request: asked, TraceID: trace.id, Traceparent: trace.parent, Key: in.Key, MaxQueued: s.MaxQueued})
	if err != nil {
		return nil, problem(err)
	}
	out := &submitted{Status: http.StatusOK, Location: "/v1/runs/" + run.ID, Body: s.await(ctx, run, in.Waiting)}
	if fresh {
		out.Status = http.StatusCreated
	}
	return out, nil
}

// await returns the run at its end, or as it stands when the time is up. It outlasts a database that is away.
func (s *service) await(ctx context.Context, run store.Run, in Waiting) store.Run {
	if in.Wait == 0 || run.Status.Ended() {
		return run
	}
	waiting, cancel := context.WithTimeout(ctx, time.Duration(in.Wait*float64(time.Second)))
	defer cancel()
	defer context.AfterFunc(s.Closing, cancel)()
	watch := s.Store.WatchRun(run.ID)
	defer watch.Close()
	for more := true; ; more = watch.Wait(waiting) {
		if latest, err := s.Store.Run(ctx, run.ID); err == nil {
			run = latest
		}
		if !more || run.Status.Ended() {
			return run
		}
	}
}
