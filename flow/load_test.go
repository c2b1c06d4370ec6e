package flow

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"webagent/internal/sites/demosite"
)

func TestFaultsAreFoundBeforeABrowserStarts(t *testing.T) {
	for text, says := range map[string]string{
		"steps:\n- clik: Save":                              `a.yaml:2: "clik" is not known in steps: did you mean click?`,
		"steps:\n- click: {role: buton}":                    "did you mean button?",
		"steps:\n- click: Save\n  fill: {css: a, value: b}": "a step does one thing",
		"steps:\n- click: Order #5":                         "a.yaml:2: YAML ends this value at the #",
		"steps:\n- back\n- expect: {text: ${name}}":         "a.yaml:3: this is not valid YAML",
		"steps:\n- fill: {label: Name}":                     "fill needs value",
		"steps:\n- repeat: {until: Done, steps: [back]}":    "repeat needs max",
		"steps:\n- expect: {}":                              "checks nothing",
		"steps:\n- expect: {text: Done, timeout: 5}":        "with its unit",
		"steps:\n- expect: {text: {pattern: '('}}":          "not a regular expression",
		"steps:\n- expect: {text: a, ignore_spaces: true}":  "needs exact",
		"steps:\n- press: Entr":                             "a.yaml:2: ",
		"steps:\n- goto: /basket":                           "relative to nothing",
		"steps:\n- wait: 2s":                                "steps wait by themselves",
		"steps:\n- expect: {no_text: '/Error \\d/'}":        "write {pattern:",
		"steps:\n- {run: c.yaml, with: {usr: admin}}":       "did you mean user?",
		"steps: []":                 "no steps",
		"version: 3\nsteps: [back]": "upgrade webagent",
		"vars: {customer: A}\nsteps:\n- click: ${custmer}":     "a.yaml:3: ${custmer} is not defined: did you mean customer?",
		"vars: {a: '${b}', b: '${a}'}\nsteps: [back]":          "is not defined",
		"steps:\n- click: ${env.FLOW_TEST_UNSET}":              "FLOW_TEST_UNSET is not set",
		start + "- fill: {css: a, value: '${secret.NO_SUCH}'}": "a.yaml:3: the secret NO_SUCH is not set",
		"steps:\n- upload: {css: a, file: none.txt}":           "there is no file",
		"steps:\n- for_each: {csv: none.csv, steps: [back]}":   "a.yaml:2: ",
		"steps:\n- run: a.yaml":                                "a cycle (a.yaml runs a.yaml)",
		"needs: b.yaml\nsteps: [back]":                         "a cycle (a.yaml needs b.yaml needs a.yaml)",
		"browser: {viewport: wide}\nsteps: [back]":             "a.yaml:1: ",
		"steps:\n- if: Done\n  then:\n  - click: ${undefined}": "a.yaml:4: ",
	} {
		r := (&rig{t: t, dir: t.TempDir()}).write("a.yaml", text, "b.yaml", "needs: a.yaml\nsteps: [back]", "c.yaml", "vars: {user: guest}\nsteps: [click: '${user}']")
		suite, err := Load(filepath.Join(r.dir, "a.yaml"))
		if err == nil {
			err = suite.Validate(Options{Vars: map[string]string{"base": "localhost"}})
		}
		holds(t, err, says)
	}
}

func TestALockFromTheFutureIsRefused(t *testing.T) {
	_, err := Load((&rig{t: t, dir: t.TempDir()}).write("a.yaml", "steps: [back]", "a.lock", "version: 3\nnovel: 1").dir)
	holds(t, err, "has version 3", "upgrade webagent")
}

func TestTheSchemaIsCurrentAndFitsTheExamples(t *testing.T) {
	if committed, _ := os.ReadFile("../docs/flow.schema.json"); !bytes.Equal(committed, Schema()) {
		t.Error("run: go run ./cmd/webagent test --print-schema > docs/flow.schema.json")
	}
	schema := jsonschema.NewCompiler().MustCompile("../docs/flow.schema.json")
	validate := func(text []byte) error {
		var value any
		if err := yaml.Unmarshal(text, &value); err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
	paths, _ := filepath.Glob("../examples/flows/*.yaml")
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		if err := validate(text); err != nil {
			t.Error(path, err)
		}
	}
	if len(paths) == 0 || validate([]byte("steps: [clik: Save]")) == nil {
		t.Error("the schema was not put to the test")
	}
}

func TestTheExamplesPassOnTheDemoSite(t *testing.T) {
	shop := demosite.New()
	url, stop, err := shop.Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	r := newRig(t, "")
	r.dir, r.options.Vars["base"], r.options.Frozen = "../examples/flows", url, true
	r.ends(Passed, Passed, Passed, Passed)
	if orders := shop.State().Orders; len(orders) != 1 || !strings.Contains(orders[0].Name, "Demo") {
		t.Errorf("orders: %+v", orders)
	}
}
