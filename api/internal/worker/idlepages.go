package worker

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// idlePages holds the open pages of sessions between their runs.
type idlePages struct {
	limit int

	mu   sync.Mutex
	idle map[string]*sessionPage
	busy map[string]int
}

// reserve counts a session as this worker's for as long as a run needs it.
func (s *idlePages) reserve(session string) (release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy[session]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.busy[session]--
		if s.busy[session] == 0 {
			delete(s.busy, session)
		}
	}
}

func (s *idlePages) sessions() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.AppendSeq(slices.Collect(maps.Keys(s.idle)), maps.Keys(s.busy))
}

func (s *idlePages) take(session string) *sessionPage {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer delete(s.idle, session)
	return s.idle[session]
}

// put makes room by closing the page that has been idle longest.
func (s *idlePages) put(left *sessionPage) {
	s.mu.Lock()
	displaced := s.idle[left.session]
	left.leftAt, s.idle[left.session] = time.Now(), left
	if len(s.idle) > s.limit {
		displaced = slices.MinFunc(slices.Collect(maps.Values(s.idle)), func(a, b *sessionPage) int { return a.leftAt.Compare(b.leftAt) })
		delete(s.idle, displaced.session)
	}
	s.mu.Unlock()
	if displaced != nil {
		displaced.close()
	}
}

func (s *idlePages) evict(unwanted func(*sessionPage) bool) {
	var evicted []*sessionPage
	s.mu.Lock()
	for session, each := range s.idle {
		if unwanted(each) {
			evicted = append(evicted, each)
			delete(s.idle, session)
		}
	}
	s.mu.Unlock()
	for _, each := range evicted {
		each.close()
	}
}
