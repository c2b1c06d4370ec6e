package netguard

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"webagent/internal/safety/hosts"
)

// Rules say where requests may go.
type Rules struct {
	// Allow lists the only hosts that may be reached. Nil allows all.
	Allow hosts.List
	// RefusePrivate refuses every address that is not on the public internet.
	RefusePrivate bool
	// RefuseAPI puts AgentHeader on each plain HTTP request, which webagent's servers turn away.
	// Unlike a list of their addresses, that holds for every server, under every name and through forwarded ports.
	RefuseAPI bool
	// RefuseSockets refuses tunnels that do not carry requests, such as WebSockets.
	RefuseSockets bool
}

// AgentHeader marks a request as an agent's, and a response as an API's refusal of one.
const AgentHeader = "Webagent-Agent"

// Refusal says why a host may not be reached.
type Refusal struct {
	Host         string
	Private, API bool
	Socket       bool
}

func (r *Refusal) Error() string {
	host := strings.TrimSuffix(strings.TrimSuffix(r.Host, ":443"), ":80")
	if r.Private {
		return host + " is a private address"
	}
	if r.Socket {
		return "it opens a WebSocket to " + host + ", whose messages cannot be held for approval"
	}
	if r.API {
		return host + " is webagent's own API"
	}
	return host + " is not on the user's allow-list"
}

// Check applies the rules as far as they can be without looking up a name. It returns a *Refusal or nil.
func (r Rules) Check(u *url.URL) error {
	if r.Allow != nil && !r.Allow.Match(u) {
		return &Refusal{Host: u.Host}
	}
	if address, err := netip.ParseAddr(u.Hostname()); r.RefusePrivate && (isLocalName(u.Hostname()) || (err == nil && isPrivate(address))) {
		return &Refusal{Host: u.Host, Private: true}
	}
	return nil
}

var (
	reserved = prefixes("0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4",
		"168.63.129.16/32", // Azure's host agent, a public address that only its own machines can reach.
		"::/96", "64:ff9b:1::/48", "2001::/32", "fec0::/10")
	nat64     = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour = netip.MustParsePrefix("2002::/16")
)

func prefixes(texts ...string) (parsed []netip.Prefix) {
	for _, text := range texts {
		parsed = append(parsed, netip.MustParsePrefix(text))
	}
	return parsed
}

// isPrivate judges an IPv6 address that stands for an IPv4 one by the latter.
func isPrivate(address netip.Addr) bool {
	address = address.WithZone("").Unmap()
	switch bytes := address.As16(); {
	case nat64.Contains(address):
		address = netip.AddrFrom4([4]byte(bytes[12:]))
	case sixToFour.Contains(address):
		address = netip.AddrFrom4([4]byte(bytes[2:]))
	}
	return !address.IsGlobalUnicast() || address.IsPrivate() || slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(address) })
}
