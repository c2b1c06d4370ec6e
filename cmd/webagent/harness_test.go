package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"webagent/internal/testkit/testchrome"

	"webagent/internal/testkit/testmodel"
	"webagent/internal/testkit/testpg"
	"webagent/internal/testkit/testsite"
)

// The test binary stands in for webagent when it is started with this variable.
const asProgram = "WEBAGENT_TEST_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		os.Exit(execute())
	}
	code := m.Run()
	postgres.Close()
	os.Exit(code)
}

var postgres testpg.Server

// bench is a folder to run the program in, with a model server that follows a script.
type bench struct {
	t         *testing.T
	dir, temp string
	env       []string
	asked     chan string // Each request's body.
}

// newBench takes the replies of testmodel.Serve.
func newBench(t *testing.T, replies ...string) *bench {
	testchrome.Need(t)
	t.Parallel()
	temp := t.TempDir()
	server := testmodel.Serve(t, replies...)
	b := &bench{t: t, dir: t.TempDir(), temp: temp, asked: server.Asked}
	b.env = append(os.Environ(), asProgram+"=1", "OPENAI_BASE_URL="+server.URL, "HF_ENDPOINT="+server.URL, "OPENAI_API_KEY=key", "WEBAGENT_MODEL=scripted",
		"WEBAGENT_HOME="+filepath.Join(b.dir, "home"), "TMPDIR="+temp, "GORACE=atexit_sleep_ms=0")
	return b
}

const done = testmodel.Done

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
	_ = p.Wait()
	if p.ProcessState.ExitCode() != code {
		p.t.Fatalf("%v: exit code %d, want %d\n%s%s", p.Args[1:], p.ProcessState.ExitCode(), code, &p.stdout, &p.stderr)
	}
	return p
}

func (b *bench) write(name, text string) {
	if err := os.WriteFile(filepath.Join(b.dir, name), []byte(text), 0o600); err != nil {
		b.t.Fatal(err)
	}
}

var holds = testsite.Holds
