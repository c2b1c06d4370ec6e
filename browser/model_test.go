package browser

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"pgregory.net/rapid"

	"webagent/browser/internal/devtools"
	"webagent/internal/testkit/testsite"
)

var modelSeeds = flag.Int("model-seeds", 6, "how many random pages the page model is checked on")

// drift returns how the page model differs from a reading from scratch. From then on, the page is treated as a large one.
func (f *fixture) drift() (faults []string, text string, err error) {
	checked, err := call[struct {
		Faults []string
		Text   string
	}](f.ctx, f.Page, f.Page.last.world, "checkModel")
	return checked.Faults, checked.Text, err
}

func (f *fixture) evaluate(expression string) string {
	f.t.Helper()
	value, err := f.Evaluate(f.ctx, expression)
	if err != nil {
		f.t.Fatal(err)
	}
	return string(value)
}

func (f *fixture) look() View {
	f.t.Helper()
	view, err := f.Observe(f.ctx)
	f.ok(Outcome{View: view}, err)
	return view
}

func (f *fixture) resize(width int64) {
	f.t.Helper()
	resized := devtools.Send(f.session(), emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: width, Height: 800})
	if _, err := await(f.ctx, f.Page, answerLimit, resized); err != nil {
		f.t.Fatal(err)
	}
}

func TestThePageModelEqualsAFreshReadingAfterRandomChanges(t *testing.T) {
	script, err := os.ReadFile("testdata/changes.js")
	if err != nil {
		t.Fatal(err)
	}
	site := testsite.Serve(t, "<!doctype html><body><script>"+string(script)+"</script>")
	for seed := range *modelSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f, random := blank(t, chrome, PageOptions{}), rand.New(rand.NewPCG(uint64(seed), 0))
			f.ok(f.Navigate(f.ctx, fmt.Sprint(site.URL, "/?seed=", 1+random.IntN(1<<30))))
			var trail []string
			for range 60 {
				switch random.IntN(8) {
				case 0:
					trail = append(trail, "hover")
					err = dispatch(f.ctx, f.Page, input.DispatchMouseEvent, mouse(input.DispatchMouseEventTypeMouseMoved, point{20, random.Float64() * 400}, input.MouseButtonNone, 0))
				case 1:
					trail = append(trail, "resize")
					f.resize(int64(600 + random.IntN(600)))
				case 2:
					trail = append(trail, f.evaluate("change()")) // By itself, which makes noise of it.
				default:
					f.ok(f.Press(f.ctx, "Shift", ""))
					trail = append(trail, f.evaluate("latest"))
				}
				f.look()
				faults, text, checkErr := f.drift()
				// The page may change once more by itself, as the pointer comes to rest on something else.
				if f.Page.last.Content != text && f.look().Content != text {
					_, text, _ = f.drift()
				}
				if err != nil || checkErr != nil || len(faults) > 0 || f.Page.last.Content != text {
					t.Log(f.evaluate(`[...document.styleSheets, ...document.adoptedStyleSheets].flatMap(sheet => [...sheet.cssRules]).map(rule => rule.cssText)`))
					t.Fatalf("after %s: %v %v %q; Go has the same text: %t", trail, err, checkErr, faults, f.Page.last.Content == text)
				}
			}
		})
	}
}

func TestChangesThatNoMutationReportsAreSeenOnALargePage(t *testing.T) {
	elsewhere := testsite.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css")
		fmt.Fprint(w, ":focus ~ .far { display: none }")
	}))
	for name, c := range map[string]struct{ head, change string }{
		"a new rule":             {"<style></style>", `document.styleSheets[0].insertRule('.far { display: none }')`},
		"a rule that is edited":  {"<style>.far { color: red }</style>", `document.styleSheets[0].cssRules[0].style.display = 'none'`},
		"a sheet that is let in": {"<style>.far { display: none }</style><script>document.styleSheets[0].disabled = true</script>", `document.styleSheets[0].disabled = false`},
		"a tick":                 {"<style>body:has(:checked) > :last-child { display: none }</style>", `box.checked = true`},
		"an animation":           {"", `void document.querySelector('.far').animate({visibility: ['hidden', 'hidden']}, 1e6)`},
		"another origin's sheet": {`<link rel=stylesheet href="` + elsewhere.URL + `">`, `box.focus()`},
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, "<!doctype html>"+c.head+"<input id=box type=checkbox>"+testsite.Repeat(4000, "<p>Line %d</p>")+"<p class=far>Far below</p>")
			holds(t, f.look().Content, "Far below")
			f.evaluate(c.change)
			if strings.Contains(f.look().Content, "Far below") {
				t.Error("the hidden text is still there")
			}
		})
	}
}

func TestOnlyTheLinesThatChangedAreSent(t *testing.T) {
	f := open(t, `<button onclick="a.textContent = 'First'; b.remove(); document.body.append('Last')">Go</button><p id=a>Old</p>`+
		testsite.Repeat(2000, "<p>Line %d</p>")+"<p id=b>Middle</p>"+testsite.Repeat(2000, "<p>More %d</p>"))
	f.click("Go").says("First")
	want := []lineEdit{{1, 1, "First\n"}, {2000, 1, ""}, {2000, 0, "Last\n"}}
	if got := f.Page.last.world.last.Edits; !slices.Equal(got, want) {
		t.Errorf("got the edits %.300q, want %q", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func TestDroppingSharedLinesKeepsWhatDiffers(t *testing.T) {
	surplus := func(a, b string) (counts [4]int) {
		for i, line := range []string{"a\n", "b\n", "c\n", "d\n"} {
			counts[i] = strings.Count(a, line) - strings.Count(b, line)
		}
		return counts
	}
	text := rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "d\n"})), func(lines []string) string { return strings.Join(lines, "") })
	rapid.Check(t, func(t *rapid.T) {
		a, b := text.Draw(t, "a"), text.Draw(t, "b")
		if restOfA, restOfB := withoutSharedLines(a, b); surplus(a, b) != surplus(restOfA, restOfB) || (a == b) != (restOfA == restOfB) {
			t.Fatalf("got %q and %q", restOfA, restOfB)
		}
	})
}

func TestRefsThatAreLongGoneAreForgotten(t *testing.T) {
	shorten(t, &keptRefs, 10)
	f := open(t, `<button onclick=draw()>Draw</button><p id=live></p><script>let n = 0;
		const draw = () => live.innerHTML = [1, 2, 3, 4].map(() => '<a href=#' + ++n + '>Entry ' + n + '</a>').join(' '); draw()</script>`)
	draw, first := f.ref("Draw"), f.ref("Entry 1")
	for range 15 {
		f.ok(f.Click(f.ctx, draw, ClickOptions{}))
	}
	if len(f.refs) > 3*keptRefs {
		t.Errorf("%d refs are kept", len(f.refs))
	}
	f.refused(Stale, "too long ago")(f.Click(f.ctx, first, ClickOptions{}))
}

func TestWhatReachesFarDownALongListIsStillShown(t *testing.T) {
	lines := testsite.Repeat(3200, "<div>Line %d</div>")
	for name, html := range map[string]string{
		"a cell that spans rows": "<table><tr><td rowspan=200><button>Beside</button><td>First" + testsite.Repeat(1700, "<tr><td>Row %d") + "</table>",
		"a float":                `<div><div style="float:right;padding-top:2400px">Beside</div>Intro</div>` + lines,
		"an aligned table":       `<table align=right><td style="padding-top:2400px">Beside</table>` + lines,
		"in a form":              `<form><input name=contains><div><div style="position:absolute;top:2400px">Beside</div>` + lines + "</div></form>",
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, "<!doctype html>"+html)
			f.evaluate("scrollTo(0, 2200)")
			holds(t, f.look().Text, "Beside")
		})
	}
}

func TestALostSnapshotIsMadeUpFor(t *testing.T) {
	f := open(t, `<p id=a>Pending<p id=b>One`)
	f.evaluate(`a.textContent = 'Paid'`)
	cancelled, cancel := context.WithCancel(f.ctx)
	cancel()
	_ = f.takeSnapshots(cancelled, &observation{tab: f.Page.last.tab, world: f.Page.last.world})
	f.evaluate(`b.textContent = 'Two'`)
	holds(t, f.look().Content, "Paid\nTwo")
}
