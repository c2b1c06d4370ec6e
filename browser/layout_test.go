package browser

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"webagent/internal/testkit/testsite"
)

func (f *fixture) reads(texts ...string) *fixture {
	f.t.Helper()
	text, err := f.Read(f.ctx, 1)
	if err != nil {
		f.t.Fatal(err)
	}
	holds(f.t, text, texts...)
	return f
}

func (f *fixture) finds(wanted string, texts ...string) *fixture {
	f.t.Helper()
	text, elements, err := f.FindElements(f.ctx, wanted)
	if err != nil {
		f.t.Fatal(err)
	}
	holds(f.t, anyRef.ReplaceAllString(text, "[]"), texts...)
	f.last.View.Elements = elements
	return f
}

func TestLayoutIsReadAsItIsSeen(t *testing.T) {
	for _, c := range []struct {
		name, html string
		want       []string
	}{
		{"rows that are placed by position", `<style>[role=row] { position: absolute; display: flex; gap: 9px }</style><div role=grid style="position:relative;height:90px">
			<div role=row style="top:60px"><div role=gridcell>Cy</div></div><div role=row style="top:0"><div role=gridcell>Al</div></div>
			<div role=row style="transform:translateY(30px)"><div role=gridcell>Bo</div></div></div>`, []string{"Al\nBo\nCy"}},
		{"a reversed column", `<div style="display:flex;flex-direction:column-reverse"><p>Last</p><p>First</p></div>`, []string{"First\nLast"}},
		{"cells that span rows and columns", `<table><tr><th>Port<th>Item<th>Tons<tr><td rowspan=2>Genoa<td>Oak<td>4<tr><td>Pine<td>9<tr><td colspan=2>Total<td>13</table>`,
			[]string{"Genoa | Oak | 4\nGenoa | Pine | 9\nTotal | | 13"}},
		{"headings in a table of their own", `<style>td, th { width: 80px }</style><table><tr><th>Name<th>Debit<th>Credit</table><table><tr><td>Ann<td><td>50</table>`,
			[]string{"Name | Debit | Credit\nAnn | | 50"}},
		{"a month that begins on its third day", `<div style="display:grid;grid-template-columns:repeat(7,40px)"><b style="grid-column-start:3">1</b>` + strings.Repeat("<b>x</b>", 6) + "</div>",
			[]string{"| | 1 | x"}},
		{"a raised number", `<p>$19<sup>99</sup></p>`, []string{"$19 99"}},
		{"a bar in a cell", `<table><tr><td>a|b<td>c</table>`, []string{`a\|b | c`}},
		{"pinned columns", `<style>[role=row] { display: flex; height: 20px } [role=gridcell] { width: 80px }</style><div role=grid style="display:flex">
			<div><div role=row><div role=gridcell>A1</div></div><div role=row><div role=gridcell>A2</div></div></div>
			<div><div role=row><div role=gridcell>B1</div></div><div role=row><div role=gridcell>B2</div></div></div></div>`, []string{"A1 | B1\nA2 | B2"}},
		{"right to left", `<table dir=rtl><tr><td>واحد<td><td>ثلاثة<tr><td>أ<td>ب<td>ج</table>`, []string{"واحد | | ثلاثة\nأ | ب | ج"}},
		{"the order of the rows", `<table><tr><th aria-sort=descending>Due<th class="sorting sorting_asc">Port<th class=desc>Note</table>`,
			[]string{"Due (sorted descending) | Port (sorted ascending) | Note", "!Note ("}},
		{"gaps", `<p><span>Mar 16</span><span style="margin-left:9px">5</span> <b>un</b>done</p>`, []string{"Mar 16 5 undone"}},
		{"indentation", "<pre>if a:\n\treturn 1\n  # b</pre>", []string{"if a:\n    return 1\n  # b"}},
		{"what a style sheet writes", `<style>p::before { content: "Sold out" }</style><p>Lamp</p>`, []string{"Sold out Lamp"}},
		{"a canvas at the very edge of a clipping box", `<div style="position:relative;overflow:clip;height:200px"><div style="height:0">
			<canvas style="position:absolute"><table><tr><td>Invoice<td>14</table></canvas></div></div>`, []string{"screen readers", "Invoice | 14"}},
	} {
		t.Run(c.name, func(t *testing.T) { open(t, c.html).shows(c.want...).reads(c.want...) })
	}
}

func TestEveryCellStandsInItsColumn(t *testing.T) {
	f := open(t, "")
	rapid.Check(t, func(t *rapid.T) {
		columns, rows := rapid.IntRange(2, 5).Draw(t, "columns"), rapid.IntRange(1, 4).Draw(t, "rows")
		want := make([][]string, rows+1)
		for r := range want {
			want[r] = make([]string, columns)
		}
		html, taken := "<table border=1>", map[[2]int]bool{}
		for r := range want {
			html += "<tr style=height:20px>"
			for c := range columns {
				if taken[[2]int{r, c}] {
					continue
				}
				text, down := fmt.Sprintf("r%dc%d", r, c), 1
				// The headings and the last column are whole, so that every row and column can be seen.
				if r > 0 && c < columns-1 {
					text, down = rapid.SampledFrom([]string{text, text, ""}).Draw(t, "text"), rapid.IntRange(1, rows+1-r).Draw(t, "rowspan")
				}
				for i := range down {
					taken[[2]int{r + i, c}], want[r+i][c] = true, text
				}
				html += fmt.Sprintf("<td rowspan=%d>%s", down, text)
			}
		}
		if _, err := f.Evaluate(f.ctx, fmt.Sprintf("document.body.innerHTML = %q", html)); err != nil {
			t.Fatal(err)
		}
		var lines []string
		for _, cells := range want {
			lines = append(lines, strings.Join(cells, "|"))
		}
		if text, err := f.Read(f.ctx, 1); err != nil || strings.ReplaceAll(text, " ", "") != strings.Join(lines, "\n") {
			t.Fatalf("%s\nreads as\n%s\n%v", html, text, err)
		}
	})
}

func TestAPaneInAClippedShellIsReadToItsEnd(t *testing.T) {
	open(t, `<div style="height:300px;overflow:hidden"><div style="height:100%;overflow:auto">`+testsite.Repeat(80, "<p>Entry %d.</p>")+"</div></div>").
		shows("!Entry 79.").reads("Entry 79.").finds("Entry 79", "1 match")
}

func TestFindFollowsAPhraseOverSeveralLines(t *testing.T) {
	open(t, "<pre>start\nif a {\n  b\n}\nend</pre>").finds("{ b } end", "1 match", "if a {")
}

func TestClippedContentIsSaidToBeCutOff(t *testing.T) {
	open(t, `<div style="height:60px;overflow:hidden">`+testsite.Repeat(9, "<p>Clause %d.</p>")+"</div>").
		shows("Clause 0.", "more is cut off here", "!Clause 8.").reads("is cut off on the screen", "Clause 8.")
}

func TestLinkAddressesAreGivenOnRequest(t *testing.T) {
	f := open(t, `<a href="/terms?v=2">Terms</a> <a href="javascript:void 0">Menu</a>`).shows("!terms?").finds("Terms", `href="/terms?v=2"`)
	text, err := f.ReadWith(f.ctx, ReadOptions{Links: true})
	if want := "Terms (" + strings.TrimSuffix(f.site.URL, "/") + "/terms?v=2) Menu"; err != nil || text != want {
		t.Errorf("got %q and %v, want %q", text, err, want)
	}
}

func TestTheBrowsersErrorPageIsSaidToBeOne(t *testing.T) {
	// Chrome refuses this port without trying it.
	open(t, `<a href="http://127.0.0.1:9/">Away</a>`).shows("!error page").leaves("Away").shows("the browser's own error page")
}

// leaves clicks a link, whether or not that works.
func (f *fixture) leaves(name string) *fixture {
	f.t.Helper()
	f.last, _ = f.Click(f.ctx, f.ref(name), ClickOptions{})
	return f
}
