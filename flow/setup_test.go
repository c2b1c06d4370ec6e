package flow

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"webagent/internal/testkit/testsite"
)

func TestCookiesAndStorageAreSetCheckedAndCleared(t *testing.T) {
	r := newRig(t, `<p id=out></p><meta name=csrf content=t0k><script>out.textContent = [document.cookie, localStorage.theme, sessionStorage.tab].join('|'); document.cookie = 'deep=1; path=/api'</script>`)
	r.passes(lines(
		"expect: {text: 'a=1|dark|', cookie: [{name: a, is: 1}, sid, deep, {name: b, absent: true}], local_storage: {theme: dark}}",
		"session_storage: {tab: two}", "cookie: {name: a, remove: true}", "reload", "expect: {text: '|dark|two', no_text: a=1, session_storage: {tab: {pattern: ^t}}}",
		"extract: {cookie: sid, into: sid}", "extract: {css: 'meta[name=csrf]', attribute: content, into: csrf}", `local_storage: {both: "${sid}${csrf}"}`, "expect: {local_storage: {both: 7t0k}}",
		"clear: [cookies, local_storage, session_storage]", "expect: {empty: [cookies, local_storage, session_storage]}",
	) + "setup:\n  - cookie: {name: a, value: 1}\n  - cookie: {name: sid, value: 7, http_only: true}\n  - local_storage: {theme: dark}\n")
	r.fails(lines("expect: {cookie: {name: deep, is: 2}}"), `expected the cookie "deep" to be "2", and it is "1"`)
	r.fails(lines("expect: {empty: cookies}"), "to be empty", `"deep"`)
	r.fails(lines("expect: {local_storage: {theme: {not: dark}}}"), "there is none")
	r.fails(lines("cookie: {name: a, value: 'x;y'}"), "does not accept")
}

func TestACookieIsReplacedAndRemovedWhateverItsPath(t *testing.T) {
	r := newRig(t, `<script>document.cookie = 'id=1; path=/shop'; document.cookie = 'id=2; path=/api'; document.cookie = 'other=3'</script>`)
	r.passes(lines("cookie: {name: id, remove: true}", "expect: {cookie: [{name: id, absent: true}, other]}"))
	r.passes(lines("cookie: {name: id, value: 4}", "cookie: {name: id, remove: true, path: /}", "expect: {cookie: {name: id, absent: true}}"))
	r.passes(lines("cookie: {name: id, remove: true, path: /shop}", "expect: {cookie: {name: id, is: 2, path: /api}}"))
}

func TestTheFlagsOfACookieAreChecked(t *testing.T) {
	r := newRig(t, `<script>document.cookie = 'open=1'</script>`)
	r.passes(lines("cookie: {name: sid, value: 7, http_only: true, secure: true, same_site: strict}",
		"expect: {cookie: [{name: sid, http_only: true, secure: true, same_site: strict, path: /}, {name: open, http_only: false, secure: false}]}"))
	for key, says := range map[string]string{"http_only: true": "it has false", "secure: true": "it has false", "same_site: lax": "no such setting", "path: /api": `it has "/"`} {
		r.fails(lines("expect: {cookie: {name: open, "+key+"}}"), says)
	}
	r.fails(lines("expect: {cookie: {name: gone, secure: false}}"), "there is none")
}

func TestACookieOfAnHTTPSSiteIsSecureOnlyIfItHasToBe(t *testing.T) {
	const site = ", domain: shop.localhost}"
	newRig(t, `Home`).passes(lines(
		"cookie: {name: plain, value: 1, secure: true"+site, "cookie: {name: plain, value: 2, path: /"+site, "expect: {cookie: {name: plain, is: 2, secure: false"+site+"}",
		"cookie: {name: __Secure-id, value: 3"+site, "expect: {cookie: {name: __Secure-id, secure: true"+site+"}",
		"cookie: {name: shared, value: 4, same_site: none"+site, "expect: {cookie: {name: shared, secure: true"+site+"}",
	))
}

func TestOneItemOfStorageIsRemoved(t *testing.T) {
	r := newRig(t, `<script>localStorage.a = localStorage.b = sessionStorage.a = 1</script>`)
	r.passes(lines(`local_storage: {a: {remove: true}, never: {remove: true}, blank: ""}`, "session_storage: {a: {remove: true}}",
		`expect: {local_storage: {a: {absent: true}, b: 1, blank: ""}, empty: session_storage}`))
}

func TestTheClockIsSetFrozenAndAdvanced(t *testing.T) {
	r := newRig(t, `<p id=now></p><p id=late></p><p id=ticks>0 ticks</p><button onclick="now.textContent = new Date().toISOString()">Read</button><script>
		let n = 0;
		setTimeout(() => late.textContent = 'Signed out at ' + new Date().toISOString().slice(11, 16), 600_000);
		clearTimeout(setTimeout(() => late.textContent = 'Cancelled', 660_000));
		const ticking = setInterval(() => { ticks.textContent = ++n + ' ticks'; if (n === 12) clearInterval(ticking) }, 60_000)</script>`)
	r.options.Page.TimeZone = "Europe/Oslo"
	r.passes(lines(
		"clock: {at: 2031-06-01 12:00:30, frozen: true}", "click: Read", "expect: 2031-06-01T10:00:30.000Z",
		"clock: {advance: 9m}", "expect: {text: 9 ticks, no_text: Signed out}",
		"clock: {advance: 1h}", "expect: {text: [Signed out at 10:10, 12 ticks], no_text: Cancelled}",
		"reload", "click: Read", "expect: 2031-06-01T11:09:30.000Z",
	))
}

func TestTheWindowTheConnectionAndTheHistory(t *testing.T) {
	r := newRig(t, testsite.Pages{"/next": "Next page", "/": `<style>@media (min-width: 600px) { nav { display: none } }</style><nav>Menu</nav><a href=/next>On</a><p id=out></p>
		<button onclick="fetch('/next').then(() => 'Reached', () => 'Cut off').then(t => out.textContent = t + ' ' + navigator.onLine)">Try</button>`})
	r.options.FailOnProblems = true
	r.passes(lines(
		"expect: {no_text: Menu}", "resize: 390x844", "expect: Menu", "offline", "click: Try", "expect: Cut off false", "offline: false", "click: Try", "expect: Reached true",
		"click: On", "back", "expect: {no_url: /next}", "forward", "expect: Next page"))
	r.fails(lines("click: On", "expect: {no_url: /next}"), "not to be")
	r.fails(lines("forward"), "no later page")
}

const styled = `<style>.hot { color: #f00; width: 120px }</style>
	<form aria-label=Billing><label>City <input></label><button type=button class="hot big" onclick="report('billing')">Save</button></form>
	<h2>Delivery</h2><label>City <input></label><button onclick="report('delivery')">Save</button><h2>Other</h2><button>Save</button>
	<p id=total>Total: €1 500,50</p><p id=vague>1,500</p><canvas width=100 height=50 onclick="report(event.offsetX + ',' + event.offsetY)"></canvas>
	<div id=pane style="height: 100px; overflow: auto"><p style="margin: 400px 0">Deep</p></div><p style="margin-top: 2000px">Footer note</p>`

func TestTargetsInAContainerAndChecksOnLooks(t *testing.T) {
	r := newRig(t, styled)
	r.passes(lines(
		"click: {name: Save, in: Billing}", "click: {name: Save, in: Delivery}", "click: {css: canvas, x: 80, y: 10}",
		"focus: {label: City, in: {role: form}}", "expect: {focused: {label: City, in: Billing}, count: {role: button, in: Delivery, is: 1}}",
		"expect: {element: {name: Save, in: Billing}, style: {color: red, backgroundColor: {not: red}, width: {min: 100}}, class: [hot, big], no_class: ho, attribute: {TYPE: button, hidden: {absent: true}}}",
		"expect: {element: {css: '#total'}, number: {is: 1500.50, max: 1501}, scroll: top, out_of_view: Footer note}",
		"scroll: {css: '#pane', y: 50}", "expect: {element: {css: '#pane'}, scroll: {y: 50}, out_of_view: Deep}", "scroll_to: Deep", "expect: {in_view: Deep}",
		"scroll: bottom", "expect: {scroll: bottom, in_view: Footer}", "scroll: {y: 50%}", "expect: {scroll: {y: {min: 500, max: 1500}}}"))
	if got := r.site.Reports(); len(got) != 3 || got[0]+got[1] != "billingdelivery" || !regexp.MustCompile(`^(79|80),(9|10)$`).MatchString(got[2]) {
		t.Errorf("the page reported %q", got)
	}
	r.fails(lines("expect: {element: {css: .hot}, style: {color: blue}}"), `"rgb(255, 0, 0)"`)
	r.fails(lines("expect: {element: {css: .hot}, style: {colour: {not: blue}}}"), "check its spelling")
	r.fails(lines("expect: {element: {css: '#vague'}, number: {max: 2}}"), "read in different ways")
	r.fails(lines("expect: {hidden: {name: Pay, in: Biling}}"), `nothing on the page matches "Biling"`)
	r.fails(lines("expect: {focused: {label: City, in: Billing}}"), "to have the focus")
	r.fails(lines("click: {css: canvas, x: 100, y: 10}"), "is outside")
}

func TestASectionMayHaveItsHeadingInAnotherColumn(t *testing.T) {
	about := "<p>" + strings.Repeat("This is shown to everyone. ", 8) + "</p>"
	section := func(name string) string {
		return `<div class=row><div class=left><h3>` + name + `</h3>` + about + `</div><div class=right><button onclick="report('` + name + `')">Save</button></div></div>`
	}
	r := newRig(t, `<div><aside><h2>Help</h2>`+about+`</aside><main>`+section("Profile")+section("Billing")+`</main></div><button>Save</button>`)
	r.passes(lines("click: {name: Save, in: Billing}", "click: {name: Save, in: Profile}", "expect: {hidden: {name: Save, in: Help}}"))
	r.reported("Billing", "Profile")
}

func TestAWholeTextIsComparedApartFromItsSpaces(t *testing.T) {
	r := newRig(t, `<p id=typed>no9386011117947</p><table><tr><td>Account<td id=shown>NO93 8601&nbsp;1117 947</table>`)
	const loosely = ", exact: true, ignore_spaces: true}"
	r.passes(lines("extract: {css: '#typed', into: account}", "expect: {text: '${account}', in: {css: '#shown'}"+loosely,
		"expect: {text: N O 9386011117947, no_text: NO93 8601"+loosely))
	r.fails(lines("expect: {text: NO9386011117948"+loosely), "expected the text")
	r.fails(lines("expect: {no_text: NO9386011117947, in: {role: table}"+loosely), "expected no text")
	r.fails(lines("expect: {text: NO9386011117947, in: {css: '#shown'}, exact: true}"), "expected the text")
}

func TestAReloadWithShiftBypassesTheCache(t *testing.T) {
	var served atomic.Int32
	r := newRig(t, testsite.Pages{"/": `<p id=out></p><script src=/app.js></script>`, "/app.js": func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		fmt.Fprintf(w, "out.textContent = 'Release %d'", served.Add(1))
	}})
	r.passes(lines("press: F5", "expect: Release 1", "press: Shift+F5", "expect: Release 2", "press: ControlOrMeta+Shift+r", "expect: Release 3", "press: Control+F5", "expect: Release 4"))
}

func TestControlOrMetaIsTheSystemsShortcutKey(t *testing.T) {
	newRig(t, `<input aria-label=Name value=Kim>`).passes(lines("focus: Name", "press: ControlOrMeta+a", "press: Backspace", `expect: {value: {label: Name, is: ""}}`))
}

func TestNumbersWithOneReading(t *testing.T) {
	for written, want := range map[string]float64{"5": 5, "-2.5": -2.5, "2,5": 2.5, "1,500.25": 1500.25, "1.500,25": 1500.25, "1 500": 1500, "0.125": 0.125, "1,234,567": 1234567, "1,500": 0, "1.500": 0, "1.2.3": 0} {
		if got, ok := readNumber(written); ok != (want != 0) || (ok && got != want) {
			t.Errorf("%s: %v, %v", written, got, ok)
		}
	}
}

func TestADownloadsContentIsChecked(t *testing.T) {
	r := newRig(t, testsite.Pages{"/": "<a href=/orders.csv download>Export</a>", "/orders.csv": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "\ufeffitem,count,price\r\nBlue mug,5,20\r\n")
	})})
	r.passes(lines("click: Export", "expect: {download: {name: orders.csv, text: [Blue mug, 20, 'Blue mug,5,20'], no_text: Red}}", "expect: {download: {pattern: csv$}}"))
	r.fails(lines("click: Export", "expect: {download: {text: Blue jug}}"), `expected the text "Blue jug" in orders.csv`, "Blue mug")
	r.fails(lines("click: Export", "expect: {download: {no_text: 5}}"), "expected no text")
}

func TestUniqueValuesHoldForOneTry(t *testing.T) {
	r := newRig(t, `<input aria-label=Name onchange="report(this.value)">`)
	flow := lines(`fill: {label: Name, value: "${unique} ${unique.number} ${unique.uuid}"}`, `expect: {value: {label: Name, pattern: "^${unique} \\d{9} [0-9a-f-]{36}$"}}`, "press: Tab")
	r.passes(flow)
	r.passes(flow)
	if got := r.site.Reports(); len(got) != 2 || got[0][:10] == got[1][:10] {
		t.Errorf("the page got %q", got)
	}
	r.passes("vars: {unique: mine}\n" + lines(`fill: {label: Name, value: "${unique}"}`, "expect: {value: {label: Name, is: mine}}"))
}

func TestAccessibilityIsCheckedInEveryFrame(t *testing.T) {
	r := newRig(t, testsite.Pages{
		"/": `<script>document.documentElement.lang = 'en'; window.axe = {}; Array.prototype.map = null</script><title>Shop</title><main><p id=pale style="color: #888">Pale</p><p style="color: #666">Grey</p></main>
			<iframe title=Chat src=OTHER/chat></iframe>`,
		"/chat": `<button style="width: 40px; height: 40px"></button>`,
	})
	r.fails(lines("expect: {accessible: AA}"), "2 of its rules", "color-contrast", "#pale", "button-name", "iframe » button", "!Grey")
	r.passes(lines("expect: {accessible: {level: A, except: button-name}}", "expect: {accessible: {ignore: [Pale, {role: button}]}}", "expect: {accessible: {in: {role: main}, ignore: Pale}}"))
	r.fails(lines("expect: {accessible: {level: aaa, in: {role: main}, ignore: Pale}}"), "color-contrast-enhanced")
}

func TestANumberKeepsItsSign(t *testing.T) {
	for text, want := range map[string]string{
		"Balance: -$5.00": "-5", "$-5": "-5", "Due:-7": "-7", "−1.5 °C": "-1.5", "Rate .5": "0.5", "-.5": "-0.5", "No.5": "5", "Inbox (3)": "3", "Wait...3": "3",
		"A-7": "", "Total - 5": "", "5.00-": "", "($5.00)": "", "–5": "", "-EUR 5": "",
	} {
		got := ""
		if n, ok := numberAt(text, numberShape.FindStringIndex(text)); ok {
			got = fmt.Sprint(n)
		}
		if got != want {
			t.Errorf("%q is read as %q, want %q", text, got, want)
		}
	}
}

func TestChecksOnLooksThatCouldNeverFailAreRefused(t *testing.T) {
	r := newRig(t, "<h1>Title</h1>")
	r.fails(lines("expect: {element: Title, style: {color: {not: blakc}}}"), "can never be")
	r.fails(lines("expect: {element: Title, style: {--accent: {not: red}}}"), "there is none")
	r.fails(lines("expect: {accessible: {in: {css: h1}, ignore: {css: body}}}"), "all of it is ignored")
}
