//go:build !windows

package main

import (
	"os"
	"path/filepath"
	"testing"

	"webagent/internal/testkit/testsite"
)

func TestTheConfigFileStandsBelowFlagsAndVariables(t *testing.T) {
	b := newBench(t, more, done)
	_ = os.Mkdir(filepath.Join(b.dir, "home"), 0o700)
	b.write("home/style.txt", "Be brief.")
	b.write("home/config.yaml", "\ufeffversion: 1\r\nModel: from-the-file\r\ntemperature: 0.5\r\nseed: 1\r\nmemory: no\r\ninstructions: style.txt\r\nmax_steps: 9\r\nprices: [1000, 0]\r\n\r\n"+
		"run:\r\n  max-steps: 1\r\n  flash: yes\r\n  report: report.html\r\nserve: {concurrency: 2}\r\n")
	site := testsite.Serve(t, `<script>document.title = '<i>title'</script>`+counter)
	holds(t, &b.command("run", "<i>Count", "--url", site.URL, "--seed", "7").exits(0).stderr, "last_call", "cost 2.0000")
	holds(t, <-b.asked, `"model":"scripted"`, `"temperature":0.5`, `"seed":7`, "Be brief.", "!plan_update")
	report, _ := os.ReadFile(filepath.Join(b.dir, "home", "report.html"))
	holds(t, string(report), "&lt;i&gt;Count", "!<i>", "<svg", `href="#step-1"`, `id="step-1"`, "The page before this step", "The page at the end", "What the model saw")
}

func TestAFaultInTheConfigFileIsNamed(t *testing.T) {
	b := newBench(t)
	for text, want := range map[string]string{
		"# Nothing yet\n":             "absent.jsonl",
		"run:\n  # flash: true\n":     "absent.jsonl",
		"run:\n  flash:\n":            "c.yaml:2: flash has no value",
		"memory:\n":                   "c.yaml:1: memory has no value",
		"\nmodek: x":                  `c.yaml:2: webagent has no setting "modek": did you mean model`,
		"serve:\n  max-steps: 3":      `c.yaml:2: webagent serve has no setting "max-steps"`,
		"rnu:\n  flash: true":         `there is no command "rnu"`,
		"patience: 30":                "c.yaml:1: --patience takes a time with its unit",
		"loop-idle: [1, 2]":           "single value",
		"header:\n  X-A: b":           "in quotes",
		"api_key: sk-1":               "OPENAI_API_KEY",
		"max-steps: 1\nmax_steps: 2":  "given twice",
		"version: 2\nsomething: else": "upgrade webagent",
	} {
		b.write("c.yaml", text)
		holds(t, &b.command("diagnose", "absent.jsonl", "--config", "c.yaml").exits(2).stderr, want, "!sk-1")
	}
	holds(t, &b.command("memory", "list", "--config", "absent.yaml").exits(2).stderr, "absent.yaml")
	b.command("completion", "bash", "--config", "c.yaml").exits(0)
}

func TestCompletion(t *testing.T) {
	b := newBench(t)
	holds(t, &b.command("completion", "bash").exits(0).stdout, "__start_webagent")
	holds(t, &b.command("__complete", "run", "--observer", "").exits(0).stdout, "medium\nhigh\n:4")
	holds(t, &b.command("__complete", "test", "--report", "").exits(0).stdout, ":16")
	holds(t, &b.command("__complete", "eval", "").exits(0).stdout, "compare", "miniwob")
}
