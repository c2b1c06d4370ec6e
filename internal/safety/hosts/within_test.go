package hosts

import (
	"net/url"
	"testing"

	"pgregory.net/rapid"
)

func TestWithinMatchesWhatBothListsDo(t *testing.T) {
	const host = `(((a\.|b\.){0,2}(x|y)\.test)|10\.0\.0\.1|\[::1\])(:80|:443|:81)?`
	rapid.Check(t, func(t *rapid.T) {
		lists := rapid.SliceOfN(rapid.StringMatching(`(https://)?(`+host+`|\*\.(a\.)?x\.test)`), 1, 3)
		inner, _ := Parse(lists.Draw(t, "inner")...)
		outer, _ := Parse(lists.Draw(t, "outer")...)
		written, _ := inner.Within(outer)
		both, err := Parse(written...)
		for _, address := range rapid.SliceOfN(rapid.StringMatching(`https?://`+host), 30, 30).Draw(t, "addresses") {
			if u, _ := url.Parse(address); err != nil || both.Match(u) != (inner.Match(u) && outer.Match(u)) {
				t.Fatalf("%q is wrong on %s: %v", written, address, err)
			}
		}
	})
}
