package tokens

import (
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestCutLosesNothingAndKeepsToItsLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, limit := rapid.String().Draw(t, "text"), rapid.IntRange(0, 30).Draw(t, "limit")
		head, rest := Cut(text, limit)
		if head+rest != text || Estimate(head) > limit || !utf8.ValidString(head) || (rest != "") != (Estimate(text) > limit) {
			t.Fatalf("got %q and %q", head, rest)
		}
	})
}
