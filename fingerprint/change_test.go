package fingerprint

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestAChangeCountsTheLinesThatWereNeverSeen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var m memory
		seen, length := map[string]bool{}, 0
		for _, lines := range rapid.SliceOfN(rapid.SliceOfN(rapid.StringMatching(`[ab]{1,2}`), 0, 6), 1, 6).Draw(t, "pages") {
			fresh := 0
			for _, line := range lines {
				fresh, seen[line] = fresh+count(!seen[line]), true
			}
			if got := m.take(strings.Join(append(lines, ""), "\n")); got.Lines != fresh || got.Words != fresh || got.Grown != len(lines)-length {
				t.Fatalf("got %+v for %q", got, lines)
			}
			length = len(lines)
		}
	})
}

func TestABusyPageGetsTenTimesThePatience(t *testing.T) {
	first, v := climb(Config{}, 20, func(int) Step { return Step{Kind: Wait, Action: "wait", Waited: 30 * time.Second, Busy: true} })
	if first[Suspect] != 10 || v.Pattern != Busy {
		t.Errorf("levels at %v: %s", first, v.Pattern)
	}
}

func TestAFootersRenderTimeIsNoProgressButARisingCountIs(t *testing.T) {
	for footer, want := range map[string]Level{"Page: %dms": Stuck, "Copied: %d files": Healthy} {
		d := New(Config{}, 0)
		var v Verdict
		for i := range 14 {
			v = d.Observe(Step{Kind: Act, Action: "navigate", Reloaded: true, Page: &Page{Text: "Issues\n" + fmt.Sprintf(footer, 20+i)}})
		}
		if v.Level != want {
			t.Errorf("%s: got %+v", footer, v)
		}
	}
}

func TestSayingNoAndThenYesToADialogIsNoCircle(t *testing.T) {
	d := New(Config{}, Of(Page{Text: "Project"}))
	for _, answer := range []string{"false", "true"} {
		d.Observe(Step{Kind: Act, Action: "click", Target: `button "Delete"`, Page: &Page{Text: "Really?"}})
		if v := d.Observe(Step{Kind: Act, Action: "dialog", Args: map[string]string{"accept": answer}, Page: &Page{Text: "Project"}}); v.Level != Healthy {
			t.Errorf("got %+v", v)
		}
	}
}
