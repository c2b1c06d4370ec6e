package browser

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"webagent/internal/testkit/testsite"
)

func openToSave(t testing.TB, html any) *fixture {
	t.Helper()
	return open(t, html, PageOptions{Downloads: t.TempDir()})
}

// extract names the elements, and returns the saved file with | between its cells.
func (f *fixture) extract(ref, next string) (lines []string) {
	f.t.Helper()
	for _, name := range []*string{&ref, &next} {
		if *name != "" {
			*name = f.ref(*name)
		}
	}
	f.ok(f.Extract(f.ctx, ref, next))
	text, _ := os.ReadFile(f.last.Downloads[0])
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(text), "\ufeff"))).ReadAll()
	if err != nil {
		f.t.Fatal(err)
	}
	for _, row := range rows {
		lines = append(lines, strings.Join(row, "|"))
	}
	return lines
}

func sameLines(t testing.TB, got []string, want string) {
	t.Helper()
	wanted := strings.Split(strings.TrimSpace(want), "\n")
	if !slices.Equal(got, wanted) {
		at := 0
		for at < min(len(got), len(wanted)) && got[at] == wanted[at] {
			at++
		}
		t.Errorf("got %d lines and want %d; from line %d:\n%q\n%q", len(got), len(wanted), at, got[at:min(len(got), at+4)], wanted[at:min(len(wanted), at+4)])
	}
}

// pagedTable has size rows on each page. last says what follows the table on the last one.
func pagedTable(count, size int, last string) pages {
	return pages{"/": func(r *http.Request) string {
		number, _ := strconv.Atoi(r.FormValue("p"))
		var rows strings.Builder
		for i := number * size; i < (number+1)*size; i++ {
			fmt.Fprintf(&rows, "<tr><td>%06d<td>Port %[1]d, north<td><a href=/>%d.50</a>", i, i%97)
		}
		pager := fmt.Sprintf("<a href='/?p=%d'>Next</a>", number+1)
		if number == count-1 {
			pager = last
		}
		return "<!doctype html>" + pager + "<table><tr><th>Code<th>Name<th>Fee" + rows.String() + "</table>"
	}}
}

func pagedRows(count int) string {
	text := []string{"Code|Name|Fee"}
	for i := range count {
		text = append(text, fmt.Sprintf("%06d|Port %[1]d, north|%d.50", i, i%97))
	}
	return strings.Join(text, "\n")
}

func TestExtractFollowsAPagerAndSaysWhyItStopped(t *testing.T) {
	shorten(t, &clickPatience, 200*time.Millisecond)
	for last, why := range map[string]string{
		"":                                      "is gone",
		"<a class=is-disabled href=#>Next</a>":  "is disabled",
		"<a href='/?p=2'>Next</a>":              "brought no new rows",
		"<a href='/?p=0'>Next</a>":              "led back to rows that it had",
		"<a href=/gone>Next</a>":                "stopped early: the next page has the HTTP status 404",
		"<a href=# onclick=confirm(1)>Next</a>": "stopped early: a dialog opened",
	} {
		f := openToSave(t, pagedTable(3, 20, last))
		sameLines(t, f.extract("", "Next"), pagedRows(60))
		f.says(`Saved 60 rows from 3 pages as "Test-table.csv"`, why, `Columns: "Code | Name | Fee"`, "!Port 30")
	}
}

func TestAPagerThatNeverEndsIsLeftAtTheLimit(t *testing.T) {
	shorten(t, &maxPageTurns, 4)
	f := openToSave(t, pagedTable(-1, 2, ""))
	sameLines(t, f.extract("", "Next"), pagedRows(10))
	f.says("limit of 4 page turns, and the rows go on")
}

func TestExtractKeepsCellsInTheirColumnsAndFormulasAsText(t *testing.T) {
	f := openToSave(t, `<ul><li>Home<li>Fares<li>Help</ul><table><thead><tr><th rowspan=2>Route<th colspan=2>Fare<th hidden>Id<tr><th>Adult<th>Child</thead>
		<tr><td>=1+1<td rowspan=2>-14.5<td><input value=007><td hidden>1<tr><td>@north<span hidden>x</span><td><input type=checkbox checked>
		<tr hidden><td>Hidden<td>1<td>2<tr><td>+47 22<td colspan=2>say "free"<tr><td>+47 22<td colspan=2>say "free"<tfoot><tr><td>Total<td>1<td>2</table>`)
	sameLines(t, f.extract("", ""), "Route|Fare / Adult|Fare / Child\n'=1+1|-14.5|007\n'@north|-14.5|checked\n'+47 22|say \"free\"|\n'+47 22|say \"free\"|")
	f.says("No next was given")
}

func TestExtractTakesAListOfCardsThroughLoadMoreAndEndlessScrolling(t *testing.T) {
	const html = `<div id=shop></div><script>let n = 0; const more = () => { for (let i = 0; i < 20 && n < 70; i++, n++) shop.insertAdjacentHTML('beforeend',
		'<div class=card><h3>Mug x ' + n + '</h3>' + (n % 2 ? '<span class=badge>New</span>' : '') + '<span class=price>' + n + '.00</span></div>'); }; more();</script>`
	want := "heading|price|badge\n"
	for n := range 70 {
		want += fmt.Sprintf("Mug x %d|%[1]d.00|%s\n", n, when(n%2 == 1, "New"))
	}
	sameLines(t, openToSave(t, `<button onclick="setTimeout(() => { more(); textContent = 'Show ' + (70 - n) + ' more'; hidden = n == 70 }, 700)">Show 50 more</button>`+html).extract("", "Show 50 more"), want)
	sameLines(t, openToSave(t, `<button onclick="shop.innerHTML += ''; more(); disabled = n == 70">More</button>`+html).extract("", "More"), want)
	sameLines(t, openToSave(t, "<!doctype html>"+html+`<p id=end>End</p><script>new IntersectionObserver(([e]) => e.isIntersecting && setTimeout(more, 50)).observe(end)</script>`).extract("", ""), want)
}

func TestExtractScrollsThroughAListThatDrawsOnlyWhatIsInSight(t *testing.T) {
	for _, index := range []string{"", `aria-rowindex=${i + 2}`} {
		f := openToSave(t, `<div role=grid><div role=row><span role=columnheader>Depot</span></div><div id=pane style="height:300px;overflow:auto"><div id=rows style="height:9000px;position:relative"></div></div></div><script>
			const draw = () => { const first = pane.scrollTop / 30 | 0; rows.innerHTML = Array.from({length: Math.min(11, 300 - first)}, (_, n) => first + n)
				.map(i => `+"`"+`<div role=row `+index+` style="position:absolute;height:30px;top:${i * 30}px"><span role=gridcell>Depot ${i >> 1}</span></div>`+"`"+`).reverse().join('') };
			pane.onscroll = draw; pane.scrollTop = 4000; draw()</script>`)
		sameLines(t, f.extract("", ""), "Depot\n"+testsite.Repeat(150, "Depot %[1]d\nDepot %[1]d\n"))
		f.says("!missing")
	}
}

func TestALastRowThatOnlyBringsMoreIsNoData(t *testing.T) {
	const script = `<script>let n = 0; const more = () => { for (let i = 0; i < 3 && n < 9; i++) last.insertAdjacentHTML('beforebegin', row(n++)) }; more();</script>`
	f := openToSave(t, `<table><tr><th>Name<th>Id<tr id=last><td colspan=2><button onclick="more(); textContent = n < 6 ? 'Show 2 more results' : 'Show 1 more result'; n < 9 || last.remove()">Show 2 more results</button></table>
		<script>const row = n => '<tr><td>Mug<td>' + n</script>`+script)
	sameLines(t, f.extract("", "Show 2 more results"), "Name|Id\n"+testsite.Repeat(9, "Mug|%d\n"))
	f = openToSave(t, `<!doctype html><ul><li id=last>Loading more…</ul><script>const row = n => '<li style=height:400px>Mug ' + n;
		new IntersectionObserver(([e]) => e.isIntersecting && more()).observe(last)</script>`+script)
	sameLines(t, f.extract("", ""), "column 1\n"+testsite.Repeat(9, "Mug %d\n"))
}

func TestACellThatChangesByItselfBringsNoRows(t *testing.T) {
	shorten(t, &clickPatience, 300*time.Millisecond)
	f := openToSave(t, "<!doctype html><button>Next</button><table><tr><th>Name<th>Age"+testsite.Repeat(60, "<tr><td>Row %d<td>0")+`</table><script>setInterval(() => $('td + td').textContent++, 50)</script>`)
	for _, next := range []string{"Next", ""} {
		f.extract("", next)
		f.says("Saved 60 rows")
	}
}

func TestExtractNeverPressesAnotherNext(t *testing.T) {
	f := openToSave(t, `<table><tr><th>Name<th>Id<tr><td>Mug<td>1</table><div><button onclick="$('td').textContent = 'Pen'; this.remove()">Next</button></div><div><button onclick="report('sent')">Next</button></div>`)
	f.ok(f.Extract(f.ctx, "", f.last.View.Elements[0].Ref)).says("Saved 2 rows", "is gone").reported()
}

func TestExtractTakesEveryRowOrSaysWhatItLeft(t *testing.T) {
	const node = `<div role=row aria-level=%d aria-posinset=%d><span role=gridcell>%s</span></div>`
	for html, want := range map[string]string{
		"<div role=treegrid>" + fmt.Sprintf(node+node+node, 1, 1, "A", 2, 1, "B", 1, 2, "C"):                        "Saved 3 rows",
		"<div>" + testsite.Repeat(5, "<div class=read><b>Mail %d</b></div>") + "<div class=unread><b>New</b></div>": "Saved 6 rows",
		"<div>" + testsite.Repeat(5, "<div class=read>Mail %d</div>") + "<div class=unread>New</div>":               "items of another kind",
		"<h2>Today</h2><ul>" + testsite.Repeat(4, "<li>Mail %d") + "</ul><h2>Before</h2><ul><li>Old<li>Older</ul>":  "1 more list of the same kind",
		"<table><thead><tr><th>City<th>Fee<tbody><tr><th colspan=2>Europe<tr><td>Oslo<td>1</table>":                 `Columns: "City | Fee"`,
	} {
		f := openToSave(t, html)
		f.extract("", "")
		f.says(want)
	}
	f := openToSave(t, pages{"/": "<ul><li>Rent<li>Coffee<li>Bus</ul><a href=/2>Next</a>", "/2": "<ul><li>Coffee<li>Coffee<li>Rent</ul><a href=/3>Next</a>", "/3": "<ul><li>Tea</ul>"})
	f.extract("", "Next")
	f.says("Saved 7 rows from 3 pages")
}

func TestExtractRefusesWhatWouldDoHarmOrNothing(t *testing.T) {
	html := "<table><tr><th>Name<th>" + testsite.Repeat(3, `<tr><td>Row %d<td><button onclick="report('gone')">Delete</button>`) + "</table><a href=#1>1</a> <a href=#2>2</a>"
	f := openToSave(t, html)
	f.refused(Invalid, "belongs to one row")(f.Extract(f.ctx, "", f.ref("Delete")))
	f.refused(Invalid, "one page only")(f.Extract(f.ctx, "", f.ref("2")))
	f.reported()
	f = open(t, html)
	f.refused(Invalid, "not kept")(f.Extract(f.ctx, "", ""))
	f = openToSave(t, "<p>Hello")
	f.refused(Invalid, "no table, grid or list")(f.Extract(f.ctx, "", ""))
}

func TestPagesAddUpToTheTableHoweverTheyAreCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set := rowSet{paged: true}
		var all [][]string
		for _, size := range rapid.SliceOfN(rapid.IntRange(1, 5), 1, 8).Draw(t, "sizes") {
			from := len(all)
			for range size {
				// Rows may repeat, as long as each page has one of its own.
				all = append(all, []string{strconv.Itoa(rapid.SampledFrom([]int{from, 0}).Draw(t, "row"))})
			}
			all[from][0] = fmt.Sprint("first", from)
			page := rowPage{Columns: []column{{"0", "Name"}}, Rows: all[from:]}
			if set.add(page) != newRows || set.add(page) != noNewRows {
				t.Fatalf("the page %v", page.Rows)
			}
		}
		if !slices.EqualFunc(set.table()[1:], all, slices.Equal) {
			t.Fatalf("got %v, want %v", set.table(), all)
		}
	})
}

// BenchmarkExtract checks every row. Its memory is the growth of this process's heap, and the tab's script heap at the end.
func BenchmarkExtract(b *testing.B) {
	for _, size := range []struct{ pages, rows int }{{100, 100}, {100, 1000}, {1000, 100}} {
		b.Run(fmt.Sprintf("%dx%d", size.pages, size.rows), func(b *testing.B) {
			f := openToSave(b, pagedTable(size.pages, size.rows, ""))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			b.ResetTimer()
			lines := f.extract("", "Next")
			b.StopTimer()
			runtime.ReadMemStats(&after)
			sameLines(b, lines, pagedRows(size.pages*size.rows))
			b.ReportMetric(max(0, float64(after.HeapSys)-float64(before.HeapSys))/1e6, "heap-MB")
			b.ReportMetric(f.heap(), "tab-MB")
		})
	}
}

func TestAnEndlessListSeesItsEndLeaveSightBeforeEachScroll(t *testing.T) {
	f := openToSave(t, `<!doctype html><ul><li id=last>Loading more…</ul><script>let n = 0;
		const more = () => { for (let i = 0; i < 3 && n < 90; i++) last.insertAdjacentHTML('beforebegin', '<li style=height:400px>Mug ' + n++) }; more();
		new IntersectionObserver(([e]) => e.isIntersecting && more()).observe(last)</script>`)
	sameLines(t, f.extract("", ""), "column 1\n"+testsite.Repeat(90, "Mug %d\n"))
}
