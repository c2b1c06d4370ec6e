package browser

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTypeReplacesTheContent(t *testing.T) {
	long := strings.Repeat("word ", 400) + "end"
	for _, c := range []struct{ name, html, text, want string }{
		{"any script", `<input aria-label=F value=old>`, "São 東京 🙂 \"q\"", "São 東京 🙂 \"q\""},
		{"nothing", `<input aria-label=F value=old>`, "", ""},
		{"a number", `<input type=number aria-label=F value=1>`, "25", "25"},
		{"an email", `<input type=email aria-label=F value=a@b.test>`, "c@d.test", "c@d.test"},
		{"lines", `<textarea aria-label=F>old</textarea>`, "one\r\ntwo\tthree", "one\ntwo\tthree"},
		{"lines in a single-line field", `<form onsubmit="report('sent')"><input aria-label=F></form>`, "one\ntwo\n", "one two"},
		{"a long text", `<textarea aria-label=F></textarea>`, long, long},
		{"a date", `<input type=date aria-label=F>`, "2030-03-04", "2030-03-04"},
		{"a range", `<input type=range aria-label=F>`, "70", "70"},
		{"a rich editor", `<div contenteditable aria-label=F><b>Old</b> text<p>more</p></div>`, "New\nline", "New\nline"},
		{"a controlled field", `<input aria-label=F><script>let state = 'x'; const f = $('input'); f.value = state;
			f.oninput = e => { if (e.isTrusted) state = f.value; queueMicrotask(() => f.value = state) }</script>`, "abc", "abc"},
		{"one under its placeholder", `<div style="position:relative"><input aria-label=F><span style="position:absolute;inset:0">Type here</span></div>`, "abc", "abc"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := open(t, c.html+`<button onclick="const el = $('[aria-label=F]'); report(el.value ?? el.innerText.trim())">Show</button>`)
			f.fill("F", c.text).says("Typed", "!But").click("Show").reported(c.want)
		})
	}
}

func TestTypeSaysWhenTheFieldHoldsSomethingElse(t *testing.T) {
	f := open(t, `<input aria-label=Short maxlength=3><input aria-label=Late oninput="setTimeout(() => this.value = '', 50)">
		<input type=password aria-label=Pin maxlength=2><input type=range aria-label=Level max=10>`)
	f.fill("Short", "abcdef").says(`now holds "abc"`)
	f.fill("Late", "x").says("empty now")
	f.fill("Pin", "9876").says("holds something else", `!"98"`)
	f.fill("Level", "50").says(`now holds "10"`)
}

func TestAFormThatTheBrowserHoldsBackSaysWhy(t *testing.T) {
	const form = `<form onsubmit="event.preventDefault(); report('sent')"><input aria-label=Name required><input aria-label=Code pattern=[0-9]+ value=x><button>Send</button></form>`
	for name, html := range map[string]string{
		"in the page":      form,
		"in a shadow root": `<div><template shadowrootmode=open>` + form + `</template></div>`,
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, html+`<button onclick="$('form')?.checkValidity()">Check quietly</button>`)
			f.click("Check quietly").says("!does not accept")
			for range 2 {
				f.click("Send").says(`The form does not accept textbox "Name": "Please fill`, "!Code")
			}
			f.fill("Name", "Wren").says("!does not accept").click("Send").says(`does not accept textbox "Code"`)
			f.fill("Code", "7").click("Send").says("!does not accept").reported("sent")
		})
	}
}

func TestTypeRefuses(t *testing.T) {
	f := open(t, `<input type=date aria-label=Day><input aria-label=Fixed readonly><input aria-label=Off disabled><button onclick="report('hit')">Buy</button>`)
	f.refused(Invalid, "YYYY-MM-DD")(f.Type(f.ctx, f.ref("Day"), "4 March", false))
	f.refused(Disabled, "read-only")(f.Type(f.ctx, f.ref("Fixed"), "x", false))
	f.refused(Disabled, "disabled")(f.Type(f.ctx, f.ref("Off"), "x", false))
	f.refused(Invalid, "takes no text")(f.Type(f.ctx, f.ref("Buy"), "x", false))
	f.refused(Invalid, "not a list")(f.Select(f.ctx, f.ref("Buy"), "x"))
	f.reported()
}

func TestSplitCodeBoxes(t *testing.T) {
	for name, advance := range map[string]string{"at once": "next()", "later": "setTimeout(next, 30)", "never": ""} {
		t.Run(name, func(t *testing.T) {
			f := open(t, `<div><input maxlength=1 aria-label=Code value=9>`+strings.Repeat("<input maxlength=1>", 3)+`</div><script>
				$('div').oninput = e => { const next = () => e.target.nextElementSibling?.focus(); `+advance+` }</script>
				<button onclick="report([...$('div').children].map(box => box.value).join(''))">Verify</button>`)
			f.fill("Code", "4071").says("!But").click("Verify").reported("4071")
		})
	}
}

func TestCustomSlider(t *testing.T) {
	open(t, `<div role=slider tabindex=0 aria-label=Volume aria-valuenow=10 style="height:20px"
		onkeydown="this.ariaValueNow = +this.ariaValueNow + (event.key == 'ArrowRight' ? 5 : -5)"></div>`).fill("Volume", "35").says("!But").shows(`value="35"`)
}

func TestSubmitAndPress(t *testing.T) {
	f := open(t, pages{"/": `<form action=/found><input name=q aria-label=Search><input aria-label=Other name=o></form>
		<script>onkeydown = e => { if (e.ctrlKey && e.key == 'k') report('palette') }</script>`, "/found": "Results"})
	f.fill("Search", "old").ok(f.Press(f.ctx, "ctrl+A", "")).ok(f.Press(f.ctx, "Backspace", "")).shows("!old")
	f.ok(f.Press(f.ctx, "tab", f.ref("Search"))).says(`focus is on textbox "Other"`)
	f.ok(f.Press(f.ctx, "Shift+x", "")).shows(`value="X"`).ok(f.Press(f.ctx, "Control+k", "")).reported("palette")
	f.refused(Invalid, "not a key")(f.Press(f.ctx, "hello world", ""))
	f = open(t, pages{"/": `<form action=/found><input name=q aria-label=Search></form>`, "/found": "Results"})
	f.ok(f.Type(f.ctx, f.ref("Search"), "mug", true)).says("pressed Enter", "/found?q=mug").shows("Results")
}

func TestAnyChordIsRefusedOrReleasesWhatItPresses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom([]string{"ctrl", "Shift", "+", "Enter", " ", "a", "é", ""}), rapid.String()), 1, 4)
		if keys, err := parseChord(strings.Join(names.Draw(t, "names"), "+")); err == nil {
			if events := strokes(keys...); len(events) != 2*len(keys) || events[0].Key != events[len(events)-1].Key {
				t.Fatalf("got %+v", events)
			}
		}
	})
}

func TestSelectNative(t *testing.T) {
	f := open(t, `<select aria-label=Size onchange="report(this.value + event.isTrusted)"><option value=s>Small<option disabled>Medium<option value=l>Large<option value=xl>Extra large<option>Extra tall</select>
		<select multiple aria-label=Tags onchange="report(this.value)"><option>a<option>b</select><select aria-label=Locked onchange="this.value = 'x'"><option>x<option>y</select>`)
	f.ok(f.Select(f.ctx, f.ref("Size"), "large")).says(`Selected "Large"`).ok(f.Select(f.ctx, f.ref("Size"), "s")).ok(f.Select(f.ctx, f.ref("Tags"), "b"))
	f.refused(Invalid, "Small | Large | Extra large")(f.Select(f.ctx, f.ref("Size"), "Medium"))
	f.refused(Invalid, "Several options")(f.Select(f.ctx, f.ref("Size"), "extra"))
	f.ok(f.Select(f.ctx, f.ref("Locked"), "y")).says(`now shows "x"`).reported("ltrue", "strue", "b")
}

func TestAListOfSeveralChoicesIsAddedToAndCleared(t *testing.T) {
	f := open(t, `<select multiple aria-label=Tags onchange="report('tags:' + [...this.selectedOptions].map(o => o.value))"><option>a<option>b</select>
		<select multiple aria-label=Locked onchange="this.value = 'x'"><option selected>x<option>y</select>`)
	pick := func(list, option string) *fixture { return f.ok(f.Select(f.ctx, f.ref(list), option)) }
	pick("Tags", "a").says("!earlier choices")
	pick("Tags", "b").says("earlier choices")
	pick("Tags", "").says("Cleared")
	pick("Tags", "")
	pick("Tags", "b").says("!earlier choices")
	pick("Locked", "").says(`now shows "x"`).reported("tags:a", "tags:a,b", "tags:", "tags:b")
}

func TestSelectCustom(t *testing.T) {
	f := open(t, `<p>Oslo</p><div role=combobox aria-label=City onclick="setTimeout(() => $('ul').hidden = false, 80)">Choose</div>
		<ul hidden onclick="report(event.target.textContent); this.hidden = true"><li>Bergen<li>Oslo</ul>
		<input role=combobox aria-label=Airport oninput="$('ol').innerHTML = '<li role=option onclick=report(this.textContent)>' + this.value + ' Central'"><ol></ol>`)
	f.ok(f.Select(f.ctx, f.ref("City"), "Oslo")).ok(f.Select(f.ctx, f.ref("Airport"), "Lima")).reported("Oslo", "Lima Central")
	f.refused(Invalid, "Bergen | Oslo")(f.Select(f.ctx, f.ref("City"), "Paris"))
}
