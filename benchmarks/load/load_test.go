//go:build load && linux

// Package load measures webagent serve. scripts/bench-load runs it.
package load

import (
	"database/sql"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"webagent/api"
	"webagent/internal/sites/demosite"
	"webagent/internal/testkit/testapi"
	"webagent/internal/testkit/testmodel"
	"webagent/internal/testkit/testpg"
	"webagent/loop"
)

// The task searches the demo shop, opens a product and reports.
var script = []string{`type {"ref":"<Search products>","text":"mug","submit":true}`, `click {"ref":"<Blue mug>"}`, testmodel.Done}

type rig struct {
	t        *testing.T
	db, home string
	task     testapi.JSON
	model    string
	// hold, if set, is called in place of the last reply's second of thought.
	hold atomic.Pointer[func()]
}

func onBoth(t *testing.T, measure func(*rig)) {
	postgres := &testpg.Server{Durable: true}
	defer postgres.Close()
	for _, name := range []string{"SQLite", "PostgreSQL"} {
		t.Run(name, func(t *testing.T) {
			shop := httptest.NewServer(demosite.New())
			defer shop.Close()
			r := &rig{t: t, home: t.TempDir(), task: testapi.JSON{"task": "Open the blue mug.", "url": shop.URL}}
			r.db = filepath.Join(r.home, "runs.db")
			if name == "PostgreSQL" {
				r.db = postgres.Database(t)
			}
			r.model = testmodel.Follow(t, func(_ *http.Request, step int) {
				if hold := r.hold.Load(); hold != nil && step == len(script)-1 {
					(*hold)()
				}
				time.Sleep(time.Second)
			}, script...)
			measure(r)
		})
	}
}

const current = "../../bin/webagent"

func (r *rig) serve(concurrency int) *testapi.Process { return r.serveWith(current, concurrency) }

func (r *rig) serveWith(program string, concurrency int) *testapi.Process {
	cmd := exec.Command(program, "serve", "--addr", "127.0.0.1:0", "--allow-private", "--db", r.db, "--concurrency", strconv.Itoa(concurrency), "--model", "scripted")
	cmd.Env = append(os.Environ(), "OPENAI_BASE_URL="+r.model, "WEBAGENT_HOME="+r.home, "WEBAGENT_KEY=a key for the benchmark", "WEBAGENT_TOKEN=")
	return testapi.Start(r.t, cmd)
}

func (r *rig) submit(server *testapi.Process, count int) (ids []string) {
	for range count {
		ids = append(ids, server.Submit(r.task))
	}
	return ids
}

var proportional = regexp.MustCompile(`(?m)^Pss:\s+(\d+)`)

// megabytes is a process's proportional set size, which counts each shared page once over all that share it.
func megabytes(pid string, withDescendants bool) (total float64) {
	text, _ := os.ReadFile("/proc/" + pid + "/smaps_rollup")
	if match := proportional.FindSubmatch(text); match != nil {
		kib, _ := strconv.Atoi(string(match[1]))
		total = float64(kib) * 1024 / 1e6
	}
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		text, _ := os.ReadFile(path)
		if fields := strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:])); withDescendants && len(fields) > 1 && fields[1] == pid {
			total += megabytes(filepath.Base(filepath.Dir(path)), true)
		}
	}
	return total
}

// memory measures a server with one run open, and with twenty.
func (r *rig) memory(server *testapi.Process) string {
	used := map[int]float64{}
	defer r.hold.Store(nil)
	for _, count := range []int{1, 20} {
		var arrived, measured sync.WaitGroup
		arrived.Add(count)
		measured.Add(1)
		r.hold.Store(new(func() { arrived.Done(); measured.Wait() }))
		ids := r.submit(server, count)
		arrived.Wait()
		time.Sleep(3 * time.Second) // The last screenshots are taken.
		used[count] = megabytes(strconv.Itoa(server.Process.Pid), true)
		measured.Done()
		for _, id := range ids {
			server.Ends(id, loop.Succeeded)
		}
	}
	return fmt.Sprintf("1 run: %.0f MB; 20 at once: %.0f MB; each further run: %.0f MB", used[1], used[20], (used[20]-used[1])/19)
}

func TestMemoryOfARun(t *testing.T) {
	onBoth(t, func(r *rig) { r.t.Log(r.memory(r.serve(20))) })
}

// TestBesideARelease lets this build and the program in RELEASE take turns, so that a slow spell of the machine hits both.
func TestBesideARelease(t *testing.T) {
	const rounds, count = 3, 100
	onBoth(t, func(r *rig) {
		if r.db != filepath.Join(r.home, "runs.db") {
			r.t.Skip("the database is not what limits the rate")
		}
		for round := range rounds {
			for i, program := range []string{os.Getenv("RELEASE"), current} {
				r.db = filepath.Join(r.home, fmt.Sprintf("runs-%d-%d.db", round, i))
				server := r.serveWith(program, 20)
				memory, began := r.memory(server), time.Now()
				for _, id := range r.submit(server, count) {
					server.Ends(id, loop.Succeeded)
				}
				r.t.Logf("%s: %.0f runs a minute; %s", program, count/time.Since(began).Minutes(), memory)
				server.Kill()
			}
		}
	})
}

func TestThroughput(t *testing.T) {
	count, _ := strconv.Atoi(os.Getenv("RUNS"))
	onBoth(t, func(r *rig) {
		if shots := os.Getenv("SCREENSHOTS"); shots != "" {
			r.task["screenshots"] = shots
		}
		server, began := r.serve(20), time.Now()
		for i, id := range r.submit(server, max(count, 20)) {
			if run := server.Ends(id, loop.Succeeded); !strings.HasSuffix(run.FinalURL, "/blue-mug") {
				r.t.Fatalf("a run ended at %s", run.FinalURL)
			}
			if (i+1)%100 == 0 {
				pid := strconv.Itoa(server.Process.Pid)
				r.t.Logf("%4d runs: %.0f a minute; server %.0f MB, with Chrome %.0f MB", i+1, float64(i+1)/time.Since(began).Minutes(), megabytes(pid, false), megabytes(pid, true))
			}
		}
	})
}

func TestQueue(t *testing.T) {
	const count, clients = 10_000, 8
	onBoth(t, func(r *rig) {
		server, began := r.serve(0), time.Now()
		accepted := make([][]string, clients)
		var submitting sync.WaitGroup
		for i := range accepted {
			submitting.Go(func() { accepted[i] = r.submit(server, count/clients) })
		}
		submitting.Wait()
		took := time.Since(began)
		server.Kill()
		server = r.serve(0)
		for _, id := range slices.Concat(accepted...) {
			if run := testapi.Decode[testapi.Run](r.t, server.Expect(200, "GET /v1/runs/"+id, nil)); run.Status != loop.Queued {
				r.t.Fatalf("%s is %s", id, run.Status)
			}
		}
		var jobs int
		if err := r.open().QueryRow("SELECT count(*) FROM runs JOIN river_job ON river_job.id = job WHERE state = 'available'").Scan(&jobs); err != nil || jobs != count {
			r.t.Fatalf("%d have a job: %v", jobs, err)
		}
		r.t.Logf("%d runs accepted in %.1f s; after SIGKILL all are queued, each with its job", count, took.Seconds())
	})
}

func (r *rig) open() *sql.DB {
	driver := "sqlite"
	if (api.Database{Address: r.db}).IsShared() {
		driver = "pgx"
	}
	db, _ := sql.Open(driver, r.db)
	r.t.Cleanup(func() { _ = db.Close() })
	return db
}

// fill copies a finished run and its events until there are 100,000.
func (r *rig) fill(original string) {
	db := r.open()
	for _, query := range []string{
		`INSERT INTO runs (id, status, created_at, ended_at, search, record)
		 WITH RECURSIVE copies(n) AS (SELECT 100001 UNION ALL SELECT n + 1 FROM copies WHERE n < 199999)
		 SELECT 'copy_' || n, status, created_at, ended_at, search, record FROM copies, runs WHERE id = $1`,
		`INSERT INTO events (run_id, id, body) SELECT runs.id, events.id, body FROM runs, events WHERE runs.id <> $1 AND run_id = $1 ORDER BY 1, 2`,
	} {
		if _, err := db.Exec(query, original); err != nil {
			r.t.Fatal(err)
		}
	}
	syscall.Sync()
}

func TestLatency(t *testing.T) {
	onBoth(t, func(r *rig) {
		server := r.serve(1)
		finished := server.Ends(server.Submit(r.task), loop.Succeeded).ID
		server.Kill()
		r.fill(finished)
		server = r.serve(0)
		var ids []string
		for _, each := range []struct {
			name string
			call func(i int)
		}{
			{"submit", func(int) { ids = append(ids, server.Submit(r.task)) }},
			{"read", func(i int) { server.Expect(200, "GET /v1/runs/"+ids[i], nil) }},
			{"events", func(int) { server.Expect(200, "GET /v1/runs/"+finished+"/events", nil) }},
			{"list 50", func(i int) { server.Expect(200, fmt.Sprint("GET /v1/runs?status=succeeded&cursor=", 100+i*199), nil) }},
		} {
			times := make([]time.Duration, 500)
			for i := range times {
				began := time.Now()
				each.call(i)
				times[i] = time.Since(began).Round(100 * time.Microsecond)
			}
			slices.Sort(times)
			r.t.Logf("%s: median %s, 99th percentile %s", each.name, times[250], times[495])
		}
	})
}
