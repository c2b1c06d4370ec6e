package routes

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"webagent/api/internal/store"
)

// readiness keeps its answer for a moment, since finding it takes a write and needs no token.
type readiness struct {
	mu    sync.Mutex
	found time.Time
	err   error
}

const readinessLife = 500 * time.Millisecond

func (s *service) addReadiness() {
	op := operation("ready", "GET /readyz", "Check that runs can be stored and carried out")
	op.Security = []map[string][]string{{}}
	var latest readiness
	huma.Register(s.api, op, func(ctx context.Context, _ *struct{}) (*reply[Health], error) {
		latest.mu.Lock()
		defer latest.mu.Unlock()
		if time.Since(latest.found) > readinessLife {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeLimit)
			defer cancel()
			latest.err = s.checkReadiness(ctx)
			latest.found = time.Now()
		}
		if why, ok := errors.AsType[notReady](latest.err); ok {
			return nil, huma.NewError(http.StatusServiceUnavailable, string(why))
		}
		return answer(Health{"ok"}, latest.err)
	})
}

type notReady string

func (n notReady) Error() string { return string(n) }

func (s *service) checkReadiness(ctx context.Context) error {
	if s.Draining.Err() != nil {
		return notReady("this server is stopping")
	}
	if err := s.Store.Writable(ctx); err != nil {
		return err
	}
	// A worker that has started with this server gets a moment to show up.
	for {
		trouble, err := s.Store.WorkersTrouble(ctx)
		switch {
		case err == nil && trouble != "":
			return notReady(trouble)
		case !errors.Is(err, store.ErrNotFound):
			return err
		case time.Since(s.began) > 2*time.Second:
			return notReady("no worker is running")
		}
		time.Sleep(20 * time.Millisecond)
	}
}
