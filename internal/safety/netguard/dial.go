package netguard

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"
)

const dialLimit = 30 * time.Second

// dialer makes the connections that the rules allow, through the user's own proxy if they have one.
type dialer struct {
	rules    Rules
	upstream func(*url.URL) (*url.URL, error)
	lookup   func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

func newDialer(rules Rules) dialer {
	config, all := httpproxy.FromEnvironment(), cmp.Or(os.Getenv("ALL_PROXY"), os.Getenv("all_proxy"))
	config.HTTPProxy, config.HTTPSProxy = cmp.Or(config.HTTPProxy, all), cmp.Or(config.HTTPSProxy, all)
	return dialer{rules: rules, upstream: config.ProxyFunc(), lookup: net.DefaultResolver.LookupNetIP}
}

// isLocalName tells the names that browsers take for this machine without asking a name server.
func isLocalName(name string) bool {
	return strings.HasSuffix("."+strings.ToLower(strings.TrimSuffix(name, ".")), ".localhost")
}

// dial connects to u's host and port.
func (d dialer) dial(ctx context.Context, u *url.URL) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialLimit)
	defer cancel()
	name := u.Hostname()
	via, err := d.upstream(u)
	if err != nil {
		return nil, err
	}
	if isLocalName(name) {
		name, via = "localhost", nil
	}
	if via == nil {
		// The address is judged as it is dialled, so a name cannot change its meaning after a check.
		direct := net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
			if parsed, err := netip.ParseAddrPort(address); d.rules.RefusePrivate && (err != nil || isPrivate(parsed.Addr())) {
				return &Refusal{Host: u.Host, Private: true}
			}
			return nil
		}}
		return direct.DialContext(ctx, "tcp", net.JoinHostPort(name, u.Port()))
	}
	if d.rules.RefusePrivate {
		// The upstream proxy gets the address that was checked, and no name to look up for itself.
		addresses, err := d.lookup(ctx, "ip", name)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(addresses, isPrivate) {
			return nil, &Refusal{Host: u.Host, Private: true}
		}
		name = addresses[0].Unmap().String()
	}
	return dialThrough(ctx, via, net.JoinHostPort(name, u.Port()))
}

func dialThrough(ctx context.Context, via *url.URL, address string) (conn net.Conn, err error) {
	switch via.Scheme {
	case "http":
		conn, err = new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(via.Hostname(), cmp.Or(via.Port(), "80")))
	case "https":
		conn, err = new(tls.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(via.Hostname(), cmp.Or(via.Port(), "443")))
	default:
		socks, err := proxy.FromURL(via, proxy.Direct)
		if err != nil {
			return nil, err
		}
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", address)
	}
	if err != nil {
		return nil, fmt.Errorf("the proxy %s cannot be reached", via.Host)
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if password, _ := via.User.Password(); via.User != nil {
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(via.User.Username()+":"+password)))
	}
	_ = request.Write(conn) // A failure shows in the reading.
	// The client speaks first in a tunnel, so nothing follows the answer that this reader could swallow.
	response, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // Its body is the tunnel.
	if err == nil && response.StatusCode == http.StatusOK {
		return conn, nil
	}
	_ = conn.Close()
	if err == nil {
		err = fmt.Errorf("the proxy %s answered %d", via.Host, response.StatusCode)
	}
	return nil, err
}
