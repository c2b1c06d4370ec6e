package evals

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"webagent/internal/process/child"
	"webagent/internal/text/tokens"
	"webagent/loop"
)

const (
	// maxVerdictBytes is how much is read of the end of a grader's output.
	maxVerdictBytes = 1 << 20
	maxReasonTokens = 300
)

// graderInput is what a grader reads on stdin. The model's words reach it in no other way.
type graderInput struct {
	Task     string          `json:"task"`
	Status   loop.Status     `json:"status"`
	Answer   string          `json:"answer"`
	Output   json.RawMessage `json:"output"`
	FinalURL string          `json:"final_url"`
}

// verdict is the last line that a grader prints. An exit code would not do, since a crash exits with 1 too.
type verdict struct {
	Passed *bool  `json:"passed"`
	Reason string `json:"reason"`
}

// consult runs a grader, and returns its objection or "". An error means that it gave no verdict.
func (s *episodePage) consult(ctx context.Context, grader *command, result loop.Result) (objection string, err error) {
	facts := episodeFacts{url: s.site.root(), downloads: s.downloads, seed: s.seed, clock: s.task.moment()}
	if s.site.server != nil {
		facts.port, facts.scratch = s.site.server.port, s.site.server.scratch
	}
	printed, err := grader.output(ctx, facts, jsonLines(graderInput{s.task.Name, result.Status, result.Answer, outputOf(result), result.FinalURL}))
	if err != nil {
		return "", err
	}
	var v verdict
	if json.Unmarshal([]byte(printed[strings.LastIndex(printed, "\n")+1:]), &v) != nil || v.Passed == nil {
		return "", grader.fault(`the grader gave no verdict: have it end by printing {"passed": true} or {"passed": false, "reason": "…"} on one line`, printed)
	} else if *v.Passed {
		return "", nil
	}
	return tokens.Shorten(cmp.Or(strings.TrimSpace(v.Reason), "the grader gave no reason"), maxReasonTokens), nil
}

// output runs a grader to its end, and returns the end of its stdout.
func (c *command) output(ctx context.Context, facts episodeFacts, input []byte) (string, error) {
	cmd, err := c.build(facts)
	if err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp("", "webagent-grader-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	// A file is whole once the grader has ended. A pipe stays open as long as any child of it does.
	stdout, err := os.Create(filepath.Join(scratch, "stdout"))
	if err != nil {
		return "", err
	}
	cmd.Stdin, cmd.Stdout = bytes.NewReader(input), stdout
	process, err := child.Start(cmd, scratch)
	if err != nil {
		_ = stdout.Close()
		return "", c.fault(fmt.Sprintf("the grader did not start (%v)", err), "")
	}
	defer process.Stop()
	defer stdout.Close()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case <-time.After(c.limit()):
		return "", c.fault(fmt.Sprintf("the grader took over %s", c.limit()), process.Output())
	case <-process.Exited():
	}
	printed, err := endOf(stdout)
	if !cmd.ProcessState.Success() {
		return "", c.fault(fmt.Sprintf("the grader could not run (%s)", cmd.ProcessState), cmp.Or(process.Output(), printed))
	}
	return printed, err
}

func endOf(file *os.File) (string, error) {
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-maxVerdictBytes), maxVerdictBytes))
	return strings.TrimSpace(string(text)), err
}
