package secrets

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A site's cookies and storage must come back byte for byte, so only the forms that can be rebuilt are taken out of them.

var storedReference = regexp.MustCompile(`\$\{secret\.(\w+)(\|url)?\}`)

func percentEncoded(value string) string {
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}

// Withhold replaces secrets in a stored value with references that Restore can fill in again.
func (v *Vault) Withhold(value string) string {
	var pairs []string
	for _, s := range slices.SortedFunc(slices.Values(v.all()), func(a, b held) int { return cmp.Compare(len(b.Value), len(a.Value)) }) {
		if len(s.Value) >= leastPiece || s.Value == value {
			pairs = append(pairs, s.Value, s.reference(), percentEncoded(s.Value), "${secret."+s.Name+"|url}")
		}
	}
	return strings.NewReplacer(pairs...).Replace(value)
}

// Restore undoes Withhold for a value that goes to a place: a cookie's host, or the origin of some storage.
// A place that may not have the secret gets the reference.
func (v *Vault) Restore(value, place string) (restored string, err error) {
	restored = storedReference.ReplaceAllStringFunc(value, func(reference string) string {
		parts := storedReference.FindStringSubmatch(reference)
		s, known := v.find(parts[1])
		switch {
		case !known:
			err = fmt.Errorf("it was saved with the secret %s, which it holds by name only: give that secret again", parts[1])
			return ""
		case !s.hosts.HasName(place) && !s.belongsAt(place):
			return reference
		case parts[2] != "":
			return percentEncoded(s.Value)
		}
		return s.Value
	})
	return restored, err
}
