package routes_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"webagent/api/internal/routes"
	"webagent/api/internal/store"
	"webagent/api/internal/worker"
	"webagent/internal/testkit/testapi"
	"webagent/internal/testkit/testsite"
	"webagent/loop"
)

func TestARunIsSteeredThroughAnyServer(t *testing.T) {
	postgres.Both(t, func(t *testing.T, address string) {
		r := newRig(t, address, `ask {"question":"Which colour?"}`, buy, idle)
		other, site := r.serve(routes.Config{Token: "token"}), testsite.Serve(t, buyPage)
		id := r.Submit(fields{"task": "Buy one.", "url": site.URL, "ask": true, "approve": []string{"Buy"}, "model": "larger", "temperature": 0.5})
		run := "POST /v1/runs/" + id
		other.Expect(200, run+"/input", fields{"text": "A small one"})
		r.work()
		var seen string
		last := 0
		for number, e := range other.Events(id, 0) {
			last++
			if number != last {
				t.Errorf("event %d has the id %d", last, number)
			}
			seen += fmt.Sprintf("%s:%s ", e.Kind, e.Status)
			switch {
			case e.Kind == loop.QuestionPut && !e.Pending.YesOrNo:
				r.Expect(409, run+"/approval", fields{"id": e.Pending.ID, "approve": true})
				r.Expect(200, run+"/input", fields{"text": "Blue"})
			case e.Kind == loop.QuestionPut:
				holds(t, site.Reports(), "[]")
				other.Expect(409, run+"/approval", fields{"id": "another", "approve": true})
				other.Expect(200, run+"/approval", fields{"id": e.Pending.ID, "approve": true})
				r.Expect(409, run+"/approval", fields{"id": e.Pending.ID, "approve": true})
			case e.Tool != nil && e.Tool.Name == "wait" && e.Tool.State == loop.ToolRunning:
				r.Expect(409, "DELETE /v1/runs/"+id, nil)
				r.Expect(200, run+"/cancel", nil)
			}
		}
		holds(t, seen, "queued:queued assigned:running", "waiting:waiting", "resumed:running", "run_ended:cancelled")
		holds(t, r.asked(), "A small one", "The user answers: Blue", `"model":"larger"`, `"temperature":0.5`)
		holds(t, site.Reports(), "[buy]")
		r.Expect(204, "GET /v1/runs/"+id+"/events", nil, fmt.Sprint("Last-Event-ID: ", last))
		r.Expect(409, run+"/input", fields{"text": "More"})
		other.Expect(204, "DELETE /v1/runs/"+id, nil)
		r.Expect(404, "GET /v1/runs/"+id+"/events", nil)
	})
}

const password = "correct horse 42"

var accountPage = `<p></p><input aria-label="Password"><input aria-label="Draft">
<button onclick="document.cookie = 'user=kim4711'; localStorage.word = $('input').value; location = '/?in'">Sign in</button>
<script>$('p').textContent = (document.cookie || 'anonymous') + ' ' + localStorage.word; report('' + localStorage.word)</script>`

func TestASessionCarriesOnWithAnotherWorker(t *testing.T) {
	postgres.Both(t, func(t *testing.T, address string) {
		r := newRig(t, address, `type {"ref":"<Password>","text":"${secret.WORD}"}`, `click {"ref":"<Sign in>"}`, `type {"ref":"<Draft>","text":"half done"}`, done, done, done)
		site, session := testsite.Serve(t, accountPage), r.Session()
		secrets := fields{"WORD": fields{"value": password}}
		ids := []string{
			r.Submit(fields{"task": "Sign in with " + password, "url": site.URL, "session_id": session, "secrets": secrets}),
			r.Submit(fields{"task": "Is " + password + " there?", "session_id": session, "approve": []string{"Pay"}}),
		}
		stop := r.work(func(c *worker.Config) { c.Concurrency = 2 })
		second := r.Ends(ids[1], loop.Succeeded)
		before := r.asked()
		holds(t, before, `value=\"half done\"`, "Sign in with ${secret.WORD}", "!restarted")
		stop()

		r.work()
		ids = append(ids, r.Submit(fields{"task": "Who am I?", "session_id": session}))
		third := r.Ends(ids[2], loop.Succeeded)
		after := r.asked()
		holds(t, fmt.Sprint(second.Restored, third.Restored, " ", third.FinalURL), "false true", "/?in")
		holds(t, after, "user=kim4711 ${secret.WORD}", "Sign in with", "has been restarted", "!cut off", `!value=\"half done\"`)
		holds(t, site.Reports(), "[undefined "+password+" "+password+"]")
		for _, ref := range regexp.MustCompile(`\[e\d+\]`).FindAllString(after[strings.LastIndex(after, "Who am I?\""):], -1) {
			holds(t, before, "!"+ref)
		}

		shown := r.log.String() + r.Expect(200, "GET /v1/runs", nil).Body + before + after
		for _, id := range ids {
			shown += r.Expect(200, "GET /v1/runs/"+id+"/events", nil).Body
		}
		holds(t, shown, "!"+password, third.TraceID)
		changed := fields{"task": "More", "url": site.URL, "session_id": session, "secrets": fields{"WORD": fields{"value": "another"}}}
		holds(t, r.Expect(422, "POST /v1/runs", changed).Body, "body.secrets.WORD", "another name")
		holds(t, r.Expect(200, "DELETE /v1/sessions/"+session, nil).Body, `"closed"`)
		holds(t, r.Expect(422, "POST /v1/runs", fields{"task": "More", "session_id": session}).Body, "session_id")
		holds(t, r.Expect(200, "GET /v1/sessions?status=open", nil).Body, `"sessions":[]`)
	})
}

func TestNoSecretIsStoredInTheClear(t *testing.T) {
	r := onSQLite(t, done)
	site := testsite.Serve(t, `<script>report(document.cookie)</script>`)
	r.work()
	r.Ends(r.Submit(fields{
		"task": "Use planted-1", "url": site.URL, "session_id": r.Session(), "secrets": fields{"A": fields{"value": "planted-1"}},
		"headers": []fields{{"name": "X-Key", "value": "planted-2"}}, "webhook": fields{"url": site.URL + "/planted-3", "secret": "whsec_planted4planted4planted4planted4"},
		"load_state": fields{"cookies": []fields{{"name": "id", "value": "planted-5", "url": site.URL}}},
	}), loop.Succeeded)
	holds(t, site.Reports(), "id=planted-5")
	stored := r.log.String()
	files, _ := filepath.Glob(r.address + "*")
	for _, path := range files {
		text, _ := os.ReadFile(path)
		stored += string(text)
	}
	if strings.Contains(stored, "planted") || !strings.Contains(stored, "Use ${secret.A}") {
		t.Errorf("found %q", regexp.MustCompile(`.{0,40}planted.{0,40}`).FindAllString(stored, 5))
	}
}

var filesPage = `<input type="file" aria-label="Receipt" onchange="this.files[0].text().then(text => { report(this.files[0].name + text); $('i').textContent = 'Received' })">
<div><i></i></div><a download="bill.html" href="data:text/html,<b>12</b>">Bill</a>`

func TestFilesGoInAndComeOut(t *testing.T) {
	r := onSQLite(t, done, `upload {"ref":"<Receipt>","file":"März.txt"}`, `click {"ref":"<Bill>"}`, done)
	site, upload := testsite.Serve(t, filesPage), r.Upload(201, `..\März.txt`, ": paid")
	r.work()
	run := r.Ends(r.Submit(fields{"task": "Swap.", "url": site.URL, "files": []string{upload.ID}, "expect": []any{"Received", fields{"download": "bill", "timeout": "2s"}}}), loop.Succeeded)
	holds(t, site.Reports(), "März.txt: paid")
	holds(t, r.asked(), "The task is not complete")
	other := r.serve(routes.Config{})
	bill := other.Expect(200, "GET "+run.Downloads[0], nil)
	holds(t, fmt.Sprint(bill), "<b>12</b>", "attachment; filename=bill.html", "application/octet-stream")
	files := testapi.Decode[routes.FileList](t, other.Expect(200, "GET /v1/runs/"+run.ID+"/files", nil)).Files
	holds(t, files, "step-1.jpg", "step-4.jpg", "bill.html", "last.jpg")
	holds(t, other.Expect(200, "GET "+files[0].URL, nil).Body[:12], "JFIF")
	r.Expect(204, "DELETE /v1/runs/"+run.ID, nil)
	r.Expect(404, "GET "+files[0].URL, nil)
}

func TestUploadsAndDownloadsCanBeRead(t *testing.T) {
	r := onSQLite(t, `click {"ref":"<Bill>"}`, `read {"file":"bill.html"}`, `read {"file":"a.txt"}`, done)
	site, upload := testsite.Serve(t, filesPage), r.Upload(201, "a.txt", "Paid in March")
	r.work()
	r.Ends(r.Submit(fields{"task": "Compare.", "url": site.URL, "files": []string{upload.ID}}), loop.Succeeded)
	holds(t, r.asked(), "Paid in March", "b>12", "!Error:")
}

func TestAFlowIsRecordedAndReplayed(t *testing.T) {
	r := onSQLite(t, buy, done)
	site := testsite.Serve(t, buyPage+filesPage)
	r.work()
	flow := fields{
		"flow":     "\uFEFFname: Shop\r\nurl: ${base}\r\nsteps:\r\n  - ai: buy one\r\n  - run: parts/send.yaml\r\n  - screenshot: end\r\n  - expect: {text: \"Bought ${count}\", timeout: 1s}\r\n",
		"includes": fields{"parts/send.yaml": "steps:\n  - upload: {label: Receipt, file: ../a.txt}\n  - expect: {text: Received}"},
		"vars":     fields{"base": site.URL, "count": "1"}, "files": []string{r.Upload(201, "a.txt", "!").ID},
	}
	first := r.Ends(r.Submit(flow), loop.Succeeded)
	holds(t, fmt.Sprint(first.Task, first.Lock, first.Flow.Steps), "Flow: Shop", "ai: buy one", "recorded", "!"+os.TempDir())
	flow["lock"], flow["frozen"], flow["vars"] = first.Lock, true, fields{"base": site.URL, "count": "2"}
	second := r.Ends(r.Submit(flow), loop.Failed)
	holds(t, fmt.Sprint(second.Reason, second.Flow.Steps), "flow.yaml:7", "replayed")
	holds(t, site.Reports(), "[buy a.txt! buy a.txt!]")
	holds(t, r.Until(second.ID, store.FlowStep).Text, "goto")
}

func TestTheBrowserCannotReachAnyServer(t *testing.T) {
	r := onSQLite(t)
	other := strings.Replace(r.serve(routes.Config{}).URL, "127.0.0.1", "localhost", 1)
	site := testsite.Serve(t, `<button onclick="fetch('`+r.URL+`/v1/sessions', {method: 'POST', mode: 'no-cors'}).then(() => report('sent'), () => report('refused'))">Buy</button>`)
	r.model.Add(buy, `navigate {"url":"`+other+`/v1/runs"}`, done, done) // The refused write sends the first claim back.
	r.work()
	r.Ends(r.Submit(fields{"task": "Look.", "url": site.URL}), loop.Succeeded)
	holds(t, r.asked(), "is webagent's own API", "!trace_id")
	holds(t, site.Reports(), "[refused]")
	holds(t, r.Expect(200, "GET /v1/sessions", nil).Body, `"sessions":[]`)
}

func TestWebhooksAreSignedAndRetried(t *testing.T) {
	const secret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
	postgres.Both(t, func(t *testing.T, address string) {
		verifier, _ := standardwebhooks.NewWebhook(secret)
		got, answers := make(chan string, 9), make(chan int, 9)
		answers <- http.StatusInternalServerError
		answers <- http.StatusNoContent
		site := testsite.Serve(t, testsite.Pages{"/hook": func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			got <- fmt.Sprint(r.Header.Get("Webhook-Id"), verifier.Verify(body, r.Header), string(body))
			w.WriteHeader(<-answers)
		}})
		r := newRig(t, address)
		id := r.Submit(fields{"task": "Nothing.", "webhook": fields{"url": site.URL + "/hook", "secret": secret}})
		r.Expect(200, "POST /v1/runs/"+id+"/cancel", nil)
		r.work()
		first := <-got
		holds(t, first, "msg_", "<nil>", `"type":"run.ended"`, `"status":"cancelled"`, id)
		holds(t, <-got, first)
	})
}

func TestAWorkerHoldsAWebhookToItsOwnRules(t *testing.T) {
	r := onSQLite(t)
	site := testsite.Serve(t, "")
	id := r.Submit(fields{"task": "Look.", "url": site.URL, "webhook": fields{"url": site.URL + "/report?value=hook", "secret": strings.Repeat("A", 32)}})
	r.work(func(c *worker.Config) { c.AllowPrivate = false })
	holds(t, r.Ends(id, loop.Errored).Reason, "private address")
	for watch := r.open().WatchRun(id); r.Ends(id, loop.Errored).Webhook == "pending"; watch.Wait(t.Context()) {
	}
	holds(t, r.Ends(id, loop.Errored).Webhook, "failed", "private address")
	holds(t, site.Reports(), "[]")
}

func TestARunIsRetriedOnlyIfItAsked(t *testing.T) {
	r := onSQLite(t, "401", "401", done)
	metrics := prometheus.NewRegistry()
	once, twice := r.Submit(fields{"task": "One."}), r.Submit(fields{"task": "Two.", "retries": 1})
	stop := r.work(func(c *worker.Config) { c.Metrics, c.ChromePages = metrics, 2 })
	holds(t, fmt.Sprint(r.Ends(once, loop.Errored).Attempts, r.Ends(twice, loop.Succeeded).Attempts), "1 2")
	holds(t, r.Expect(200, "GET /v1/runs/"+twice+"/events", nil).Body, "attempt 1 ended as error", "the next begins in 2s")
	stop()
	counts := map[string]float64{}
	families, _ := metrics.Gather()
	for _, family := range families {
		for _, metric := range family.Metric {
			counts[family.GetName()] += metric.GetCounter().GetValue()
		}
	}
	holds(t, counts, "chrome_starts_total:2", "retries_total:1", "runs_ended_total:2", "tokens_total:1010")
}
