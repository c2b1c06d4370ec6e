package yamlfile

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"webagent/internal/testkit/testsite"
)

type item struct {
	Name  string        `key:"name,short"`
	Wait  time.Duration `key:"wait_for"`
	Open  bool          `key:"open"`
	Parts []item        `key:"parts"`
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.OneOf(rapid.StringN(1, 8, -1), rapid.StringMatching(`[ ~#:,'"\n\[{&*!%-]{1,4}|null|007|1\.10|no`))
		want := item{Name: name.Draw(t, "a"), Open: rapid.Bool().Draw(t, "open"), Parts: []item{{Name: name.Draw(t, "b")}, {Name: name.Draw(t, "c"), Wait: time.Second}}}
		var got item
		if err := Parse("a.yaml", Marshal(want), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v from\n%s", got, err, Marshal(want))
		}
	})
}

func TestHabitsOfWritingMakeNoDifference(t *testing.T) {
	want := item{Name: "007", Wait: 2 * time.Second, Open: true, Parts: []item{{Name: "null"}}}
	for _, text := range []string{
		"\ufeff---\r\n\r\nName: 007 # a note\r\nWait-For: 2 s\r\nOPEN: Yes\r\nparts: null\r\n---\r\n",
		`{"name": "007", "waitFor": "2s", "open": true, "parts": [{"name": "null"}]}`,
		"<<: {name: other, open: on}\nname: 007\nwait_for: 2s\nparts:\n- null",
	} {
		var got item
		if err := Parse("a.yaml", []byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v from %q", got, err, text)
		}
	}
}

func TestFaultsHaveTheirLineAndAFix(t *testing.T) {
	bomb := "parts:\n- &a0 x\n"
	for i := range 25 {
		bomb += fmt.Sprintf("- &a%d {parts: [*a%[2]d, *a%[2]d]}\n", i+1, i)
	}
	for text, says := range map[string]string{
		"name: a\nprts: b":                 `a.yaml:2: "prts" is not known in the file: did you mean parts?`,
		"parts: [Total 1,500]":             "at the comma",
		"name: a\nNAME: b":                 "a.yaml:2: NAME is given twice",
		"open: true\nparts:\n\t- a":        "a.yaml:3: this is not valid YAML",
		"open: true\nname: Total: 3":       "put a value with a colon in quotes",
		"name: a\n---\nname: b":            "a.yaml:3: a second document",
		"{name: Mug, blue}":                "quotes around a value with a comma",
		"name: caf\xe9":                    "UTF-8",
		"\n# nothing\n":                    "it is empty",
		"parts: &a [*a]":                   "nested over 64 levels",
		bomb:                               "use fewer aliases",
		strings.Repeat("[", 100_000):       "a.yaml",
		strings.Repeat("# \n", MaxBytes/2): "over the limit of 1 MiB",
	} {
		testsite.Holds(t, Parse("a.yaml", []byte(text), new(item)), says)
	}
}
