package browser

import (
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/runtime"

	"webagent/internal/testkit/testsite"
)

// heap returns the megabytes that the tab's scripts hold, ours and the page's, once garbage has been collected.
func (f *fixture) heap() float64 {
	f.t.Helper()
	_, err := ask(f.ctx, f.Page, f.session(), heapprofiler.CollectGarbage, cdp.Empty{})
	used, usageErr := ask(f.ctx, f.Page, f.session(), runtime.GetHeapUsage, cdp.Empty{})
	if err != nil || usageErr != nil {
		f.t.Fatal(err, usageErr)
	}
	return used.UsedSize / 1e6
}

// BenchmarkMemoryOfThePageModel clicks 1,000 times on a page of 5,000 rows. Each click draws 200 of them anew, with new text and classes.
func BenchmarkMemoryOfThePageModel(b *testing.B) {
	empty := open(b, "<p>Nothing</p>").heap()
	f := open(b, `<button onclick=draw()>Draw</button><div id=live></div><script>let n = 0;
		const draw = () => live.innerHTML = Array.from({length: 200}, () => '<p class=row' + ++n + '>Entry ' + n + ' <a href=#' + n + '>Open</a>').join('');
		draw()</script><table>`+testsite.Repeat(4800, `<tr><td>Order %[1]d<td>Customer %[1]d<td>%[1]d euros<td>0<td><button>Refund %[1]d</button>`)+"</table>")
	for step := range 1001 {
		if step%100 == 0 {
			b.Logf("after %4d steps: %.1f MB", step, f.heap()-empty)
		}
		f.click("Draw")
	}
}
