//go:build linux

package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"webagent/internal/testkit/testapi"
	"webagent/internal/testkit/testmodel"
	"webagent/internal/testkit/testsite"
	"webagent/loop"
)

const buyPage = `<p>Bought <b>0</b></p><button onclick="report(location.search.slice(1)); $('b').textContent++">Buy</button>`

func (b *bench) serve(args ...string) *testapi.Process {
	return testapi.Start(b.t, b.command(append([]string{"serve", "--addr", "127.0.0.1:0", "--allow-private"}, args...)...).Cmd)
}

// gatedModel tells of each request for a run's first step, and answers it when it is let go. Its runs buy once.
func (b *bench) gatedModel() (arrived, letGo chan bool) {
	arrived, letGo = make(chan bool, 9), make(chan bool, 9)
	b.env = append(b.env, "OPENAI_BASE_URL="+testmodel.Follow(b.t, func(r *http.Request, step int) {
		if step == 0 {
			arrived <- true
			select {
			case <-letGo:
			case <-r.Context().Done():
			}
		}
	}, `click {"ref":"<Buy>"}`, done))
	return arrived, letGo
}

func TestServeRefusesWhatIsUnsafeOrCannotWork(t *testing.T) {
	b := newBench(t)
	holds(t, &b.command("serve", "--addr", "0.0.0.0:0").exits(2).stderr, "WEBAGENT_TOKEN")
	holds(t, &b.command("worker").exits(2).stderr, "postgres://")
	holds(t, &b.command("worker", "--db", "postgres://kim:planted@127.0.0.1:1/a").exits(3).stderr, "WEBAGENT_KEY")
	b.env = append(b.env, "WEBAGENT_KEY=a key for the tests")
	holds(t, &b.command("worker", "--db", "postgres://kim:planted%@127.0.0.1:x/a").exits(3).stderr, "percent-encode", "!planted")
	b.write("notes.db", strings.Repeat("Not a database. ", 20))
	holds(t, &b.command("serve", "--db", "notes.db").exits(3).stderr, "notes.db", "not a database")
}

func TestSIGTERMDrains(t *testing.T) {
	b := newBench(t)
	site := testsite.Serve(t, buyPage)
	arrived, letGo := b.gatedModel()
	server := b.serve("--concurrency", "1")
	running, queued := server.Submit(testapi.JSON{"task": "Buy.", "url": site.URL + "?a"}), server.Submit(testapi.JSON{"task": "Buy.", "url": site.URL + "?b"})
	<-arrived
	_ = server.Process.Signal(syscall.SIGTERM)
	server.Logs("draining")
	server.Expect(http.StatusServiceUnavailable, "GET /healthz", nil)
	letGo <- true
	holds(t, []any{server.Exit(), site.Reports()}, "[0 [a]]")

	server = b.serve("--drain", "0s")
	server.Ends(running, loop.Succeeded)
	<-arrived
	_ = server.Process.Signal(syscall.SIGTERM)
	holds(t, server.Logs("run ended"), queued, "interrupted", "shut down")
	holds(t, []any{server.Exit(), site.Reports()}, "[0 [a]]")
	if left, _ := os.ReadDir(b.temp); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}

func TestAWorkerThatWasFrozenPastItsLeaseDoesNotAct(t *testing.T) {
	b := newBench(t)
	site := testsite.Serve(t, buyPage)
	arrived, letGo := b.gatedModel()
	b.env = append(b.env, "WEBAGENT_KEY=a key for the tests", "WEBAGENT_DB="+postgres.Database(t))
	server, frozen := b.serve("--concurrency", "0", "--lease", "8s"), b.serve("--lease", "8s")
	id := server.Submit(testapi.JSON{"task": "Buy.", "url": site.URL + "?a"})
	<-arrived
	_ = frozen.Process.Signal(syscall.SIGSTOP)
	letGo <- true
	server.Ends(id, loop.Interrupted)
	_ = frozen.Process.Signal(syscall.SIGCONT)
	frozen.Logs("end was not stored")
	holds(t, site.Reports(), "[]")
}

func TestADeadChromeIsReplaced(t *testing.T) {
	b := newBench(t)
	site := testsite.Serve(t, buyPage)
	arrived, letGo := b.gatedModel()
	server := b.serve()
	id := server.Submit(testapi.JSON{"task": "Buy.", "url": site.URL + "?a", "retries": 1})
	<-arrived
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		stat, _ := os.ReadFile(path)
		command, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		if len(fields) > 1 && fields[1] == strconv.Itoa(server.Process.Pid) && strings.Contains(string(command), "--remote-debugging-pipe") {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			_ = syscall.Kill(-pid, syscall.SIGKILL)
		}
	}
	letGo <- true
	letGo <- true
	holds(t, []any{server.Ends(id, loop.Succeeded).Attempts, site.Reports()}, "[2 [a]]")
}

func TestARunIsTracedUnderItsCallersSpan(t *testing.T) {
	b, site := newBench(t, done), testsite.Serve(t, buyPage)
	received := b.receiveSpans()
	server := b.serve()
	run := server.Expect(http.StatusCreated, "POST /v1/runs?wait=60", testapi.JSON{"task": "Look.", "url": site.URL}, "Traceparent", traceparent)
	_ = server.Process.Signal(syscall.SIGTERM)
	server.Exit()
	holds(t, run, callersTrace)
	holds(t, received(callersTrace), callersSpan+" > invoke_agent webagent > step > chat scripted")
}
