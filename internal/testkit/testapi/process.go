package testapi

import (
	"bufio"
	"encoding/json"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

// Process is a running serve or worker.
type Process struct {
	Client
	*exec.Cmd

	mu      sync.Mutex
	changed sync.Cond
	lines   []string
	exited  bool
}

// Start runs the command until the test ends, and returns once it listens or takes runs.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{Client: Client{T: t}, Cmd: cmd}
	p.changed.L, cmd.Stderr = &p.mu, nil
	log, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		for lines := bufio.NewScanner(log); lines.Scan(); {
			p.update(func() { p.lines = append(p.lines, lines.Text()) })
		}
		_ = cmd.Wait()
		p.update(func() { p.exited = true })
	}()
	t.Cleanup(p.Kill)
	ready := `"msg":"taking runs"`
	if cmd.Args[1] == "serve" {
		ready = `"msg":"listening"`
	}
	var said struct{ URL string }
	_ = json.Unmarshal([]byte(p.Logs(ready)), &said)
	p.URL = said.URL
	return p
}

func (p *Process) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	p.changed.Broadcast()
}

// Logs waits for a line that holds text, and returns it.
func (p *Process) Logs(text string) string {
	p.T.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := 0; ; i++ {
		for i == len(p.lines) && !p.exited {
			p.changed.Wait()
		}
		if i == len(p.lines) {
			p.T.Fatalf("it exited without logging %s:\n%s", text, strings.Join(p.lines, "\n"))
		}
		if strings.Contains(p.lines[i], text) {
			return p.lines[i]
		}
	}
}

// Log returns all that it has logged.
func (p *Process) Log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return strings.Join(p.lines, "\n")
}

// Exit waits for its end, and returns its exit code.
func (p *Process) Exit() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	for !p.exited {
		p.changed.Wait()
	}
	return p.ProcessState.ExitCode()
}

// Kill ends it with no chance to clean up.
func (p *Process) Kill() {
	_ = p.Process.Kill()
	p.Exit()
}
