package flow

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"webagent/internal/testkit/testsite"
)

func flowOf(version int, timeout string, steps ...string) string {
	return fmt.Sprintf("version: %d\ntimeout: %s\n%s  - %s\n", version, timeout, start, strings.Join(steps, "\n  - "))
}

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// Each passes in version 1, with a warning, and fails in version 2. Once upgraded, it passes there too.
func TestWhereTheVersionsDiffer(t *testing.T) {
	const people = `<table><tr><td>%s<td><button>Delete</button><tr><td>Bob<td><button>Delete</button></table>`
	for name, c := range map[string]struct {
		pages       any
		steps, adds string
	}{
		"part of a name":       {`<button>Delete account</button>`, "click: Delete # the row's", `click: "Delete account" # the row's`},
		"a name with count":    {`<a href=#>Inbox 3</a>`, "click: {role: link, name: 'Inbox'}", `name: {contains: "Inbox"}}`},
		"part of a cell":       {fmt.Sprintf(people, "Mary Ann"), "click: {name: Delete, row: Ann}", `row: {contains: "Ann"}`},
		"a marked part":        {fmt.Sprintf(people, "Mary <mark>Ann</mark>"), "click: {name: Delete, row: Ann}", `row: {contains: "Ann"}`},
		"a name in pieces":     {fmt.Sprintf(people, "<span>Mary</span> <span>Ann</span>"), "click: {name: Delete, row: Ann}", `row: {contains: "Ann"}`},
		"a name after a comma": {fmt.Sprintf(people, "Smith<!-- -->, <!-- -->Ann"), "click: {name: Delete, row: Ann}", `row: {contains: "Ann"}`},
		"a highlight":          {fmt.Sprintf(people, "Mary <span style=background:yellow>Ann</span>"), "click: {name: Delete, row: Ann}", `row: {contains: "Ann"}`},
		"a stacked grid":       {`<div style=display:grid><p>Items:<h2>3 ways</h2></div>`, "expect: 'Items: 3'", `{contains: "Items: 3"}`},
		"part of a label":      {`<label>Total tax <input value=5></label>`, "expect: {value: {label: Total, is: 5}}", `label: {contains: "Total"}`},
		"part of an option":    {`<select aria-label=Size><option>Small<option>Extra Large</select>`, "select: {label: Size, option: Large}", `option: "Extra Large"`},
		"a grouped number":     {"Total: 1&#x202f;500", `expect: "Total: 1"`, `expect: {contains: "Total: 1"}`},
		"its last group":       {"<p>1 500 items", "expect: [items, 500 items]", `[items, {contains: "500 items"}]`},
		"a longer address":     {"kim@x.com.au", "expect: {visible: kim@x.com}", `visible: {contains: "kim@x.com"}`},
		"a denial":             {"You can’t pay", "expect: You can", `{contains: "You can"}`},
		"two blocks":           {"<p>Items:<h2>3 ways to pay</h2>", "expect:\n      text: 'Items: 3'", `text: {contains: "Items: 3"}`},
		"partial matches":      {"<ul><li>Error<li>Error: disk full</ul>", "expect: {count: {text: Error, is: 1}}", "{exact: true, text: Error"},
		"a wiped field":        {`<input aria-label=Mail oninput="setTimeout(() => value = '', 50)">`, "fill:\n      label: Mail\n      value: a@b.test", "must_stick: false\n      label: Mail"},
		"a word in a query":    {`<script>history.replaceState(0, '', '/login?next=/orders')</script>`, "expect: {url: orders}", `url: {contains: "orders"}`},
		"a server's error":     {testsite.Pages{"/": answering(500, "<h1>Orders</h1>")}, "expect: Orders", "- expect: {status: 500}\n  - expect: Orders"},
		"one that was left":    {testsite.Pages{"/": answering(503, "<a href=/b>On</a>"), "/b": "Fine"}, "click: 'On'\n  - expect: Fine", "- expect: {status: 503}\n  - expect: Fine"},
		"a new tab":            {testsite.Pages{"/": `<a href=/b target=_blank>Terms</a>`, "/b": "Read me"}, "click: Terms\n  - expect: Read me", "- tab: 2\n  - expect: Read me"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.pages)
			r.fails(flowOf(2, "0s", c.steps))
			r.write("a.yaml", "# Ours.\n"+strings.TrimPrefix(flowOf(1, "5s", c.steps), "version: 1\n"))
			holds(t, r.upgrade(), "a.yaml:", "version 2 would", "now has version 2")
			holds(t, r.read("a.yaml"), "# Ours.\nversion: 2\ntimeout", c.adds)
			holds(t, r.ends(Passed), "!version 2 would")
		})
	}
}

func (r *rig) upgrade() string {
	suite, _ := Load(r.dir)
	results, err := suite.Run(r.t.Context(), r.options)
	if err != nil {
		r.t.Fatal(err)
	}
	said, err := suite.Upgrade(results)
	return fmt.Sprint(results[0].Failures, results[0].Warnings, said, err)
}

func TestAnUpgradeLeavesAFileThatNeedsAPerson(t *testing.T) {
	r := newRig(t, testsite.Pages{"/": `<div id=pay>Pay <iframe src=/f></iframe></div>`, "/f": "Declined"})
	for steps, says := range map[string]string{"expect: {no_text: Declined, in: {css: '#pay'}}": "correct the check", "expect: Paid": "did not pass"} {
		text := flowOf(1, "0s", steps)
		holds(t, r.write("a.yaml", text).upgrade(), "stays as it is", says)
		if r.read("a.yaml") != text {
			t.Error(r.read("a.yaml"))
		}
	}
}

func TestWhatVersion2StillTakes(t *testing.T) {
	r := newRig(t, `<table><tr><td>Total: 1<td>500<tr><td>Ann <span style="background:pink;padding:0 4px">admin</span><td><button onclick="report('ann')">Delete</button></table>
		<p>12 Main St<br>Oslo. Couldn’t save<p>On 2030-03-04 120 came<p><label>Price: * <input onchange="value = '€' + value + '.00'"></label>
		<a href=#/mail/7>Inbox <span>12</span></a> <a href=#>Add to basket</a><iframe title=Pay srcdoc="<b>Card</b>"></iframe><button onclick="$('iframe').remove()">Close</button>`)
	holds(t, r.passes(flowOf(2, "5s", `expect: ["Total: 1", 12 Main St Oslo, "Couldn't save", 120 came, Inbox]`, "click: {name: Delete, row: Ann}",
		"fill: {label: Price, value: 5}", "click: {contains: Add}", "click: {role: link, name: Add, exact: false}", "click: {role: link, like: Inbox}",
		"expect: {url: mail, text: 'Total: 1', exact: true}", "expect: {url: '/#/mail/*'}", "click: Close", "expect: {hidden: {text: Card, frame: Pay}}")), "[] []")
	r.reported("ann")
}

func TestWhatIsWrongInEitherVersion(t *testing.T) {
	const toast = `<button onclick="$('p').textContent = 'Saved'">Name</button><button onclick="$('p').className = 'fading'">Mail</button><p></p>`
	for name, c := range map[string]struct {
		pages       any
		steps, says string
	}{
		"a misspelt frame":    {`<iframe title=Payment></iframe>`, "expect: {hidden: {text: Declined, frame: Paymnet}}", `"Payment"`},
		"an earlier toast":    {toast, "click: Name\n  - click: Name\n  - expect: {appeared: Saved}\n  - click: Mail\n  - expect: {appeared: Saved}", "a.yaml:9: expected \"Saved\" to have appeared since the last action began, and it was there before"},
		"a hidden message":    {`<div id=f><button onclick="f.className = 'sent'; ok.textContent = 'Saved'">Go</button><p id=ok hidden></div>`, "click: Go\n  - expect: {appeared: Saved}", "to have appeared"},
		"a longer heading":    {"<h1>Error 403</h1>", "expect: {hidden: {role: heading, name: Error}}", "and found 1"},
		"a link after a stop": {"<p>Failed.<a href=# style=margin-left:8px>Retry</a>", "expect: {no_text: Failed}", "expected no text"},
		"curly quotes":        {"Couldn’t find “mug”", `expect: {no_text: "Couldn't find \"mug\""}`, "expected no text"},
		"the browser's page":  {testsite.Pages{"/": answering(404, "")}, "expect: {hidden: Oops}", "answered 404 with no page"},
		"exact under in":      {`<p id=s>Not paid`, "expect: {text: Paid, in: {css: '#s', exact: true}}", "as a whole"},
		"an unused answer":    {`<button onclick="confirm('Sure?')">Go</button>`, "click: Go\n  - dialog: {answer: accept, value: Kim}", "expected a prompt"},
		"F5":                  {toast, "click: Name\n  - press: F5\n  - expect: Saved", "expected the text"},
		"the same fragment":   {toast, "goto: '#/a'\n  - click: Name\n  - goto: '#/a'\n  - expect: Saved", "expected the text"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.pages)
			for version := range 2 {
				r.fails(flowOf(version+1, "0s", c.steps), c.says)
			}
		})
	}
}

func TestAFieldThatIsDrawnAnewAndEmptyHasLostItsValue(t *testing.T) {
	newRig(t, `<div id=d><input aria-label=Mail oninput="d.innerHTML = d.innerHTML"></div>`).fails(flowOf(2, "0s", "fill: {label: Mail, value: a}"), "did not stick")
}

func TestALoopMayWaitOutAServersErrorInEitherVersion(t *testing.T) {
	var visits atomic.Int64
	r := newRig(t, testsite.Pages{"/": http.HandlerFunc(func(w http.ResponseWriter, q *http.Request) {
		answering([]int{200, 503}[visits.Add(1)%2], []string{"Ready", "Wait"}[visits.Load()%2])(w, q)
	})})
	for version := range 2 {
		holds(t, r.passes(flowOf(version+1, "0s", "repeat: {until: Ready, max: 3, steps: [reload]}")), "!version 2")
	}
}

func TestAReloadSendsNoFormAgainAndYieldsToAPageThatTakesTheKey(t *testing.T) {
	var methods []string
	r := newRig(t, testsite.Pages{"/": `<form method=post action=/sent><button>Send</button></form>`, "/sent": http.HandlerFunc(func(w http.ResponseWriter, q *http.Request) {
		methods = append(methods, q.Method)
		answering(200, `<p>Sent<script>onkeydown = e => { e.preventDefault(); document.querySelector('p').append(' and run') }</script>`)(w, q)
	})})
	r.passes(flowOf(2, "5s", "click: Send", "reload", "press: F5", "expect: Sent and run"))
	holds(t, methods, "[POST GET]")
}

func TestAbsenceWaitsForThePagesRequests(t *testing.T) {
	const page = `<button onclick="fetch('/never')">Save</button><p></p><script>fetch('/first').then(() => fetch('/late')).then(() => $('p').textContent = location.hash && 'Failed')</script>`
	release := make(chan struct{})
	never := http.HandlerFunc(func(_ http.ResponseWriter, q *http.Request) { <-q.Context().Done() })
	r := newRig(t, testsite.Pages{"/": page, "/first": "", "/never": never, "/poll": `<script>fetch('/never')</script>`, "/late": http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-release })})
	r.options.OnStep = func(_, step string) {
		if strings.Contains(step, "Failed") {
			close(release)
		}
	}
	r.fails(strings.Replace(flowOf(2, "1s", "expect: {no_text: Failed}"), "${base}", "${base}/#broken", 1), `expected no text "Failed"`)
	r.fails(flowOf(2, "300ms", "click: Save", "expect: {hidden: Oops}"), "/never has not been answered")
	holds(t, r.passes("problems: {except: [never]}\n"+flowOf(2, "300ms", "click: Save", "expect: {hidden: Oops}")), "[] []")
	holds(t, r.passes(flowOf(2, "300ms", "goto: /poll", "expect: {hidden: Oops}")), "/never had not been answered")
}

func TestNoProblemPassesInSilence(t *testing.T) {
	r := newRig(t, testsite.Pages{"/api": answering(500, ""), "/gone": answering(404, "Not here"), "/": `<button onclick="fetch('/api', {method: 'POST'}); console.error('noise')">Save</button>
		<button onclick="missing()">Crash</button><button onclick="alert('Could not save')">Warn</button><button onclick="alert('Hello')">Greet</button>`})
	steps := flowOf(2, "5s", "click: Greet", "dialog: accept", "click: Save", "click: Crash", "click: Warn", "goto: /gone", "expect: {status: 404}", "goto: /", "expect: Save")
	warnings, _, _ := strings.Cut(r.passes(steps), "\n")
	holds(t, warnings, "a.yaml:7: POST", "/api answered 500", "a.yaml:8: script error", "a.yaml:9: unexpected alert: Could not save", "!Hello", "!404", "!noise")
	r.fails("problems: {then: fail, except: [api, missing]}\n"+steps, "[a.yaml:10: alert: Could not save")
	r.options.FailOnProblems = true
	r.fails(steps, "[a.yaml:7: POST")
}

func TestAPathIsOnlyTheFlowsOwn(t *testing.T) {
	own := sites{"https://www.shop.test/"}
	for written, at := range map[string]map[string]bool{
		"/orders":          {"https://shop.test/orders/": true, "https://pay.test/orders": false, "https://shop.test:8443/orders": false},
		"orders":           {"https://shop.test/#/orders?x=1": true, "https://shop.test/login?next=/orders": false, "https://orders.test/": false, "https://shop.test/no-orders": false},
		"pay.test/done":    {"https://pay.test/done?id=1": true, "https://shop.test/?to=pay.test/done": false},
		"sort=name":        {"https://shop.test/?sort=name": true},
		"/orders/*/pay":    {"https://shop.test/orders/7/pay": true, "https://shop.test/orders/pay": false},
		"https://pay.test": {"https://pay.test/": true},
	} {
		for address, want := range at {
			if (phrase{Words: written}).isStrictlyAt(address, own) != want {
				t.Errorf("%s at %s is not %t", written, address, want)
			}
		}
	}
}
