package browser

import (
	"encoding/json"
	"fmt"
	"regexp"
	"testing"

	"pgregory.net/rapid"

	"webagent/internal/text/phrases"
)

// matchesInChrome runs a matcher as the observer does.
func (f *fixture) matchesInChrome(t *rapid.T, m phrases.Matcher, text string) bool {
	arguments, _ := json.Marshal([]string{m.Source, m.Flags, text})
	answer, err := f.Evaluate(f.ctx, fmt.Sprintf(`(([source, flags, text]) => new RegExp(source, flags).test(text))(%s)`, arguments))
	if err != nil {
		t.Fatalf("%+v: %v", m, err)
	}
	return string(answer) == "true"
}

func TestGoAndChromeMatchWordsAlike(t *testing.T) {
	f := open(t, "")
	piece := rapid.Map(rapid.StringMatching(`([aAéß35.,:€(−保ー@'’‑ -]|500){0,3}`), phrases.Fold)
	rapid.Check(t, func(t *rapid.T) {
		words := phrases.Words{Text: piece.Filter(func(s string) bool { return s != "" }).Draw(t, "words"), SplitNumbers: rapid.Bool().Draw(t, "split"), Strict: rapid.Bool().Draw(t, "strict")}
		text := piece.Draw(t, "before") + words.Text + piece.Draw(t, "after")
		if inGo := words.In(text); inGo != f.matchesInChrome(t, words.Matcher(), text) {
			t.Fatalf("%q in %q is %v in Go only", words.Text, text, inGo)
		}
	})
}

func TestAPatternMeansTheSameInChrome(t *testing.T) {
	f := open(t, "")
	pattern := rapid.StringMatching(`(\(\?i\))?(a|B|é|\\d|\\pL|\[\[:upper:\]\]|\[\^a\]|\.|\\b|\^|\$|\\z|\\Q\.\\E|\(\?P<n>a\|b\)|\(\?i:b\)|\||\+|\*\?|\{2\}){1,4}`)
	rapid.Check(t, func(t *rapid.T) {
		written, text := pattern.Draw(t, "pattern"), rapid.StringMatching(`[abABé1. ]{0,4}`).Draw(t, "text")
		if compiled, err := regexp.Compile(written); err == nil && compiled.MatchString(text) != f.matchesInChrome(t, Phrase{Text: written, Pattern: true}.matcher(), text) {
			t.Fatalf("%s on %q is %v in Go only", written, text, compiled.MatchString(text))
		}
	})
}

func TestWordsInOtherScripts(t *testing.T) {
	f := open(t, `<select aria-label=City><option>Oslo<option>İstanbul (Avrupa)</select><button>ｵｰﾀﾞｰOK</button>`, PageOptions{Approve: []string{"ｵｰﾀﾞｰ"}})
	f.ok(f.Select(f.ctx, f.ref("City"), "İstanbul")).says("(Avrupa)")
	f.refused(Refused, "approval")(f.Click(f.ctx, f.ref("ｵｰﾀﾞｰOK"), ClickOptions{}))
}

func TestAPatternThatOnlyJavaScriptReadsStillWorks(t *testing.T) {
	f := open(t, "<button>Save all</button><button>Save</button>")
	if found, total, err := f.Locate(f.ctx, Query{Name: &Phrase{Text: `(?i)^save(?! all)`, Pattern: true}}); err != nil || total != 1 || found[0].Name != "Save" {
		t.Errorf("got %+v, %v", found, err)
	}
}
