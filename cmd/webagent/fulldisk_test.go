//go:build linux

package main

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"webagent/internal/testkit/testapi"
	"webagent/internal/testkit/testdisk"
	"webagent/loop"
)

// awaitStatus polls, since readiness has no signal.
func awaitStatus(t *testing.T, server *testapi.Process, route string, status int) string {
	t.Helper()
	var reply testapi.Reply
	for limit := time.Now().Add(2 * time.Minute); time.Now().Before(limit); time.Sleep(100 * time.Millisecond) {
		reply, _ = server.Try(route, nil)
		if reply.Status == status {
			return reply.Body
		}
	}
	t.Fatalf("%s still gives %d %s, and not %d", route, reply.Status, reply.Body, status)
	return ""
}

func TestOnAFullDiskDeletingWorksAndMakesRoom(t *testing.T) {
	b := newBench(t, done, done)
	disk, err := testdisk.Mount(t, 64)
	if err != nil {
		t.Skip(err)
	}
	args := []string{"--db", filepath.Join(disk.Folder, "runs.db")}
	server := b.serve(args...)
	run := server.Ends(server.Submit(testapi.JSON{"task": "Look."}), loop.Succeeded).ID
	big := strings.Repeat("x", 10<<20)
	uploads := []string{server.Upload(http.StatusCreated, "a.txt", big).ID, server.Upload(http.StatusCreated, "b.txt", big).ID}

	// Something else fills the disk, and goes on to take the reserve too.
	disk.Fill()
	server.Upload(http.StatusServiceUnavailable, "c.txt", big+big+big)
	disk.Fill()
	server.Expect(http.StatusOK, "GET /healthz", nil)
	server.Expect(http.StatusNoContent, "DELETE /v1/runs/"+run, nil)
	server.Kill()
	server = b.serve(args...)
	for _, id := range uploads {
		server.Expect(http.StatusNoContent, "DELETE /v1/files/"+id, nil)
	}
	awaitStatus(t, server, "GET /readyz", http.StatusOK)
	server.Ends(server.Submit(testapi.JSON{"task": "Look."}), loop.Succeeded)
}

func TestAServiceThatFillsItsOwnDiskIsNotReady(t *testing.T) {
	b := newBench(t)
	disk, err := testdisk.Mount(t, 40)
	if err != nil {
		t.Skip(err)
	}
	server := b.serve("--db", filepath.Join(disk.Folder, "runs.db"))
	awaitStatus(t, server, "GET /readyz", http.StatusOK)
	var uploads []string
	for {
		reply := server.TryUpload("a.txt", strings.Repeat("x", 1<<20))
		if reply.Status != http.StatusCreated {
			holds(t, reply.Body, "503", "disk is full")
			break
		}
		uploads = append(uploads, testapi.Decode[testapi.Stored](t, reply).ID)
	}
	holds(t, awaitStatus(t, server, "GET /readyz", http.StatusServiceUnavailable), "disk is full")
	server.Expect(http.StatusServiceUnavailable, "POST /v1/runs", testapi.JSON{"task": "Look."})
	for _, id := range uploads {
		server.Expect(http.StatusNoContent, "DELETE /v1/files/"+id, nil)
	}
	awaitStatus(t, server, "GET /readyz", http.StatusOK)
	server.Upload(http.StatusCreated, "a.txt", strings.Repeat("x", 10<<20))
}
