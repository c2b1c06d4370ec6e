package urlpassword

import "testing"

func TestAPasswordIsHiddenWhereverItsURLStands(t *testing.T) {
	for text, want := range map[string]string{
		"http://kim:pw@shop.test":                          "http://kim:xxxxx@shop.test",
		"Open https://kim:1234@shop.test:8443/a@b, then…":  "Open https://kim:xxxxx@shop.test:8443/a@b, then…",
		"postgres://:p@s:s@db and ws://a@b.c:ö&'@d":        "postgres://:xxxxx@db and ws://a@b.c:xxxxx@d",
		`{"url":"http:\/\/kim:a\u0026b@shop.test\/"}`:      `{"url":"http:\/\/kim:xxxxx@shop.test\/"}`,
		`"http://kim:a/b#c@shop.test" is not an address`:   `"http://kim:xxxxx@shop.test" is not an address`,
		"opened http://kim:hunt…":                          "opened http://kim:xxxxx…",
		"/in?next=http%3A%2F%2Fkim%3Ap%2540w%40shop.test/": "/in?next=http%3A%2F%2Fkim%3Axxxxx%40shop.test/",
	} {
		if got := Mask(text); got != want || Mask(got) != got {
			t.Errorf("%s became %s, and then %s", text, got, Mask(got))
		}
	}
}

func TestOtherTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"http://kim@shop.test:80/", "http://localhost:3000/@kim", "http://localhost:3000?to=kim@shop.test", "http://[::1]:80/a@b", "mailto:kim@shop.test",
		"http://localhost:3000 as kim@shop.test", `{"url":"http://localhost:3000","to":"kim@shop.test"}`, `http://localhost:3000\nkim@shop.test`,
		"http://localhost:30…", "http://localhost:3000/lo…", "?next=http%3A%2F%2Flocalhost%3A3000%2Fkim%40shop.test",
	} {
		if got := Mask(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}
