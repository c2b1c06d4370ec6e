package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"testing"

	"webagent/internal/testkit/testsite"
)

func TestFlowsAreReportedThreeWays(t *testing.T) {
	b, site := newBench(t), testsite.Serve(t, `<p>&lt;script>alert(1)&lt;/script> here</p><img src=/missing.png>`)
	b.write("a.yaml", "name: \"Fine \\a <b>\"\nurl: ${base}\nsteps: [expect: here]")
	b.write("b.yaml", "url: ${base}\nsteps:\n- expect: {text: alert there, timeout: 0s}")
	p := b.command("test", ".", "--var", "base="+site.URL, "--junit", "out/junit.xml", "--report", "out", "--parallel", "2").exits(1)
	holds(t, &p.stdout, "b.yaml:3", `expected the text "alert there"`, "1 passed, 1 failed", "missing.png")

	var junit struct {
		Cases []struct {
			Failure string `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	text, _ := os.ReadFile(filepath.Join(b.dir, "out/junit.xml"))
	if err := xml.Unmarshal(text, &junit); err != nil || len(junit.Cases) != 2 || junit.Cases[0].Failure != "" {
		t.Fatalf("%v in\n%s", err, text)
	}
	holds(t, junit.Cases[1].Failure, "b.yaml:3")
	page, _ := os.ReadFile(filepath.Join(b.dir, "out/index.html"))
	holds(t, string(page), "data:image/jpeg;base64,", "&lt;script&gt;alert(1)", "missing.png", "!<script>alert", "!Fine \a <b>")
}

func TestABadFlowStartsNoBrowser(t *testing.T) {
	b := newBench(t)
	b.write("a.yaml", "steps:\n- clik: Save")
	holds(t, &b.command("test", "a.yaml", "--chrome", "/nowhere").exits(2).stderr, "a.yaml:2", "did you mean click?")
}

const saver = `<p></p><button onclick="report('saved'); $('p').textContent = 'Saved'">Save</button>`

func TestAContradictedClaimGoesBackOnce(t *testing.T) {
	b, site := newBench(t, done, done), testsite.Serve(t, saver)
	holds(t, &b.command("run", "Save.", "--url", site.URL, "--json", "--expect", "{text: Saved, timeout: 0s}").exits(1).stdout, `"failed"`, "Saved")
	<-b.asked
	holds(t, <-b.asked, "expected the text")
}

func TestARunIsSavedAsAFlowThatNeedsNoModel(t *testing.T) {
	b, site := newBench(t, `click {"ref":"<Save>"}`, done), testsite.Serve(t, saver)
	b.command("run", "Save.", "--url", site.URL, "--expect", "Saved", "--save-flow", "save.yaml").exits(0)
	b.command("test", "save.yaml", "--frozen").exits(0)
	if len(site.Reports()) != 2 {
		t.Errorf("the page reported %q", site.Reports())
	}
	holds(t, &b.command("run", "Save.", "--save-flow", "save.yaml").exits(2).stderr, "exists already")
}

func TestAFlowIsUpgradedAndMutated(t *testing.T) {
	b, site := newBench(t), testsite.Serve(t, `<button onclick="missing()">Save all</button>`)
	b.write("a.yaml", "\ufeff# Ours.\r\nurl: "+site.URL+"\r\ntimeout: 200ms\r\nsteps:\r\n- click: Save\r\n")
	holds(t, &b.command("test", "a.yaml", "--upgrade").exits(0).stdout, "a.yaml:5: version 2 would", "a.yaml:5: script error", "now has version 2")
	holds(t, b.read("a.yaml"), "# Ours.\r\nversion: 2\r\n", "- click: \"Save all\"\r\n")
	holds(t, &b.command("test", "a.yaml", "--fail-on-problems").exits(1).stdout, "missing is not defined")
	holds(t, &b.command("test", "a.yaml", "--mutate").exits(0).stdout, `unnoticed  button "Save all" does nothing`, "3 of 4 breakages caught")
	holds(t, &b.command("test", "a.yaml", "--mutate", "--parallel", "2").exits(2).stderr, "leave out")
}

func TestFilesAsPeopleSaveThemAreTakenOrNamed(t *testing.T) {
	b := newBench(t)
	b.write("a.yaml", "steps:\n- for_each: {csv: a.csv, steps: [expect: '${item}']}")
	for text, says := range map[string]string{"item,qty\nmug,2\npen,3\nTotal,5": "a.csv:4 looks like a row of totals", "Stock\nitem;qty\nmug;2": `line 1, "Stock": if that is a title`} {
		b.write("a.csv", text)
		holds(t, &b.command("test", "a.yaml", "--list").exits(2).stderr, says)
	}
	b.write("b.yaml", "steps:\n- click: {name: Forgot password?, role: link}")
	holds(t, &b.command("test", "b.yaml", "--list").exits(2).stderr, "b.yaml:2", "with a ? in quotes")
	b.write("schema.json", "{\"title\": \"Gr\xf6\xdfe\"}")
	holds(t, &b.command("run", "x", "--schema", "schema.json").exits(2).stderr, "schema.json", "UTF-8")
	b.write("suite.yaml", "site: demo\ntasks: [{name: Checkout (guest) / 50%, task: Buy., expect: Thanks}]")
	holds(t, &b.command("eval", "suite.yaml", "--list").exits(0).stdout, "Checkout (guest) / 50%")
}
