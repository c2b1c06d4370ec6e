package untrusted

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestEscapedTextPosesAsNothing(t *testing.T) {
	ours := regexp.MustCompile(`\[[a-z0-9]+\] [a-z]+ "|</?[a-z|]|[\n\x1b]`)
	piece := rapid.SampledFrom([]string{"[", "]", "e1", "[e1]", "[x]", " button ", `"`, "<", "/", "page", "guidance", "|", "\u200b", "\n", "\x1b", "\u00a0", `\`, " "})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 12).Draw(t, "pieces"), "")
		for _, escaped := range []string{Escape(text), Quote(text)} {
			if ours.MatchString(escaped) || Escape(escaped) != escaped {
				t.Fatalf("got %q", escaped)
			}
		}
	})
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	if text := "a[0] < 3 & می\u200cخواهم 👩\u200d🔧 [sic]"; Escape(text) != text {
		t.Errorf("got %q", Escape(text))
	}
}
