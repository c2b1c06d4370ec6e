package evals

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"webagent/internal/testkit/testchrome"

	"webagent/browser"
	"webagent/internal/testkit/testsite"
)

var holds = testsite.Holds

func withChrome(t *testing.T) Options {
	t.Parallel()
	chrome := testchrome.Own(t)
	return Options{Browser: func(context.Context) (*browser.Browser, error) { return chrome, nil }, Seeds: []int64{1}, Parallel: 2}
}

func load(t *testing.T, text string) (*Suite, error) {
	path := filepath.Join(t.TempDir(), "suite.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestEachBuiltinTaskCanBeDoneAndIsNotDoneByItself(t *testing.T) {
	suite, err := Builtin()
	if err != nil {
		t.Fatal(err)
	}
	proved := 0
	suite.Prove(t.Context(), withChrome(t), func(task string, fault error) {
		proved++
		if fault != nil {
			t.Errorf("%s: %v", task, fault)
		}
	})
	if proved < 30 {
		t.Errorf("it has %d tasks", proved)
	}
}

func TestProvingFindsUnsoundTasks(t *testing.T) {
	suite, err := load(t, `site: demo
tasks:
  - {name: free, task: a, expect: Demo Goods}
  - {name: unmet, task: a, js: state.signed_in, reference: {steps: [click: Help]}}
  - {name: truthy, task: a, js: document.title, reference: {}}
  - {name: broken, task: a, js: "1 +"}
  - name: lost
    task: a
    answer: a
    reference:
      steps:
        - click: Help

        - {click: Nowhere, timeout: 10ms}
  - name: sound
    task: a
    answer: {pattern: ': ${seed}', schema: {type: object, properties: {seed: {const: 1}}}}
    expect: {url: "q=${seed}"}
    start: /?q=${seed}
    reference: {answer: '{"seed": ${seed}}'}
`)
	if err != nil {
		t.Fatal(err)
	}
	faults := map[string]error{}
	suite.Prove(t.Context(), withChrome(t), func(task string, fault error) { faults[task] = fault })
	for task, want := range map[string]string{
		"free": "suite.yaml:3: its graders pass when nothing is done", "unmet": "state.signed_in gave false", "truthy": `gave "All products`,
		"broken": "suite.yaml:6: this is not a JavaScript expression", "lost": "suite.yaml:14", "sound": "<nil>",
	} {
		holds(t, faults[task], want)
	}
}

func TestAFaultInASuiteHasItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"{name: a, task: a}":                                     ":3: nothing grades",
		"{name: a, task: a, expect: {txt: a}}":                   `:3: "txt" is not known`,
		"{name: a, task: a, answer: {pattern: '('}}":             ":3: the pattern",
		"{name: a, task: a, answer: {schema: {type: 3}}}":        ":3: the schema",
		"{name: a, task: a, js: a, setup: [clik: A]}":            `:3: "clik"`,
		"{name: a, task: a, js: a, site: {url: shop.test}}":      ":3: each episode needs a fresh site",
		"{name: a, task: a, js: a, site: {folder: nowhere}}":     ":3: there is no folder",
		"{name: a, task: a, command: []}":                        ":3: the command is empty",
		"{name: a, task: a, command: {run: a, env: [A B]}}":      ":3: env takes",
		"{name: a, task: a, js: a, site: {folder: ., ready: /}}": ":3: ready goes with command",
		"{name: a, task: a, js: a, clock: 07/03/2026}":           ":3: clock takes",
		"{name: a, task: a, js: a, time_zone: Oslo}":             `:3: "Oslo" is not a time zone`,
		"{name: a, task: a, js: a}\n- {name: A, task: a, js: a}": ":4: the task on line 3",
	} {
		_, err := load(t, "site: demo\ntasks:\n- "+text)
		holds(t, err, "suite.yaml"+want)
	}
}

func TestASampleIsFixedByItsSeed(t *testing.T) {
	suite := &Suite{}
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		suite.tasks = append(suite.tasks, &suiteTask{Name: name})
	}
	sample, _ := suite.Select(Selection{Sample: 2, SampleSeed: 1})
	holds(t, fmt.Sprint(len(sample.tasks), sample.tasks[0].Name, sample.tasks[1].Name), "2da")
}
