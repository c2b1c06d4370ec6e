package testsite

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Django serves a fresh admin site to a test in a top-level package, and returns its address. scripts/frontends installs it.
func Django(t testing.TB) string {
	server := exec.CommandContext(t.Context(), "../.tools/django/bin/python", "../testdata/frontends/admin_site.py", filepath.Join(t.TempDir(), "db"))
	var log strings.Builder
	server.Stderr = &log
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	address, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("Django did not start: %v\n%s", server.Wait(), &log)
	}
	t.Cleanup(func() { _ = server.Wait() })
	return strings.TrimSpace(address)
}
