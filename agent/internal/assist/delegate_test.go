package assist

import (
	"context"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"webagent/browser"
	"webagent/internal/testkit/testsite"
	"webagent/loop"
)

const threeSubtasks = `delegate {"subtasks":[{"task":"a"},{"task":"b","url":"/b"},{"task":"c"}]}`

func answers(text string) string { return `done {"success":true,"answer":"` + text + `"}` }

func delegating(t *testing.T) *rig { return &rig{t: t, options: Options{Delegate: true}} }

// meeting holds each caller until three have come, so nothing that takes turns gets past it.
type meeting struct {
	mu      sync.Mutex
	waiting int
	full    chan struct{}
}

func (m *meeting) attend(ctx context.Context) {
	m.mu.Lock()
	m.waiting++
	if m.waiting%3 == 1 {
		m.full = make(chan struct{})
	}
	full := m.full
	if m.waiting%3 == 0 {
		close(full)
	}
	m.mu.Unlock()
	select {
	case <-full:
	case <-ctx.Done():
	}
}

func TestThreeChildrenThinkAndActAtOnce(t *testing.T) {
	var thinking, acting meeting
	const page = `<p>Count <b>0</b> <script>document.write(document.cookie)</script></p>
		<button onclick="const r = new XMLHttpRequest(); r.open('GET', '/meet', false); r.send(); requestAnimationFrame(() => $('b').textContent++)">More</button>`
	site := testsite.Serve(t, testsite.Pages{
		"/": `<script>document.cookie ||= 'user=kim'</script>` + page, "/b": "<h1>Page B</h1>" + page,
		"/meet": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "no-store")
			w.(http.Flusher).Flush()
			acting.attend(r.Context())
		},
	})
	r := delegating(t)
	r.before = func(ctx context.Context, speaker string) {
		if speaker != "main" {
			thinking.attend(ctx)
		}
	}
	r.start(scripts{"main": {threeSubtasks, done}, "a": {more, answers("A")}, "b": {more, answers("B")}, "c": {more, answers("C")}})
	result := r.ends(loop.Succeeded, site.URL)
	for _, child := range []string{"a", "b", "c"} {
		holds(t, r.requests(child)[1], "Count 1", "user=kim", "!Tabs:", `!"name":"delegate"`, "!Task: main")
	}
	holds(t, r.requests("b")[0], "Page B")
	holds(t, r.requests("main")[1], `Subtask 1 ended as succeeded: \"A\"\nSubtask 2 ended as succeeded: \"B\"\nSubtask 3`, "Count 0", "!Tabs:")
	if result.Steps != 2 || result.Usage.InputTokens != 8000 {
		t.Errorf("got %d steps and %+v", result.Steps, result.Usage)
	}
}

func TestAStuckChildDoesNotStopItsSiblings(t *testing.T) {
	r, stuck := delegating(t), make(chan struct{})
	r.before = func(_ context.Context, speaker string) {
		if speaker == "b" && len(r.requests("b")) == 1 {
			<-stuck
		}
	}
	r.start(scripts{
		"main": {threeSubtasks, done}, "a": append(slices.Repeat([]string{dead}, 5), answers("Half")), "b": {more, answers("B")}, "c": {"401"},
	})
	events := r.session.Listen()
	go func() {
		for e := range events.Events() {
			if strings.HasPrefix(e.Text, "Subtask 1 ended") {
				close(stuck)
			}
		}
	}()
	result := r.ends(loop.Succeeded, testsite.Serve(t, testsite.Pages{"/": counter, "/b": counter}).URL)
	holds(t, r.requests("main")[1], "Subtask 1 ended as stuck", "5 times", "Half", `Subtask 2 ended as succeeded: \"B\"`, "Subtask 3 ended as error")
	holds(t, r.remarks(), "Subtask 1: nudge", "Subtask 2: Clicked")
	if len(result.Guidance) > 0 {
		t.Errorf("the parent got %v", result.Guidance)
	}
}

func TestACancelStopsAllChildren(t *testing.T) {
	var all meeting
	var asking sync.WaitGroup
	asking.Add(3)
	r := delegating(t)
	r.before = func(ctx context.Context, speaker string) {
		if speaker == "main" {
			return
		}
		defer asking.Done()
		all.attend(ctx)
		if speaker == "a" {
			_ = r.session.Submit(loop.Interrupt{})
		}
		<-ctx.Done()
	}
	site := testsite.Serve(t, testsite.Pages{"/": counter, "/b": counter})
	r.start(scripts{"main": {threeSubtasks, more, done}, "a": {more}, "b": {more}, "c": {more}}).ends(loop.Cancelled, site.URL)
	asking.Wait()
	if count := strings.Count(r.remarks(), "ended as cancelled"); count != 3 || len(site.Reports()) > 0 {
		t.Errorf("%d were cancelled, and the page reported %v", count, site.Reports())
	}
	r.ends(loop.Succeeded, "")
	holds(t, r.requests("main")[2], "Count 1", "!Tabs:")
}

func TestResultsComeAheadOfQueuedInput(t *testing.T) {
	r := delegating(t)
	r.before = func(_ context.Context, speaker string) {
		if speaker == "a" {
			_ = r.session.Submit(loop.Input{Text: "Hurry"})
		}
	}
	r.start(scripts{"main": {`delegate {"subtasks":[{"task":"a"}]}`, done}, "a": {answers("Found")}}).ends(loop.Succeeded, testsite.Serve(t, counter).URL)
	before, _, _ := strings.Cut(r.requests("main")[1], "The user adds: Hurry")
	holds(t, r.requests("main")[1], "Hurry")
	holds(t, before, "Found")
	holds(t, r.requests("a"), "!Hurry")
}

func TestChildrenWorkUnderTheParentsLimits(t *testing.T) {
	site := testsite.Serve(t, counter)
	r := delegating(t)
	r.page.Allow, r.config.Settings.MaxSteps = []string{"127.0.0.1"}, 2
	r.start(scripts{
		"main": {`delegate {"subtasks":[{"task":"a","url":"` + site.Other + `"},{"task":"b"}]}`, done},
		"b":    {more, more, `done {"success":false}`},
	}).ends(loop.Succeeded, site.URL)
	holds(t, r.requests("main")[1], "Subtask 1 ended as error", "allow", "Subtask 2 ended as out_of_budget (reached the limit of 2 steps)")

	r = delegating(t)
	r.config.Settings.MaxTokens = 2500
	r.start(scripts{"main": {`delegate {"subtasks":[{"task":"a"}]}`, `done {"success":false}`}, "a": {more, more, more, `done {"success":false}`}})
	holds(t, r.ends(loop.OutOfBudget, site.URL).Reason, "the limit is 2500")
}

func TestAChildsApprovalGoesToTheParentsUser(t *testing.T) {
	site := testsite.Serve(t, counter)
	r := delegating(t)
	r.page.Approve = []string{"More"}
	r.start(scripts{"main": {`delegate {"subtasks":[{"task":"a"}]}`}, "a": {more, more}})
	events, first := r.session.Listen(), true
	go func() {
		for e := range events.Events() {
			if e.Kind == loop.QuestionPut {
				_ = r.session.Submit(loop.Answer{ID: e.Pending.ID, Approve: first})
				first = false
			}
		}
	}()
	holds(t, r.ends(loop.Denied, site.URL).Reason, "Subtask 1", "More")
	if got := site.Reports(); !slices.Equal(got, []string{"1"}) {
		t.Errorf("the page reported %v", got)
	}
}

func TestAChildKeepsItsPopupsAndHandsOverItsDownloads(t *testing.T) {
	site := testsite.Serve(t, testsite.Pages{
		"/":     `<a href="/pop" target=_blank>Open</a> <a href="/file" download=a.txt>Get</a>`,
		"/pop":  "<h1>Popup</h1>",
		"/file": "content",
	})
	r := delegating(t)
	r.page = browser.PageOptions{Downloads: t.TempDir()}
	r.start(scripts{
		"main": {`delegate {"subtasks":[{"task":"a"},{"task":"b"}]}`, done}, "a": {`click {"ref":"<Open>"}`, done}, "b": {`click {"ref":"<Get>"}`, done},
	})
	result := r.ends(loop.Succeeded, site.URL)
	holds(t, r.requests("a")[1], "Popup", "Tabs:")
	holds(t, r.requests("b")[1]+r.requests("main")[1], "!Popup", "!Tabs:")
	if len(result.Downloads) != 1 {
		t.Fatalf("got %v", result.Downloads)
	}
	holds(t, string(must(os.ReadFile(result.Downloads[0]))), "content")
}
