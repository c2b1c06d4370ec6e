//go:build unix

package main

import (
	"strings"
	"testing"
	"time"

	"webagent/internal/testkit/testsite"
)

const greenBadge = `class="badge good"`

func TestARunThatFailsEarlyReplacesTheEarlierReport(t *testing.T) {
	b, began := newBench(t, done), time.Now()
	b.command("run", "Greet.", "--url", testsite.Serve(t, "<p>Hello").URL, "--report", "run.html").exits(0)
	green := b.read("run.html")
	holds(t, green, greenBadge)
	isDated(t, began, green)

	b.write("no-chrome", "#!/bin/sh\nexit 1\n")
	b.command("run", "Again.", "--report", "run.html", "--chrome", "./no-chrome").exits(3)
	holds(t, b.read("run.html"), "!"+greenBadge, "Again.", "no-chrome")
	isDated(t, began, b.read("run.html"))

	b.write("run.html", green)
	b.command("run", "Again.", "--report", "run.html", "--url", "http://kim:hunter/2@127.0.0.1").exits(2)
	holds(t, b.read("run.html"), "!"+greenBadge, "not a web address", "!hunter")
}

func TestARunsReportNamesElementsAndHidesThePasswordOfAURL(t *testing.T) {
	address := strings.Replace(testsite.Serve(t, "<button>Save</button>").URL, "://", "://kim:hunter+&'2@", 1)
	b := newBench(t, `click {"ref":"<Save>"}`, `navigate {"url":"`+address+`/?a"}`, done)
	b.command("run", "Open "+address, "--url", address, "--report", "run.html").exits(0)
	holds(t, b.read("run.html"), "<code>click button &#34;Save&#34;</code>", "kim:xxxxx@", "!hunter")
}

func TestTheDemosReportShowsAFalseClaimAsAFailure(t *testing.T) {
	b := newBench(t, done)
	b.command("demo").exits(1)
	holds(t, b.read("home/demo.html"), "!"+greenBadge, `class="badge bad">false claim`, `class="failed"`)
}
