// Package child runs helper programs that must not outlive this process.
package child

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// Process is a running program together with the processes it starts.
type Process struct {
	cmd     *exec.Cmd
	scratch string
	output  tail
	exited  chan struct{}
	release func()
	stop    sync.Once
}

// Start runs cmd. The folder scratch, if one is named, is removed when the program is stopped.
// Except on Windows, both also go away when this process is killed.
func Start(cmd *exec.Cmd, scratch string) (*Process, error) {
	p := &Process{cmd: cmd, scratch: scratch, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = cmp.Or[io.Writer](cmd.Stdout, &p.output), &p.output
	cmd.WaitDelay = 100 * time.Millisecond // Grandchildren may hold the output pipe open.
	isolate(cmd)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait()
		close(p.exited)
	}()
	var err error
	if p.release, err = watch(cmd.Process.Pid, scratch); err != nil {
		kill(cmd.Process)
		return nil, err
	}
	return p, nil
}

// Exited is closed once the program has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Output returns the end of what the program printed, less what went to a Stdout that cmd came with.
func (p *Process) Output() string { return p.output.String() }

// Stop kills the program and its children, and removes its scratch folder.
func (p *Process) Stop() {
	p.stop.Do(func() {
		kill(p.cmd.Process)
		<-p.exited
		// A child that is still dying can write a file while the folder is being removed.
		for tries := 0; os.RemoveAll(p.scratch) != nil && tries < 50; tries++ {
			time.Sleep(20 * time.Millisecond)
		}
		p.release()
	})
}

// Environment returns this process's variables whose names start with one of prefixes.
// Children get nothing else, so that API keys and secrets stay here.
func Environment(prefixes ...string) []string {
	kept := []string{}
	for _, entry := range os.Environ() {
		for _, prefix := range prefixes {
			if strings.HasPrefix(strings.ToUpper(entry), prefix) {
				kept = append(kept, entry)
				break
			}
		}
	}
	return kept
}

// tailBytes has room for a stack trace after the line that says what went wrong.
const tailBytes = 32 << 10

type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(b []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, b...)
	t.data = t.data[max(0, len(t.data)-tailBytes):]
	return len(b), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.data))
}
