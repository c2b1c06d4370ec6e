package evals

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"sync"
	"time"

	"webagent/model"
)

// replies lets the variants of one task and seed share the model's reply to the same request.
// They then part only where their settings make a difference, and not by the luck of sampling.
type replies struct{ known sync.Map }

type knownReply struct {
	model.Reply
	took time.Duration
}

type sharing struct {
	*replies
	key   string
	inner model.Model
	// saved adds up the time that the shared replies took when they were made.
	saved *time.Duration
	mu    *sync.Mutex
}

func (r *replies) of(key string, inner model.Model, saved *time.Duration) model.Model {
	return sharing{r, key, inner, saved, &sync.Mutex{}}
}

func (s sharing) Complete(ctx context.Context, request model.Request, stream func(model.Chunk)) (model.Reply, error) {
	text, _ := json.Marshal([]any{s.key, request})
	id := sha256.Sum256(text)
	if known, ok := s.known.Load(id); ok {
		s.mu.Lock()
		defer s.mu.Unlock()
		*s.saved += known.(knownReply).took
		return known.(knownReply).Reply, context.Cause(ctx)
	}
	began := time.Now()
	reply, err := s.inner.Complete(ctx, request, stream)
	if err == nil {
		s.known.Store(id, knownReply{reply, time.Since(began)})
	}
	return reply, err
}

func (s sharing) Guided() bool { return model.IsGuided(s.inner) }

func (s sharing) KeepsPages() bool { return model.KeepsPages(s.inner) }
