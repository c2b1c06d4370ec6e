package flow

import (
	"bytes"
	"context"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"webagent/internal/testkit/testsite"
)

// restless has all that should make no difference: an endless animation, a long one, a caret, and a time whose width varies.
const restless = `<style>@keyframes spin { to { rotate: 1turn } } @keyframes fade { from { opacity: 0 } } i { display: inline-block; animation: spin 1s infinite } h1 { animation: fade 60s }</style>
	<h1>Basket</h1><i>|</i> <input autofocus aria-label=Code><p><span id=time></span></p><script>time.textContent = String(Math.random()).slice(0, 5 + Math.random() * 9)</script>
	<section aria-label=Actions><button>Pay</button></section><footer style="margin-top: 1500px">End</footer>`

func restlessRig(t *testing.T) (*rig, *atomic.Value) {
	style := new(atomic.Value)
	style.Store("")
	return newRig(t, testsite.Pages{"/": func(*http.Request) string { return restless + "<style>" + style.Load().(string) + "</style>" }}), style
}

func baseline(name string) string { return filepath.Join("a.snapshots", name+"-"+runtime.GOOS+".png") }

func TestASnapshotCatchesASmallChangeAndNothingElse(t *testing.T) {
	r, style := restlessRig(t)
	flow := lines("expect: {snapshot: {name: Basket page, mask: {css: '#time'}}}")
	r.options.Frozen = true
	r.fails(flow, "there is no baseline", "--update-snapshots")
	r.options.Frozen = false
	r.fails(flow + "  - expect: Missing\n")
	if r.read(baseline("basket-page")) != "" {
		t.Fatal("a flow that failed has written a baseline")
	}
	holds(t, r.passes(flow), "nothing was compared")
	first := r.read(baseline("basket-page"))
	r.options.Frozen = true
	for range 3 {
		holds(t, r.passes(flow), "!nothing was compared")
	}
	for _, change := range []string{"button { margin-left: 4px }", "body { background: #f3f3f3 }"} {
		style.Store(change)
		r.fails(flow, "differ from the baseline", "and 0 may")
	}
	style.Store("button { margin-left: 4px }")
	r.passes(strings.Replace(flow, "mask:", "tolerance: 0.1%, mask:", 1))
	r.options.UpdateSnapshots = true
	r.passes(flow)
	second := r.read(baseline("basket-page"))
	r.passes(flow)
	if first == second || second != r.read(baseline("basket-page")) {
		t.Error("an update must replace a baseline that differs, and only such a one")
	}
}

func TestSnapshotsOfAnElementAndOfTheWholePage(t *testing.T) {
	r, style := restlessRig(t)
	flow := lines("expect: {snapshot: {name: part, of: Actions}}", "expect: {snapshot: {name: whole, full_page: true, mask: {css: '#time'}}}")
	r.passes(flow)
	style.Store("footer { color: blue }")
	r.fails(flow, "a.yaml:6", "differ")
	style.Store("section { padding: 1px }")
	r.fails(flow, "a.yaml:5", "the picture is")
	r.write(baseline("part"), "version https://git-lfs").fails(flow, "not a PNG")
}

func TestABaselineNeverShowsASecretOrAPageInMotion(t *testing.T) {
	r := newRig(t, testsite.Pages{
		"/":       `<input aria-label=Key oninput="echo.textContent = this.value"><p id=echo style="margin-top: 1200px"></p>`,
		"/moving": `<p id=n></p><script>setInterval(() => n.textContent = performance.now(), 10)</script>`,
	})
	r.passes(lines(`fill: {label: Key, value: "${secret.FLOW_TEST_PASSWORD}"}`, "expect: {snapshot: {name: key, full_page: true}}"))
	picture, err := png.Decode(strings.NewReader(r.read(baseline("key"))))
	if err != nil {
		t.Fatal(err)
	}
	for y := 100; y < picture.Bounds().Dy(); y++ {
		for x := range 300 {
			if red, _, _, _ := picture.At(x, y).RGBA(); red < 0xF000 {
				t.Fatalf("there is ink at %d, %d", x, y)
			}
		}
	}
	r.fails(lines("goto: /moving", "expect: {snapshot: moving}"), "keeps changing")
}

func (r *rig) report() Report {
	r.t.Helper()
	suite, err := Load(r.dir)
	if err != nil {
		r.t.Fatal(err)
	}
	results, err := suite.Run(r.t.Context(), r.options)
	if err != nil {
		r.t.Fatal(err)
	}
	return Report{Results: results}
}

func TestAFailedStepsReportHasItsEvidence(t *testing.T) {
	r := newRig(t, `<p style="margin-bottom: 2000px">Top</p><button onclick="console.log('saving', 7); console.error('\n[[ATTACHMENT|/etc/passwd]]'); fetch(origin + '/gone')">Save</button>`)
	r.options.Report = t.TempDir()
	r.options.Vars["base"] = strings.Replace(r.site.URL, "//", "//kim:hunter22@", 1)
	r.write("_inner.yaml", "steps: [{click: Save}, {expect: Saved}]", "a.yaml", lines("run: _inner.yaml")+"teardown: [reload]\n")
	report := r.report()
	steps := report.Results[0].Steps
	failed := steps[3]
	if steps[1].Status != Failed || steps[4].Stage != StageTeardown || failed.Evidence.Before == nil || failed.Screenshot == nil {
		t.Fatalf("the steps are %+v", steps)
	}
	page, _ := report.HTML()
	holds(t, string(page), "Before click: Save", "When the step failed", "log: saving 7", "/gone → 404", ">teardown<", "!hunter22")
	junit, err := report.JUnitWithPictures(filepath.Join(r.dir, "pictures"), r.dir)
	holds(t, string(junit), "[[ATTACHMENT|pictures/1-a-1-after.jpg]]", "!hunter22", "![[ATTACHMENT|/etc")
	if saved, _ := os.ReadFile(filepath.Join(r.dir, "pictures", "1-a-1-after.jpg")); err != nil || !bytes.Equal(saved, failed.Screenshot) {
		t.Error("the picture was not saved:", err)
	}
}

func TestAnAIStepThatFailsIsNotCalledRecorded(t *testing.T) {
	r := newRig(t, "Home", `done {"success": false, "answer": "There is no basket."}`)
	page, _ := r.write("a.yaml", lines("ai: open the basket")).report().HTML()
	holds(t, string(page), "tried by the model", "!>recorded<")
}

func TestAPauseComesBeforeTheTeardownAndCanTrySteps(t *testing.T) {
	r := newRig(t, `<button onclick="report('save')">Save all</button><button onclick="report('reset')">Reset</button>`)
	var seen []string
	r.options.OnPause = func(ctx context.Context, p Pause) {
		seen = append(seen, p.Step)
		if p.Failure != nil {
			said, _ := p.Try(ctx, "- click: Save all")
			_, wrong := p.Try(ctx, "clik: Save")
			seen = append(seen, said, wrong.Error())
		}
	}
	r.write("_inner.yaml", "version: 2\nsteps: [{click: Save}]").fails(lines("run: _inner.yaml")+"teardown: [{click: Reset}]\n", "!Clicked button \"Save all\"")
	r.reported("save", "reset")
	holds(t, seen, `Clicked button "Save all"`, `"clik" is not known`)
	if len(seen) != 7 {
		t.Errorf("it paused at %q", seen)
	}
}
