package worker

import (
	"context"
	"errors"
	"sync"

	"webagent/api/internal/store"
	"webagent/loop"
)

// mailbox holds the messages that the session has not taken yet.
type mailbox struct {
	mu      sync.Mutex
	session *loop.Session
	fetched int64
	pending []store.Message
	// failing keeps a database that is away from filling the log.
	failing bool
}

func (a *attempt) followMessages(ctx context.Context) {
	watch := a.Store.WatchMessages(a.Run.ID)
	defer watch.Close()
	for more := true; more; more = watch.Wait(ctx) {
		a.fetchMessages(ctx)
	}
}

// fetchMessages leaves a failure to the next look.
func (a *attempt) fetchMessages(run context.Context) {
	ctx, cancel := context.WithTimeout(run, tryLimit)
	defer cancel()
	m := &a.mailbox
	m.mu.Lock()
	messages, err := a.Store.Messages(ctx, a.Run.ID, m.fetched)
	if err != nil && !m.failing && run.Err() == nil {
		a.Log.Warn("cannot read a run's cancels, inputs and answers", "run", a.Run.ID, "trace_id", a.Run.TraceID, "error", err)
	}
	m.failing = err != nil
	for _, message := range messages {
		m.fetched = message.ID
		if message.Cancel {
			a.stop(errCancelled)
		} else {
			m.pending = append(m.pending, message)
		}
	}
	m.mu.Unlock()
	m.handOver()
}

func (m *mailbox) open(session *loop.Session) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.session = session
}

func (m *mailbox) handOver() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for ; len(m.pending) > 0 && m.session != nil; m.pending = m.pending[1:] {
		if answer := m.pending[0].Answer; answer != nil {
			_ = m.session.Submit(*answer) // It may be for a question of an earlier attempt.
		} else if err := m.session.Submit(loop.Input{Text: m.pending[0].Input}); errors.Is(err, loop.ErrIdle) || errors.Is(err, loop.ErrClosed) {
			return
		}
	}
}

func (m *mailbox) lastRead() int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.pending) > 0 {
		return m.pending[0].ID - 1
	}
	return m.fetched
}
