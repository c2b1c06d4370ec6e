package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"webagent/evals"
	"webagent/internal/testkit/testmodel"
	"webagent/internal/testkit/testsite"
)

func (b *bench) read(name string) string {
	text, err := os.ReadFile(filepath.Join(b.dir, name))
	if err != nil {
		b.t.Fatal(err)
	}
	return string(text)
}

func (b *bench) results() (r evals.Results) {
	if err := json.Unmarshal([]byte(b.read("eval-results/results.json")), &r); err != nil {
		b.t.Fatal(err)
	}
	return r
}

func TestEvalGradesByTheSiteAndResumes(t *testing.T) {
	const open, add = `navigate {"url":"/products/blue-mug"}`, `click {"ref":"<Add to basket>"}`
	b := newBench(t, open, add, done, done, "401")
	b.write("shop.yaml", "\uFEFFsite: demo\r\ntasks:\r\n  - name: mug\r\n    task: Add <b>a mug</b>, try ${seed}.\r\n    js: state.basket['Blue mug'] === 1\r\n")
	holds(t, &b.command("eval", "shop.yaml", "--repeats", "3").exits(3).stderr, "1/3  passed", "left)", "2/3  false claim", "gave false", "3/3  error", "--resume")
	holds(t, []string{<-b.asked, <-b.asked, <-b.asked, <-b.asked}, "try 1.", `"seed":1`, "try 2.", `"seed":2`)

	holds(t, &b.command("eval", "shop.yaml", "--repeats", "3").exits(2).stderr, "add --resume")
	holds(t, &b.command("eval", "shop.yaml", "--resume", "--flash").exits(2).stderr, "would be mixed")
	b.write("eval-results/episodes.jsonl", b.read("eval-results/episodes.jsonl")+`{"variant": "defa`)
	b.env = append(b.env, "OPENAI_BASE_URL="+testmodel.Serve(t, open, add, done).URL)
	holds(t, &b.command("eval", "shop.yaml", "--repeats", "3", "--resume").exits(1).stdout, "2 of 3")
	figures := b.results().Variants[0]
	holds(t, fmt.Sprint(figures.FalseClaims, figures.Errors, figures.All.Steps, figures.All.Tokens, figures.Failed.Steps), "1 0 7 7070 1")
	holds(t, b.read("eval-results/junit.xml"), `tests="3" failures="1" errors="0"`)
	holds(t, b.read("eval-results/index.html"), `href="#episode-2"`, "Added 1 × Blue mug", "&lt;b&gt;a mug", "!<b>a mug")
}

func TestEvalComparesTheLadderOnAndOff(t *testing.T) {
	b := newBench(t)
	var resets, asked atomic.Int64
	site := testsite.Serve(t, testsite.Pages{"/": "<button>Save</button>", "/reset": func(http.ResponseWriter, *http.Request) { resets.Add(1) }})
	b.env = append(b.env, "OPENAI_BASE_URL="+testmodel.Follow(t, func(*http.Request, int) { asked.Add(1) }, slices.Repeat([]string{`click {"ref":"<Save>"}`}, 9)...))
	b.write("dead.yaml", "site: {url: '"+site.URL+"', reset: /reset}\nmax_steps: 8\ntasks: [{name: save, task: Save., impossible: true}]")
	b.command("eval", "dead.yaml", "--flash", "--share-replies", "--variant", "on", "--variant", "off=--no-loop-detection").exits(1)
	var summary []string
	for _, e := range b.results().Episodes {
		summary = append(summary, fmt.Sprint(e.Status, " ", e.Passed, e.Steps, e.Wasted, e.Rungs))
	}
	holds(t, summary, "[stuck true 5 5 [{nudge 3 false false} {change_strategy 4 false false}] out_of_budget false 8 8 []]")
	// Each makes a closing call, and they share the three replies before the nudge.
	holds(t, fmt.Sprint(resets.Load(), asked.Load()), "2 12")

	holds(t, &b.command("eval", "compare", "eval-results", "eval-results").exits(2).stderr, "on, off")
	holds(t, &b.command("eval", "compare", "eval-results:on", "eval-results/results.json:off").exits(0).stdout, "+3.0", "Worse (1): save")
	holds(t, &b.command("eval", "compare", "eval-results:on", "eval-results:off", "--max-drop", "5").exits(1).stderr, "fell by 100.0")
	b.command("eval", "compare", "eval-results:off", "eval-results:on", "--max-drop", "0").exits(0)
}

// fakeCore has as much of MiniWoB++'s core.js as the adapter uses.
const fakeCore = `var WOB_DONE_GLOBAL, WOB_RAW_REWARD_GLOBAL, seed;
Math.seedrandom = given => { seed = given; };
var core = {
  startEpisode() { document.body.insertAdjacentHTML('beforeend', '<p id="reward-display">Last reward</p>'); },
  startEpisodeReal() { setTimeout(() => core.endEpisode(-1), core.EPISODE_MAX_TIME); },
  endEpisode(reward) { WOB_DONE_GLOBAL = true; WOB_RAW_REWARD_GLOBAL = reward; core.startEpisode(); },
  getUtterance: () => 'Click Yes for ' + seed,
};
onload = () => { core.EPISODE_MAX_TIME = 1; core.startEpisode(); };`

func TestEvalPlaysMiniWoB(t *testing.T) {
	b := newBench(t, `click {"ref":"<Yes>"}`, `click {"ref":"<No>"}`)
	for _, folder := range []string{"html/core", "html/miniwob"} {
		_ = os.MkdirAll(filepath.Join(b.dir, folder), 0o700)
	}
	b.write("html/core/core.js", fakeCore)
	b.write("html/miniwob/pick.html", `<script src="../core/core.js"></script><button onclick="core.endEpisode(1)">Yes</button><button onclick="core.endEpisode(-1)">No</button>`)
	b.command("eval", "miniwob", "--miniwob", ".", "--repeats", "2", "--first-seed", "7").exits(1)
	holds(t, strings.Join([]string{<-b.asked, <-b.asked}, ""), "Click Yes for 7:", "Click Yes for 8:", "!Last reward")
	e := b.results().Episodes
	holds(t, fmt.Sprint(e[0].Passed, *e[0].Reward, e[1].Passed, *e[1].Reward, e[1].FalseClaim, e[1].Status), "true 1 false -1 falseended_by_page")
}

func TestAnEvalKeepsTheModelsHeadersOutOfItsResults(t *testing.T) {
	b := newBench(t, done)
	b.write("a.yaml", "site: demo\ntasks: [{name: look, task: Look., js: 'true'}]")
	p := b.command("eval", "a.yaml", "--out", "out", "--model-header", "X-A: planted,1", "--model-header", "X-B: ${env.OPENAI_API_KEY}").exits(0)
	files, _ := filepath.Glob(filepath.Join(b.dir, "out", "*.*"))
	for _, file := range files {
		holds(t, b.read(filepath.Join("out", filepath.Base(file)))+p.stdout.String()+p.stderr.String(), "!planted")
	}
	if len(files) == 0 {
		t.Error("there are no results")
	}
	holds(t, &b.command("run", "x", "--model-header", "planted").exits(2).stderr, "--model-header", "!planted")
}
