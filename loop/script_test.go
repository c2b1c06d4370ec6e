package loop

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"webagent/internal/testkit/testchrome"

	"go.uber.org/goleak"

	"webagent/browser"
	"webagent/internal/testkit/testsite"
	"webagent/model"
)

func TestMain(m *testing.M) {
	retryPauses = []time.Duration{2 * time.Millisecond, 4 * time.Millisecond, 8 * time.Millisecond}
	code := m.Run()
	testchrome.Close()
	if err := goleak.Find(); err != nil && code == 0 {
		log.Fatal(err)
	}
	os.Exit(code)
}

const stepper = `<p>Guests: <b>1</b></p><button onclick="report(++$('b').textContent)">More</button><button>Dead</button>`

// asked is one request, as a scripted reply sees it.
type asked struct {
	model.Request
	ctx    context.Context
	stream func(model.Chunk)
}

func (a asked) last() string { return a.Messages[len(a.Messages)-1].Text }

func (a asked) whole() string {
	var text strings.Builder
	for _, m := range a.Messages {
		fmt.Fprintln(&text, m.Text, m.Calls)
	}
	return text.String()
}

var nameInBraces = regexp.MustCompile(`<([^<>"]+)>`)

// call reads `click {"ref":"<More>"}`, where <More> stands for the ref of the element with that name.
func (a asked) call(written string) model.Call {
	name, arguments, _ := strings.Cut(written+" ", " ")
	arguments = nameInBraces.ReplaceAllStringFunc(arguments, func(match string) string {
		found := regexp.MustCompile(`\[(e\d+)\] \w+ "` + regexp.QuoteMeta(match[1:len(match)-1]) + `"`).FindStringSubmatch(a.last())
		return append(found, "", "missing")[1]
	})
	arguments = strings.TrimSpace(arguments)
	if arguments == "" {
		arguments = "{}"
	}
	return model.Call{ID: newID(), Name: name, Arguments: arguments}
}

type reply func(asked) (model.Reply, error)

func calls(written ...string) reply {
	return func(a asked) (model.Reply, error) {
		r := model.Reply{Usage: model.Usage{InputTokens: 100, CachedTokens: 40, OutputTokens: 10}}
		for _, each := range written {
			made := a.call(each)
			r.Message.Calls = append(r.Message.Calls, made)
			a.stream(model.Chunk{Call: &made})
		}
		return r, nil
	}
}

func click(name string) reply { return calls(`click {"ref":"<` + name + `>"}`) }

func talks(text string) reply {
	return func(asked) (model.Reply, error) { return model.Reply{Message: model.Message{Text: text}}, nil }
}

func fails(cause model.Cause) reply {
	return func(asked) (model.Reply, error) {
		return model.Reply{}, &model.Error{Cause: cause, Message: "it broke"}
	}
}

var done = calls(`done {"success":true,"answer":"finished"}`)

// script is a model that gives its replies in order, and fails the test when they run out.
type script struct {
	t        testing.TB
	mu       sync.Mutex
	replies  []reply
	requests []asked
}

func (s *script) Complete(ctx context.Context, request model.Request, stream func(model.Chunk)) (model.Reply, error) {
	s.mu.Lock()
	a, n := asked{request, ctx, stream}, len(s.requests)
	s.requests = append(s.requests, a)
	s.mu.Unlock()
	if n >= len(s.replies) {
		s.t.Errorf("the script has no reply %d, for\n%s", n+1, a.whole())
		return model.Reply{}, &model.Error{Cause: model.Rejected, Message: "the script ran out"}
	}
	return s.replies[n](a)
}

// rig is a session on a site, with a scripted model.
type rig struct {
	*Session
	*script
	site     *testsite.Site
	listener *Listener
}

func newRig(t testing.TB, html any, config Config, replies ...reply) *rig {
	t.Helper()
	r := &rig{script: &script{t: t, replies: replies}, site: testsite.Serve(t, html)}
	config.Model = r.script
	var err error
	if testing.Short() && html == any(stepper) && config.Page == nil {
		r.Session, err = newSession(config, &fakeStepper{})
	} else {
		if config.Page == nil {
			if config.Page, err = testchrome.Shared(t).NewPage(t.Context(), browser.PageOptions{}); err != nil {
				t.Fatal(err)
			}
		}
		t.Cleanup(config.Page.Close)
		r.Session, err = NewSession(config)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	r.listener = r.Listen()
	return r
}

func (r *rig) task() Task { return Task{Text: "Seat the guests.", URL: r.site.URL} }

// ends runs a task and checks how it ends.
func (r *rig) ends(status Status, steps int, task ...Task) Result {
	r.t.Helper()
	result, err := r.Run(r.t.Context(), append(task, r.task())[0])
	if err != nil || result.Status != status || result.Steps != steps {
		r.t.Fatalf("got %s after %d steps (%s, %v), want %s after %d", result.Status, result.Steps, result.Reason, err, status, steps)
	}
	return result
}

// until returns the events up to and including the next of a kind.
func (r *rig) until(kind EventKind) (events []Event) {
	for event := range r.listener.Events() {
		events = append(events, event)
		if event.Kind == kind {
			break
		}
	}
	return events
}

func (r *rig) next(kind EventKind) Event {
	events := r.until(kind)
	return events[len(events)-1]
}

func (r *rig) submit(submission Submission) {
	r.t.Helper()
	if err := r.Submit(submission); err != nil {
		r.t.Error(err)
	}
}

func (r *rig) reported(want ...string) {
	r.t.Helper()
	if got := r.site.Reports(); !slices.Equal(got, want) {
		r.t.Errorf("the page reported %q, want %q", got, want)
	}
}

func guidanceOf(result Result) (kinds string) {
	for _, g := range result.Guidance {
		kinds += fmt.Sprint(g.Step, ":", g.Kind, " ")
	}
	return strings.TrimSpace(kinds)
}

func ownTool(name string, readOnly bool, run func(context.Context) (string, error)) Tool {
	return Tool{Name: name, ReadOnly: readOnly, Run: func(ctx context.Context, _ json.RawMessage) (string, error) { return run(ctx) }}
}

var holds = testsite.Holds
