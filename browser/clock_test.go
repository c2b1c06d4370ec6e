package browser

import (
	"testing"
	"time"
)

var lateInMarch = PageOptions{Clock: time.Date(2021, 3, 7, 23, 30, 0, 0, time.UTC), TimeZone: "Europe/Oslo"}

func (f *fixture) evaluates(expression, want string) {
	f.t.Helper()
	if got, err := f.Evaluate(f.ctx, expression); err != nil || string(got) != want {
		f.t.Errorf("%s gave %s, %v; want %s", expression, got, err, want)
	}
}

func TestTheClockHoldsInEveryFrameAndTab(t *testing.T) {
	const today = "<script>document.write('<p>' + (name || 'top') + ' ' + new Date().toDateString())</script>"
	f := open(t, pages{
		"/": today + `<iframe name=same src=/day></iframe><iframe name=other src=OTHER/day></iframe>
			<iframe name=inline srcdoc="` + today + `"></iframe><a href=/day target=tab>Open</a>`,
		"/day": today,
	}, lateInMarch)
	f.shows("top Mon Mar 08 2021", "same Mon Mar 08 2021", "other Mon Mar 08 2021", "inline Mon Mar 08 2021")
	f.evaluates("new (document.body.appendChild(document.createElement('iframe')).contentWindow.Date)().getFullYear()", "2021")
	f.click("Open").shows("tab Mon Mar 08 2021")
	holds(t, f.Now().Format("2 January 2006"), "8 March 2021")
}

func TestTheClockRunsOnThroughALoadAndAFork(t *testing.T) {
	f := open(t, "<script>sessionStorage.first ??= Date.now(); var loaded = Date.now()</script>", lateInMarch)
	f.ok(f.Navigate(f.ctx, f.site.URL+"/?again"))
	f.evaluates("loaded > sessionStorage.first", "true")
	before := f.Now()
	fork, err := f.Fork(f.ctx)
	if err != nil {
		t.Fatal(err)
	}
	defer fork.Close()
	if fork.clock != f.clock || !before.After(lateInMarch.Clock) {
		t.Errorf("the fork is at %s, and its root was at %s", fork.Now(), before)
	}
}

func TestAShiftedDateIsStillADate(t *testing.T) {
	f := open(t, "<p>Hello", lateInMarch)
	for _, expression := range []string{
		"Date().startsWith('Mon Mar 08 2021')",
		"new Date(0).getTime() === 0 && new Date(2000, 1).getFullYear() === 2000 && isNaN(new Date(undefined))",
		"new Date() instanceof Date && new Date().constructor === Date && Date.UTC(1970) === 0",
		"(Day => new Day() instanceof Day && new Day().getFullYear() === 2021)(class extends Date {})",
		"(format => format.format() + format.formatToParts()[0].value + format.format(0))(new Intl.DateTimeFormat('en', {year: 'numeric'})) === '202120211970'",
		"!globalThis.Temporal || String(Temporal.Now.plainDateISO()) === '2021-03-08'",
		"(document.cookie = 'a=1; expires=' + new Date(Date.now() + 60000).toUTCString(), document.cookie === 'a=1')",
		"(document.cookie = 'a=1; expires=' + new Date(Date.now() - 60000).toUTCString(), document.cookie === '')",
	} {
		f.evaluates(expression, "true")
	}
}
