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
