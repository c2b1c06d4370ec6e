package yamlfile

import (
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"
)

type spotted struct {
	Spot  Spot
	Value string `key:",short"`
}

type edited struct {
	Spot  Spot
	Added int       `key:"added"`
	Items []spotted `key:"items"`
}

func TestAnEditChangesOneValueAndKeepsTheRest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.StringMatching(`[aé山][a é'"#:,\\]{0,5}z`), 1, 4).Draw(t, "values")
		var written []string
		for _, value := range values {
			plain := map[bool]string{true: value, false: strconv.Quote(value)}[!strings.ContainsAny(value, "#:,")]
			written = append(written, rapid.SampledFrom([]string{plain, strconv.Quote(value), "'" + strings.ReplaceAll(value, "'", "''") + "'"}).Draw(t, "style"))
		}
		text := rapid.SampledFrom([]string{
			"# kept\nitems: [" + strings.Join(written, ", ") + "] # too\n", "# kept\n{items: [" + strings.Join(written, ",\n  ") + "]} # too", "# kept\nitems:\n- " + strings.Join(written, "  # too\n- ") + " # too\n",
		}).Draw(t, "layout")
		text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end"))
		var before edited
		var after struct {
			Added int
			Items []any
		}
		if err := Parse("a", []byte(text), &before); err != nil {
			t.Fatal(err)
		}
		at := rapid.IntRange(0, len(values)-1).Draw(t, "item")
		got, err := Apply("a", []byte(text), Edit{At: before.Items[at].Spot, Text: "[$VALUE]"}, Edit{At: before.Spot, Kind: Set, Key: "added", Text: "2"})
		if err != nil || yaml.Unmarshal(got, &after) != nil || after.Added != 2 || after.Items[at].([]any)[0] != values[at] || strings.Count(string(got), "# too") != strings.Count(text, "# too") {
			t.Fatalf("%q became %q: %v", text, got, err)
		}
	})
}

func TestAValueOverSeveralLinesIsLeftToAPerson(t *testing.T) {
	for _, text := range []string{"items: one\n  two", "items: |\n  one", "items: &name one"} {
		if got, err := Apply("a", []byte(text), Edit{At: Spot{1, 8}, Text: "x"}); err == nil {
			t.Errorf("%q became %q", text, got)
		}
	}
}
