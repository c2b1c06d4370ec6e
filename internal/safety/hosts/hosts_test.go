package hosts

import (
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func matches(t interface{ Fatal(...any) }, pattern, address string) bool {
	list, err := Parse(pattern)
	if err != nil {
		t.Fatal(err)
	}
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return list.Match(u)
}

func TestMatch(t *testing.T) {
	for pattern, addresses := range map[string]string{
		"example.com":            "http://example.com https://a.b.example.com:8443 http://EXAMPLE.com. !http://badexample.com !http://example.com.evil.test !http://example.com@evil.test !file://example.com",
		" Example.COM. , b.test": "http://example.com http://b.test !http://c.test",
		"*.example.com":          "http://www.example.com !http://example.com",
		"https://example.com/":   "https://example.com !http://example.com",
		"localhost:3000":         "http://localhost:3000 !http://localhost !http://127.0.0.1:3000",
		"example.com:443":        "https://example.com !http://example.com",
		"bücher.test":            "http://xn--bcher-kva.test http://bücher.test !http://bucher.test",
		"127.0.0.1":              "http://127.0.0.1:80 http://[::ffff:127.0.0.1] !http://x.127.0.0.1 !http://localhost",
		"::1":                    "http://[::1]:3000 http://[0:0:0:0:0:0:0:1]",
		"my_host":                "http://my_host",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if address, refused := strings.CutPrefix(address, "!"); matches(t, pattern, address) == refused {
				t.Errorf("%q on %s: want %t", pattern, address, !refused)
			}
		}
	}
}

func TestPatternsThatPromiseMoreThanTheyCanKeepAreRefused(t *testing.T) {
	for _, pattern := range []string{"", " , ", "*", "example.com/shop", "ex*.com", "a b", "ftp://example.com", "me@example.com", "example.com:0", "example.com:99999", "127.1", "*.127.0.0.1", "10.0.0.0/8"} {
		if _, err := Parse(pattern); err == nil {
			t.Errorf("%q was accepted", pattern)
		}
	}
}

func TestSite(t *testing.T) {
	for address, want := range map[string]string{
		"https://login.example.co.uk/a": "https://example.co.uk", "http://me.github.io": "me.github.io",
		"http://127.0.0.1:3000": "127.0.0.1", "http://localhost:3000": "localhost", "http://[::1]:80": "::1", "about:blank": "",
	} {
		if got := Site(address); got != want || (want != "" && !matches(t, got, address)) {
			t.Errorf("the site of %s is %q, want %q", address, got, want)
		}
	}
}

func TestANameCoversOnlyWhatEndsInItAfterADot(t *testing.T) {
	label := rapid.StringMatching(`[a-w]{1,6}`)
	rapid.Check(t, func(t *rapid.T) {
		name, other := label.Draw(t, "name")+".test", label.Draw(t, "other")
		if !matches(t, name, "http://"+other+"."+name) || matches(t, name, "http://"+other+name) || matches(t, name, "http://"+name+"."+other+".example") {
			t.Fatal("wrong match")
		}
	})
}

func TestExact(t *testing.T) {
	for address, want := range map[string]string{
		" WWW.Example.com. ": "example.com", "https://kim:pw@example.com:443/a?b": "example.com", "http://example.com:80": "example.com", "a.example.com/x": "a.example.com",
		"localhost:3000": "localhost:3000", "http://[::1]:81/": "[::1]:81", "about:blank": "", "file:///etc": "", "a b": "", "*.example.com": "", "": "",
	} {
		if got := Exact(address); got != want {
			t.Errorf("%q: got %q, want %q", address, got, want)
		}
	}
}
