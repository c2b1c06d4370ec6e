package main

import (
	"bufio"
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"webagent/internal/process/status"
	"webagent/internal/text/textfile"
	"webagent/loop"
)

// typedLines is stdin, read only once something wants it. It is closed at the end of input.
var typedLines = sync.OnceValue(func() <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		scanner := bufio.NewScanner(textfile.Decode(os.Stdin))
		for scanner.Buffer(nil, 1<<20); scanner.Scan(); {
			lines <- strings.TrimSpace(scanner.Text())
		}
	}()
	return lines
})

// desk is the person's side of a session: it shows events and passes on what they type.
type desk struct {
	session *loop.Session
	screen  *progress
	log     *eventLog
	// steering sends lines typed during a turn to the model.
	steering bool
}

// attend runs one turn.
func (d *desk) attend(ctx context.Context, task loop.Task) (result loop.Result, err error) {
	listener := d.session.Listen()
	events := make(chan loop.Event)
	go func() {
		defer listener.Close()
		result, err = d.session.Run(ctx, task)
	}()
	go func() {
		defer close(events)
		for event := range listener.Events() {
			events <- event
		}
	}()
	ticks := time.NewTicker(status.Frame)
	defer ticks.Stop()
	var pending *loop.Pending
	for {
		var typed <-chan string
		if pending != nil || d.steering {
			typed = typedLines()
		}
		select {
		case event, open := <-events:
			if !open {
				return result, err
			}
			d.log.write(event)
			d.screen.show(event)
			if event.Kind == loop.QuestionPut {
				pending = event.Pending
			}
		case line, open := <-typed:
			if !open && pending != nil {
				d.screen.print(warning, "Nobody can answer: stdin has ended.")
			}
			d.steering = d.steering && open
			d.pass(line, pending)
			pending = nil
		case <-ticks.C:
			d.screen.status.Tick()
		}
	}
}

func (d *desk) pass(line string, pending *loop.Pending) {
	var submission loop.Submission = loop.Input{Text: line}
	if pending != nil {
		submission = loop.Answer{ID: pending.ID, Text: line, Approve: slices.Contains([]string{"y", "yes"}, strings.ToLower(line))}
	} else if line == "" {
		return
	}
	if err := d.session.Submit(submission); err != nil {
		d.screen.print(warning, "Not sent: %v", err)
	}
}
