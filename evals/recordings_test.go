//go:build frontends

package evals

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"webagent/agent"
	"webagent/browser"
	"webagent/flow"
	"webagent/internal/testkit/testchrome"
	"webagent/loop"
	"webagent/model"
)

// savingRequests has the jobs that save over HTTP, each with the request that does it.
var savingRequests = map[string]string{
	"gitea-change-a-line": "POST .*/_edit/", "gitea-add-a-line": "POST .*/_edit/", "gitea-edit-an-issue": "POST .*/content$",
	"gitea-swap-labels": "POST .*/issues/labels", "gitea-attach-a-file": "POST .*/comments$", "gitea-move-a-card": "POST .*/move$",
	"wagtail-change-a-word": "POST .*/edit/$", "wagtail-add-an-item": "POST .*/edit/$", "wagtail-make-bold": "POST .*/edit/$",
	"wagtail-make-a-link": "POST .*/edit/$", "wagtail-upload-a-document": "POST .*/add/$", "wagtail-delete-a-range": "POST .*/delete/",
	"jupyterlab-rerun-a-cell": "PUT .*/contents/", "jupyterlab-add-a-function": "PUT .*/contents/",
	"jupyterlab-move-two-files": "PATCH .*/contents/", "jupyterlab-upload-a-file": "PUT .*/contents/",
}

// referenceModel makes a reference's calls, one in each reply.
type referenceModel struct {
	calls []toolCall
	page  pageMemory
}

func (m *referenceModel) Complete(_ context.Context, request model.Request, _ func(model.Chunk)) (reply model.Reply, err error) {
	last := len(request.Messages) - 1
	m.page.hear(request.Messages[last-1].Text + "\n" + request.Messages[last].Text)
	call := toolCall{tool: "done", arguments: map[string]any{"success": true}}
	if len(m.calls) > 0 {
		call, m.calls = m.calls[0], m.calls[1:]
	}
	arguments := maps.Clone(call.arguments)
	for name, element := range call.elements {
		if arguments[name], err = m.page.refOf(element); err != nil {
			return reply, err
		}
	}
	text, _ := json.Marshal(arguments)
	reply.Message = model.Message{Role: model.Assistant, Calls: []model.Call{{ID: "reference", Name: call.tool, Arguments: string(text)}}}
	return reply, nil
}

// TestRecordingsInRealApps saves each job's scripted solution as a flow, and replays it on fresh data. scripts/jobs installs the apps.
func TestRecordingsInRealApps(t *testing.T) {
	suite, err := Load("../benchmarks/jobs/jobs.yaml")
	if err != nil {
		t.Fatal(err)
	}
	chrome := testchrome.Shared(t)
	r := &runner{Options: Options{Browser: func(context.Context) (*browser.Browser, error) { return chrome, nil }}}
	for _, task := range suite.tasks {
		if savingRequests[task.Name] == "" {
			continue
		}
		t.Run(task.Name, func(t *testing.T) {
			job := recordedJob{t, r, task, filepath.Join(t.TempDir(), "saved.yaml")}
			job.record()
			if result, objection := job.replay(nil); !result.Status.OK() || objection != "" {
				t.Errorf("the replay ended as %s, %v; the app's record: %q", result.Status, result.Failures, objection)
			}
			saving := regexp.MustCompile(savingRequests[task.Name])
			result, objection := job.replay(&browser.Tap{Before: func(q browser.Request) *browser.Answer {
				address, _, _ := strings.Cut(q.URL, "?")
				return map[bool]*browser.Answer{true: {Abort: true}}[saving.MatchString(q.Method+" "+address)]
			}})
			t.Log("with the request dropped:", result.Failures)
			if result.Status != flow.Failed || objection == "" {
				t.Errorf("it ended as %s; the app's record: %q", result.Status, objection)
			}
		})
	}
}

type recordedJob struct {
	*testing.T
	runner *runner
	task   *suiteTask
	path   string
}

// onFreshData returns what the app's own record holds against the job once do has run.
func (j recordedJob) onFreshData(do func(s *episodePage)) string {
	running, err := j.task.Site.open(&j.runner.turns)
	if err != nil {
		j.Fatal(err)
	}
	defer running.close()
	s, err := j.runner.openEpisodePage(j.Context(), j.task, 1, running, agent.Options{Expect: agent.Checks{json.RawMessage(`"turns the journal on"`)}})
	if err != nil {
		j.Fatal(err)
	}
	defer s.close()
	do(s)
	objection, err := s.grade(j.Context(), loop.Result{Status: loop.Succeeded})
	if err != nil {
		j.Fatal(err)
	}
	return objection
}

func (j recordedJob) record() {
	calls, _ := readCalls(j.task.Reference.Calls)
	objection := j.onFreshData(func(s *episodePage) {
		start, _ := s.site.address(j.task.Path)
		recorder := flow.NewRecorder(s.page, browser.PageOptions{Files: j.task.filePaths()}, loop.Task{Text: s.text, URL: start}, j.path)
		result, _, err := s.act(j.Context(), agent.Options{}, agent.Environment{Model: &referenceModel{calls: calls}, Page: s.page, Hooks: loop.Hooks{BeforeAction: recorder.BeforeAction}})
		if err != nil || result.Status != loop.Succeeded {
			j.Fatal(err, result.Reason)
		}
		if err := recorder.Save(result.FinalURL); err != nil {
			j.Fatal(err)
		}
		text, _ := os.ReadFile(j.path)
		j.Logf("\n%s", text)
		_ = os.WriteFile(j.path, []byte(strings.ReplaceAll(string(text), s.site.base.Host, "${host}")), 0o600)
	})
	if objection != "" {
		j.Fatal("the run itself failed: ", objection)
	}
}

func (j recordedJob) replay(tap *browser.Tap) (result flow.Result, objection string) {
	objection = j.onFreshData(func(s *episodePage) {
		_, _ = s.page.Navigate(j.Context(), "about:blank") // The flow opens a page of its own.
		saved, err := flow.Load(j.path)
		if err != nil {
			j.Fatal(err)
		}
		host := s.site.base.Host
		results, err := saved.Run(j.Context(), flow.Options{
			Browser: j.runner.Browser, Frozen: true, Vars: map[string]string{"host": host}, Page: browser.PageOptions{Allow: []string{host}, Tap: tap},
		})
		if err != nil {
			j.Fatal(err)
		}
		result = results[0]
	})
	return result, objection
}
