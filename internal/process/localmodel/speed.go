package localmodel

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"golang.org/x/sys/cpu"
)

const howToGetLlama = "run scripts/llama in webagent's source folder, or install llama.cpp from Homebrew or its own releases; " +
	"WEBAGENT_LLAMA_SERVER names the llama-server to use"

// What one step costs on a small page, in tokens. The rest of its prompt is in the server's cache.
const (
	stepReads  = 400
	stepWrites = 70
	slowStep   = 45 * time.Second
)

// Speed is how many tokens a server reads and writes in a second.
type Speed struct {
	Reading float64 `json:"prompt_per_second"`
	Writing float64 `json:"predicted_per_second"`
}

// Step is about how long the model takes for one step on a small page.
func (s Speed) Step() time.Duration {
	return time.Duration((stepReads/s.Reading + stepWrites/s.Writing) * float64(time.Second)).Round(time.Second)
}

// IsSlow reports whether a task of a few steps would take many minutes.
func (s Speed) IsSlow() bool { return s.Step() > slowStep }

// Measure times a short prompt and a short reply, by the server's own clock.
func (s *Server) Measure(ctx context.Context) (Speed, error) {
	body, _ := json.Marshal(map[string]any{
		"prompt": strings.Repeat("Open the page and press the button. ", 16), "n_predict": 16, "ignore_eos": true, "cache_prompt": false,
	})
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(s.BaseURL, "/v1")+"/completion", bytes.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+s.APIKey)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return Speed{}, fmt.Errorf("llama-server did not answer (%w): %s", err, firstError(s.process.Output()))
	}
	defer response.Body.Close()
	var reply struct{ Timings Speed }
	if json.NewDecoder(response.Body).Decode(&reply) != nil || min(reply.Timings.Reading, reply.Timings.Writing) <= 0 {
		return Speed{}, fmt.Errorf("llama-server answered %s with no timings: update llama.cpp", response.Status)
	}
	return reply.Timings, nil
}

var cpuFeatures = regexp.MustCompile(`system_info: .*\| CPU : .*`)

// SlowBuild says why this llama-server is slower than this CPU allows, and how to get a faster one.
// It returns "" if there is no such reason, or if the program does not tell.
func SlowBuild(ctx context.Context, program string) string {
	port, err := freePort()
	if err != nil || !cpu.X86.HasAVX2 {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	// It lists the instructions that it uses before it finds that this is no model.
	cmd := exec.CommandContext(ctx, program, "--model", os.DevNull, "--host", "127.0.0.1", "--port", port, "--verbose")
	cmd.Env, cmd.WaitDelay = userEnvironment(), time.Second
	output, _ := cmd.CombinedOutput()
	if !lacksAVX2(string(output)) {
		return ""
	}
	return program + " does not use this CPU's vector instructions (AVX2), which makes it several times slower. For a fast one, " + howToGetLlama
}

// lacksAVX2 is false for a build with a GPU's backend, which leaves the CPU little to do. Those are listed before the CPU's.
func lacksAVX2(output string) bool {
	features := cpuFeatures.FindString(output)
	return features != "" && !strings.Contains(features, "AVX2 = 1") && strings.Count(features, " : ") == 1
}
