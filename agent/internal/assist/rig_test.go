package assist

import (
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"webagent/internal/testkit/testchrome"

	"go.uber.org/goleak"

	"webagent/browser"
	"webagent/internal/testkit/testmodel"
	"webagent/internal/testkit/testsite"
	"webagent/loop"
	"webagent/model"
)

func TestMain(m *testing.M) {
	code := m.Run()
	testchrome.Close()
	if err := goleak.Find(); err != nil && code == 0 {
		log.Fatal(err)
	}
	os.Exit(code)
}

const (
	counter = `<p>Count <b>0</b></p><button onclick="report(++$('b').textContent)">More</button><button>Dead</button>`
	more    = `click {"ref":"<More>"}`
	dead    = `click {"ref":"<Dead>"}`
	done    = testmodel.Done
)

var holds = testsite.Holds

// scripts has the replies for each speaker: an agent by its task, and the observer by its tool.
type scripts map[string][]string

type rig struct {
	t       *testing.T
	options Options
	host    Host
	config  loop.Config
	page    browser.PageOptions
	// before runs ahead of each reply.
	before  func(ctx context.Context, speaker string)
	session *loop.Session

	mu    sync.Mutex
	asked map[string][]string
	heard []loop.Event
}

func speakerOf(body string) string {
	for _, tool := range []string{"verdict", "plan"} {
		if strings.Contains(body, `"name":"`+tool+`"`) {
			return tool
		}
	}
	_, task, _ := strings.Cut(body, `.\nTask: `)
	return task[:strings.IndexAny(task, `"\`)]
}

func (r *rig) start(replies scripts) *rig {
	r.asked = map[string][]string{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		speaker := speakerOf(string(body))
		r.mu.Lock()
		turn := len(r.asked[speaker])
		r.asked[speaker] = append(r.asked[speaker], string(body))
		r.mu.Unlock()
		if r.before != nil {
			r.before(request.Context(), speaker)
		}
		if turn >= len(replies[speaker]) {
			r.t.Errorf("the script has no reply %d for %q", turn+1, speaker)
			testmodel.Answer(w, "401", "")
			return
		}
		testmodel.Answer(w, replies[speaker][turn], string(body))
	}))
	r.t.Cleanup(server.Close)
	client := must(model.New(model.Config{Model: "scripted", BaseURL: server.URL}))
	r.t.Cleanup(client.Close)
	r.config.Model, r.config.Page = client, must(testchrome.Shared(r.t).NewPage(r.t.Context(), r.page))
	r.t.Cleanup(r.config.Page.Close)
	r.config.Hooks.OnEvent = func(e loop.Event) { r.heard = append(r.heard, e) }
	r.options.Attach(&r.config, r.host)
	r.session = must(loop.NewSession(r.config))
	r.t.Cleanup(r.session.Close)
	return r
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// ends runs the task "main".
func (r *rig) ends(status loop.Status, address string) loop.Result {
	r.t.Helper()
	result := must(r.session.Run(r.t.Context(), loop.Task{Text: "main", URL: address}))
	if result.Status != status {
		r.t.Fatalf("got %s (%s), want %s", result.Status, result.Reason, status)
	}
	return result
}

func (r *rig) requests(speaker string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.asked[speaker]
}

func (r *rig) remarks() (text string) {
	for _, e := range r.heard {
		if e.Kind == loop.Remarked {
			text += e.Text + "\n"
		}
	}
	return text
}
