package evals

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCallsKnowOnlyWhatAModelIsShown(t *testing.T) {
	folder := t.TempDir()
	page := `<ul><li>Mug <button onclick="picked = 'mug'">Pick</button><li>Pen <button onclick="picked = 'pen'; this.after('Got it')">Pick</button></ul>
		<button style="margin-top: 9000px" onclick="picked = 'pen'">Far</button>`
	if err := os.WriteFile(filepath.Join(folder, "index.html"), []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	const task = `task: a, js: window.picked === 'pen', reference: {calls: `
	suite, err := load(t, "site: {folder: '"+folder+`'}
tasks:
  - {name: after, `+task+`[{Click: {REF: {element: button, after: Pen}}, says: Got it}]}}
  - {name: found, `+task+`[find: {text: Far}, click: {ref: button "Far"}]}}
  - {name: unseen, `+task+`[click: {ref: button "Far"}]}}
  - {name: twins, `+task+`[click: {ref: button "Pick"}]}}
  - {name: unsaid, `+task+`[{click: {ref: {element: button, before: Pen}}, says: Got it}]}}
  - {name: given, files: '`+filepath.Join(folder, "index.html")+`', `+task+`[{read: {file: index.html}, says: 9000px}, click: {ref: {element: button, after: Pen}}]}}
`)
	if err != nil {
		t.Fatal(err)
	}
	faults := faultsOf(t, suite)
	for _, name := range []string{"after", "found", "given"} {
		holds(t, faults[name], "<nil>")
	}
	holds(t, faults["unseen"], "suite.yaml:5", "the model is shown no")
	holds(t, faults["twins"], "shown 2 of", "after or before")
	holds(t, faults["unsaid"], `it did not say "Got it"`)
}

func TestAMistakeInACallIsFoundOnLoading(t *testing.T) {
	for written, want := range map[string]string{
		`reference: {calls: [clik: {ref: a}]}`:             `there is no tool "clik"`,
		`reference: {calls: [{back: {}, read: {}}]}`:       "names one tool",
		`reference: {calls: [click: {ref: {after: Pen}}]}`: "needs element",
		`files: nowhere.csv`:                               "there is no file",
	} {
		_, err := load(t, "site: demo\ntasks:\n  - {name: a, task: a, js: a, "+written+"}")
		holds(t, err, "suite.yaml:3", want)
	}
}

func TestTheSuiteOfJobsLoads(t *testing.T) {
	suite, err := Load("../benchmarks/jobs/jobs.yaml")
	if err != nil || len(suite.tasks) < 20 {
		t.Fatalf("got %v, %v", suite, err)
	}
}
