// Package hosts reads and matches the host names in allow-lists and secrets.
package hosts

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// List matches an address if any of its patterns does.
type List []pattern

type pattern struct {
	name, port string
	below      bool // Written *.name, which leaves out the name itself.
	secure     bool
}

var (
	// Unlike the standard profile, browsers accept underscores.
	names    = idna.New(idna.MapForLookup(), idna.StrictDomainName(false))
	hostName = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
	numeric  = regexp.MustCompile(`(^|\.)(\d+|0x[\da-f]*)$`)

	usualPorts = map[string]string{"http": "80", "https": "443"}
)

// Parse reads patterns such as example.com, *.example.com, localhost:3000 and https://example.com.
// A name covers its subdomains. A port or https:// narrows it. One text may hold several, with commas.
func Parse(texts ...string) (List, error) {
	var list List
	for _, text := range texts {
		if strings.Trim(text, ", \t\r\n") == "" {
			return nil, errors.New("a host is empty: give one such as example.com")
		}
		for written := range strings.SplitSeq(text, ",") {
			written = strings.TrimSpace(written)
			if written == "" {
				continue
			}
			p, err := parse(written)
			if err != nil {
				return nil, err
			}
			list = append(list, p)
		}
	}
	return list, nil
}

func parse(written string) (p pattern, err error) {
	rest, secure := strings.CutPrefix(strings.ToLower(written), "https://")
	rest, below := strings.CutPrefix(strings.TrimPrefix(rest, "http://"), "*.")
	if address, err := netip.ParseAddr(rest); err == nil && address.Is6() {
		rest = "[" + rest + "]"
	}
	u, err := url.Parse("//" + strings.TrimSuffix(rest, "/"))
	if err == nil && (u.Path != "" || u.RawQuery != "") && !strings.Contains(rest, "://") {
		return p, fmt.Errorf("%q has a path, but only whole hosts can be told apart: write %s", written, u.Host)
	}
	if err == nil {
		p = pattern{name: normal(u.Hostname()), port: u.Port(), below: below, secure: secure}
		port, _ := strconv.Atoi(cmp.Or(p.port, "1"))
		named := hostName.MatchString(p.name) && !numeric.MatchString(p.name)
		if u.User == nil && u.Path == "" && port > 0 && port < 1<<16 && (named || (isAddress(p.name) && !below)) {
			return p, nil
		}
	}
	return p, fmt.Errorf("%q is not a host: give one such as example.com, *.example.com or localhost:3000", written)
}

func isAddress(name string) bool {
	_, err := netip.ParseAddr(name)
	return err == nil
}

func normal(name string) string {
	if address, err := netip.ParseAddr(name); err == nil {
		return address.Unmap().String()
	}
	ascii, _ := names.ToASCII(name)
	return strings.TrimSuffix(ascii, ".")
}

// Match reports whether the list covers an http or https address.
func (l List) Match(u *url.URL) bool {
	usual, web := usualPorts[u.Scheme]
	name := normal(u.Hostname())
	return web && slices.ContainsFunc(l, func(p pattern) bool {
		return p.covers(name) && (p.port == "" || p.port == cmp.Or(u.Port(), usual)) && (!p.secure || u.Scheme == "https")
	})
}

// HasName is Match for a name alone, as a cookie has no port or scheme.
func (l List) HasName(name string) bool {
	return slices.ContainsFunc(l, func(p pattern) bool { return p.covers(normal(name)) })
}

func (p pattern) covers(name string) bool {
	return (name == p.name && !p.below) || (strings.HasSuffix(name, "."+p.name) && !isAddress(p.name) && !isAddress(name))
}

// Site returns the pattern for an address's site: its registrable domain, and only over https if that is what it uses.
// It is empty for an address without a host.
func Site(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" {
		return ""
	}
	name := normal(u.Hostname())
	if site, err := publicsuffix.EffectiveTLDPlusOne(name); err == nil && !isAddress(name) {
		name = site
	}
	if u.Scheme == "https" {
		return "https://" + name
	}
	return name
}

// SiteAndPort is Site, and only on the address's port if that is not the usual one. Another port is another program, above all on localhost.
func SiteAndPort(address string) string {
	site := Site(address)
	u, err := url.Parse(address)
	if err != nil || site == "" || u.Port() == "" || u.Port() == usualPorts[u.Scheme] {
		return site
	}
	name := strings.TrimPrefix(site, "https://")
	return strings.TrimSuffix(site, name) + net.JoinHostPort(name, u.Port())
}

// Exact returns the host of an address, or of a host as typed, with its port if that is not the usual one and without www.
// It is empty for anything else.
func Exact(address string) string {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil || usualPorts[u.Scheme] == "" {
		return ""
	}
	p, err := parse(u.Host)
	if err != nil || p.below {
		return ""
	}
	name := strings.TrimPrefix(p.name, "www.")
	if p.port == "" || p.port == usualPorts[u.Scheme] {
		return strings.TrimSuffix(net.JoinHostPort(name, ""), ":")
	}
	return net.JoinHostPort(name, p.port)
}

// IsLoopback reports whether a host, with or without a port, can only be this machine.
func IsLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || (err == nil && address.IsLoopback())
}
