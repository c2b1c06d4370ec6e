// Command evals plays MiniWoB++ with browser-use, on the tasks and seeds of an eval of webagent's. scripts/bench-evals runs it.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"

	"webagent/evals"
	"webagent/evals/internal/miniwob"
	"webagent/model"
)

var (
	python   = flag.String("python", ".tools/browser-use/bin/python", "the Python that has browser-use")
	chrome   = flag.String("chrome", "chromium", "the browser")
	ours     = flag.String("ours", "", "the `folder` of webagent's eval")
	variant  = flag.String("variant", "", "its variant, if it has several")
	count    = flag.Int("episodes", 15, "how many of its first episodes to play")
	maxSteps = flag.Int("max-steps", 10, "limit on steps")
	mode     = flag.String("mode", "default", "default, or flash for browser-use's short prompt")
)

type outcome struct {
	Passed  bool        `json:"passed"`
	Claimed bool        `json:"claimed"`
	Steps   int         `json:"steps"`
	Seconds float64     `json:"seconds"`
	Usage   model.Usage `json:"usage"`
	Actions []string    `json:"actions"`
	Errors  []string    `json:"errors"`
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	flag.Parse()
	pages := must(miniwob.Fetch(context.Background(), ".tools"))
	episodes := must(must(evals.ReadResults(*ours)).Variant(*variant))
	var webagent, peer []outcome
	for _, e := range episodes[:min(*count, len(episodes))] {
		theirs := resumed(filepath.Join(*ours, fmt.Sprintf("browser-use-%s-%d", *mode, *maxSteps), fmt.Sprintf("%s.%d.json", e.Task, e.Seed)), func() outcome { return play(pages, e) })
		webagent, peer = append(webagent, outcome{Passed: e.Passed, Claimed: e.FalseClaim, Steps: e.Steps, Seconds: e.Seconds, Usage: e.Usage}), append(peer, theirs)
		fmt.Printf("%-30s webagent: %s\n%30s browser-use: %s\n", e.Task, sum(webagent[len(webagent)-1:]), "", sum(peer[len(peer)-1:]))
	}
	fmt.Printf("\nwebagent: %s\nbrowser-use: %s\n", sum(webagent), sum(peer))
}

// resumed plays an episode only if its outcome is not on disk.
func resumed(path string, play func() outcome) (o outcome) {
	if text, err := os.ReadFile(path); err == nil && json.Unmarshal(text, &o) == nil {
		return o
	}
	o = play()
	_ = os.MkdirAll(filepath.Dir(path), 0o750)
	must(0, os.WriteFile(path, must(json.Marshal(o)), 0o600))
	return o
}

func play(pages fs.FS, e evals.Episode) (o outcome) {
	site := &miniwob.Episode{Pages: pages, Seed: e.Seed}
	server := httptest.NewServer(site)
	defer server.Close()
	cmd := exec.Command(*python, "evals/internal/peer/browser_use_agent.py", *chrome, server.URL, miniwob.Path(e.Task), fmt.Sprint(e.Seed), fmt.Sprint(*maxSteps), *mode)
	cmd.Env = append(os.Environ(), "ANONYMIZED_TELEMETRY=false", "BROWSER_USE_CLOUD_SYNC=false", "BROWSER_USE_VERSION_CHECK=false", "BROWSER_USE_LOGGING_LEVEL=result")
	cmd.Stderr = os.Stderr
	lines := bytes.Split(bytes.TrimSpace(must(cmd.Output())), []byte("\n"))
	must(0, json.Unmarshal(lines[len(lines)-1], &o))
	o.Passed = site.State().Reward > 0
	if site.State().Task != e.Asked {
		log.Fatalf("browser-use was asked %q, and webagent %q", site.State().Task, e.Asked)
	}
	return o
}

func sum(outcomes []outcome) string {
	var passed, falseClaims, steps, tokens int
	var seconds float64
	for _, o := range outcomes {
		if o.Passed {
			passed++
		} else if o.Claimed {
			falseClaims++
		}
		steps, tokens, seconds = steps+o.Steps, tokens+o.Usage.InputTokens+o.Usage.OutputTokens, seconds+o.Seconds
	}
	return fmt.Sprintf("%d of %d passed, %d false claims, %d steps, %d tokens, %.0f s", passed, len(outcomes), falseClaims, steps, tokens, seconds)
}
