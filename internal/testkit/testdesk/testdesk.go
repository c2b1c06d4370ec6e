// Package testdesk gives a test a screen with a mouse and a keyboard, so that input reaches Chrome as a person's does.
package testdesk

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// Desk is an X server with no window manager.
type Desk struct {
	// Display is the value for DISPLAY.
	Display string

	t testing.TB
}

// Open starts Xvfb until the test ends.
func Open(t testing.TB) *Desk {
	t.Helper()
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x1100x24", "-nolisten", "tcp", "-noreset")
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatalf("this test needs Xvfb and xdotool, which scripts/test installs: %v", err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb did not start: %v", err)
	}
	return &Desk{":" + strings.TrimSpace(number), t}
}

// Do runs commands of xdotool, such as "mousemove 10 20 click 1", and returns what they print. texts follow them as they are.
func (d *Desk) Do(commands string, texts ...string) string {
	d.t.Helper()
	tool := exec.Command("xdotool", append(strings.Fields(commands), texts...)...)
	tool.Env = append(os.Environ(), "DISPLAY="+d.Display, "LC_ALL=C.UTF-8")
	out, err := tool.CombinedOutput()
	if err != nil {
		d.t.Fatalf("xdotool %s: %v: %s", commands, err, out)
	}
	return strings.TrimSpace(string(out))
}
