//go:build unix

package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"webagent/browser"
	"webagent/internal/testkit/testchrome"
	"webagent/internal/testkit/testmodel"
	"webagent/internal/testkit/testsite"
)

const (
	evalPage  = "eval-results/index.html"
	evalJSON  = "eval-results/results.json"
	evalJUnit = "eval-results/junit.xml"
	evalLines = "eval-results/episodes.jsonl"

	easySuite = "site: demo\ntasks: [{name: easy, task: Say so., answer: All done}]"
)

// shown opens a report in Chrome, as wide as a phone, and returns what gives the value of a script there.
func (b *bench) shown(name string) func(script string) string {
	page, err := testchrome.Own(b.t).NewPage(b.t.Context(), browser.PageOptions{Width: 390, Height: 844})
	if err == nil {
		_, err = page.Navigate(b.t.Context(), testsite.Serve(b.t, testsite.Pages{"/" + name: http.FileServer(http.Dir(b.dir))}).URL+"/"+name)
	}
	if err != nil {
		b.t.Fatal(err)
	}
	return func(script string) string {
		value, err := page.Evaluate(b.t.Context(), script)
		if err != nil {
			b.t.Fatal(err)
		}
		return string(value)
	}
}

// isDated takes the day on which the test began too, as midnight may have passed since.
func isDated(t *testing.T, began time.Time, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(text, began.UTC().Format(time.DateOnly)) {
			holds(t, text, time.Now().UTC().Format(time.DateOnly))
		}
	}
}

func TestAnInterruptedEvalSaysHowManyEpisodesDidNotRun(t *testing.T) {
	b := newBench(t)
	b.write("easy.yaml", easySuite)
	first, waiting := make(chan bool, 1), make(chan bool, 1)
	first <- true
	b.env = append(b.env, "OPENAI_BASE_URL="+testmodel.Follow(t, func(r *http.Request, _ int) {
		select {
		case <-first:
		default:
			waiting <- true
			<-r.Context().Done()
		}
	}, done))
	p := b.command("eval", "easy.yaml", "--repeats", "3").start()
	<-waiting
	_ = p.Process.Signal(os.Interrupt)
	const warning = "2 of 3 planned episodes did not run"
	holds(t, &p.exits(130).stdout, warning)
	holds(t, b.read(evalPage), warning)
	holds(t, b.read(evalJUnit), warning, `errors="1"`)
	holds(t, b.read(evalJSON), `"not_run": 2`)
	for _, results := range []string{"eval-results", evalJSON} {
		holds(t, &b.command("eval", "compare", results, results).exits(0).stderr, warning)
	}

	p = b.command("eval", "easy.yaml", "--repeats", "3", "--resume").start()
	<-waiting
	if left, _ := filepath.Glob(filepath.Join(b.dir, "eval-results", "*.*ml")); left != nil {
		t.Errorf("if it were killed now, it would leave %v as its own", left)
	}
	_ = p.Process.Signal(os.Interrupt)
	p.exits(130)

	b.env = append(b.env, "OPENAI_BASE_URL="+testmodel.Serve(t, done, done).URL)
	holds(t, &b.command("eval", "easy.yaml", "--repeats", "3", "--resume", "--json").exits(0).stdout, `"not_run":0`)
	holds(t, b.read(evalPage)+b.read(evalJUnit), "!did not run")
}

func TestAVariantWithOnlyErrorsHasNoRate(t *testing.T) {
	b := newBench(t, done, "401")
	b.write("easy.yaml", easySuite)
	holds(t, &b.command("eval", "easy.yaml", "--variant", "up", "--variant", "down").exits(3).stdout, "100%", "no rate", "! 0%")
	holds(t, b.read(evalPage), "no rate", "1 episode that ended in an error", "!>0%", "no mean")
	holds(t, strings.Count(b.read(evalJSON), `"no_rate": true`), "1")
}

func TestAFalseClaimIsShownAsAFailure(t *testing.T) {
	b := newBench(t, done)
	b.write("hard.yaml", "site: demo\ntasks: [{name: hard, task: Sign in., js: state.signed_in}]")
	b.command("eval", "hard.yaml").exits(1)
	inPage := b.shown("eval-results/")
	holds(t, inPage(`[...document.querySelectorAll('body *')].filter(e => e.textContent && getComputedStyle(e).color === 'rgb(26, 127, 55)').map(e => e.outerHTML)`), "[]")
	holds(t, inPage(`document.querySelector('main').textContent`), "1 false claim", "!succeeded")
}

func TestAnEpisodeHasScreenshotsAndNamesItsElements(t *testing.T) {
	b := newBench(t, `click {"ref":"<Help>"}`, done)
	b.write("easy.yaml", easySuite)
	b.command("eval", "easy.yaml").exits(0)
	b.command("eval", "easy.yaml", "--resume").exits(0)
	inPage := b.shown("eval-results/")
	holds(t, inPage(`Promise.all([...document.images].map(i => (i.loading = 'eager', i.decode().then(() => i.naturalWidth))))`), "[1280,1280,1280]")
	holds(t, inPage(`document.querySelector('.steps code').textContent`), `"click link \"Help\""`)
}

func TestAResumedEvalHasEachEpisodeOnce(t *testing.T) {
	b := newBench(t, done, "401", "401", done)
	b.write("easy.yaml", easySuite)
	b.command("eval", "easy.yaml", "--repeats", "2").exits(3)
	for _, code := range []int{3, 0} {
		holds(t, &b.command("eval", "easy.yaml", "--repeats", "2", "--resume").exits(code).stderr, "to play, after the 1 in")
		holds(t, fmt.Sprint(strings.Count(b.read(evalLines), `"seed":2`), " lines"), "1 lines")
	}
}

func TestAnEvalThatFailsEarlyLeavesNoGreenReport(t *testing.T) {
	b, began := newBench(t, done), time.Now()
	b.write("easy.yaml", easySuite)
	printed := b.command("eval", "easy.yaml").exits(0).stdout.String()
	isDated(t, began, printed, b.read(evalPage), b.read(evalJSON), b.read(evalJUnit))
	for command, reason := range map[string]string{"easy.yaml": "has results already", "gone.yaml --resume": "gone.yaml", "easy.yaml --resume --variant a=--no": "unknown flag"} {
		b.command(strings.Fields("eval " + command)...).exits(2)
		holds(t, b.read(evalPage), "did not start", reason, `href="#episode-1"`)
		holds(t, b.read(evalJUnit), "did not start", `errors="1"`)
		holds(t, b.read(evalJSON), "did not start")
	}
	b.command("eval", "easy.yaml", "--resume").exits(0)
	b.command("eval", "gone.yaml", "--list").exits(2)
	holds(t, b.read(evalPage), "!did not start", "1 episode was played by an earlier command")
}

func TestNoFileOfAnEvalHasThePasswordOfAURL(t *testing.T) {
	address := strings.Replace(testsite.Serve(t, "<p>Hello").URL, "://", "://kim:hunter2@", 1)
	b := newBench(t, `navigate {"url":"`+address+`/?a"}`, `done {"success":true,"answer":"`+address+`"}`)
	b.write("login.yaml", "site: {url: '"+address+"', reset: none}\ntasks: [{name: in, task: 'Open "+address+"', answer: Hello}]")
	p := b.command("eval", "login.yaml", "--json").exits(1)
	events, _ := filepath.Glob(filepath.Join(b.dir, "eval-results", "events", "*"))
	for _, name := range []string{evalPage, evalJSON, evalJUnit, evalLines, "eval-results/events/" + filepath.Base(events[0])} {
		holds(t, b.read(name), "kim:xxxxx@", "!hunter2")
	}
	holds(t, p.stdout.String()+p.stderr.String(), "kim:xxxxx@", "!hunter2")
}

func TestAnEvalsTablesFitAPhone(t *testing.T) {
	b := newBench(t, done, done, done, done)
	b.write("easy.yaml", strings.Replace(easySuite, "easy", "gitlab_plan_and_track.task_with_a_very_long_name_h12", 1))
	b.command("eval", "easy.yaml", "--variant", "small", "--variant", "a_variant_with_quite_a_long_name_indeed", "--variant", "flash=--flash", "--variant", "off=--no-loop-detection").exits(0)
	const cutOff = `(location.hash = 'episode-1', [...document.querySelectorAll('body *')].filter(e => e.getBoundingClientRect().right > 390).map(e => e.tagName))`
	holds(t, b.shown("eval-results/")(cutOff), "[]")
}
