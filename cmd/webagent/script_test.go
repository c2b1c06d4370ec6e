package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"webagent/internal/testkit/testsite"
)

const sum = `script {"code":"6 * 7"}`

func TestScriptsAreOfferedOnlyOnRequest(t *testing.T) {
	b := newBench(t, sum, done, sum, done)
	site := testsite.Serve(t, `Here`)
	holds(t, &b.command("run", "Count.", "--url", site.URL).exits(0).stderr, `no tool "script"`)
	p := b.command("run", "Count.", "--url", site.URL, "--allow-script", "--save-flow", "count.yaml").exits(exitOutcome)
	holds(t, &p.stderr, "It returned: 42", "no flow was saved, because the model ran a script")
	if _, err := os.Stat(filepath.Join(b.dir, "count.yaml")); err == nil {
		t.Error("a flow was saved without the script")
	}
}

func TestScriptsAreRefusedBesideSecretsAndApprovals(t *testing.T) {
	b := newBench(t)
	b.env = append(b.env, "PIN=open-sesame")
	b.write("config.yaml", "approve: [Pay]")
	for _, command := range [][]string{{"run", "Count."}, {"chat"}, {"mcp"}} {
		for flag, harm := range map[string]string{"--secret=PIN@localhost": "secrets", "--approve=Pay": "approvals", "--config=config.yaml": "approvals"} {
			holds(t, &b.command(append(command, "--allow-script", flag)...).exits(exitUsage).stderr, "--allow-script: a script could", harm)
		}
	}
}

func TestAScriptIsALoopOnlyIfItBringsNothingNew(t *testing.T) {
	b := newBench(t, slices.Concat(
		slices.Repeat([]string{`script {"code":"(window.rest ??= 'ant bee cat dog eel fox'.split(' ')).pop()"}`}, 6), []string{done},
		slices.Repeat([]string{sum}, 7),
	)...)
	args := []string{"run", "Count.", "--url", testsite.Serve(t, `Here`).URL, "--allow-script", "--flash", "--json"}
	holds(t, &b.command(args...).exits(0).stdout, "!nudge")
	holds(t, &b.command(args...).exits(exitOutcome).stdout, `"stuck"`, "used script")
}

func TestASubtaskMayRunScriptsToo(t *testing.T) {
	b := newBench(t, `delegate {"subtasks":[{"task":"Count."}]}`, sum, done, done)
	holds(t, &b.command("run", "Count.", "--url", testsite.Serve(t, `Here`).URL, "--allow-script", "--delegate").exits(0).stderr, "It returned: 42")
}
