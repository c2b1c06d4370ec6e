package browser

import (
	"slices"
	"strings"
	"testing"
)

func words(text string) *Phrase { return &Phrase{Text: text} }

// testIDs lists what a query finds, by data-testid.
func (f *fixture) testIDs(q Query) string {
	f.t.Helper()
	matches, _, err := f.Locate(f.ctx, q)
	if err != nil {
		f.t.Fatal(err)
	}
	var ids []string
	for _, m := range matches {
		ids = append(ids, m.TestID)
	}
	return strings.Join(ids, " ")
}

func TestLocate(t *testing.T) {
	f := open(t, pages{
		"/": `<h1 data-testid=title>Save</h1><button data-testid=save>Save</button> <button data-testid=draft>Save draft</button>
			<button data-testid=hidden hidden>Save</button> <button data-testid=saved>Saved</button>
			<p><label>Email: <input data-testid=email></label> <a href=# data-testid=mail>Email</a>
			<table><tr><td>Order 3<td><button data-testid=r3>Refund</button><tr><td>Order 3.50<td><button data-testid=r350>Refund</button>
			<tr><td>Order 30<td><button data-testid=r30>Refund</button></table>
			<section><h2>Billing</h2><label>City <input data-testid=billing></label></section>
			<section><h2>Shipping</h2><label>City <input data-testid=shipping></label></section>
			<iframe title=Payment src=/pay></iframe>`,
		"/pay": `<button data-testid=pay>Pay</button>`,
	})
	for name, c := range map[string]struct {
		query Query
		want  string
	}{
		"a control beats text":        {Query{Any: words("save"), Purpose: ToClick}, "save"},
		"exact beats partial":         {Query{Role: "button", Name: words("Save")}, "save"},
		"whole words":                 {Query{Any: words("draft")}, "draft"},
		"not part of a word":          {Query{Any: words("Sav")}, ""},
		"only exact":                  {Query{Any: words("draft"), Exact: true}, ""},
		"a pattern":                   {Query{Role: "button", Name: &Phrase{Text: "^Save.+", Pattern: true}}, "draft saved"},
		"a field to fill":             {Query{Any: words("Email"), Purpose: ToFill}, "email"},
		"a label without its colon":   {Query{Label: words("Email"), Exact: true}, "email"},
		"all that tie":                {Query{Any: words("Refund")}, "r3 r350 r30"},
		"the last":                    {Query{Any: words("Refund"), Skip: -1}, "r30"},
		"a row by a whole number":     {Query{Any: words("Refund"), Row: []Phrase{{Text: "Order 3"}}}, "r3"},
		"no other row will do":        {Query{Any: words("Refund"), Row: []Phrase{{Text: "Order 4"}}}, ""},
		"under a heading":             {Query{Label: words("City"), Near: []Phrase{{Text: "Shipping"}}}, "shipping"},
		"in any frame":                {Query{Any: words("Pay")}, "pay"},
		"in a named frame":            {Query{Role: "button", Frame: "payment"}, "pay"},
		"in the top frame only":       {Query{Any: words("Pay"), Frame: TopFrame}, ""},
		"by selector, if it is shown": {Query{CSS: "body > button"}, "save draft saved pay"},
	} {
		if got := f.testIDs(c.query); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	_, _, err := f.Locate(f.ctx, Query{CSS: "a["})
	f.refused(Invalid, "not a CSS selector")(Outcome{}, err)
}

func TestMatchesCanBeActedOnAndReadBack(t *testing.T) {
	f := open(t, `<div style=height:3000px></div><ul><li>Milk <label>Note <input></label><li>Tea <label>Note <input type=password value=hush></label></ul>`)
	note := func(row string) Match {
		matches, total, err := f.Locate(f.ctx, Query{Label: words("Note"), Row: []Phrase{{Text: row}}})
		if err != nil || total != 1 {
			t.Fatalf("got %d matches, %v", total, err)
		}
		return matches[0]
	}
	f.ok(f.Type(f.ctx, note("Milk").Ref, "oat", false))
	if m := note("Milk"); *m.Value != "oat" || !slices.Contains(m.RowTexts, "Milk") {
		t.Errorf("got %q in the row %q", *m.Value, m.RowTexts)
	}
	holds(t, *note("Tea").Value, "•", "!hush")
}
