//go:build frontends

// Package providers runs the webagent command against the rules of hosted models. See scripts/bench-cache and scripts/check-schemas.
package providers

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"webagent/internal/testkit/testprovider"
)

const presentBinary = "../../bin/webagent"

// A route is a way to a provider's model.
type route struct {
	provider   testprovider.Provider
	api, model string
}

var (
	anthropic     = route{testprovider.Anthropic, "anthropic", "claude-sonnet-5-5"}
	openRouter    = route{testprovider.OpenRouter, "chat", "anthropic/claude-sonnet-5.5"}
	openAI        = route{testprovider.OpenAI, "responses", "gpt-5.6"}
	earlierOpenAI = route{testprovider.EarlierOpenAI, "responses", "gpt-5.4"}
	gemini        = route{testprovider.Gemini, "chat", "gemini-3.8-flash"}
)

func (r route) overChat() route { return route{r.provider, "chat", r.model} }

type usage struct {
	Input    int     `json:"input_tokens"`
	Read     int     `json:"cached_tokens"`
	Written  int     `json:"cache_write_tokens"`
	Output   int     `json:"output_tokens"`
	Thinking int     `json:"reasoning_tokens"`
	Cost     float64 `json:"cost"`
}

type outcome struct {
	Status, Reason string
	Steps          int
	Usage          usage

	events []event
}

type event struct {
	Kind string
	Tool struct{ State, Result string }
}

func (o outcome) count(kind string) (n int) {
	for _, e := range o.events {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

// run plays one task, in an environment that holds no real key or server.
func run(t *testing.T, binary string, to route, server *testprovider.Server, arguments ...string) (result outcome) {
	t.Helper()
	home, base := t.TempDir(), server.URL+"/v1"
	if to.api == "anthropic" {
		base = server.URL
	}
	events := filepath.Join(home, "events.jsonl")
	command := exec.CommandContext(t.Context(), binary, slices.Concat([]string{"run", "--json", "--events", events, "--api", to.api, "--model", to.model, "--base-url", base}, arguments)...)
	command.Env = []string{"WEBAGENT_HOME=" + home, "OPENAI_API_KEY=test", "ANTHROPIC_API_KEY=test"}
	for _, name := range []string{"PATH", "HOME", "TMPDIR", "WEBAGENT_CHROME"} {
		command.Env = append(command.Env, name+"="+os.Getenv(name))
	}
	var progress bytes.Buffer
	command.Stderr = &progress
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(progress.String())
		}
	})
	printed, exit := command.Output()
	if err := json.Unmarshal(printed, &result); err != nil {
		t.Fatalf("%v, and no result: %v", exit, err)
	}
	lines, err := os.ReadFile(events)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(lines) {
		var e event
		if err := json.Unmarshal(line, &e); err != nil {
			t.Fatal(err)
		}
		result.events = append(result.events, e)
	}
	return result
}

func (o outcome) failedCalls() (results []string) {
	for _, e := range o.events {
		if e.Tool.State == "error" {
			results = append(results, e.Tool.Result)
		}
	}
	return results
}
