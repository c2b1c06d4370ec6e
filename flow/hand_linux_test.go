package flow

import (
	"os"
	"slices"
	"strings"
	"testing"

	"webagent/internal/testkit/testsite"
)

var deskSite = testsite.Pages{
	"/": `<form action=/home method=post onsubmit="report(user.value + ':' + pw.value)"><label>User <input id=user></label><label>Password <input id=pw type=password></label><button>Sign in</button></form>`,
	"/home": `<style>nav ul { display: none; margin: 0 } nav:hover ul { display: block }</style><h1>Orders</h1>
		<table><tr><td>Blue mug<td><button onclick="report('blue'); this.closest('tr').remove()">Remove</button><tr><td>Red mug<td><button id=red onclick="report('red'); this.closest('tr').remove()">Remove</button></table>
		<label>Size <select id=size onchange="report(this.value)"><option>Small<option>Large</select></label><label id=gift><input type=checkbox onchange="report('gift')"> Gift</label>
		<p id=title ondblclick="report('twice'); this.append('!')">Title</p><label>Note <textarea id=note onchange="report(this.value)"></textarea></label>
		<canvas width=100 height=40 onclick="report('drawn')"></canvas><p id=card draggable=true>Card</p><p id=done ondragover="event.preventDefault()" ondrop="report('dropped'); this.append(card)">Done</p>
		<button id=clear onclick="report(confirm('Clear all?'))">Clear</button>
		<nav style="width: 200px"><button id=menu>More</button><ul><li><a id=help href=/help>Help</a></ul></nav>`,
	"/help":  "<h1>Help pages</h1>",
	"/other": "<h1>Typed address</h1>",
}

func TestWhatAPersonDoesIsRecordedAndReplays(t *testing.T) {
	r := newRig(t, deskSite)
	p := r.sitDown(r.site.URL)
	p.typeIn("#user", "kim ${x}")
	p.Do("key Tab type", password)
	p.Do("key Return")
	p.hears(`fill: {role: textbox, name: User, value: "kim $${x}"}`, `name: Password, value: "${secret.PASSWORD}", submit: true}`)
	p.pointAt("h1", "expect: Orders")
	p.click("#red", "click: {role: button, name: Remove, row: Red mug}")
	p.click("#gift", "check: {role: checkbox, name: Gift}")
	p.Do(p.at("#gift") + "keydown alt click 1 keyup alt")
	p.hears("expect: {checked: {role: checkbox, name: Gift}}")
	p.Do(p.at("#title") + "click --repeat 2 --delay 30 1")
	p.hears("count: 2")
	p.typeIn("#note", "two\nlines")
	p.Do("key shift+Tab shift+Tab key Down")
	p.hears(`value: "two\nlines"`, "press: Shift+Tab", "press: Shift+Tab", "select: {role: combobox, name: Size, option: Large}")
	p.click("canvas", "warning: No words", "x: ")
	p.Do(p.at("#card") + "mousedown 1 " + p.at("#done") + "mouseup 1")
	p.hears("drag: {from: ")
	p.click("#clear", "click: {role: button, name: Clear}")
	p.Do("sleep 1 key Escape") // Chrome's dialogs ignore keys at first, and give no sign of when that ends.
	p.hears("dialog: {answer: dismiss, says: ")
	p.Do(p.at("#menu"))
	p.click("#help", "hover: {role: button, name: More}", "click: {role: link, name: Help}")
	p.Do("key ctrl+l type", r.site.URL+"/other\n")
	p.hears("goto: /other")
	p.at("h1")
	p.Do("key alt+Left")
	p.hears("back")
	p.pointAt("h1", "expect: Help pages")
	secrets, byHand := p.end(), r.site.Reports()
	holds(t, r.read("a.yaml"), "version: 2", "sends: POST /home", "!"+password)
	if want := []string{"kim ${x}:" + password, "red", "gift", "twice", "two\nlines", "Large", "drawn", "dropped", "false"}; !slices.Equal(byHand, want) || !slices.Equal(secrets, []string{"PASSWORD"}) {
		t.Fatalf("the page saw %q, and the secrets are %q", byHand, secrets)
	}
	r.passes(strings.ReplaceAll(r.read("a.yaml"), "secret.PASSWORD", "secret.FLOW_TEST_PASSWORD"))
	r.reported(slices.Repeat(byHand, 2)...)
}

func TestAFileThatAPersonChoosesIsRecordedAsAnUpload(t *testing.T) {
	r := newRig(t, `<button onclick="const f = document.createElement('input'); f.type = 'file'; f.onchange = () => report(f.files[0].name); f.click()">Attach</button>`)
	r.write("data/a.txt", "Hello")
	p := r.sitDown(r.site.URL)
	p.click("button", "click: {role: button, name: Attach}")
	p.Do("search --sync --onlyvisible --name ^Open windowfocus --sync sleep 1 type", r.dir+string(os.PathSeparator)+"data/a.txt")
	p.Do("sleep 1 key alt+o") // The chooser completes the path first, and gives no sign of it.
	p.hears("upload: {role: button, name: Attach, file: data/a.txt}")
	p.end()
	holds(t, r.ends(Passed), "!click:")
	r.reported("a.txt", "a.txt")
}

func TestARecordingWithNoCheckEndsOnItsLastAddress(t *testing.T) {
	r := newRig(t, deskSite)
	p := r.sitDown(r.site.URL)
	p.Do("key ctrl+l type", r.site.URL+"/other\n")
	p.hears("goto: /other")
	p.end()
	holds(t, r.ends(Passed), "expect: {url: /other}")
}
