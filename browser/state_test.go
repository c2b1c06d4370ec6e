package browser

import (
	"encoding/json"
	"net/http"
	"sync/atomic"
	"testing"
)

func TestLoginStateMovesToAnotherPage(t *testing.T) {
	var requests atomic.Int64
	f := open(t, pages{
		"/": `<input aria-label=Key onchange="localStorage.token = value; document.cookie = 'key=' + encodeURIComponent(value)">`,
		"/login": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Set-Cookie", "session=s1; HttpOnly; Max-Age=600")
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = w.Write([]byte("<script>localStorage.length2 = 'é</' + 'script>'</script>"))
		},
		"/show": func(r *http.Request) string {
			requests.Add(1)
			return "<p>" + r.Header.Get("Cookie") + `</p><script>document.write(location.hostname == 'localhost' ? localStorage.length2.length : localStorage.token.length)</script>`
		},
	}, withSecret())
	f.ok(f.Type(f.ctx, f.ref("Key"), "${secret.KEY}", true)).ok(f.Navigate(f.ctx, f.site.Other+"/login"))
	state, err := f.State(f.ctx)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := json.Marshal(state)
	holds(t, string(text), `"version":1`, `"httpOnly":true`, `"expires":-1`, "${secret.KEY}", "${secret.KEY|url}", "!tr0ub")
	f.ok(f.Navigate(f.ctx, f.site.URL)).shows("!Tabs")

	var read State
	if err := json.Unmarshal(text, &read); err != nil {
		t.Fatal(err)
	}
	g := blank(t, chrome, withSecret())
	if err := g.LoadState(g.ctx, read); err != nil || requests.Load() > 0 {
		t.Fatal(err, requests.Load())
	}
	g.ok(g.Navigate(g.ctx, f.site.URL+"/show")).shows("key=${secret.KEY}\n18\n", "!Tabs")
	g.ok(g.Navigate(g.ctx, f.site.Other+"/show")).shows("session=s1\n10\n")
	if err := blank(t, chrome, PageOptions{}).LoadState(g.ctx, read); err == nil {
		t.Error("it loaded without its secret")
	}
}

func TestAFileThatIsNoLoginStateIsExplained(t *testing.T) {
	for text, want := range map[string]string{
		`[]`: "a list", `{}`: "neither", `{"version": 2}`: "update webagent", `{"cookies": [{"name": "a"}]}`: "cookie 1 needs a domain",
		`{"cookies": [{"value": 7}]}`: "cookies.value cannot be a number", `{"origins": [{"origin": "file:///"}]}`: "origin 1",
		`{"origins": [{"origin": "https://a.test", "indexedDB": [{}]}]}`: "IndexedDB",
	} {
		if err := json.Unmarshal([]byte(text), new(State)); err == nil {
			t.Errorf("%s was accepted", text)
		} else {
			holds(t, err.Error(), want)
		}
	}
}
