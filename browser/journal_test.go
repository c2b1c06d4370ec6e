package browser

import (
	"strings"
	"testing"
)

func (f *fixture) glance() Glance {
	f.t.Helper()
	g, err := f.Glance(f.ctx)
	if err != nil {
		f.t.Fatal(err)
	}
	return g
}

func TestGlanceReadsWhatAPersonCanSee(t *testing.T) {
	f := open(t, pages{
		"/": `<script>document.title = "Till"</script><p>Total <b>3</b><p hidden>Unseen</p><input value=typed><button onclick="alert('Sure')">Ask</button>
			<iframe src=/inner></iframe><p style=margin-top:3000px>Far below`,
		"/inner": `Framed`,
	})
	g := f.glance()
	holds(t, g.Title+"\n"+g.Text, "Till", "Total 3", "Framed", "Far below", "!Unseen", "!typed")
	g = f.click("Ask").glance()
	if g.Dialog != "alert" || g.Text != "Sure" {
		t.Errorf("got %+v, want the alert", g)
	}
}

func TestJournalKeepsWhatIsGone(t *testing.T) {
	f := open(t, `<p></p><button onclick="const p = document.querySelector('p'); p.textContent = 'Saved'; setTimeout(() => p.textContent = '', 100)">Save</button>
		<button onclick="console.error('bad', 7); fetch('/missing?key=1')">Break</button>`, PageOptions{Journal: true})
	g := f.click("Save").glance()
	holds(t, g.Text, "!Saved")
	holds(t, strings.Join(g.Shown, "\n"), "Saved")
	holds(t, strings.Join(f.click("Break").glance().Shown, "\n"), "!Saved")
	holds(t, strings.Join(f.Problems(), "\n"), "console error: bad 7", "/missing answered 404", "!key=1")
	if again := f.Problems(); again != nil {
		t.Errorf("got %q a second time", again)
	}
}
