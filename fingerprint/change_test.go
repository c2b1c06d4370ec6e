package fingerprint

import (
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
