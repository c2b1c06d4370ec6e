package worker

import (
	"context"
	"sync"
)

// leastWaiting is how many runs may wait for a person without a slot, if that is more than four times the slots. Each still has its page open.
const leastWaiting = 20

// slot is an attempt's share of the worker.
type slot struct {
	*Worker
	// yielded is closed when the slot is first given up, so that River fetches another job.
	yielded chan struct{}

	mu      sync.Mutex
	held    bool
	waiting bool
	retake  context.CancelFunc
}

// yield lets another run have the slot while this one waits for a person.
func (s *slot) yield() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting {
		return
	} else if s.waitingRuns.Add(1) > int64(max(leastWaiting, 4*s.Concurrency)) {
		s.waitingRuns.Add(-1)
		return
	}
	s.waiting = true
	s.letGo()
	select {
	case <-s.yielded:
	default:
		close(s.yielded)
	}
}

// resume does not make the person wait for a slot. The run goes on at once, and takes the next one that is free.
func (s *slot) resume() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.waiting {
		return
	}
	s.waiting = false
	s.waitingRuns.Add(-1)
	ctx, cancel := context.WithCancel(context.Background())
	s.retake = cancel
	s.attempts.Go(func() {
		select {
		case s.slots <- struct{}{}:
			s.mu.Lock()
			defer s.mu.Unlock()
			s.held = ctx.Err() == nil
			if !s.held {
				<-s.slots
			}
		case <-ctx.Done():
		}
	})
}

func (s *slot) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting {
		s.waitingRuns.Add(-1)
	}
	s.waiting = false
	s.letGo()
}

// letGo runs under mu.
func (s *slot) letGo() {
	if s.retake != nil {
		s.retake()
	}
	if s.held {
		<-s.slots
	}
	s.held, s.retake = false, nil
}
