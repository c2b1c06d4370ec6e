// Package status tells a person what the program is waiting for, and for how long it has been.
package status

import (
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	// Frame is how often Tick should be called.
	Frame = 120 * time.Millisecond
	// reminder is the time between two lines in a log or a pipe, where a line cannot be rewritten.
	reminder = 5 * time.Second
)

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// Line is one line of status. It is safe for concurrent use.
type Line struct {
	out  io.Writer
	live bool

	mu           sync.Mutex
	text         string
	began, shown time.Time
	drawn        bool
}

// New returns a line that writes to out. With live, out is a terminal and the line is rewritten in place.
func New(out io.Writer, live bool) *Line { return &Line{out: out, live: live} }

// Begin starts the clock for a new wait. An empty text means that nothing is waited for.
func (l *Line) Begin(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text, l.began, l.shown = text, time.Now(), time.Now()
}

// Update changes the text of the current wait, if there is one.
func (l *Line) Update(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.text != "" {
		l.text = text
	}
}

// Tick shows the line if that is due.
func (l *Line) Tick() {
	l.mu.Lock()
	defer l.mu.Unlock()
	elapsed := time.Since(l.began)
	switch {
	case l.text == "":
	case l.live:
		fmt.Fprintf(l.out, "\r\x1b[K  %c  %s (%.0f s)", spinner[int(elapsed/Frame)%len(spinner)], l.text, elapsed.Seconds())
		l.drawn = true
	case time.Since(l.shown) >= reminder:
		fmt.Fprintf(l.out, "     %s (%.0f s)\n", l.text, elapsed.Seconds())
		l.shown = time.Now()
	}
}

// Println writes a line that stays, in place of the status.
func (l *Line) Println(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.erase()
	fmt.Fprintln(l.out, text)
}

func (l *Line) erase() {
	if l.drawn {
		fmt.Fprint(l.out, "\r\x1b[K")
		l.drawn = false
	}
}

// During begins a wait, and keeps it on show until the function that it returns is called.
func (l *Line) During(text string) (end func()) {
	l.Begin(text)
	ended := make(chan struct{})
	var ticking sync.WaitGroup
	ticking.Go(func() {
		for ticks := time.Tick(Frame); ; {
			select {
			case <-ticks:
				l.Tick()
			case <-ended:
				return
			}
		}
	})
	return func() {
		close(ended)
		ticking.Wait()
		l.mu.Lock()
		defer l.mu.Unlock()
		l.text = ""
		l.erase()
	}
}
