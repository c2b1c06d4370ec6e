package table

import (
	"encoding/csv"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"webagent/internal/testkit/testsite"
)

func TestWhatASpreadsheetWritesIsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringMatching(`([a0"é,;\n][a ,;"]{0,3}[a0])?`)
		want := Table{Columns: []string{"id", "First name", "note"}}
		for range rapid.IntRange(1, 4).Draw(t, "rows") {
			want.Rows = append(want.Rows, []string{"007", cell.Draw(t, "b"), cell.Draw(t, "c")})
		}
		var text strings.Builder
		writer := csv.NewWriter(&text)
		writer.Comma, writer.UseCRLF = rapid.SampledFrom([]rune(",;\t")).Draw(t, "delimiter"), rapid.Bool().Draw(t, "CRLF")
		for _, row := range append([][]string{want.Columns}, want.Rows...) {
			_ = writer.WriteAll(rapid.SampledFrom([][][]string{{row}, {{}, row}, {row, {"", "", ""}}}).Draw(t, "blank rows"))
		}
		if got, err := parse("a.csv", text.String(), 0); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q, %v from %q", got, err, text.String())
		}
	})
}

func TestADoubtIsAnError(t *testing.T) {
	for text, says := range map[string]string{
		"a,b;c\n1,2;3": "unclear what parts the columns", "a,b\n1,2,3": "a.csv:2: this row has 3 cells", "a,b\n\n1;2": "a.csv:3: this row has 1 cells",
		"a,A\n1,2": "two columns", "a,,c\n1,2,3": "column 2 has no name", "a,b\n": "has no rows", "a\n5\" disk": "a.csv:2: a quote is out of place",
		"a\n" + strings.Repeat("1\n", maxRows+1): "over 10000 rows",
	} {
		_, err := parse("a.csv", text, 0)
		testsite.Holds(t, err, says)
	}
}

func TestWrittenCellsSurviveAndNoneRunsAsAFormula(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := []string{"007", "-1.5", rapid.StringMatching(`[ \t]?[-=+@a1",\n]{0,4}[a(]`).Draw(t, "cell")}
		var text strings.Builder
		if err := Write(&text, [][]string{want}); err != nil {
			t.Fatal(err)
		}
		if strings.ContainsAny(strings.TrimSpace(want[2])[:1], "=+-@") {
			want[2] = "'" + want[2]
		}
		got, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text.String(), "\ufeff"))).Read()
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q, %v from %q", got, err, text.String())
		}
	})
}
