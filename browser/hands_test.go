package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestKeysAreHeldDuringAClick(t *testing.T) {
	f := open(t, `<button onclick="report([event.ctrlKey, event.shiftKey, down])">Pick</button><script>let down = 0; onkeydown = () => down++; onkeyup = () => down--</script>`)
	f.ok(f.Click(f.ctx, f.ref("Pick"), ClickOptions{Hold: "ctrl+Shift"})).says("with ctrl+Shift held")
	f.click("Pick").reported("true,true,2", "false,false,0")
	f.refused(Invalid, "cannot be held")(f.Click(f.ctx, f.ref("Pick"), ClickOptions{Hold: "Enter"}))
}

func TestATargetThatKeepsMovingIsClicked(t *testing.T) {
	for name, html := range map[string]string{
		"by an animation": `<style>@keyframes run {to {left: 1200px}}</style><button style="position:absolute;left:0;animation:run .7s linear infinite alternate" onclick="report('hit')">Go</button>`,
		"by a script":     `<div style="position:absolute"><button onclick="report('hit')">Go</button></div><script>(function run(t) { document.querySelector('div').style.left = t * 2 % 1200 + 'px'; requestAnimationFrame(run) })(0)</script>`,
		"in a drawing":    `<svg width=1200 height=50><circle r=8 cy=20 role=button aria-label=Go onclick="report('hit')"/></svg><script>setInterval(() => document.querySelector('circle').setAttribute('cx', 10 + Date.now() * 2 % 1100), 10)</script>`,
	} {
		t.Run(name, func(t *testing.T) { open(t, html).click("Go").reported("hit") })
	}
}

func TestADragByADistanceOrOntoPlainText(t *testing.T) {
	f := open(t, `<p>Put it on <span>the shelf</span> or <span>the floor</span></p><div role=button aria-label=Box style="position:absolute;left:100px;top:100px;width:40px;height:40px;background:red"></div>
		<script>let from; onpointerdown = e => from = e; onpointerup = e => report(e.target.localName === 'span' ? e.target.textContent : [e.x - from.x, e.y - from.y])</script>`)
	f.ok(f.DragBy(f.ctx, f.ref("Box"), 150, -30)).ok(f.DragBy(f.ctx, f.ref("Box"), -3, 0)).ok(f.Drag(f.ctx, f.ref("Box"), "The floor")).reported("150,-30", "-3,0", "the floor")
	f.refused(Invalid, "outside the window", "dy -119 to")(f.DragBy(f.ctx, f.ref("Box"), 0, -500))
	f.refused(Invalid, "several places")(f.Drag(f.ctx, f.ref("Box"), "the"))
	f.refused(Invalid, "nowhere")(f.Drag(f.ctx, f.ref("Box"), "the roof"))
}

func TestASliderGoesToAnyValue(t *testing.T) {
	const arrows, pointer = `s.onkeydown = e => set(value + ({ArrowLeft: -1, ArrowRight: 1, ...more}[e.key] ?? 0));`, `onpointermove = e => e.buttons && set((e.x - 8) * 250);`
	for name, c := range map[string]struct{ script, value string }{
		"arrows and Page keys":   {`const more = {PageUp: 1000, PageDown: -1000};` + arrows, "31234"},
		"arrows and the pointer": {`const more = {};` + arrows + pointer, "31234"},
		"arrows alone":           {`const more = {};` + arrows, "88800"},
		"the pointer alone":      {pointer, "31250"},
		"the other way round":    {`s.onkeydown = e => set(value + ({ArrowLeft: 5, ArrowRight: -5}[e.key] ?? 0))`, "90050"},
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, `<div role=slider tabindex=0 aria-label=Price aria-valuemin=0 aria-valuemax=100000 aria-valuenow=90000 style="position:relative;left:350px;width:20px;height:20px;background:red"></div><script>
				let value = 90000; const s = document.querySelector('div'), set = to => { s.ariaValueNow = value = Math.max(0, Math.min(100000, Math.round(to))); s.style.left = value / 250 - 10 + 'px' };`+c.script+`</script>`)
			f.fill("Price", c.value).says("!But ").shows(`value="` + c.value + `"`)
		})
	}
}

func TestANativeRangeEndsWithAKeyAndOneChange(t *testing.T) {
	f := open(t, `<input type=range aria-label=Price step=5 value=50 onkeyup="report('key ' + value)" onchange="report('change ' + value)">`)
	f.fill("Price", "85").says("!But ").fill("Price", "0").says("!But ").reported("change 85", "key 85", "change 0", "key 0")
}

func TestAChoiceIsTakenBack(t *testing.T) {
	f := open(t, `<select multiple aria-label=Native onchange="report([...selectedOptions].map(o => o.text))"><option selected>Red<option selected>Blue</select>
		<select aria-label=Single><option>Red</select>
		<ul role=listbox aria-label=Custom aria-multiselectable=true onclick="report(event.target.ariaSelected = event.target.ariaSelected !== 'true')"><li role=option aria-selected=true>Tea<li role=option aria-selected=false>Milk</ul>`)
	f.ok(f.Deselect(f.ctx, f.ref("Native"), "Red")).says(`Deselected "Red"`, "!But ")
	f.refused(Invalid, "one choice")(f.Deselect(f.ctx, f.ref("Single"), "Red"))
	f.ok(f.Select(f.ctx, f.ref("Milk"), "Tea")).says("selected already").ok(f.Deselect(f.ctx, f.ref("Milk"), "Milk")).says("deselected already")
	f.ok(f.Deselect(f.ctx, f.ref("Milk"), "Tea")).says(`Deselected "Tea"`, "!But ").reported("Blue", "false")
}

func TestAChoiceThatOnlyAClassShowsIsKeptOrTakenBackAsAsked(t *testing.T) {
	const list = `<div role=combobox tabindex=0 aria-label=Labels onclick="list.hidden = false; ariaExpanded = true">Labels</div>
		<div id=list hidden onclick="event.preventDefault(); %s"><a href=# class=checked>bug</a> <a href=# class=checked>urgent</a> <a href=#>docs</a></div>`
	f := open(t, fmt.Sprintf(list, `event.target.classList.toggle('checked')`))
	f.ok(f.Deselect(f.ctx, f.ref("Labels"), "urgent")).says(`Deselected "urgent"`, "!But ").shows(`!"urgent" class`)
	f.ok(f.Select(f.ctx, f.ref("Labels"), "bug")).shows(`"bug" class="checked"`)
	f.refused(Invalid, "does not say whether")(f.Deselect(f.ctx, f.ref("Labels"), "docs"))

	f = open(t, fmt.Sprintf(list, `this.hidden = true`))
	f.ok(f.Deselect(f.ctx, f.ref("Labels"), "bug")).says("check whether", "!Deselected")
}

func TestAnActionThatDoesNotTakeIsMissed(t *testing.T) {
	f := open(t, `<div role=combobox tabindex=0 aria-label=Amount onclick="list.hidden = false">10</div><ul id=list role=listbox hidden onclick="hidden = true"><li role=option>10<li role=option>500</ul>
		<label><input type=checkbox onclick="why.textContent = 'At most 2'; return false">Extra</label><p id=why></p><p><span tabindex=0>Fixed words</span> and more words</p>`)
	for name, act := range map[string]func() (Outcome, error){
		"select": func() (Outcome, error) { return f.Select(f.ctx, f.ref("Amount"), "500") },
		"tick":   func() (Outcome, error) { return f.Click(f.ctx, f.ref("Extra"), ClickOptions{}) },
		"drag":   func() (Outcome, error) { return f.DragBy(f.ctx, f.ref("Fixed words"), 90, 0) },
	} {
		if !f.ok(act()).last.Missed {
			t.Errorf("%s: %s", name, f.last.Summary)
		}
	}
	if f.ok(f.Select(f.ctx, f.ref("Amount"), "10")).last.Missed {
		t.Error(f.last.Summary)
	}
}

func TestOtherListsAndSlidersTakeTheirValues(t *testing.T) {
	f := open(t, `<ul role=listbox aria-label=Drinks aria-multiselectable=true onclick="event.ctrlKey || event.metaKey || [...children].forEach(li => li.ariaSelected = false); event.target.ariaSelected = true">
		<li role=option aria-selected=true>Tea<li role=option aria-selected=false>Milk</ul>
		<textarea aria-label=To aria-autocomplete=list aria-controls=l onclick="l.hidden = false"></textarea><ul id=l role=listbox hidden><li role=option onclick="report('Lee')">Lee</ul>
		<div role=slider tabindex=0 aria-label=Term aria-valuenow=20 aria-valuetext="20 months" onkeydown="ariaValueText = ++ariaValueNow + ' months'">o</div>`)
	f.ok(f.Select(f.ctx, f.ref("Tea"), "Milk")).shows(`"Tea" selected`, `"Milk" selected`)
	f.ok(f.Select(f.ctx, f.ref("To"), "Lee")).reported("Lee")
	f.fill("Term", "24").says("24 months", "!But ")
}

func TestSelectWorksOnADropdownThatIsOpen(t *testing.T) {
	for _, tells := range []string{"", "this.ariaExpanded = !list.hidden"} {
		f := open(t, `<p>Large</p><button class=dropdown onclick="list.hidden = !list.hidden; `+tells+`">Size</button>
			<div id=list hidden style="position:absolute;cursor:pointer" onclick="report(event.target.textContent); hidden = true"><div>Small</div><div>Large</div></div>`).click("Size")
		f.ok(f.Select(f.ctx, f.ref("Size"), "Large")).reported("Large")
	}
}

func TestAFileIsDroppedWhereThereIsNoFileField(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(path, []byte("tide notes"), 0o600); err != nil {
		t.Fatal(err)
	}
	f := open(t, `<div style="padding:30px" ondragover="return false" ondrop="event.stopPropagation(); event.dataTransfer.files[0].text().then(text => this.textContent = text)">Drop here</div><button>Other</button>`, PageOptions{Files: []string{path}})
	f.refused(Invalid, "takes no dropped file")(f.Upload(f.ctx, f.ref("Other"), "notes.txt"))
	f.ok(f.Upload(f.ctx, f.ref("Drop here"), "notes.txt")).says("Dropped").shows("tide notes", "!Tabs", "!file:")
}
