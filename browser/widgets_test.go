package browser

import "testing"

// Each case is a pattern from a real front end, without the library. frontends_test.go has the originals.

const unseen = `position:absolute;clip:rect(0 0 0 0)`

func TestWidgetsShowOnce(t *testing.T) {
	for _, c := range []struct {
		name, html string
		want       []string
	}{
		{"the frame of a field", `<div onclick=""><span>Where</span> <input aria-label=City></div>`, []string{`textbox "City"`, "!clickable"}},
		{"a row with a field", `<table><tr onclick=""><td>Mug<td><input aria-label=Count></table>`, []string{`[] row "Mug"`}},
		{"the frame of a calendar", `<div onclick="">May<script>for (let i = 1; i < 32; i++) document.write('<button>' + i + '</button>')</script></div>`, []string{"!clickable"}},
		{"a custom list's label and form field", `<label id=l onclick="">Room</label><div role=combobox aria-labelledby=l>Suite</div>
			<input aria-hidden=true tabindex=-1 style="opacity:0">`, []string{`combobox "Room" value="Suite"`, "!clickable", "!textbox", "!\nRoom"}},
		{"a native list behind a custom one", `<label for=s>Town</label><select id=s aria-hidden=true tabindex=-1 style="` + unseen + `"><option>Oslo</select>`,
			[]string{`combobox "Town" value="Oslo"`}},
		{"a tag with a button", `<div role=button>Sauna <i onclick="" style="display:inline-block;width:9px;height:9px"
			class="kit-Picture-root kit-Picture-sizeMedium kit-Tag-deleteIcon"></i></div>`, []string{`[] button "Sauna" [] clickable "delete"`}},
		{"a toast that listens", `<div onclick=""><div role=alert>Saved</div></div>`, []string{"Saved", "!clickable"}},
		{"a tip scaled to nothing", `<p>Shown</p><p style="transform:scale(0)">NO</p>`, []string{"Shown", "!NO"}},
		{"a menu in one layer with its backdrop", `<button>Behind</button><div style="position:fixed;inset:0">
			<div class=veil onclick="" style="position:fixed;inset:0;z-index:-1"></div><ul style="position:absolute"><li role=option>Suite</ul></div>`,
			[]string{`option "Suite"`, `clickable "backdrop"`, "!Behind"}},
		{"an editor's paragraphs", `<div contenteditable><p>a</p><p>b</p><p><br></p><p>c</p></div>`, []string{`value="a\nb\n\nc"`}},
	} {
		t.Run(c.name, func(t *testing.T) { open(t, c.html).shows(c.want...) })
	}
}

func TestLongOptionsStayApart(t *testing.T) {
	f := open(t, `<select aria-label=Right onchange="report(this.value)"><script>for (let i = 0; i < 20; i++)
		document.write('<option value=' + i + '>Authentication and authorization | user | Can do thing ' + i)</script></select>`)
	const shortened = "Authentication and…tion | user | Can do thing 1"
	f.shows("; "+shortened+";", "; and 14 more").ok(f.Select(f.ctx, f.ref("Right"), shortened)).reported("1")
}

func TestARefDoesNotFollowARecycledTag(t *testing.T) {
	f := open(t, `<div role=button><span>Cot</span> <b onclick="">x</b></div><button onclick="$('span').textContent = 'Sauna'">Next</button>`)
	cross := f.ref("x")
	f.click("Next").refused(Stale)(f.Click(f.ctx, cross, ClickOptions{}))
}

func TestASliderHiddenInItsThumb(t *testing.T) {
	f := open(t, `<div style="cursor:pointer;height:20px"><div style="width:20px;height:20px">
		<input type=range aria-label=Budget style="`+unseen+`" onchange="report(this.value)">50</div></div>`)
	f.shows("!clickable").fill("Budget", "65").says("!But").reported("65")
}

func TestASegmentedDate(t *testing.T) {
	f := open(t, `<div role=group aria-label=Arrival><span style="opacity:0">
		<b role=spinbutton tabindex=0 aria-label=Month aria-valuemax=12>MM</b>/<b role=spinbutton tabindex=0 aria-label=Year>YYYY</b></span>
		<button onclick="report($('span').textContent.trim())">Show</button></div><script>
		let typed = '';
		addEventListener('focusin', () => { typed = ''; $('span').style.opacity = 1 });
		onkeydown = e => e.target.textContent = e.key == 'Delete' ? '--' : typed += e.key</script>
		<div role=group aria-label=Party><b role=spinbutton>2</b> adults and <b role=spinbutton>0</b> children</div>`)
	f.shows(`textbox "Arrival" format="MM/YYYY"`, `!textbox "Party"`)
	f.refused(Invalid, "MM/YYYY")(f.Type(f.ctx, f.ref("Arrival"), "2030-03", false))
	f.fill("Arrival", "03/2030").says("!But").shows(`value="03/2030" format="Month Year"`, `!spinbutton "Month"`).click("Show")
	f.fill("Arrival", "").says("!But").reported("03/2030")
}

func TestLinesReachAnEditorAsAPaste(t *testing.T) {
	f := open(t, `<div contenteditable aria-label=Model onbeforeinput="return false" onkeydown="if (event.key == 'Enter') report('sent')"
		onpaste="this.innerHTML = event.clipboardData.getData('text/html'); return false">Old</div>
		<div contenteditable aria-label=Strict onpaste="return false">Old</div>`)
	f.fill("Model", "a <b>\n\nc").says("!But").shows(`b>\n\nc"`).reported()
	f.fill("Strict", "d\ne").says("!But").shows(`value="d\ne"`)
}

func TestAKeySaysWhatItSelected(t *testing.T) {
	f := open(t, `<div contenteditable aria-label=Note></div><input type=password aria-label=Pin>`)
	f.fill("Note", "Red fish").ok(f.Press(f.ctx, "Shift+Home", "")).says(`selected text is "Red fish"`, "!Nothing changed")
	f.fill("Pin", "9876").ok(f.Press(f.ctx, "Shift+Home", "")).says("!selected text")
}

func TestChoosingReportsNoFalseNews(t *testing.T) {
	f := open(t, `<div role=combobox aria-label=City onclick="$('ul').hidden = false">Choose</div>
		<ul role=listbox hidden onclick="$('div').textContent = event.target.textContent; this.hidden = true"><li role=option>Bergen<li role=option>Oslo</ul>
		<select multiple></select><button onclick="$('select').add(new Option('Fresh')); this.disabled = true">Add</button>`)
	f.ok(f.Select(f.ctx, f.ref("City"), "Oslo")).says("!came and went", "!outside the view")
	f.click("Add").says("!came and went", "!outside the view")
}

func TestAnotherPageAtTheSameAddress(t *testing.T) {
	open(t, `<form method=post><button onclick="sessionStorage.title = 'Sure?'">Delete</button></form>
		<script>document.title = sessionStorage.title ?? 'List'</script>`).click("Delete").says(`Now on "Sure?"`, "!loaded again")
}
