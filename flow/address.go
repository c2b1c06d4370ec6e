package flow

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"webagent/internal/safety/hosts"
)

// isAt compares a path or a whole address with the same parts of the page's, so /basket is not at /login?next=/basket.
func (p phrase) isAt(current string) bool { return p.matchesAddress(current, false) }

func (p phrase) matchesAddress(current string, wildcards bool) bool {
	wanted, err := url.Parse(p.Words)
	got, gotErr := url.Parse(current)
	if err == nil {
		_, err = url.ParseQuery(wanted.RawQuery) // Query would drop what it cannot read, and so ask for less.
	}
	if err != nil || gotErr != nil || (wanted.Host == "" && !strings.HasPrefix(p.Words, "/")) {
		readable, _ := url.QueryUnescape(current)
		return p.in(current) || p.in(readable)
	}
	for name, values := range wanted.Query() {
		if !got.Query().Has(name) || fmt.Sprint(got.Query()[name]) != fmt.Sprint(values) {
			return false
		}
	}
	return (wanted.Host == "" || (wanted.Scheme == got.Scheme && strings.EqualFold(wanted.Host, got.Host))) &&
		samePath(wanted.Path, got.Path, wildcards) && (wanted.Fragment == "" || samePath(wanted.Fragment, got.Fragment, wildcards))
}

// samePath may take * for any one segment, and :id for one that looks like an id.
func samePath(wanted, got string, wildcards bool) bool {
	segments := func(path string) []string { return strings.Split(strings.TrimSuffix(path, "/"), "/") }
	return slices.EqualFunc(segments(wanted), segments(got), func(a, b string) bool {
		return a == b || (wildcards && ((a == "*" && b != "") || (a == ":id" && idSegment.MatchString(b))))
	})
}

// isStrictlyAt looks only at the flow's own sites and at the path, unless the phrase names a host or a query.
func (p phrase) isStrictlyAt(current string, own sites) bool {
	got, err := url.Parse(current)
	if p.Words == "" || err != nil || got.Host == "" || strings.Contains(p.Words, "://") {
		return p.matchesAddress(current, true)
	}
	first, rest, hasPath := strings.Cut(p.Words, "/")
	if namesHost(first, got) {
		return !hasPath || rest == "" || phrase{Words: "/" + rest}.matchesAddress(current, true)
	}
	if !own.have(current) {
		return false
	}
	if first == "" || strings.ContainsAny(p.Words, "?=#") {
		return p.matchesAddress(current, true)
	}
	// An app's route may stand in the fragment, with a query of its own.
	route, _, _ := strings.Cut(got.Fragment, "?")
	return p.within(got.Path, wholeWords) || (!strings.Contains(route, "=") && p.within(route, wholeWords))
}

func namesHost(written string, got *url.URL) bool {
	written = strings.ToLower(written)
	return written != "" && (written == got.Host || written == got.Hostname() || (strings.Contains(written, ".") && strings.HasSuffix(got.Hostname(), "."+written)))
}

// sites are the addresses that a flow has opened by itself.
type sites []string

func (s sites) have(address string) bool {
	return len(s) == 0 || slices.ContainsFunc(s, func(own string) bool { return siteOf(own) == siteOf(address) })
}

func (s *sites) add(address string) {
	if siteOf(address) != "" && (len(*s) == 0 || !s.have(address)) {
		*s = append(*s, address)
	}
}

// siteOf is the same for a domain and its subdomains, over either scheme. Another port is another site.
func siteOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return ""
	}
	return strings.TrimPrefix(hosts.Site(address), "https://") + ":" + u.Port()
}

var (
	idSegment = regexp.MustCompile(`\d|^[A-Za-z_-]*[A-Z][A-Za-z_-]{15,}$`)
	// numberedName is such as v2 or step3.
	numberedName = regexp.MustCompile(`^[a-z]+\d$`)
)

// withoutIDs puts a wildcard for each segment of a path that may differ next time.
func withoutIDs(path string, varies func(segment string) bool) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if readable, _ := url.PathUnescape(segment); segment != "" && varies(segment) {
			segments[i] = "*"
		} else if idSegment.MatchString(readable) && !numberedName.MatchString(readable) {
			segments[i] = ":id"
		}
	}
	return strings.Join(segments, "/")
}

// serve reports whether a request goes to one of the sites, on any port, as an app's API may have its own.
func (s sites) serve(address string) bool {
	host := func(address string) string { return strings.TrimPrefix(hosts.Site(address), "https://") }
	return len(s) == 0 || slices.ContainsFunc(s, func(own string) bool { return host(own) == host(address) })
}
