package evals

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"webagent/loop"
)

// lookAlike is a suite from a checkout in testdata, whose verifiers find a stand-in for the package requests.
func lookAlike(t *testing.T) *Suite {
	needPython(t)
	suite, err := Infinity("testdata/infinity", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	packages, _ := filepath.Abs("testdata/infinity/packages")
	for _, task := range suite.tasks {
		task.Command.Env = []string{"PYTHONPATH=" + packages}
	}
	return suite
}

func TestInfinityKeepsTheModelFromTheAnswersAndTheState(t *testing.T) {
	ctx := t.Context()
	s := begin(t, &runner{Options: withChrome(t)}, lookAlike(t).tasks[0], nil)
	defer s.close()
	loaded, err := s.page.Evaluate(ctx, "[getComputedStyle(document.body).margin, document.head.innerHTML, performance.getEntriesByType('resource').map(e => e.name)]")
	holds(t, fmt.Sprint(string(loaded), err), "3px", "js/app.js", "!googleapis")

	err = s.followText(t, `fill: {label: Note, value: '<img src=x onerror="push(true)">'}`)
	objection, fault := s.grade(ctx, loop.Result{})
	holds(t, fmt.Sprint(objection, err, fault), "The mail needs a star.<nil> <nil>")

	holds(t, s.followText(t, "click: Star"), "<nil>")
	for _, path := range []string{"/api/state", "/api/events", "/real-tasks.json", "/real-tasks/starred.py", "/server.py", "/js/", "/js/app.js", "/css/../server.py"} {
		outcome, _ := s.page.Navigate(ctx, s.site.root()+path)
		holds(t, outcome.View.Text, "404")
	}
	for path, method := range map[string]string{"/api/reset": http.MethodPost, "/api/state": http.MethodGet, "/server.py": http.MethodHead} {
		_, err = s.site.request(ctx, method, path)
		holds(t, err, "answered 404")
	}
	objection, fault = s.grade(ctx, loop.Result{})
	if objection != "" || fault != nil {
		t.Errorf("the starred mail was graded %q, %v", objection, fault)
	}
	if _, err := os.Stat("testdata/infinity/apps/gmail/real-tasks/__pycache__"); err == nil {
		t.Error("the checkout was written to")
	}
}

func (s *episodePage) followText(t *testing.T, step string) error {
	suite, err := load(t, "site: demo\ntasks:\n- name: a\n  task: a\n  js: a\n  setup:\n  - "+step)
	if err != nil {
		return err
	}
	return s.follow(t.Context(), suite.tasks[0].Setup)
}

func TestAVerifierThatCannotRunIsAnError(t *testing.T) {
	suite := lookAlike(t)
	suite.tasks[1].Path = "/?silent"
	faults := faultsOf(t, suite)
	holds(t, faults["gmail.task_e1"], ErrNoReference.Error())
	holds(t, faults["gmail.task_m3"], "could not run", "answered 404 for its state")
	holds(t, faults["gmail.task_h1"], "could not run", "KeyError: 'order'")
}

func TestNoSampleHasAnUnfairTask(t *testing.T) {
	suite := lookAlike(t)
	sample, _ := suite.Select(Selection{Sample: 9})
	holds(t, suite.TaskNames(), "gmail.task_m3")
	holds(t, sample.TaskNames(), "gmail.task_e1", "!task_m3")
}
