//go:build !windows

package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"webagent/internal/testkit/testsite"
	"webagent/loop"
)

const (
	counter = `<p>Count <b>0</b></p><button onclick="report(++$('b').textContent)">More</button><button>Dead` + "\x1b[2J" + `</button>`
	more    = `click {"ref":"<More>"}`
	idle    = `wait {"seconds":100}`
)

func TestRunPrintsProgressAndTheAnswer(t *testing.T) {
	b := newBench(t, more, `done {"success":true,"answer":"One\u001b[31m"}`)
	site := testsite.Serve(t, counter)
	p := b.command("run", "Count.", "--url", strings.TrimPrefix(site.URL, "http://"), "--prices", "1000,0").exits(0)
	holds(t, &p.stderr, `  1  Clicked button "More". New text: "Count 1".`, "Succeeded\n2 steps", "cost 2.0000", "!\x1b", "!\r")
	if left, _ := os.ReadDir(b.temp); p.stdout.String() != "One[31m\n" || len(left) > 0 {
		t.Errorf("stdout is %q, and %v is left", &p.stdout, left)
	}
}

func TestASubtaskIsToldOnceUnderItsStep(t *testing.T) {
	b := newBench(t, `delegate {"subtasks":[{"task":"Count."}]}`, done, done)
	told := b.command("run", "Count.", "--url", testsite.Serve(t, counter).URL, "--delegate").exits(0).stderr.String()
	holds(t, told, "  1  Subtask 1 begins")
	if strings.Count(told, "Subtask 1 ended") != 1 {
		t.Errorf("got %s", told)
	}
}

func TestAStuckRunDiagnosesAsItRan(t *testing.T) {
	b := newBench(t, slices.Concat([]string{more}, slices.Repeat([]string{`click {"ref":"<Dead[2J>"}`}, 4), []string{done})...)
	var result, diagnosis loop.Result
	p := b.command("run", "Count.", "--url", testsite.Serve(t, counter).URL, "--json", "--events", "events.jsonl", "--loop-repeats", "2", "--flash").exits(1)
	if err := json.Unmarshal(p.stdout.Bytes(), &result); err != nil || result.Status != loop.Stuck {
		t.Fatalf("got %s, %v", &p.stdout, err)
	}
	_ = json.Unmarshal(b.command("diagnose", "--json", "events.jsonl").exits(0).stdout.Bytes(), &diagnosis)
	for i, live := range result.Guidance[:3] {
		live.Message = ""
		if len(diagnosis.Guidance) != 3 || diagnosis.Guidance[i] != live {
			t.Fatalf("got %+v, want %+v", diagnosis.Guidance, result.Guidance)
		}
	}
	holds(t, &b.command("diagnose", "events.jsonl").exits(0).stdout, "terminate at step 5", `1  page 2   new   clicked button "More"`, "2  page 2   same", "▶ nudge (repeat)")
	holds(t, &b.command("diagnose", "events.jsonl", "--loop-repeats", "9").exits(0).stdout, "no loop found")
}

func TestBadInputGetsOneSentenceWithTheFix(t *testing.T) {
	b := newBench(t, "401")
	closed := httptest.NewServer(nil)
	closed.Close()
	b.write("bad.json", "{\n  type: 1}")
	for _, c := range []struct {
		args string
		code int
		want string
	}{
		{"run", 2, "task is missing"},
		{"run find a mug", 2, "in quotes"},
		{"run x --max-steps -1", 2, "between 1 and"},
		{"run x --patience 30", 2, "such as 30s"},
		{"run x --temperature NaN", 2, "ordinary numbers"},
		{"chat hello", 2, "webagent run"},
		{"run x --nope", 2, "--help"},
		{"run x --url file:///a", 2, "starts with http"},
		{"run x --schema bad.json", 2, "bad.json:2"},
		{"run x --schema none.json", 2, "check the path"},
		{"run x --file none.txt", 2, "check its path"},
		{"run x --viewport big", 2, "1280x800"},
		{"run x --header X-Team:qa", 2, "HOST="},
		{"run x --events none/e.jsonl", 2, "--events"},
		{"run x --model local:nonsense", 2, "local:OWNER/REPO"},
		{"run x --chrome /none", 3, "WEBAGENT_CHROME"},
		{"run x -q", 3, "OPENAI_API_KEY"},
		{"run x -q --base-url " + closed.URL, 3, "start it"},
		{"run x --url " + closed.URL, 3, "Check the start URL"},
		{"observe " + closed.URL, 3, "nothing is listening"},
		{"diagnose bad.json", 2, "bad.json:1"},
	} {
		said := b.command(strings.Fields(c.args)...).exits(c.code).stderr.String()
		holds(t, said, "webagent: ", c.want)
		if strings.Count(said, "\n") != 1 {
			t.Errorf("%s: %q is not one line", c.args, said)
		}
	}
	b.env = append(b.env, "WEBAGENT_MODEL=")
	holds(t, &b.command("run", "x").exits(2).stderr, "--model local", "OPENAI_BASE_URL")
}

func TestASchemaSavedOnWindowsAndAHook(t *testing.T) {
	b := newBench(t, `done {"success":true,"output":{"price":4}}`)
	b.write("schema.json", "\ufeff{\r\n\"required\": [\"price\"]\r\n}\r\n")
	p := b.command("run", "Price $(id).", "--schema", "schema.json", "--hook", `cat >seen.json; echo Mind the VAT`).exits(0)
	seen, _ := os.ReadFile(b.dir + "/seen.json")
	holds(t, &p.stdout, `{"price":4}`)
	holds(t, string(seen), `"hook":"before_model"`, `"task":"Price $(id)."`, `"step":1`)
	holds(t, <-b.asked, `\nMind the VAT`)
}

func TestCtrlCGivesAResult(t *testing.T) {
	b := newBench(t, idle)
	p := b.command("run", "Wait.", "--json").start()
	<-b.asked
	_ = p.Process.Signal(os.Interrupt)
	holds(t, &p.exits(130).stdout, `"status":"cancelled"`)
}

func TestNothingOutlivesAKill(t *testing.T) {
	b := newBench(t, idle)
	opened, dropped := make(chan struct{}), make(chan struct{})
	site := testsite.Serve(t, testsite.Pages{"/": "<script>new EventSource('/line')</script>", "/line": func(_ http.ResponseWriter, r *http.Request) {
		close(opened)
		<-r.Context().Done()
		close(dropped)
	}})
	p := b.command("run", "Wait.", "--url", site.URL).start()
	<-b.asked
	<-opened
	_ = p.Process.Signal(syscall.SIGKILL)
	_ = p.Wait()
	<-dropped
	for range time.Tick(20 * time.Millisecond) {
		if left, _ := os.ReadDir(b.temp); len(left) == 0 {
			return
		}
	}
}

func TestChatKeepsTheBrowserAndPassesOnAnswers(t *testing.T) {
	b := newBench(t, more, done, `ask {"question":"How many?"}`, more, `done {"success":false,"answer":"Only two"}`)
	site := testsite.Serve(t, counter)
	p := b.command("chat", "--url", site.URL, "--ask")
	p.Stdin = strings.NewReader("\ufeffCount.\r\n\r\nGo on.\r\nNine\r\n")
	holds(t, &p.exits(1).stdout, "All done\nOnly two\n")
	for range 4 {
		<-b.asked
	}
	holds(t, <-b.asked, "Count 2", "Task: Count.", "The user answers: Nine")
}

func TestObserveDoctorAndVersion(t *testing.T) {
	b := newBench(t, `open_locker {"locker":"7"}`, `answer {"text":"1"}`, `answer {"text":"grey"}`, "401")
	site := testsite.Serve(t, func(r *http.Request) string { return "<button>" + r.Header.Get("X-Team") + "</button>" })
	holds(t, &b.command("observe", site.URL, "--header", "X-Team: a=b:c").exits(0).stdout, `[e1] button "a=b:c"`)
	holds(t, &b.command("doctor").exits(0).stdout, "ok    browser  ", "note  model    scripted calls tools, but did not pass on",
		"note  cache    the second step read 0 of its 1000", "ok    speed", "note  images", "ok    data")
	holds(t, &b.command("doctor", "--chrome", "/none").exits(1).stdout, "FAIL  browser", "--chrome", "FAIL  model", "OPENAI_API_KEY")
	holds(t, &b.command("version").exits(0).stdout, "webagent ")
	holds(t, &b.command("--version").exits(0).stdout, versionLine())
}

func TestTheDemoBelievesTheShopAndNotTheModel(t *testing.T) {
	b := newBench(t, done)
	demo := b.command("demo").exits(1)
	holds(t, &demo.stdout, "NOT done")
	report := filepath.Join(b.dir, "home", "demo.html")
	if html, _ := os.ReadFile(report); !strings.Contains(string(html), "All done") || !strings.HasSuffix(demo.stderr.String(), "open "+report+"\n") {
		t.Errorf("the report has %d bytes, and the demo said\n%s", len(html), &demo.stderr)
	}
}
