//go:build soak && linux

package loop

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"webagent/browser"
	"webagent/model"
)

const soakRuns = 200

// descendants maps each process below this one to its command line.
func descendants() map[int]string {
	parents, found := map[int]int{}, map[int]string{}
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		stat, _ := os.ReadFile(path)
		if fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])); len(fields) > 1 && fields[0] != "Z" {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			parents[pid], _ = strconv.Atoi(fields[1])
		}
	}
	for pid := range parents {
		for above := parents[pid]; above > 1; above = parents[above] {
			if above == os.Getpid() {
				line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
				found[pid] = string(line)
			}
		}
	}
	return found
}

func killTabs() {
	for pid, line := range descendants() {
		if strings.Contains(line, "--type=renderer") && !strings.Contains(line, "--top-chrome-webui") {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}

type footprint struct {
	goroutines, folders, heapKiB int
	processes                    map[string]int
}

var processKind = regexp.MustCompile(`--(utility-sub-type|type)=[\w.-]+`)

// processes counts them by kind.
func processes() map[string]int {
	counts := map[string]int{}
	for _, line := range descendants() {
		counts[strings.Join(processKind.FindAllString(line, -1), " ")]++
	}
	return counts
}

// browsers counts the one that all tests share, and the soak's own.
const browsers = 2

// outgrew lets each Chrome keep one of each service that it starts on first need.
func (f footprint) outgrew(start footprint) bool {
	for kind, count := range f.processes {
		if count > start.processes[kind] && (count > browsers || !strings.Contains(kind, "utility")) {
			return true
		}
	}
	return f.goroutines > start.goroutines || f.folders != start.folders || f.heapKiB >= start.heapKiB+2048
}

func measure(temp string) footprint {
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&memory)
	folders, _ := filepath.Glob(temp + "/webagent-*/downloads-*")
	return footprint{runtime.NumGoroutine(), len(folders), int(memory.HeapAlloc >> 10), processes()}
}

// soakRun is one run with faults at random points. It returns the statuses that its events reported.
func soakRun(t *testing.T, b *browser.Browser, seed uint64) (ends []Status) {
	random := rand.New(rand.NewPCG(seed, 1))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	soon := func(fault func()) reply {
		delay := time.Duration(random.IntN(80)) * time.Millisecond
		return func(a asked) (model.Reply, error) {
			timer := time.AfterFunc(delay, fault)
			t.Cleanup(func() { timer.Stop() })
			return calls(`click {"ref":"<More>"}`, `wait {"seconds":0.1}`)(a)
		}
	}
	cutOff := func(a asked) (model.Reply, error) {
		made, _ := click("More")(a)
		return made, &model.Error{Cause: model.Transient}
	}
	var replies []reply
	for range 60 {
		choices := []reply{click("More"), click("More"), click("Dead"), calls(`navigate {"url":"/"}`), calls("read", `find {"text":"Guests"}`), click("Popup"), click("Alert"),
			calls("tap"), talks("Hm"), fails(model.Transient), fails(model.Transient), cutOff, soon(killTabs), soon(killTabs), done}
		if random.IntN(3) == 0 {
			choices = append(choices, soon(cancel), soon(cancel), fails(model.Rejected), fails(model.Overflow), calls(`done {"success":false}`))
		}
		replies = append(replies, choices[random.IntN(len(choices))])
	}
	page, err := b.NewPage(t.Context(), browser.PageOptions{Downloads: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	r := newRig(t, stepper+`<button onclick="window.open('/')">Popup</button><button onclick="alert(1)">Alert</button>`, Config{Page: page, Settings: Settings{MaxSteps: 8}}, replies...)
	result, _ := r.Run(ctx, r.task())
	if result.Status == Errored && !strings.Contains(result.Reason, "it broke") && !strings.Contains(result.Reason, "context") && !strings.Contains(result.Reason, "retries") {
		t.Errorf("a fault that the model could recover from ended the run: %s", result.Reason)
	}
	r.Close()
	for event := range r.listener.Events() {
		if event.Kind == RunEnded {
			ends = append(ends, event.Result.Status)
		}
	}
	return ends
}

func TestSoak(t *testing.T) {
	temp, _ := os.MkdirTemp("", "soak")
	defer os.RemoveAll(temp)
	t.Setenv("TMPDIR", temp)
	b, err := browser.Launch(t.Context(), browser.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	var start footprint
	statuses := map[Status]int{}
	const warmUps = 5
	for seed := range uint64(warmUps + soakRuns) {
		if seed == warmUps {
			clear(statuses)
			start = measure(temp)
		}
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			ends := soakRun(t, b, seed)
			if len(ends) != 1 || !slices.ContainsFunc(ends, Status.Ended) {
				t.Fatalf("it ended as %v", ends)
			}
			statuses[ends[0]]++
		})
	}
	var end footprint
	back := func() bool {
		end = measure(temp)
		return !end.outgrew(start)
	}
	for deadline := time.Now().Add(20 * time.Second); !back() && time.Now().Before(deadline); {
		<-time.After(200 * time.Millisecond) // Chrome ends its processes in its own time.
	}
	t.Logf("%v\nstart %+v\nend   %+v", statuses, start, end)
	if !back() {
		t.Error("something was left behind")
	}
}
