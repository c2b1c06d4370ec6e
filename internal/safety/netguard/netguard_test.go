package netguard

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"webagent/internal/safety/hosts"
)

func TestWhichAddressesArePrivate(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254 100.100.100.200 168.63.129.16 198.18.0.1 " +
			"224.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fd00:ec2::254 fec0::1 ff02::1 ::127.0.0.1 2001::1",
		false: "8.8.8.8 172.15.255.255 172.32.0.0 100.128.0.1 169.253.0.1 2606:4700::1111",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if isPrivate(netip.MustParseAddr(address)) != want {
				t.Errorf("%s: want private %t", address, want)
			}
		}
	}
}

func TestAnAddressIsJudgedAlikeInEveryWrapping(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first := rapid.SampledFrom([]byte{0, 8, 10, 100, 127, 169, 172, 192, 203}).Draw(t, "first")
		b := [4]byte(append([]byte{first}, rapid.SliceOfN(rapid.Byte(), 3, 3).Draw(t, "rest")...))
		plain := netip.AddrFrom4(b)
		for _, wrapped := range []string{"::ffff:" + plain.String(), "64:ff9b::" + plain.String(), fmt.Sprintf("2002:%x:%x::1", b[:2], b[2:])} {
			if isPrivate(netip.MustParseAddr(wrapped)) != isPrivate(plain) {
				t.Fatal(wrapped)
			}
		}
	})
}

func TestCheckRefusesWhatNeedsNoLookup(t *testing.T) {
	for host, want := range map[string]bool{"10.1.1.1": true, "[fe80::1]:80": true, "app.localhost": true, "LOCALHOST.": true, "example.com": false} {
		if err := (Rules{RefusePrivate: true}).Check(&url.URL{Scheme: "http", Host: host}); (err != nil) != want {
			t.Errorf("%s: %v", host, err)
		}
	}
}

func serve(t *testing.T, handle http.HandlerFunc) *url.URL {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	u, _ := url.Parse(server.URL)
	return u
}

// get fetches through a new proxy, and returns the body or what the proxy reported.
func get(t *testing.T, d dialer, address string) (*http.Response, string) {
	reported := make(chan error, 1)
	p, err := start(d, func(_ string, err error) { reported <- err })
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	response, err := (&http.Transport{Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: p.Address}), DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return nil, (<-reported).Error()
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return response, string(body)
}

func TestPlainRequestsPassUnchanged(t *testing.T) {
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Content-Type"] = nil
		fmt.Fprint(w, r.RequestURI, r.Header["X-Forwarded-For"])
	})
	response, body := get(t, newDialer(Rules{}), site.String()+"/a%2Fb//c?x=1;y=%zz") //nolint:bodyclose // get has closed it.
	if body != "/a%2Fb//c?x=1;y=%zz[]" || response.Header["Content-Type"] != nil {
		t.Errorf("got %q with %v", body, response.Header)
	}
}

func TestTheAddressIsCheckedAsItIsDialled(t *testing.T) {
	site := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request arrived") })
	_, err := newDialer(Rules{RefusePrivate: true}).dial(t.Context(), &url.URL{Scheme: "http", Host: "localhost:" + site.Port()})
	if refusal, ok := errors.AsType[*Refusal](err); !ok || !refusal.Private {
		t.Errorf("got %v", err)
	}
}

func TestTheUsersOwnProxyIsHonoured(t *testing.T) {
	asked := make(chan string, 10)
	// It connects to nothing, so the names and addresses below are never reached.
	upstream := serve(t, func(w http.ResponseWriter, r *http.Request) {
		asked <- r.Method + " " + r.RequestURI + " " + r.Header.Get("Proxy-Authorization")
		if r.Method == http.MethodConnect {
			w.WriteHeader(http.StatusBadGateway)
		}
	})
	t.Setenv("HTTP_PROXY", "http://me:pw@"+upstream.Host)
	t.Setenv("HTTPS_PROXY", "http://me:pw@"+upstream.Host)
	t.Setenv("NO_PROXY", "none.test")
	allow, _ := hosts.Parse("shop.test,inner.test")
	for _, c := range []struct {
		private              bool
		address, asked, said string
	}{
		{false, "http://shop.test/a", "GET http://shop.test/a Basic bWU6cHc=", ""},
		{false, "https://shop.test/a", "CONNECT shop.test:443 Basic bWU6cHc=", "answered 502"},
		{false, "https://other.test/", "", "other.test is not on the user's allow-list"},
		{true, "http://shop.test/a", "CONNECT 203.0.113.7:80 Basic bWU6cHc=", "answered 502"},
		{true, "https://inner.test/", "", "inner.test is a private address"},
	} {
		d := newDialer(Rules{Allow: allow, RefusePrivate: c.private})
		d.lookup = func(_ context.Context, _, host string) ([]netip.Addr, error) {
			return map[string][]netip.Addr{
				"shop.test": {netip.MustParseAddr("203.0.113.7")}, "inner.test": {netip.MustParseAddr("203.0.113.7"), netip.MustParseAddr("10.0.0.1")},
			}[host], nil
		}
		_, said := get(t, d, c.address) //nolint:bodyclose // get has closed it.
		got := ""
		if len(asked) > 0 {
			got = <-asked
		}
		if got != c.asked || !strings.Contains(said, c.said) {
			t.Errorf("%+v: upstream got %q, and the proxy said %q", c, got, said)
		}
	}
}
