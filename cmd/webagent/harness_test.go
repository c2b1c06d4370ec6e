package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// The test binary stands in for webagent when it is started with this variable.
const asProgram = "WEBAGENT_TEST_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		os.Exit(execute())
	}
	os.Exit(m.Run())
}

// bench is a folder to run the program in, with a model server that follows a script.
type bench struct {
	t         *testing.T
	dir, temp string
	env       []string
	asked     chan string // Each request's body.
}

var nameInBrackets = regexp.MustCompile(`<([^<>"]+)>`)

// newBench takes replies such as `click {"ref":"<Save>"}`, where <Save> stands for that element's ref, or "401".
func newBench(t *testing.T, replies ...string) *bench {
	t.Parallel()
	// Chrome's socket goes in here, and t.TempDir's paths are too long for one.
	temp, err := os.MkdirTemp("", "wa")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	b := &bench{t: t, dir: t.TempDir(), temp: temp, asked: make(chan string, 100)}
	var mu sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		b.asked <- string(body)
		mu.Lock()
		defer mu.Unlock()
		if len(replies) == 0 {
			t.Error("the script ran out")
			replies = []string{"401"}
		}
		answer(w, replies[0], string(body))
		replies = replies[1:]
	}))
	t.Cleanup(server.Close)
	b.env = append(os.Environ(), asProgram+"=1", "OPENAI_BASE_URL="+server.URL, "HF_ENDPOINT="+server.URL, "OPENAI_API_KEY=key", "WEBAGENT_MODEL=scripted",
		"WEBAGENT_HOME="+filepath.Join(b.dir, "home"), "TMPDIR="+temp, "GORACE=atexit_sleep_ms=0")
	return b
}

func answer(w http.ResponseWriter, reply, request string) {
	if reply == "401" {
		http.Error(w, `{"error":{"message":"Wrong key"}}`, http.StatusUnauthorized)
		return
	}
	name, arguments, _ := strings.Cut(reply, " ")
	encoded, _ := json.Marshal(nameInBrackets.ReplaceAllStringFunc(arguments, func(match string) string {
		found := regexp.MustCompile(`\[(e\d+)\] \w+ \\"`+regexp.QuoteMeta(match[1:len(match)-1])+`\\"`).FindAllStringSubmatch(request, -1)
		return append([][]string{{"", "missing"}}, found...)[len(found)][1]
	}))
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, `data: {"choices":[{"delta":{"tool_calls":[{"function":{"name":%q,"arguments":%s}}]},"finish_reason":"stop"}],"usage":{"prompt_tokens":1000,"completion_tokens":10}}`+"\n\n", name, encoded)
}

const done = `done {"success":true,"answer":"All done"}`

type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr bytes.Buffer
}

func (b *bench) command(args ...string) *process {
	p := &process{Cmd: exec.CommandContext(b.t.Context(), os.Args[0], args...), t: b.t}
	p.Dir, p.Env, p.Stdout, p.Stderr = b.dir, b.env, &p.stdout, &p.stderr
	return p
}

func (p *process) start() *process {
	if err := p.Start(); err != nil {
		p.t.Fatal(err)
	}
	return p
}

func (p *process) exits(code int) *process {
	p.t.Helper()
	if p.Process == nil {
		p.start()
	}
	if _ = p.Wait(); p.ProcessState.ExitCode() != code {
		p.t.Fatalf("%v: exit code %d, want %d\n%s%s", p.Args[1:], p.ProcessState.ExitCode(), code, &p.stdout, &p.stderr)
	}
	return p
}

func (b *bench) write(name, text string) {
	if err := os.WriteFile(filepath.Join(b.dir, name), []byte(text), 0o600); err != nil {
		b.t.Fatal(err)
	}
}

// holds checks that text has each of parts, and none of those that start with "!".
func holds(t *testing.T, text any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(fmt.Sprint(text), absent) == negated {
			t.Errorf("want %q in\n%s", part, text)
		}
	}
}
