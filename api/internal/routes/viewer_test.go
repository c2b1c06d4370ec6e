package routes_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"webagent/internal/testkit/testchrome"

	"webagent/api/internal/routes"
	"webagent/browser"
	"webagent/flow"
	"webagent/internal/testkit/testsite"
	"webagent/loop"
)

// visitor is a person at the viewer.
type visitor struct {
	t    *testing.T
	page *browser.Page
	base string
}

func (r *rig) visitor() visitor { return r.visitorAt(1280) }

func (r *rig) visitorAt(width int) visitor {
	chrome := testchrome.Own(r.t)
	page, err := chrome.NewPage(r.t.Context(), browser.PageOptions{Width: width, Height: 800, Journal: true, Downloads: r.t.TempDir()})
	if err != nil {
		r.t.Fatal(err)
	}
	return visitor{r.t, page, r.URL}
}

// does takes the steps of a flow, and fails on anything that the console complains of but a refused request.
func (v visitor) does(steps ...string) {
	v.t.Helper()
	suite, err := flow.Texts{"f.yaml": "timeout: 2m\nsteps:\n- " + strings.Join(steps, "\n- ")}.Parse("f.yaml")
	if err != nil {
		v.t.Fatal(err)
	}
	results, err := suite.Run(v.t.Context(), flow.Options{In: v.page, Base: v.base})
	if err != nil || results[0].Status != flow.Passed {
		view, _ := v.page.Observe(v.t.Context())
		v.t.Fatalf("%v %+v\n%s", err, results, view.Text)
	}
	for _, step := range results[0].Steps {
		if slices.ContainsFunc(step.Problems, func(text string) bool {
			return !strings.Contains(text, "401") && !strings.Contains(text, "422") && !strings.Contains(text, "409")
		}) {
			v.t.Errorf("%s: %q", step.Step, step.Problems)
		}
	}
}

func (v visitor) finds(expression string, parts ...string) {
	v.t.Helper()
	value, err := v.page.Evaluate(v.t.Context(), expression)
	if err != nil {
		v.t.Fatal(err)
	}
	holds(v.t, string(value), parts...)
}

// fits fails if the page or a part of it scrolls sideways. With VIEWER_PICTURES it leaves a screenshot in that folder, to look at.
func (v visitor) fits(name string) {
	v.t.Helper()
	v.finds("[...document.querySelectorAll('html, main :not(input, svg *)')].filter(e => e.clientWidth && e.scrollWidth > e.clientWidth + 1).map(e => e.cloneNode().outerHTML)", "[]")
	if folder := os.Getenv("VIEWER_PICTURES"); folder != "" {
		width, _ := v.page.Evaluate(v.t.Context(), "innerWidth")
		image, _ := v.page.Screenshot(v.t.Context(), false)
		if err := os.WriteFile(filepath.Join(folder, name+"-"+string(width)+".jpg"), image, 0o600); err != nil {
			v.t.Error(err)
		}
	}
}

func TestTheViewerStartsWatchesAndApprovesARun(t *testing.T) {
	r := onSQLite(t, `plan_update {"steps":[{"text":"Buy one","status":"doing"}]}`, buy, `ask {"question":"Which colour?"}`, `click {"ref":"<Receipt>"}`, done, buy, idle)
	r.Client = r.serve(routes.Config{AllowPrivate: true, Token: "sesamé"})
	r.work()
	site, v := testsite.Serve(t, buyPage+`<a href="data:,paid" download=receipt.txt>Receipt</a>`), r.visitor()
	start := []string{"click: New run", "fill: {label: Task, value: Buy a mug}", "fill: {label: Start page, value: '" + site.URL + "'}"}
	approved := append(slices.Clone(start), "fill: {label: Ask me before, value: 'Buy, Delete'}")
	v.does("goto: /", "fill: {label: WEBAGENT_TOKEN, value: wrong, submit: true}", "expect: not this server’s token", "fill: {label: WEBAGENT_TOKEN, value: sesamé, submit: true}", "expect: no runs yet")
	v.does(append(approved, "click: More options", "check: Let the model ask me questions", "click: {role: button, name: Start}",
		"expect: {text: [waiting, Buy one, Step 2 of 2, 2000 tokens in]}")...)
	if len(site.Reports()) > 0 {
		t.Fatal("it bought before the approval")
	}
	v.does("fill: {label: Add to the task, value: A blue one}", "click: Approve", "expect: Which colour?", "expect: {value: {label: Add to the task, is: A blue one}}",
		"click: Send", "expect: {text: A blue one, in: {css: '#sent'}}", "expect: {text: waiting, enabled: {role: button, name: Answer}}",
		"fill: {label: Your answer, value: Blue, submit: true}",
		"expect: {text: [succeeded, All done], hidden: Cancel the run}", "click: {role: button, name: receipt.txt}", "expect: {download: receipt.txt}")
	holds(t, r.asked(), "The user answers: Blue", "The user adds: A blue one")
	v.does("expect: {text: [Approved (WEBAGENT_TOKEN), Answered (WEBAGENT_TOKEN)], hidden: {css: .sent}}", "click: Settings", "expect: 'Buy, Delete'")
	v.does("press: ArrowLeft", "expect: Step 4 of 5", "click: {css: '#entry-2'}", "expect: {text: [Step 2 of 5, Bought 0, Your plan], visible: {css: '#step img'}}", "press: ArrowRight", "expect: Step 3 of 5")

	v.does(append(approved, "click: {role: button, name: Start}", "click: Deny", "expect: the answer was no")...)
	v.does(append(start, "click: {role: button, name: Start}", "expect: {text: wait, in: {css: '#entries'}}")...)
	v.does("expect: {enabled: {role: button, name: Send}}", "fill: {label: Add to the task, value: Hurry, submit: true}", "expect: {text: Sent., value: {label: Add to the task, is: ''}}", "click: Cancel the run", "expect: it was cancelled")
	v.does("click: {role: link, name: Runs}", "expect: {count: {css: tbody tr, is: 3}}", "select: {label: Status, option: denied}", "click: Filter", "expect: {count: {css: tbody tr, is: 1}}",
		"fill: {label: Text in the task, value: teapot, submit: true}", "expect: No run matches",
		"click: New run", "fill: {label: Task, value: Kept}", "fill: {label: Start page, value: 'a b', submit: true}", "expect: {text: not a web address, in: {css: .fault}}", "expect: {value: {label: Task, is: Kept}}",
		"click: Forget the token", "expect: needs its token", "goto: /docs", "click: POST /v1/runs Run a task", "click: {role: link, name: TaskRequest}", "expect: Limit on the model's replies",
		"click: A run waits for a person", "expect: {text: [webhook-signature, run.waiting]}")
	r.Token = ""
	r.Expect(http.StatusUnauthorized, "GET /viewer/runs", nil)
}

func TestTheViewerDrawsAStuckRunAndKeepsMarkupAsText(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)><b id=planted>`
	flip := `click {"ref":"<Flip>"}`
	r := onSQLite(t, append(slices.Repeat([]string{flip}, 8), `done {"success":false,"answer":"\u003cb id=planted\u003eanswer\u003c/b\u003e"}`)...)
	r.work()
	site := testsite.Serve(t, `<script>document.title = '`+markup+`title'</script><button onclick="$('p').hidden ^= 1">Flip</button><p>Shown`)
	run := r.Ends(r.Submit(fields{"task": markup + "task", "url": site.URL}), loop.Stuck)
	v := r.visitor()
	v.does("goto: /", "click: {css: tbody a}", "expect: {text: [stuck, terminate after step]}", "expect: {count: {css: .roomy .node, is: 2}}", "expect: {count: {css: .roomy .edge.loop, min: 2}}",
		"expect: {count: {css: .roomy .edge .rung, is: 3}}")
	v.finds("[document.title, document.querySelector('h1').textContent, document.querySelector('dl').textContent, document.querySelector('.node').textContent]",
		markup+`task \u2013 webagent`, `"`+markup+`task"`, run.Answer, "1<img")
	v.finds("document.querySelectorAll('#planted, img[src=x]').length", "0")
	v.does("click: {css: '.roomy a:has(.nudge)'}", "expect: {text: nudge, in: {css: '#step'}}", "press: ArrowLeft", "expect: {hidden: {css: '#step .guidance'}}", "click: {css: '#open-graph'}", "expect: {hidden: {css: .graph}}")
	v.does("click: {role: link, name: Stuck}", `expect: {text: [1 run, 'click button "Flip"']}`)
	v.finds("document.querySelectorAll('#planted, img[src=x]').length", "0")
	holds(t, r.Expect(http.StatusOK, "GET /", nil).Header.Get("Content-Security-Policy"), "script-src 'self'", "!unsafe")
}

func TestTheViewerShowsAFlowsSteps(t *testing.T) {
	r := onSQLite(t)
	r.work()
	id := r.Submit(fields{"flow": "url: " + testsite.Serve(t, buyPage).URL + "\nsteps: [click: Buy, expect: {text: Bought 2, timeout: 1ms}]\nteardown: [click: Buy]"})
	r.Ends(id, loop.Failed)
	holds(t, r.Expect(http.StatusOK, "GET /viewer/runs/"+id+"?step=99", nil).Body, "click: Buy", "Step 3 of 4", `<pre class="failure">flow.yaml:2`, `class="failed"`, "data:image/jpeg", "!data-after")
	r.Expect(http.StatusNotFound, "GET /viewer/runs/run_missing?after=1", nil)
}
