// Package localmodel runs an open model on this machine with llama.cpp's llama-server.
package localmodel

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"webagent/internal/process/child"
	"webagent/internal/process/status"
)

const (
	// defaultRepo is the model that the docs have figures for. scripts/demo names it too.
	defaultRepo = "ggml-org/SmolLM3-3B-GGUF"
	// DefaultContext holds a long run, and keeps the cache within a few gigabytes.
	DefaultContext = 16384

	loadLimit = 5 * time.Minute
	portTries = 3
)

//go:embed smollm3.jinja
var smolLM3Template string

var (
	errPortTaken = errors.New("other programs took each port that llama-server was given: try again")
	errDamaged   = errors.New("is cut short or damaged")
	// damaged matches what llama.cpp says of a file that ends early, in its header or among its weights.
	damaged = regexp.MustCompile(`corrupted or incomplete|E gguf_init_from|gguf_init_from\w*: (failed|invalid)`)
)

// Is reports whether a model's name means a local one: local, local:REPO, or the path of a GGUF file.
func Is(name string, hasServer bool) bool {
	if name == "local" || strings.HasPrefix(name, "local:") {
		return true
	}
	// A server of the user's own may name its model after the file.
	_, err := os.Stat(name)
	return isGGUF(name) && (err == nil || !hasServer)
}

// FullName spells out which model "local" is, since that can change from release to release.
func FullName(name string) string {
	if name == "local" {
		return "local:" + defaultRepo
	}
	return name
}

func isGGUF(name string) bool { return strings.HasSuffix(strings.ToLower(name), ".gguf") }

// Options says what to run.
type Options struct {
	// Name is one for which Is holds.
	Name string
	// Folder keeps downloaded models.
	Folder string
	// Context is the model's window in tokens.
	Context int
	// Status shows the download and the start.
	Status *status.Line
}

// Server is a running llama-server.
type Server struct {
	// BaseURL and APIKey reach it. The key keeps other programs and web pages out.
	BaseURL, APIKey string
	// Model is the name of its file.
	Model   string
	process *child.Process
}

// Program returns the path of llama-server.
func Program() (string, error) {
	path, err := exec.LookPath(cmp.Or(os.Getenv("WEBAGENT_LLAMA_SERVER"), "llama-server"))
	if err != nil {
		return "", errors.New("a local model needs llama-server: " + howToGetLlama)
	}
	return path, nil
}

// Start downloads the model if it has to, and returns once the server answers.
func Start(ctx context.Context, options Options) (*Server, error) {
	program, err := Program()
	if err != nil {
		return nil, err
	}
	path, err := Fetch(ctx, options)
	if err != nil {
		return nil, err
	}
	options.Status.Println("Starting " + modelName(path) + " with llama-server")
	defer options.Status.During("Loading the model")()
	s, err := serve(ctx, program, path, options)
	for tries := 1; errors.Is(err, errPortTaken) && tries < portTries; tries++ {
		s, err = serve(ctx, program, path, options)
	}
	switch {
	case !errors.Is(err, errDamaged):
		return s, err
	case !isGGUF(options.Name) && os.Rename(path, path+partSuffix) == nil:
		return nil, fmt.Errorf("%w: run this again to download what is missing. If it happens again, llama.cpp is too old for the file", err)
	}
	return nil, fmt.Errorf("%w: download or copy it again", err)
}

func serve(ctx context.Context, program, path string, options Options) (*Server, error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	s := &Server{BaseURL: "http://127.0.0.1:" + port + "/v1", APIKey: rand.Text(), Model: modelName(path)}
	cmd := exec.Command(program, "--model", path, "--host", "127.0.0.1", "--port", port, "--jinja", "--parallel", "1",
		"--ctx-size", strconv.Itoa(cmp.Or(options.Context, DefaultContext)), "--predict", "1024", "--temp", "0.3")
	// Older versions ignore a variable where they would reject a flag. Thinking is off because on a CPU it takes minutes a step.
	cmd.Env = []string{"LLAMA_ARG_REASONING=off", "LLAMA_ARG_THINK_BUDGET=0", "LLAMA_ARG_CACHE_RAM=1024"}
	if strings.HasPrefix(strings.ToLower(s.Model), "smollm3") {
		cmd.Env = append(cmd.Env, "LLAMA_ARG_CHAT_TEMPLATE="+smolLM3Template)
	}
	cmd.Env = append(append(cmd.Env, userEnvironment()...), "LLAMA_API_KEY="+s.APIKey)
	if s.process, err = child.Start(cmd, ""); err != nil {
		return nil, fmt.Errorf("could not start %s: %w", program, err)
	}
	if err := s.waitUntilLoaded(ctx, path); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

func userEnvironment() []string {
	return child.Environment("PATH=", "HOME=", "LD_LIBRARY_PATH=", "DYLD_", "SYSTEMROOT=", "LLAMA_ARG_", "GGML_", "CUDA_", "HIP_", "VK_", "OMP_")
}

// Stop ends the server.
func (s *Server) Stop() { s.process.Stop() }

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}

func (s *Server) waitUntilLoaded(ctx context.Context, path string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, loadLimit, fmt.Errorf("llama-server did not load %s in %s: try a smaller model", path, loadLimit))
	defer cancel()
	for !s.healthy(ctx) {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-s.process.Exited():
			return explainExit(path, s.process.Output())
		case <-time.After(100 * time.Millisecond):
		}
	}
	return nil
}

func (s *Server) healthy(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, s.BaseURL+"/health", nil)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	// Another program that took the port may well answer 200 too.
	var health struct{ Status string }
	return json.NewDecoder(response.Body).Decode(&health) == nil && health.Status == "ok"
}

func explainExit(path, output string) error {
	switch {
	case strings.Contains(output, "couldn't bind"):
		return errPortTaken
	case damaged.MatchString(output):
		return fmt.Errorf("the model file %s %w", path, errDamaged)
	case strings.Contains(output, "failed to allocate"):
		return fmt.Errorf("there is not enough memory for %s: close other programs, or lower --context-window", path)
	}
	return fmt.Errorf("llama-server could not load %s (%s): check the file, or update llama.cpp", path, firstError(output))
}

func firstError(output string) (line string) {
	for line = range strings.Lines(output) {
		if lower := strings.ToLower(line); strings.Contains(lower, "error") || strings.Contains(lower, "invalid") {
			break
		}
	}
	return strings.TrimSpace(line)
}
