package terminal

import (
	"bufio"
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"webagent/agent"

	"webagent/internal/process/status"
	"webagent/internal/text/textfile"
	"webagent/loop"
)

// TypedLines is stdin, read only once something wants it. It is closed at the end of input.
var TypedLines = sync.OnceValue(func() <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		input := bufio.NewReader(os.Stdin)
		scanner := bufio.NewScanner(input)
		// Decode waits for three bytes, and a y with Enter is only two. No byte order mark begins with ASCII.
		if first, err := input.Peek(1); err == nil && first[0] >= utf8.RuneSelf {
			scanner = bufio.NewScanner(textfile.Decode(input))
		}
		for scanner.Buffer(nil, 1<<20); scanner.Scan(); {
			lines <- strings.TrimSpace(scanner.Text())
		}
	}()
	return lines
})

// Console is the person's side of a session: it shows events and passes on what they type.
type Console struct {
	*Screen
	agent *agent.Agent
	// onEvent gets each event before it is shown.
	onEvent func(loop.Event)
	// steering sends lines typed during a turn to the model.
	steering bool
}

// NewConsole returns a console for an agent. With steering, lines typed during a turn go to the model.
func NewConsole(screen *Screen, a *agent.Agent, onEvent func(loop.Event), steering bool) *Console {
	if steering {
		screen.status = status.New(os.Stderr, false) // A line that is redrawn would overwrite what is being typed.
	}
	return &Console{screen, a, onEvent, steering}
}

// Run carries out one task.
func (c *Console) Run(ctx context.Context, task loop.Task) (result loop.Result, err error) {
	listener := c.agent.Listen()
	events := make(chan loop.Event)
	go func() {
		defer listener.Close()
		result, err = c.agent.Run(ctx, task)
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
		if pending != nil || c.steering {
			typed = TypedLines()
		}
		select {
		case event, open := <-events:
			if !open {
				return result, err
			}
			c.onEvent(event)
			c.show(event)
			if event.Kind == loop.QuestionPut {
				pending = event.Pending
			}
		case line, open := <-typed:
			if !open && pending != nil {
				c.Print(Warning, "Nobody can answer: stdin has ended.")
			}
			c.steering = c.steering && open
			c.pass(line, pending)
			pending = nil
		case <-ticks.C:
			c.status.Tick()
		}
	}
}

func (c *Console) pass(line string, pending *loop.Pending) {
	var submission loop.Submission = loop.Input{Text: line}
	if pending != nil {
		submission = loop.Answer{ID: pending.ID, Text: line, Approve: slices.Contains([]string{"y", "yes"}, strings.ToLower(line))}
	} else if line == "" {
		return
	}
	if err := c.agent.Submit(submission); err != nil {
		c.Print(Warning, "Not sent: %v", err)
	}
}
