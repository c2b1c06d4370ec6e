package browser

import (
	"strings"
	"testing"
	"time"
)

// Each frame races with our attaching to it, so there are many.
func TestSandboxedFramesAreReadHoweverSoonTheyCommit(t *testing.T) {
	for range 3 {
		f := open(t, `<iframe height=40 sandbox=allow-scripts srcdoc="<p>First"></iframe>`+strings.Repeat(`<iframe height=40 sandbox=allow-scripts srcdoc="<p>Inside"></iframe>`, 8))
		f.ok(f.Wait(f.ctx, 20*time.Second, "First")).shows("!still loading")
	}
}
