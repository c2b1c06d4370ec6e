package browser

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"webagent/internal/testkit/testsite"
)

const forScreenReaders = "position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)"

func TestEachControlHasOneRefAndItsOwnName(t *testing.T) {
	for _, c := range []struct {
		name, html string
		want       []string
	}{
		{"items under one listener", `<style>span { cursor: pointer }</style><div onclick=""><h4>March</h4><div><span>1</span> <span>2</span></div></div>`,
			[]string{`[] clickable "1" [] clickable "2"`, `!"March`}},
		{"items that only light up", `<style>p:hover { background: #eee }</style><div style="width:99px" onclick=""><h4>File</h4><div><p>Open</p><p>Save</p></div></div>`,
			[]string{`[] clickable "Open"`, `[] clickable "Save"`}},
		{"days that say which they are", `<div onmousedown=""><table><tr><td role=gridcell data-date=03-01>1<td role=gridcell data-date=03-02>2<tr><td>.</table></div>`,
			[]string{`[] gridcell "1" | [] gridcell "2"`}},
		{"a tree under one listener", `<div onclick=""><ul><li><span>Docs</span><ul><li>a.txt</ul><li>Pics</ul></div>`, []string{`"Docs"`, `"a.txt"`, `"Pics"`}},
		{"a class that names an action", `<button class=clear-completed>Clear</button>`, []string{"!class="}},
		{"a field that shows dots", `<input aria-label=PIN value=4711 style="-webkit-text-security:disc">`, []string{"password", "!4711"}},
		{"a field in a hidden wrapper", `<label><span style="` + forScreenReaders + `"><input type=radio checked></span>EUR</label>
			<div style="width:12px;height:12px"><div style="` + forScreenReaders + `"><input type=range aria-label=Tons></div></div>`,
			[]string{`[] radio "EUR" checked`, `[] slider "Tons"`}},
		{"a button in wrappers", `<span onclick="" style="display:inline-block"><button><b onclick="">Save</b></button></span>`, []string{`[] button "Save"`, "!clickable"}},
		{"a root that listens for everything", `<div id=root>Mode: Command</div><script>for (const type of ['click', 'drop', 'gotpointercapture']) root.addEventListener(type, () => {})</script>`,
			[]string{"\nMode: Command\n"}},
		{"a switch at the end of its row", `<div style="display:flex"><span>Sounds</span><input type=checkbox role=switch></div><h3>Privacy</h3>`, []string{`switch "Sounds"`}},
		{"a tick in rows that differ by a class", `<div class="row unread"><input type=checkbox><button>☆</button><b>Ann</b></div><div class=row><input type=checkbox><button>☆</button><b>Bo</b></div>`,
			[]string{`checkbox "Ann"`, `checkbox "Bo"`}},
		{"a name after much white space", `<div role=treeitem>` + testsite.Repeat(80, "<i data-n=%d> </i> ") + `<input type=checkbox aria-label=Pick>Plumbing</div>`, []string{`treeitem "Plumbing"`}},
		{"long names that begin alike", `<a href=#>` + strings.Repeat("Report ", 30) + `for March</a><a href=#>` + strings.Repeat("Report ", 30) + `for April</a>`,
			[]string{`rest="…March"`, `rest="…April"`}},
		{"a choice that only the style shows", `<style>.on { background: gold }</style><p><button>S</button><button class=on>M</button><button>L</button></p>
			<p><button class="tab tab-active">Day</button><button class="tab inactive">Week</button></p>`,
			[]string{`"S" [] button "M" highlighted [] button "L"`, `"Day" class="active" [] button "Week"` + "\n"}},
		{"a heat map", `<svg width=800 height=99>` + testsite.Repeat(70, `<rect x=%d0 width=9 height=9 onclick="" />`) + `</svg><button>After</button>`,
			[]string{"(and 69 more like it: e", `"After"`}},
	} {
		t.Run(c.name, func(t *testing.T) { open(t, c.html).shows(c.want...) })
	}
}

func TestARefInACrowdCanBeUsed(t *testing.T) {
	f := open(t, `<svg width=800 height=99>`+testsite.Repeat(40, `<rect x=%[1]d0 width=9 height=9 onclick="report(%[1]d)" />`)+`</svg>`)
	f.ok(f.Click(f.ctx, "e8", ClickOptions{})).reported("7")
}

func TestRefRunsNameEveryRefOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var refs, named []string
		for _, number := range rapid.SliceOfNDistinct(rapid.IntRange(1, 12), 1, 10, rapid.ID).Draw(t, "numbers") {
			refs = append(refs, "e"+strconv.Itoa(number))
		}
		for run := range strings.SplitSeq(strings.ReplaceAll(refRuns(refs), "e", ""), ", ") {
			ends := strings.Split(run, " to ")
			from, _ := strconv.Atoi(ends[0])
			for to, _ := strconv.Atoi(ends[len(ends)-1]); from <= to; from++ {
				named = append(named, "e"+strconv.Itoa(from))
			}
		}
		if !slices.Equal(named, refs) {
			t.Fatalf("%q is written as %q", refs, refRuns(refs))
		}
	})
}

// redrawn is a list that is thrown away and drawn again after each click.
func redrawn(names, afterClick string) string {
	return `<ul></ul><script>let names = ` + names + `;
		const draw = () => $('ul').innerHTML = names.map((name, i) => '<li>' + name + ' <button onclick="press(' + i + ')">Pick</button>').join('');
		function press(i) { report(names[i]); ` + afterClick + `; draw() }
		draw()</script>`
}

func TestARefFollowsItsControlThroughARedraw(t *testing.T) {
	f := open(t, redrawn(`['Ann', 'Bo', 'Cy']`, "names.reverse()"))
	for _, each := range f.last.View.Elements {
		f.ok(f.Click(f.ctx, each.Ref, ClickOptions{}))
	}
	f.reported("Ann", "Bo", "Cy")
}

func TestARefNeverLandsOnAnotherControl(t *testing.T) {
	for name, html := range map[string]string{
		"its row has gone":            redrawn(`['Ann', 'Bo']`, "names.shift()"),
		"its row had a twin":          redrawn(`['Ann', 'Ann']`, "names.shift()"),
		"its row is now alike":        redrawn(`['Ann', 'Bo']`, "names[0] = 'Anne'"),
		"only a number differs":       redrawn(`['Ann <b>17</b>']`, "names[0] = 'Ann <b>18</b>'"),
		"only a field differs":        redrawn(`['<input value=Ann> User']`, "names[0] = '<input value=Bo> User'"),
		"its node shows the next row": `<ul><li><b>Ann</b> <button onclick="report(); for (const b of document.querySelectorAll('b')) b.textContent = {Ann: 'Bo', Bo: 'Cy'}[b.textContent]">Pick</button><li><b>Bo</b></ul>`,
		"another record is shown":     `<main></main><script>(draw = name => $('main').innerHTML = '<div>Details</div><p>' + name + '</p><button onclick="report(); draw(\'Bo\')">Pick</button>')('Ann')</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, html)
			first := f.ref("Pick")
			f.ok(f.Click(f.ctx, first, ClickOptions{}))
			f.refused(Stale)(f.Click(f.ctx, first, ClickOptions{}))
			if got := f.site.Reports(); len(got) != 1 {
				t.Errorf("the page reported %q, want one click", got)
			}
		})
	}
}

func TestAnEditorAndItsHiddenFieldAreOneControl(t *testing.T) {
	f := open(t, `<div style="position:relative;width:400px;height:200px" onmousedown="event.preventDefault(); field.focus()">
		<textarea id=field aria-label=Code style="position:absolute;width:1px;height:1px;opacity:0" oninput="$('pre').textContent = this.value">old</textarea>
		<pre style="cursor:text;height:100%">old</pre></div>`)
	f.shows(`[] textbox "Code" editor`+"\nold", "!clickable").fill("Code", "new").says("!But").shows("\nnew\n")
}

func TestSelectKeepsToItsOwnList(t *testing.T) {
	f := open(t, `<div role=listbox><div role=option onclick="report('from')">Oslo</div></div>
		<div role=combobox aria-label=To onclick="to.hidden = false">None</div><div id=to role=listbox hidden><div role=option>Rome</div></div>`)
	f.refused(Invalid, "The options: Rome")(f.Select(f.ctx, f.ref("To"), "Oslo"))
	f.reported()
}
