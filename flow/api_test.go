package flow

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"webagent/browser"
	"webagent/internal/testkit/testsite"
)

func api(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for i := 0; i < len(header); i += 2 {
			w.Header().Add(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

var echo = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	_ = json.NewEncoder(w).Encode(map[string]string{"method": r.Method, "body": string(body), "cookie": r.Header.Get("Cookie"), "key": r.Header.Get("Key"), "query": r.URL.RawQuery})
})

func lines(steps ...string) string {
	return "version: 2\ntimeout: 1s\n" + start + "  - " + strings.Join(steps, "\n  - ") + "\n"
}

func TestARequestSharesTheBrowsersCookiesAndFillsVariables(t *testing.T) {
	r := newRig(t, testsite.Pages{
		"/orders/90071992547409931": "<p>Your mug</p><p id=c></p><script>c.textContent = document.cookie</script>",
		"/login":                    api(303, "", "Location", "/order", "Set-Cookie", "sid=7; HttpOnly", "Set-Cookie", "sid=8; Path=/echo", "Set-Cookie", "seen=1", "Set-Cookie", "evil=1; Domain=example.com"),
		"/order":                    api(200, `{"id": 90071992547409931, "items": [{"name": "mug", "price": 5.0}]}`),
		"/echo":                     echo,
	})
	r.passes(`version: 2
url: ${base}/orders/${order}
setup:
  - request:
      url: /login
      form: {user: kim}
      answer: {json: {items: [{price: 5}]}, at: {/items: {count: 1}, /items/0/price: {min: 5, is: 5}, /gone: {absent: true}}}
      into: {order: /id}
steps:
  - expect: {text: [Your mug, seen=1], no_text: sid=7}
  - request: {url: "/echo?q=${base}", json: {n: 007, m: 1.10, t: "1", ok: true}, answer: {json: {method: POST, cookie: "sid=8; seen=1; sid=7", body: '{"m":1.10,"n":"007","ok":true,"t":"1"}'}}}
`)
	r.fails(lines("request: {url: /order, status: [201, 204]}"), "a.yaml:5", "to answer 201 or 204, and it answered 200", `"name": "mug"`)
	r.fails(lines("request: {url: /order, into: {n: /items/3}}"), "nothing at /items/3")
	r.fails(lines("request: {url: /order, answer: {json: {id: 90071992547409932}}}"), "expected /id to be 90071992547409932")
	r.fails(lines("request: {url: /order, answer: {json: {items: []}}}"), "to have 0 items")
}

func TestAWriteThatFailsIsNotSentAgain(t *testing.T) {
	var sent atomic.Int32
	r := newRig(t, testsite.Pages{"/": "Home", "/pay": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { sent.Add(1); w.WriteHeader(http.StatusBadGateway) })})
	r.fails(lines("request: {method: post, url: /pay}"), "200 to 299")
	if sent.Load() != 1 {
		t.Errorf("it was sent %d times", sent.Load())
	}
}

func TestRequestsAndStubsKeepToTheAllowListAndMaskSecrets(t *testing.T) {
	var got atomic.Value
	other := testsite.Serve(t, testsite.Pages{"/echo": http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got.Store(r.Header.Get("Key") + string(body))
	})})
	elsewhere := strings.Replace(other.URL, "127.0.0.1", "localhost", 1) + "/echo"
	r := newRig(t, testsite.Pages{
		"/":     `<button onclick="fetch('` + elsewhere + `').then(() => 'Reached', () => 'Refused').then(t => this.textContent = t)">Go</button>`,
		"/echo": echo, "/away": api(307, "", "Location", elsewhere),
	})
	const secret = `"${secret.FLOW_TEST_PASSWORD}"`
	said := r.passes(lines("request: {url: /echo, headers: {Key: " + secret + "}, form: {p: " + secret + "}, answer: {json: {key: " + secret + `, body: "p=${secret.FLOW_TEST_PASSWORD}"}}}`))
	holds(t, said, "!"+password)
	r.fails(lines("request: {url: /echo, headers: {Key: "+secret+"}, into: {k: /key}}"), "holds a secret", "!"+password)
	r.fails(lines("request: {url: /away, json: {p: "+secret+"}}"), "Nothing was sent to localhost", "may go only to")
	r.passes(lines("request: {url: /away, headers: {Key: " + secret + "}}"))
	if got.Load() != "" {
		t.Errorf("the other host got %q", got.Load())
	}
	r.options.Page.Allow = []string{"127.0.0.1"}
	r.fails(lines("request: /away"), "localhost", "allow-list")
	holds(t, r.passes(lines("stub: {url: '"+elsewhere+"', body: ok}", "click: Go", "expect: Refused")), "never matched")
}

const sender = `<p id=out></p><script>
	const load = (url, init) => fetch(url, init).then(async r => r.status + ' ' + await r.text(), () => 'broken').then(t => out.textContent = t);
	load('/api/prices?page=1');
	</script><button onclick="load('/api/prices?page=2')">Load</button>
	<button onclick="load('OTHER/api/items/7', {method: 'PUT', credentials: 'include', headers: {'Content-Type': 'application/json', Key: 'k'}, body: JSON.stringify({a: 1, b: {c: [1, 2]}})})">Put</button>
	<form method=post action=/saved><input name=who aria-label=Who><button>Send</button></form>
	<button onclick="load('/api/prices', {method: 'POST', body: new FormData(document.forms[0])}); load('/api/prices', {method: 'POST', body: new FormData(document.forms[0])})">Twice</button>`

var senderSite = testsite.Pages{"/": sender, "/saved": "Saved", "/api/prices": api(200, `["real"]`)}

func TestStubsAnswerInTheServersPlace(t *testing.T) {
	r := newRig(t, senderSite).write("_data/p.json", "\ufeff[\"filed\"]")
	r.options.FailOnProblems = true
	said := r.passes(lines(
		"stub: {url: /api/**, file: _data/p.json}", "stub: {url: '/api/prices?page=2', status: 503, times: 1}",
		"click: Load", "expect: 503", "click: Load", `expect: {text: '200 ["filed"]', request: {url: /api/prices, answer: {count: 1, text: filed}}}`,
		"stub: {url: /api/prices, abort: true, delay: 10ms}", "click: Load", "expect: broken",
		"stub: {url: {pattern: '/items/\\d+$'}, method: put, json: {ok: yes}}", "click: Put", `expect: '200 {"ok":"yes"}'`,
		"clear: stubs", "stub: {url: /api/prices, method: POST, status: 500}", "click: Load", `expect: '200 ["real"]'`,
	) + "setup:\n  - stub: {url: /api/prices, json: [early], times: 1}\n")
	holds(t, said, "a.yaml:18: the stub for POST /api/prices never matched")
	if strings.Count(said, "never matched") != 1 {
		t.Error(said)
	}
}

func TestChecksOnWhatWasSent(t *testing.T) {
	r := newRig(t, senderSite)
	put := []string{"stub: {url: {contains: items}, status: 201, json: {id: 7}, headers: {Etag: v2}}", "click: Put"}
	const route = "expect: {request: {method: PUT, url: {pattern: /items/7}, "
	r.passes(lines(append(put,
		route+"status: 201, headers: {key: k}, json: {b: {c: [1, 2]}}, at: {/a: 1}, answer: {json: {id: 7}, headers: {etag: v2}}}}",
		"expect: {request: {url: /api/prices, times: 0}}",
		"fill: {label: Who, value: Kim & Åsa}", "click: Twice", "expect: {request: {url: /api/prices, form: {who: Kim & Åsa}, times: 2}}",
		"click: Send", "expect: {request: {url: /saved, method: POST, status: 200, form: {who: {contains: Åsa}, extra: {absent: true}}}}")...))
	r.fails(lines(append(put, route+`json: {a: "1"}}}`)...), `expected /a to be "1", and it is 1`, "Its body")
	r.fails(lines(append(put, route+"status: 200}}")...), "it answered 201")
	r.fails(lines("click: Twice", "expect: {request: {url: /api/prices, times: 1}}"), "it was sent 2 times")
	r.fails(lines("click: Load", "click: Send", "expect: {request: /api/prices}"), "expected the page to send /api/prices", "/saved → 200")
}

func TestMistakesInSetUpStepsAreFoundWithNoBrowser(t *testing.T) {
	for written, want := range map[string]string{
		"request: {url: /a, into: {id: id}}":              `"id" is not a JSON Pointer`,
		"request: {url: /a, answer: {at: {/a~2: 1}}}":     "not a JSON Pointer",
		"request: {url: /a, jsn: {}}":                     "json",
		"request: {url: /a, method: SEND}":                "not a method",
		"stub: {url: /a, file: gone.json}":                "cannot read",
		"stub: {url: /a}":                                 "changes nothing",
		"stub: {url: 'api/*', status: 500}":               "begin it with /",
		"stub: {url: '/api/item*', status: 500}":          "whole segment",
		"clock: tomorrow":                                 "not a time",
		"resize: small":                                   "not a size",
		"cookie: {name: a}":                               "either value",
		"expect: {cookie: {name: a, value: b}}":           "use is",
		"expect: {style: {color: red}}":                   "which element",
		"expect: {element: Save, style: {}}":              "checks nothing",
		"expect: {accessible: {except: colour-contrast}}": "color-contrast",
		"expect: {snapshot: {name: a, tolerance: much}}":  "tolerance",
		"goto: /${order}":                                 "not defined",
	} {
		r := &rig{t: t, dir: t.TempDir()}
		suite, err := Load(r.write("a.yaml", lines(written)).dir)
		if err == nil {
			err = suite.Validate(Options{Vars: map[string]string{"base": "http://127.0.0.1:1"}})
		}
		holds(t, err, "a.yaml:5: ", want)
	}
}

func TestRoutes(t *testing.T) {
	for written, want := range map[string]bool{
		"/api/items/7": true, "/api/items": false, "/api/*/:id": true, "/api/**": true, "/**": true, "/api/items/7/**": true, "/apis/**": false,
		"/api/items/7?b=2": true, "/api/**?b=3": false, "http://api.shop.test/api/**": true, "http://shop.test/**": false,
	} {
		if got := (route{URL: phrase{Words: written}}).matches(browser.Request{URL: "http://api.shop.test/api/items/7?a=1&b=2"}, sites{"http://shop.test"}); got != want {
			t.Errorf("%s: %v", written, got)
		}
	}
	if (route{URL: phrase{Words: "/**"}}).matches(browser.Request{URL: "http://ads.test/"}, sites{"http://shop.test"}) {
		t.Error("a path has matched on another site")
	}
}

func jsonValues(depth int) *rapid.Generator[any] {
	leaves := []*rapid.Generator[any]{rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.StringMatching(`[a-z0-9/~ ]{0,3}`).AsAny(), rapid.Map(rapid.Int(), func(n int) any { return json.Number(fmt.Sprint(n)) })}
	if depth > 0 {
		leaves = append(leaves, rapid.SliceOfN(jsonValues(depth-1), 0, 3).AsAny(), rapid.MapOfN(rapid.StringMatching(`[ab/~]{0,2}`), jsonValues(depth-1), 0, 3).AsAny())
	}
	return rapid.OneOf(leaves...)
}

func TestTwoValuesHoldEachOtherOnlyIfTheyAreEqual(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := jsonValues(2).Draw(t, "a"), jsonValues(2).Draw(t, "b")
		if mismatch(a, a, "") != "" || (mismatch(a, b, "")+mismatch(b, a, "") == "") != (asJSON(a) == asJSON(b)) {
			t.Fatal(mismatch(a, b, ""), mismatch(b, a, ""))
		}
	})
}

func TestChecksOnRequestsThatMustNotPassByDefault(t *testing.T) {
	r := newRig(t, testsite.Pages{
		"/": `<button onclick="new Worker('/work.js').onmessage = () => this.append('ed')">Work</button><button onclick="fetch('/unread')">Ask</button>`,
		"/work.js": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, `fetch('/zero', {method: 'POST', body: 'hi'}).then(() => postMessage(1))`)
		},
		"/zero":    func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"n": 0.0}`) },
		"/private": func(w http.ResponseWriter, q *http.Request) { http.Redirect(w, q, "/", http.StatusSeeOther) },
	})
	r.passes(lines("click: Work", "expect: Worked", "expect: {request: {url: /zero, body: hi, status: 200}}"))
	r.fails(lines("click: Work", "expect: Worked", "expect: {request: {url: /zero, times: 0}}"))
	r.fails(lines("request: {url: /zero, answer: {at: {/n: {not: 0}}}}"), "be something else")
	r.passes(lines("stub: {url: /unread, json: {n: 1}}", "click: Ask", "expect: {request: {url: /unread, answer: {json: {n: 1}}}}"))
	holds(t, r.passes(lines("request: {method: DELETE, url: /private}")), "redirected to", "may have done nothing")
	for step, says := range map[string]string{"stub: {url: /a, status: 404, times: 0}": "at least once", "stub: {url: /a, file: a.json}": "is not JSON", "request: {url: /a, status: []}": "status"} {
		_, err := Load(r.write("a.yaml", lines(step), "a.json", "{\"a\": 1,}").dir)
		holds(t, fmt.Sprint(err), "a.yaml:5", says)
	}
}
