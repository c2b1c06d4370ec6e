package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"webagent/loop"
)

// eventLog writes events as JSON Lines. Without a file it writes nothing.
type eventLog struct {
	file *os.File
	err  error
}

func createEventLog(path string) (*eventLog, error) {
	if path == "" {
		return &eventLog{}, nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot write the events (%w): check the path given to --events", err)
	}
	return &eventLog{file: file}, nil
}

func (l *eventLog) write(event loop.Event) {
	if l.file != nil && l.err == nil {
		l.err = writeJSON(l.file, event)
	}
}

func (l *eventLog) close() {
	if l.file != nil {
		if err := errors.Join(l.err, l.file.Close()); err != nil {
			fmt.Fprintln(os.Stderr, "webagent: the events file is incomplete:", err)
		}
	}
}

func writeJSON(file *os.File, value any) error {
	encoder := json.NewEncoder(file)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
