package store

import (
	"context"
	"strings"
	"sync"
	"time"
)

// pollInterval bounds the delay when a signal is lost, as it is while PostgreSQL restarts.
const pollInterval = time.Second

// signals wakes those who wait for a change to a topic, in this process or another.
type signals struct {
	stop  func()
	relay relay

	mu      sync.Mutex
	watches map[string]map[*Watch]bool
}

func newSignals(listen func(context.Context, func(string))) *signals {
	ctx, cancel := context.WithCancel(context.Background())
	var listening sync.WaitGroup
	s := &signals{watches: map[string]map[*Watch]bool{}, stop: func() { cancel(); listening.Wait() }}
	listening.Go(func() { listen(ctx, s.hear) })
	return s
}

func (s *signals) hear(notification string) {
	if strings.HasPrefix(notification, relayPrefix) {
		s.relay.take(notification)
	} else {
		s.raise(notification)
	}
}

func (s *signals) raise(topic string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for w := range s.watches[topic] {
		select {
		case w.raised <- struct{}{}:
		default:
		}
	}
}

// Watch says when something is worth reading again. Begin it before the first read.
type Watch struct {
	raised chan struct{}
	Close  func()
}

// Wait returns when there may be news, or false when ctx ends.
func (w *Watch) Wait(ctx context.Context) bool {
	select {
	case <-w.raised:
	case <-time.After(pollInterval):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

func (s *signals) watch(topic string) *Watch {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := &Watch{raised: make(chan struct{}, 1)}
	if s.watches[topic] == nil {
		s.watches[topic] = map[*Watch]bool{}
	}
	s.watches[topic][w] = true
	w.Close = func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.watches[topic], w)
		if len(s.watches[topic]) == 0 {
			delete(s.watches, topic)
		}
	}
	return w
}

func messagesOf(run string) string { return "messages:" + run }

// WatchRun watches a run and its events.
func (s *Store) WatchRun(id string) *Watch { return s.signals.watch(id) }

// WatchMessages watches what is sent to a run.
func (s *Store) WatchMessages(id string) *Watch { return s.signals.watch(messagesOf(id)) }
