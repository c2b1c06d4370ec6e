package hosts

import (
	"cmp"
	"net"
	"slices"
	"strings"
)

// Within returns the patterns that match just what both lists do. outside is the first of l that has nothing in common with the other, or "".
func (l List) Within(outer List) (both []string, outside string) {
	for _, p := range l {
		before := len(both)
		for _, q := range outer {
			if common, is := p.and(q); is {
				both = append(both, common.String())
			}
		}
		if len(both) == before {
			outside = cmp.Or(outside, p.String())
		}
	}
	slices.Sort(both)
	return slices.Compact(both), outside
}

func (p pattern) and(q pattern) (common pattern, is bool) {
	common = p
	if p.hasAllNamesOf(q) {
		common = q
	} else if !q.hasAllNamesOf(p) {
		return common, false
	}
	common.port, common.secure = cmp.Or(p.port, q.port), p.secure || q.secure
	return common, p.port == "" || q.port == "" || p.port == q.port
}

func (p pattern) hasAllNamesOf(q pattern) bool {
	return p.covers(q.name) || (p.name == q.name && q.below)
}

func (p pattern) String() string {
	return map[bool]string{true: "https://"}[p.secure] + map[bool]string{true: "*."}[p.below] + strings.TrimSuffix(net.JoinHostPort(p.name, p.port), ":")
}
