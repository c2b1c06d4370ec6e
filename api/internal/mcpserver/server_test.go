package mcpserver

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"webagent/agent"
	"webagent/internal/testkit/testchrome"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"webagent/browser"
	"webagent/internal/testkit/testmodel"
	"webagent/internal/testkit/testsite"
	"webagent/loop"
	"webagent/model"
)

func TestMain(m *testing.M) {
	defer testchrome.Close()
	m.Run()
}

const counter = `<p>Count <b>0</b></p><button onclick="report(++$('b').textContent)">More</button><button>Dead</button>`

var holds = testsite.Holds

type fields = map[string]any

type client struct {
	*mcp.ClientSession
	t        *testing.T
	progress chan string
}

func connect(t *testing.T, config Config, replies ...string) client {
	chrome := testchrome.Shared(t)
	if config.Browser == nil {
		config.Browser = func(context.Context) (*browser.Browser, error) { return chrome, nil }
	}
	if replies != nil {
		scripted, _ := model.New(model.Config{Model: "scripted", BaseURL: testmodel.Serve(t, replies...).URL})
		config.Models = func(context.Context) (model.Model, model.Model, error) { return scripted, nil, nil }
	}
	ours, theirs := mcp.NewInMemoryTransports()
	c := client{t: t, progress: make(chan string, 100)}
	_, err := New(config).Connect(t.Context(), ours, nil)
	if err == nil {
		c.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { c.progress <- r.Params.Message },
		}).Connect(t.Context(), theirs, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return c
}

// call returns the result's text, after FAILED if it is an error.
func (c client) call(name string, arguments fields) (text string) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments, Meta: mcp.Meta{"progressToken": name}})
	if err != nil {
		c.t.Fatal(err)
	}
	if result.IsError {
		text = "FAILED "
	}
	for _, content := range result.Content {
		if image, ok := content.(*mcp.ImageContent); ok {
			text += image.MIMEType + string(image.Data[6:10])
		} else {
			text += content.(*mcp.TextContent).Text
		}
	}
	return text
}

func TestTheBrowsersToolsClimbTheLadder(t *testing.T) {
	c, dead := connect(t, Config{}), fields{"ref": "e2"}
	holds(t, c.call("navigate", fields{"url": testsite.Serve(t, counter).URL}), `[e2] button "Dead"`)
	for range 8 {
		holds(t, c.call("click", fields{"ref": "e1"}), "<page", "!guidance")
	}
	holds(t, c.call("click", dead)+c.call("click", dead), "Nothing changed", "!<page", "!guidance")
	holds(t, c.call("click", dead), `<guidance kind="nudge">`, "!done")
	holds(t, c.call("click", dead), `<guidance kind="change_strategy">`, "!plan_update", "!call done")
	holds(t, c.call("click", dead), "FAILED", "Refused", `<guidance kind="terminate">`, "tell the user")
	holds(t, c.call("click", dead), "!FAILED", "!guidance")
	holds(t, c.call("observe", nil), "Count 8")
	holds(t, c.call("find", fields{"text": "Dead"}), "e2", "!<page")
	holds(t, c.call("screenshot", nil), "image/jpegJFIF", "!next message")
	holds(t, c.call("type", fields{"ref": "e1"}), "FAILED", `needs the argument "text"`)
}

func TestANewBrowserTakesOverWithNewRefs(t *testing.T) {
	current, site := testchrome.Own(t), testsite.Serve(t, counter)
	c := connect(t, Config{Browser: func(context.Context) (*browser.Browser, error) { return current, nil }})
	c.call("navigate", fields{"url": site.URL})
	current.Close()
	holds(t, c.call("click", fields{"ref": "e1"}), "FAILED", "starts a new one")
	current = testchrome.Shared(t)
	holds(t, c.call("navigate", fields{"url": site.URL}), "this is a new one", `[e3] button "More"`)
}

func TestATaskReportsProgressAndSharesThePage(t *testing.T) {
	const claim = `done {"success":true,"answer":"One","output":{"count":1}}`
	c := connect(t, Config{}, `click {"ref":"<More>"}`, claim, claim, claim)
	c.call("navigate", fields{"url": testsite.Serve(t, counter).URL})
	var result loop.Result
	text := c.call("run_task", fields{"task": "Count.", "expect": "Count 1", "schema": fields{"type": "object"}})
	if err := json.Unmarshal([]byte(text), &result); err != nil || result.Status != loop.Succeeded || string(result.Output) != `{"count":1}` {
		t.Fatalf("got %s", text)
	}
	holds(t, <-c.progress+<-c.progress, "Step 1: asking the model", `Step 1: Clicked button "More"`)
	holds(t, c.call("observe", nil), "Count 1")
	holds(t, c.call("run_task", fields{"task": "Count.", "expect": "{text: [Count, Count 2]}"}), "FAILED", "claimed success")
	holds(t, c.call("run_task", fields{"task": " "}), "FAILED", "empty")
	holds(t, c.call("run_task", fields{"task": "Count.", "url": "file:///etc/passwd"}), "FAILED")
}

func TestACancelledTaskFreesThePage(t *testing.T) {
	c := connect(t, Config{}, `wait {"seconds":100}`)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-c.progress
		cancel()
	}()
	arguments := fields{"task": "Wait.", "url": testsite.Serve(t, counter).URL}
	if _, err := c.CallTool(ctx, &mcp.CallToolParams{Name: "run_task", Arguments: arguments, Meta: mcp.Meta{"progressToken": 1}}); err == nil {
		t.Error("the call was not cancelled")
	}
	holds(t, c.call("observe", nil), "Count 0")
}

func TestFlowsRunFromTheirFolderOrFromAText(t *testing.T) {
	folder, vars := t.TempDir(), fields{"base": testsite.Serve(t, counter).URL}
	const text = "url: ${base}\nsteps:\n  - click: More\n  - expect: {timeout: 1ms, text: Count 1}\n"
	if err := os.WriteFile(filepath.Join(folder, "count.yaml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	c := connect(t, Config{Flows: folder, Options: agent.Options{Secrets: map[string]agent.Secret{"PIN": {Value: "open-sesame", Hosts: []string{"localhost"}}}}})
	holds(t, c.call("run_flow", fields{"path": "count.yaml", "vars": vars}), "1 passed", "!FAILED")
	holds(t, <-c.progress+<-c.progress, "click: More")
	holds(t, c.call("run_flow", fields{"path": folder, "vars": vars}), "1 passed")
	holds(t, c.call("run_flow", fields{"flow": text + "  - expect: {timeout: 1ms, text: Count 2}", "vars": vars}), "FAILED", "flow.yaml:5")
	holds(t, c.call("run_flow", fields{"flow": "url: ${env.HOME}\nsteps: [back]"}), "FAILED", "env")
	holds(t, c.call("run_flow", fields{"flow": text + "browser: {headers: {X-Pin: '${secret.PIN}'}}", "vars": vars}), "FAILED", "PIN may not go to 127.0.0.1")
	holds(t, c.call("run_flow", fields{"path": "../count.yaml"}), "FAILED", "--flows")
	holds(t, c.call("run_flow", fields{}), "FAILED", "either")
}

func TestWhatNeedsApprovalIsRefused(t *testing.T) {
	site := testsite.Serve(t, counter)
	c := connect(t, Config{Options: agent.Options{Approve: []string{"More"}}}, `click {"ref":"<More>"}`)
	c.call("navigate", fields{"url": site.URL})
	holds(t, c.call("click", fields{"ref": "e1"}), "FAILED", "approval")
	holds(t, c.call("run_task", fields{"task": "Count."}), "FAILED", "denied")
	holds(t, c.call("run_flow", fields{"flow": "url: " + site.URL + "\ntimeout: 1s\nsteps: [click: More]"}), "FAILED", "approval")
	if reports := site.Reports(); len(reports) > 0 {
		t.Errorf("the page got %q", reports)
	}
}

func TestAClientCanLowerALimitButNotRaiseIt(t *testing.T) {
	own := agent.Options{MaxTokens: 1000, Allow: []string{"shop.test"}}
	got := withClients(own, agent.Options{MaxSteps: 80, MaxTokens: 500, MaxTime: 7, Flash: true, NoLoopDetection: true, Allow: []string{"other.test"}, Expect: agent.Expect(" ")})
	want := agent.Options{MaxSteps: 50, MaxTokens: 500, MaxTime: 7, Flash: true, Allow: own.Allow}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
