package loop

import (
	"strings"
	"sync"
	"time"
)

const deltaDelay = 200 * time.Millisecond

// deltas merges a reply's tokens, and flushes them at the end of a paragraph or sentence, or after a delay.
type deltas struct {
	emit func(text string)

	mu    sync.Mutex
	held  strings.Builder
	timer *time.Timer
}

func (d *deltas) add(text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	from := max(0, d.held.Len()-1) // A sentence's end may straddle two tokens.
	d.held.WriteString(text)
	held, end := d.held.String(), 0
	for _, mark := range []string{"\n", ". ", "! ", "? ", "。"} {
		if i := strings.LastIndex(held[from:], mark); i >= 0 {
			end = max(end, from+i+len(mark))
		}
	}
	d.release(end)
	if d.held.Len() > 0 && d.timer == nil {
		d.timer = time.AfterFunc(deltaDelay, d.flush)
	}
}

func (d *deltas) flush() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.release(d.held.Len())
}

func (d *deltas) release(length int) {
	if length == 0 {
		return
	}
	held := d.held.String()
	d.held.Reset()
	d.held.WriteString(held[length:])
	if d.timer != nil {
		d.timer.Stop()
		d.timer = nil
	}
	d.emit(held[:length])
}
