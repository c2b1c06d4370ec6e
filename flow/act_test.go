package flow

import (
	"net/http"
	"path/filepath"
	"testing"

	"webagent/internal/testkit/testsite"
)

func TestFieldsTakeValuesAsTyped(t *testing.T) {
	r := newRig(t, `<form onsubmit="report(new URLSearchParams(new FormData(this))); return false">
		<label>Code <input name=c></label><input name=v placeholder=Version><label>Answer <textarea name=a></textarea></label>
		<label>Size <select name=s><option>Small<option>Large<option>Extra large</select></label><label>Tags <select name=t multiple><option selected>Old</select></label>
		<label><input type=checkbox name=g>Gift</label><label><input type=checkbox name=n checked>News</label><button>Send</button></form>`)
	r.passes(start + `
- fill: {label: Code, value: 007}
- fill: {label: Version, value: 1.10}
- fill: {label: Answer, value: no}
- select: {label: Size, option: Large}
- select: {label: Tags, option: ""}
- check: Gift
- check: Gift
- uncheck: News
- expect: {value: {label: Code, is: 007}, checked: Gift, unchecked: News, enabled: Send}
- press: {key: Enter, label: Code}`)
	r.reported("c=007&v=1.10&a=no&s=Large&g=on")
}

func TestPointerSteps(t *testing.T) {
	r := newRig(t, `<style>#m a{display:none} #m:hover a{display:inline}</style><div id=m><button>File</button><a href=# onclick="report('open')">Open</a></div>
		<p ondblclick="report('twice')">Title</p><div draggable=true>Card</div>
		<div ondragover="event.preventDefault()" ondrop="report('dropped')" style="padding:2em">Done</div>
		<div style="height:3000px"></div><script>addEventListener('scroll', () => report('scrolled'), {once: true})</script>`)
	r.passes(start + "- hover: File\n- click: Open\n- click: {text: Title, count: 2}\n- drag: {from: Card, to: Done}\n- scroll: down")
	r.reported("open", "twice", "dropped", "scrolled")
}

func TestAddressesTabsAndBack(t *testing.T) {
	r := newRig(t, testsite.Pages{"/": `<a href=/help target=_blank>Help</a>`, "/help": "<h1>Manual</h1>",
		"/find": func(q *http.Request) string { return "Found " + q.FormValue("q") + "." }})
	r.passes(`vars: {words: "salt & pepper #2"}` + "\n" + start + `
- goto: /find?q=${words}
- expect: {text: "Found ${words}.", url: "/find?q=${words}"}
- back
- click: Help
- expect: {visible: {role: heading, name: Manual}}
- tab: {number: 2, close: true}
- expect: {url: /, title: Test}`)
}

func TestDialogsAreAnsweredOnlyOnPurpose(t *testing.T) {
	r := newRig(t, `<button onclick="report(confirm('Delete it?'))">Delete</button><button onclick="report(prompt('Name?'))">Rename</button>
		<button onclick="alert('Saved')">Save</button>`)
	r.passes(start + `
- click: Save
- expect: {appeared: Saved}
- click: Delete
- dialog: {answer: dismiss, says: Delete it}
- click: Rename
- dialog: {answer: accept, value: Notes}`)
	r.reported("false", "Notes")
	r.fails(quick+"click: Delete, click: Save]}", `a confirm dialog is open, saying "Delete it?"`)
	r.fails(quick+"click: Delete, expect: Delete it]}", "a.yaml:2: a confirm dialog is open")
	r.fails(quick+"click: Save, expect: {no_text: Saved}]}", `a dialog says "Saved"`)
}

func TestFilesGoUpAndComeDown(t *testing.T) {
	r := newRig(t, `<label>Invoice <input type=file onchange="report(files[0].name + files[0].size)"></label>
		<a href="data:text/plain,1" download=report.csv>Export</a><button>Idle</button>`)
	r.options.Report = t.TempDir()
	r.write("data/in.txt", "abc").passes(start + "- upload: {label: Invoice, file: data\\in.txt}\n- click: Export\n- expect: {download: report.csv}\n- screenshot: ../end")
	r.reported("in.txt3")
	if found, _ := filepath.Glob(r.options.Report + "/screenshots/*/end.jpg"); len(found) != 1 {
		t.Errorf("screenshots: %q", found)
	}
	r.fails(start+"- click: Export\n- expect: {download: report.csv}\n- click: Idle\n- expect: {download: report.csv, timeout: 0s}", "a.yaml:6: expected a download")
}

func TestExtractFeedsLaterSteps(t *testing.T) {
	r := newRig(t, `<p data-testid=order>Order no. 0042 (a+b)</p><input aria-label=Find onchange="report(value)">`)
	r.passes(start + `
- extract: {testid: order, pattern: 'no\. (\d+)', into: number}
- extract: {testid: order, into: whole}
- fill: {label: Find, value: "${number}", submit: true}
- expect: {text: {pattern: "^${whole}$"}}`)
	r.reported("0042")
}

const basket = `<table><tr><td>Blue mug<td><button onclick="report('blue')">Remove</button><tr><td>Red mug<td><button onclick="report('red')">Remove</button></table>
	<button onclick="report('all')">Remove all</button><button disabled>Pay</button><p>Quantity: 30</p><p hidden>Gone</p>`

func TestTargetsAreNeverGuessed(t *testing.T) {
	r := newRig(t, basket)
	r.fails(quick+"click: Remove]}", "has 2 matches", `in the row "Blue mug`, `in the row "Red mug`)
	r.fails(quick+"click: Remvoe all]}", "nothing on the page matches", "Nearest on the page:\n    button \"Remove all\"")
	r.fails(quick+"click: {name: Remove, row: Green mug}]}", "nothing on the page matches")
	r.fails(quick+"click: Pay]}", "disabled")
	r.reported()
	r.passes(start + "- click: {role: button, name: Remove, near: Red mug}\n- click: {name: Remove, nth: 1}\n- click: remove ALL")
	r.reported("red", "blue", "all")
}

func TestChecksFailWhenTheyShould(t *testing.T) {
	r := newRig(t, basket+`<input aria-label=Code value=70><input type=checkbox aria-label=Gift>`)
	for check, says := range map[string]string{
		`text: "Quantity: 3"`:                `"Quantity: 30"`,
		`text: Gone`:                         "expected the text",
		`no_text: blue MUG`:                  "It is in",
		`text: Red mug, in: {css: p}`:        "expected the text",
		`appeared: Saved`:                    "to have appeared",
		`visible: Gone`:                      "nothing on the page",
		`hidden: Pay`:                        "expected none",
		`value: {label: Code, is: 7}`:        `it holds "70"`,
		`count: {role: row, is: 3}`:          "found 2",
		`checked: Gift`:                      "it is unchecked",
		`enabled: Pay`:                       "to be enabled",
		`url: /basket`:                       "expected the URL",
		`title: Shop`:                        `it is "Test"`,
		`text: Blue mug, disabled: {css: p}`: "to be disabled",
	} {
		r.fails(quick+"expect: {"+check+"}]}", "a.yaml:2: ", says)
	}
}

func TestChecksAndStepsWaitForThePage(t *testing.T) {
	r := newRig(t, `<p></p><button onclick="setTimeout(() => $('p').innerHTML = '<button onclick=flash()>Late</button>', 700)">Load</button>
		<script>function flash() { $('p').textContent = 'Saved'; setTimeout(() => $('p').textContent = 'Idle', 60); console.error('Oops') }</script>`)
	holds(t, r.passes(start+"- click: Load\n- click: Late\n- expect: {appeared: Saved, text: Idle, no_text: Saved}"), "Oops")
	r.fails(start+"- click: Load\n- click: Late\n- click: Load\n- expect: {appeared: Saved, timeout: 0s}", "a.yaml:6: ")
}

func TestSecretsStayOutOfResults(t *testing.T) {
	r := newRig(t, `<input aria-label=Password oninput="$('p').textContent = 'Wrong: ' + value" onchange="report(value)"><p></p>`)
	r.fails(start+`- fill: {label: Password, value: "${secret.FLOW_TEST_PASSWORD}", submit: true}`+"\n- expect: {no_text: Wrong, timeout: 0s}", "Wrong: ${secret.FLOW_TEST_PASSWORD}", "!"+password)
	r.reported(password)
}

func TestAFlowSetsItsBrowser(t *testing.T) {
	r := newRig(t, func(q *http.Request) string {
		user, _, _ := q.BasicAuth()
		return user + " " + q.Header.Get("X-Team") + ` <script>document.write([innerWidth, navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone].join(' '))</script>`
	})
	r.passes("browser: {viewport: 700x500, locale: de-DE, time_zone: Asia/Tokyo, headers: {X-Team: qa}, basic_auth: 'tester:pw'}\n" + start + "- expect: tester qa 700 de-DE Asia/Tokyo")
}

func TestAFieldThatHoldsSomethingElseIsWarnedOf(t *testing.T) {
	holds(t, newRig(t, `<input aria-label=Code maxlength=3>`).passes(start+"- fill: {label: Code, value: ABCDEF}"), `a.yaml:3: Typed "ABCDEF"`)
}
