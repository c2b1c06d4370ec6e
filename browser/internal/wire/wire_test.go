package wire

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

var now = time.Date(2030, 3, 4, 12, 0, 0, 0, time.UTC)

// post reads "/path body".
func post(written string) (Write, bool) {
	address, body, _ := strings.Cut(written, " ")
	return AsWrite(Request{Method: "POST", URL: "http://shop.test" + address, Body: append([]byte{}, body...)}, now)
}

func TestWhatIsAWrite(t *testing.T) {
	for written, want := range map[string]bool{
		"/order": true, "/add mug": true, "/tracks name=Intro": true, "/click-and-collect": true, "/cart/add/7?page=2": true, "/lists name=A": true,
		`/orders/list {"status":"open"}`: false, `/rpc {"method":"orders.getAll"}`: false, "/comments text=Hi&page=2": true, `/graphql {"query":"mutation { pay }"}`: true,
		`/graphql [{"query":"query A { a }"},{"query":"fragment F on A { a } mutation { b }"}]`: true,
		"/track next": false, "/api/v1/analytics/event {}": false, "/products/search name=mug": false, "/ q=mug&csrf=1": false,
		`/rows {"page":2,"filter":{"name":"a"}}`: false, `/graphql {"query":"query Mugs { name }","variables":{"id":1}}`: false,
	} {
		if _, got := post(written); got != want {
			t.Errorf("%s: got %v", written, got)
		}
	}
}

func TestWhatIsTheSameWrite(t *testing.T) {
	for _, c := range []struct {
		a, b        string
		same, alike bool
	}{
		{"/o item=mug&csrfmiddlewaretoken=a", "/o csrfmiddlewaretoken=b&item=mug", true, true},
		{fmt.Sprintf(`/o {"item":1,"at":%d}`, now.UnixMilli()), `/o {"at":"2030-03-04T12:01:07.5Z","item":1}`, true, true},
		{"/o?_=1 authenticity_token=9fK2aa81hZq0", "/o?_=2 authenticity_token=77Lm01hZq0xx", true, true},
		{`/o {"jsonrpc":"2.0","id":1,"method":"pay"}`, `/o {"jsonrpc":"2.0","id":2,"method":"pay"}`, true, true},
		{`/o {"id":"0b9e7a52-11ee-4c2b"}`, `/o {"id":"7f3a09bc-22aa-4d1c"}`, false, true},
		{"/o item=mug", "/o item=pen", false, false},
		{"/o/0b9e7a52-11ee-4c2b", "/o/7f3a09bc-22aa-4d1c", false, false},
		{"/o 1", "/o 2", false, false},
		{"/o due=2030-03-05T12:00:00Z", "/o item=1&due=2030-03-06T12:00:00Z", false, false},
		{`/o {"order":[1,2]}`, `/o {"order":[2,1]}`, false, false},
	} {
		a, _ := post(c.a)
		b, _ := post(c.b)
		if (a.Digest == b.Digest) != c.same || (a.Shape == b.Shape) != c.alike {
			t.Errorf("%s and %s: %v, %v", c.a, c.b, a, b)
		}
	}
}

func TestABoundaryOrANonceNeverMakesAnotherWrite(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, nonce := rapid.StringMatching(`[a-z =&"é]{1,9}`), rapid.StringMatching(`[a-z0-9]{1,20}`)
		encodings := []func(text, nonce string) Request{
			func(text, nonce string) Request {
				body, _ := json.Marshal(map[string]any{"note": map[string]string{"text": text, "nonce": nonce}})
				return Request{Body: body}
			},
			func(text, nonce string) Request {
				return Request{ContentType: "multipart/form-data; boundary=X" + nonce, Body: fmt.Appendf(nil, "--X%s\r\nContent-Disposition: form-data; name=\"text\"\r\n\r\n%s\r\n--X%[1]s--\r\n", nonce, text)}
			},
		}
		encode := encodings[rapid.IntRange(0, 1).Draw(t, "encoding")]
		digest := func(text string) uint64 {
			r := encode(text, nonce.Draw(t, "nonce"))
			r.Method, r.URL = "POST", "http://shop.test/notes"
			write, _ := AsWrite(r, now)
			return write.Digest
		}
		if a, b := text.Draw(t, "a"), text.Draw(t, "b"); (digest(a) == digest(b)) != (a == b) || digest(a) == 0 {
			t.Fatalf("%q and %q", a, b)
		}
	})
}
