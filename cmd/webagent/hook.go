package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"

	"webagent/internal/text/tokens"
	"webagent/loop"
)

const (
	hookLimit  = time.Minute
	hookTokens = 2000
)

// commandHooks runs the user's command at both hook points. Page and model text reaches it on stdin only.
func commandHooks(command string) loop.Hooks {
	if command == "" {
		return loop.Hooks{}
	}
	shell := []string{"/bin/sh", "-c"}
	if runtime.GOOS == "windows" {
		shell = []string{"cmd", "/C"}
	}
	at := func(point string) func(context.Context, loop.Moment) (string, error) {
		return func(ctx context.Context, moment loop.Moment) (string, error) {
			input, err := json.Marshal(struct {
				Hook string `json:"hook"`
				loop.Moment
			}{point, moment})
			if err != nil {
				return "", err
			}
			limited, cancel := context.WithTimeout(ctx, hookLimit)
			defer cancel()
			cmd := exec.CommandContext(limited, shell[0], shell[1], command)
			cmd.Stdin, cmd.Stderr, cmd.WaitDelay = bytes.NewReader(input), os.Stderr, 200*time.Millisecond
			output, err := cmd.Output()
			switch {
			case ctx.Err() != nil:
				return "", context.Cause(ctx)
			case limited.Err() != nil:
				return "", fmt.Errorf("the --hook command took over %s", hookLimit)
			case err != nil:
				return "", fmt.Errorf("the --hook command failed (%w)", err)
			}
			return tokens.Shorten(string(output), hookTokens), nil
		}
	}
	return loop.Hooks{BeforeModel: at("before_model"), BeforeCompaction: at("before_compaction")}
}
