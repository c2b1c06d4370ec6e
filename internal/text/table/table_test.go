package table

import (
	"encoding/csv"
	"fmt"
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
		if got, err := parse("a.csv", text.String(), 0); err != nil || !reflect.DeepEqual(Table{Columns: got.Columns, Rows: got.Rows}, want) {
			t.Fatalf("got %v, %v from %q", got, err, text.String())
		}
	})
}

func TestADoubtIsAnError(t *testing.T) {
	for text, says := range map[string]string{
		"a,b;c\n1,2;3": "unclear what parts the columns", "a,b\n1,2,3": "a.csv:2: this row has 3 cells", "a,b\n\n1;2": "a.csv:3: this row has 1 cells",
		"Orders,,\n\na,b,c\n1,2,3": "if line 1 is a title", "a,A\n1,2": "two columns", "a,,c\n1,2,3": "column 2 has no name", "a,b\n": "has no rows", "a\n5\" disk": "a.csv:2: a quote is out of place",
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

func TestRowsOfUnitsAndTotalsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"item,qty\nmug,2\npen,5\nTotal,7":                  "4 totals",
		"item;price\nmug;1.200,50\npen;0,25\n\n;1.200,75":  "5 totals",
		"a,b,c\nmug,2,10\npen,5,20\ncup,1,5\nKokku,8,35":   "5 totals",
		"item,mail,qty\nmug,a@b,2\nSubtotal,,2\npen,c@d,5": "3 totals",
		"item,weight,price\n,kg,€\nmug,2,3":                "2 units",
		"item,weight\n,(stone)\nmug,2":                     "2 units",
		"item,qty\nmug,1\npen,2\ncup,3":                    "0 ",
		"name,mail,qty\nKim,a@b,1\nAnn,c@d,2\nBob,,3":      "0 ",
		"brand,qty\nShell,4\nTotal,9":                      "0 ",
		"item,qty\nmug,abc\npen,2":                         "0 ",
		"size,qty\nm,\nl,2":                                "0 ",
	} {
		parsed, err := parse("a.csv", text, 0)
		line, kind := parsed.StrayRow()
		if got := fmt.Sprint(line, " ", kind); err != nil || got != want {
			t.Errorf("%q gave %q and %v", text, got, err)
		}
	}
}

func TestATotalIsFoundUnderAnyNumbers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, sum := "item,price\n", 0
		cents := rapid.SliceOfN(rapid.IntRange(1, 1e7), 2, 30).Draw(t, "cents")
		for _, each := range cents {
			text, sum = text+fmt.Sprintf("mug,%d.%02d\n", each/100, each%100), sum+each
		}
		parsed, _ := parse("a.csv", text+fmt.Sprintf("%s,%d.%02d", rapid.SampledFrom([]string{"", "Total", "合計"}).Draw(t, "label"), sum/100, sum%100), 0)
		if line, _ := parsed.StrayRow(); line != len(cents)+2 {
			t.Fatalf("got line %d", line)
		}
	})
}
