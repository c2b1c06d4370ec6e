package evals

import (
	"context"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"webagent/agent"
	"webagent/loop"
)

func needPython(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs Unix")
	}
	if _, err := exec.LookPath("python3"); err != nil {
		t.Fatal(err)
	}
}

// loadWithCommands reads a suite in which DATA stands for the folder of the test's programs.
func loadWithCommands(t *testing.T, text string) *Suite {
	needPython(t)
	folder, _ := filepath.Abs("testdata/commands")
	suite, err := load(t, strings.ReplaceAll(text, "DATA", folder))
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

func faultsOf(t *testing.T, suite *Suite) map[string]error {
	faults := map[string]error{}
	suite.Prove(t.Context(), withChrome(t), func(task string, fault error) { faults[task] = fault })
	return faults
}

const countingSite = `site: {command: [python3, "DATA/server.py", "${port}"], ready: /health, state: /state}` + "\n"

func TestAGraderPassesFailsOrCouldNotRun(t *testing.T) {
	faults := faultsOf(t, loadWithCommands(t, `site: demo
tasks:
  - {name: passes, task: a, command: [echo, '{"passed": true}']}
  - {name: fails, task: a, command: [echo, '{"passed": false, "reason": "seed ${seed}; $HOME"}'], reference: {}}
  - {name: crashes, task: a, command: [python3, -c, 'print("{\"passed\": false}"); {}["order"]']}
  - {name: mute, task: a, command: [echo, '{"result": true}']}
  - {name: slow, task: a, command: {run: [python3, -c, 'import signal; signal.pause()'], timeout: 50ms}}
  - {name: missing, task: a, command: python3 check.py}
`))
	for task, want := range map[string][]string{
		"passes":  {"its graders pass when nothing is done"},
		"fails":   {"its graders fail after its reference: seed 1; $HOME"},
		"crashes": {"suite.yaml:5: the grader could not run (exit status 1)", "KeyError: 'order'"},
		"mute":    {"suite.yaml:6: the grader gave no verdict", "result"},
		"slow":    {"the grader took over 50ms"},
		"missing": {"suite.yaml:8", "write it as a list"},
	} {
		holds(t, faults[task], want...)
	}
}

func TestEachEpisodeHasItsOwnServer(t *testing.T) {
	const task = `task: a, command: [python3, "DATA/grader.py"], reference: {steps: [click: Save, click: Export], answer: Total 7}}`
	faults := faultsOf(t, loadWithCommands(t, countingSite+`tasks:
  - {name: first, `+task+`
  - {name: second, `+task+`
  - {name: ends, task: a, js: a, site: {command: [python3, -c, 'raise SystemExit("no database")']}}
  - {name: deaf, task: a, js: a, site: {command: {run: [python3, -c, 'import signal; signal.pause()'], timeout: 50ms}}}
`))
	holds(t, fmt.Sprint(faults["first"], faults["second"]), "<nil> <nil>")
	holds(t, faults["ends"], "suite.yaml:5: the site's server ended", "no database")
	holds(t, faults["deaf"], "not ready in 50ms", "${port}")
}

// begin opens an episode of a task. The caller closes it.
func begin(t *testing.T, r *runner, task *suiteTask, running *runningSite) *episodePage {
	t.Helper()
	if running == nil {
		running, _ = task.Site.open(&r.turns)
	}
	s, err := r.openEpisodePage(t.Context(), task, 1, running, agent.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAServerEndsWithItsChildrenAndItsCrashIsAnError(t *testing.T) {
	task := loadWithCommands(t, countingSite+"tasks: [{name: a, task: a, js: 'false'}]").tasks[0]
	r := &runner{Options: withChrome(t)}
	first := begin(t, r, task, nil)
	address := first.site.base.Host
	first.close()
	// A killed child closes its files a moment after its parent does.
	for deadline := time.Now().Add(10 * time.Second); ; runtime.Gosched() {
		if listener, err := net.Listen("tcp", address); err == nil {
			_ = listener.Close()
			break
		} else if time.Now().After(deadline) {
			t.Fatalf("the port is still held: %v", err)
		}
	}

	second := begin(t, r, task, first.site)
	defer second.close()
	holds(t, second.site.base.Host, address)
	_, _ = second.site.request(t.Context(), "GET", "/crash")
	<-second.site.server.process.Exited()
	_, err := second.grade(t.Context(), loop.Result{})
	holds(t, err, "ended before the episode did", "out of memory")
}

func TestACommandGetsOnlyTheVariablesThatItAsksFor(t *testing.T) {
	needPython(t)
	t.Setenv("OPENAI_API_KEY", "secret")
	t.Setenv("WEBAGENT_TOKEN", "secret")
	t.Setenv("SHOP_DB", "mine")
	c := &command{Run: []string{"env"}, Env: []string{"SHOP_DB", "UNSET", "BASE=${url}/${seed}"}}
	printed, err := c.output(context.Background(), episodeFacts{url: "http://a", seed: 4, clock: calendar{Clock: "2026-03-07"}.moment()}, nil)
	holds(t, fmt.Sprint(printed, err), "SHOP_DB=mine", "BASE=http://a/4", "WEBAGENT_CLOCK=2026-03-07T00:00:00Z", "PATH=", "!secret", "!UNSET")
}

func TestAClockIsReadInItsZone(t *testing.T) {
	for written, want := range map[calendar]string{
		{"2026-03-07", ""}:                       "2026-03-07T00:00:00Z",
		{" 2026-03-07 23:30", "Europe/Oslo"}:     "2026-03-07T23:30:00+01:00",
		{"2026-03-07T23:30:00Z", "Europe/Oslo"}:  "2026-03-08T00:30:00+01:00",
		{"2026-03-07t23:30:00.250-08:00", "UTC"}: "2026-03-08T07:30:00Z",
	} {
		holds(t, written.moment().Format(time.RFC3339), want)
	}
}
