//go:build linux

package main

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"webagent/internal/testkit/testapi"
	"webagent/internal/testkit/testdisk"
	"webagent/internal/testkit/testmodel"
	"webagent/internal/testkit/testpg"
	"webagent/internal/testkit/testsite"
	"webagent/loop"
)

// TestFaults kills workers and a server, crashes the database, fills its disk and takes the model away, under runs that each buy once.
// FAULT_RUNS sets their number.
func TestFaults(t *testing.T) {
	b := newBench(t)
	count, _ := strconv.Atoi(cmp.Or(os.Getenv("FAULT_RUNS"), "20"))
	disk, noDisk := testdisk.Mount(t, 200)
	database := &testpg.Server{Durable: true, Parent: disk.Folder}
	t.Cleanup(database.Close)
	site := testsite.Serve(t, buyPage)
	// A fault is due at each of the first seven tenths of the way. The run that gets there waits, having bought and not yet reported.
	var bought atomic.Int64
	due, struck := make(chan bool), make(chan bool)
	model, _ := url.Parse(testmodel.Follow(t, func(_ *http.Request, step int) {
		if step != 1 {
			return
		}
		if n, gap := int(bought.Add(1)), count/10; n%gap == 0 && n/gap <= 7 {
			due <- true
			<-struck
		}
	}, `click {"ref":"<Buy>"}`, done))
	var down atomic.Bool
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		httputil.NewSingleHostReverseProxy(model).ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	b.env = append(b.env, "WEBAGENT_KEY=a key for the tests", "WEBAGENT_DB="+database.Database(t), "OPENAI_BASE_URL="+front.URL)
	const lease = "12s"
	serve := func() *testapi.Process { return b.serve("--concurrency", "0", "--lease", lease) }
	work := func() *testapi.Process {
		return testapi.Start(t, b.command("worker", "--allow-private", "--concurrency", strconv.Itoa(min(3, count/20)), "--lease", lease).Cmd)
	}
	servers := []*testapi.Process{serve(), serve()}
	sessions := []string{servers[0].Session(), servers[1].Session()}
	var ids []string
	for i := range count {
		task := testapi.JSON{"task": "Buy one.", "url": fmt.Sprint(site.URL, "?", i), "screenshots": "none"}
		if i%4 == 0 {
			task["session_id"] = sessions[i/4%2]
		}
		ids = append(ids, servers[i%2].Submit(task))
	}
	workers := []*testapi.Process{work(), work(), work()}
	replace := func(i int) { workers[i].Kill(); workers[i] = work() }
	restart := func() {
		if err := cmp.Or(database.Crash(), database.Start()); err != nil {
			t.Error(err)
		}
	}
	for _, fault := range []func(){
		func() { replace(0) },
		restart,
		func() { servers[0].Kill(); servers[0] = serve() },
		func() { replace(0); replace(1); replace(2) },
		func() { workers[1].Kill(); restart(); workers[1] = work() },
		func() {
			// It lasts until each run that was under way, but the one that waits here, has used up its retries.
			down.Store(true)
			for awaitStatus(t, servers[1], "GET /readyz", http.StatusServiceUnavailable); ; time.Sleep(time.Second) {
				if reply, _ := servers[1].Try("GET /v1/runs?status=running", nil); reply.Status == http.StatusOK && strings.Count(reply.Body, `"status":"running"`) <= 1 {
					break
				}
			}
			down.Store(false)
		},
		func() {
			if noDisk != nil {
				t.Log("the disk is not filled:", noDisk)
				return
			}
			free := disk.Fill()
			for servers[1].TryUpload("a.txt", rand.Text()+strings.Repeat(rand.Text(), 1<<15)).Status == http.StatusCreated {
				continue
			}
			// Only some writes need a new page, so it stays full for longer than a lease.
			time.Sleep(15 * time.Second)
			free()
			_ = database.Crash() // It has stopped by itself if its log met the full disk.
			if err := database.Start(); err != nil {
				t.Error(err)
			}
		},
	} {
		<-due
		fault()
		struck <- true
	}

	statuses, latest := map[loop.Status]int{}, map[string]testapi.Run{}
	for i, id := range ids {
		var run testapi.Run
		for run.ID == "" || !run.Status.Ended() {
			if reply, _ := servers[i%2].Try("GET /v1/runs/"+id+"?wait=60", nil); reply.Status != http.StatusServiceUnavailable {
				run = testapi.Decode[testapi.Run](t, reply)
			}
		}
		statuses[run.Status]++
		var actions, ends int
		for _, e := range servers[i%2].Events(id, 0) {
			if e.Kind == loop.RunEnded {
				ends++
			} else if e.Tool != nil && e.Tool.Name == "click" && e.Tool.State == loop.ToolRunning {
				actions++
			}
		}
		purchases := len(slices.DeleteFunc(site.Reports(), func(report string) bool { return report != strconv.Itoa(i) }))
		// Only a run that had begun to act may fail for want of the model.
		sound := (run.Status == loop.Succeeded && purchases == 1) || (run.Status == loop.Errored && run.Steps > 0 && purchases == 1) || (run.Status == loop.Interrupted && purchases <= actions)
		if !sound || actions > 1 || ends != 1 || run.Attempts != 1 {
			t.Errorf("run %d: %s (%s) after %d attempts, with %d purchases, %d on record, and %d ends", i, run.Status, run.Reason, run.Attempts, purchases, actions, ends)
		}
		if before := latest[run.SessionID]; run.SessionID != "" && run.StartedAt.Before(before.EndedAt) {
			t.Errorf("run %d began before the one before it in its session had ended", i)
		}
		latest[run.SessionID] = run
	}
	t.Logf("%d runs: %v; %d purchases", count, statuses, len(site.Reports()))
	if statuses[loop.Interrupted] == 0 || statuses[loop.Succeeded] == 0 {
		t.Error("the faults hit no run, or every run")
	}
}
