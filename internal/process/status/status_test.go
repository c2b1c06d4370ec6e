package status

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// The clock in a synctest bubble is not real, so these sleeps take no time.
func wait(t *testing.T, live bool, each time.Duration) string {
	var out strings.Builder
	synctest.Test(t, func(*testing.T) {
		line := New(&out, live)
		end := line.During("Loading")
		time.Sleep(each)
		line.Update("Nearly there")
		time.Sleep(each)
		end()
		line.Println("Done")
	})
	return out.String()
}

func TestALogGetsALineEveryFiveSeconds(t *testing.T) {
	if got, want := wait(t, false, 7*time.Second), "     Loading (5 s)\n     Nearly there (10 s)\nDone\n"; got != want {
		t.Errorf("got %q", got)
	}
	if got := wait(t, false, time.Second); got != "Done\n" {
		t.Errorf("a short wait gave %q", got)
	}
}

func TestATerminalGetsOneLineThatIsErased(t *testing.T) {
	got := wait(t, true, 7*time.Second)
	if strings.Count(got, "\n") != 1 || !strings.Contains(got, "Loading (3 s)") || !strings.HasSuffix(got, "Nearly there (14 s)\r\x1b[KDone\n") {
		t.Errorf("got %q", got)
	}
}
