package loop

import (
	"errors"
	"sync"
	"time"
)

const (
	breakerFaults = 3
	breakerPause  = 30 * time.Second
)

// breakers rests each tool that keeps failing by its own fault. The tool stays on offer, so the prompt's prefix holds.
type breakers struct {
	mu     sync.Mutex
	faults map[string]fault
}

type fault struct {
	count int
	last  time.Time
}

func (b *breakers) check(name string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	f := b.faults[name]
	if left := breakerPause - time.Since(f.last); f.count >= breakerFaults && left > 0 {
		return mistake("%s has failed %d times in a row and is switched off for another %.0f s. Use another tool, or wait.", name, f.count, left.Seconds())
	}
	return nil
}

// record counts a fault. After the pause one call gets through, and its failure starts another.
func (b *breakers) record(name string, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if failure, ok := errors.AsType[*ToolError](err); ok && failure.Broken {
		if b.faults == nil {
			b.faults = map[string]fault{}
		}
		b.faults[name] = fault{b.faults[name].count + 1, time.Now()}
	} else if err == nil {
		delete(b.faults, name)
	}
}
