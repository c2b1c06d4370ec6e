package browser

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"webagent/internal/testkit/testsite"
)

const richText = `<h2>Welcome</h2><p>Join <b>us</b>, read the <a href="/rules">rules</a>. Doors open at 9am.</p><ul><li>Food</li></ul>`

func richEditor(t *testing.T) *fixture {
	return open(t, `<div contenteditable aria-label=Intro>`+richText+`</div><button onmousedown="return false" onclick="document.execCommand('italic')">Italic</button>
		<button onclick="report(document.querySelector('div').innerHTML)">Save</button>`)
}

func (f *fixture) swap(name, piece, text string) *fixture {
	f.t.Helper()
	return f.ok(f.TypeWith(f.ctx, f.ref(name), text, TypeOptions{Replace: piece}))
}

func (f *fixture) add(name, text string) *fixture {
	f.t.Helper()
	return f.ok(f.TypeWith(f.ctx, f.ref(name), text, TypeOptions{Append: true}))
}

func (f *fixture) readRef(name string) string {
	f.t.Helper()
	text, err := f.ReadWith(f.ctx, ReadOptions{Ref: f.ref(name)})
	if err != nil {
		f.t.Fatal(err)
	}
	return text
}

func TestAPieceOfRichTextIsReplacedAndTheRestKeepsItsFormatting(t *testing.T) {
	for _, c := range []struct{ piece, text, old, new string }{
		{"9am", "10am", "9am", "10am"},
		{"us", "them", ">us<", ">them<"},
		{"rules", "terms", ">rules<", ">terms<"},
		{"Join us, read the rules. Doors open at 9am.", "Join us, read the rules. Doors close at 9am.", "open", "close"},
		{"Welcome\n\nJoin", "Hello\n\nJoin", "Welcome", "Hello"},
		{" at 9am", "", " at 9am", ""},
		{"Join", "Please Join", "Join ", "Please Join&nbsp;"},
		{"Food", "Hot Food", "Food", "Hot Food"},
		{"us, read the rules. Doors", "me, read the rules. Gates", `us</b>, read the <a href="/rules">rules</a>. Doors`, `me</b>, read the <a href="/rules">rules</a>. Gates`},
		{"Food", "<i>😀", "Food", "&lt;i&gt;😀"},
	} {
		f := richEditor(t).swap("Intro", c.piece, c.text).says("Replaced", "!But ", "!went")
		f.click("Save").reported(strings.Replace(richText, c.old, c.new, 1))
	}
	richEditor(t).swap("Intro", "read the rules. Doors", "doors").says("With the old piece went 1 link.")
	richEditor(t).add("Intro", " and drink").says("Added", "!But ").click("Save").reported(strings.Replace(richText, "Food", "Food and drink", 1))
}

func TestAReplacementKeepsCellsAndItemsApart(t *testing.T) {
	for _, c := range []struct{ html, piece, text, want string }{
		{"<table><tbody><tr><td>Ann</td><td>10</td></tr></tbody></table>", "Ann\n10", "Bob\n20", "<table><tbody><tr><td>Bob</td><td>20</td></tr></tbody></table>"},
		{"<ul><li>Milk</li><li>Eggs</li><li>Tea</li></ul>", "Eggs\n", "", "<ul><li>Milk</li><li>Tea</li></ul>"},
		{"<ul><li>Milk</li><li>Eggs</li></ul>", "\nEggs", "", "<ul><li>Milk<br></li></ul>"},
		{"<p><b>Warning: </b>doors</p>", "doors", "all doors", "<p><b>Warning: </b>all doors</p>"},
	} {
		f := open(t, `<div contenteditable aria-label=Intro style=white-space:pre-wrap>`+c.html+`</div><button onclick="report($('div').innerHTML)">Save</button>`)
		f.swap("Intro", c.piece, c.text).says("!But ").click("Save").reported(c.want)
	}
	f := open(t, `<textarea aria-label=Source>&lt;p>a &amp;lt; b&lt;/p></textarea>`)
	f.swap("Source", f.readRef("Source"), "&lt;p>a &lt; c&lt;/p>").says("!But ", "!four characters").swap("Source", "c", "&lt;b>").says("four characters")
}

func TestReplacingALongOrFormattedTextWholeSaysWhatWent(t *testing.T) {
	richEditor(t).fill("Intro", "Hi").says("removed all that it held", "1 heading, 1 link, 1 bold piece, 1 list item", `beginning "Welcome`)
	f := open(t, "<textarea aria-label=Body>"+testsite.Repeat(40, "line %d\n")+"</textarea>")
	f.fill("Body", "Short").says("in 40 lines").fill("Body", "Other").says("!removed")
}

func TestAPieceIsSelectedForAToolbar(t *testing.T) {
	f := richEditor(t)
	f.ok(f.Select(f.ctx, f.ref("Intro"), "Doors open")).says(`Selected the text "Doors open"`)
	f.click("Italic").click("Save").reported(strings.Replace(richText, "Doors open", "<i>Doors open</i>", 1))
	f.refused(Invalid, "does not hold")(f.Select(f.ctx, f.ref("Intro"), "Windows"))
}

func TestATextAreaIsReadWholeAndEditedInPlace(t *testing.T) {
	notes := testsite.Repeat(40, "😀 step %[1]d\n\t  <b>team%[1]d.\n")
	f := open(t, "<textarea aria-label=Body>"+notes+`</textarea><input aria-label=Title type=email value=kim@shop.test>
		<button onclick="report(document.querySelector('textarea').value + document.querySelector('input').value)">Save</button>`)
	holds(t, f.readRef("Body"), "step 39\n\t  &lt;b>team39.")
	f.swap("Body", "&lt;b>team20.", "&lt;i>ops\nand more").add("Body", "Done").swap("Title", "kim", "lee")
	f.refused(Invalid, "more than once", "team1.", "team10.")(f.TypeWith(f.ctx, f.ref("Body"), "x", TypeOptions{Replace: "team1"}))
	f.refused(Invalid, "either")(f.TypeWith(f.ctx, f.ref("Body"), "x", TypeOptions{Replace: "team1.", Append: true}))
	f.click("Save").reported(strings.Replace(notes, "<b>team20.", "<i>ops\nand more", 1) + "Donelee@shop.test")
}

func TestAnEditThatDoesNotStickIsToldAndNotSubmitted(t *testing.T) {
	f := open(t, `<textarea aria-label=Body maxlength=12>Ten chars.</textarea>
		<form onsubmit="report('sent'); return false"><input aria-label=Amount oninput="value = 0"></form>`)
	f.add("Body", " And more.").says("But where it should read")
	if !f.last.Differs {
		t.Error("a cut text does not differ")
	}
	f.ok(f.TypeWith(f.ctx, f.ref("Amount"), "7", TypeOptions{Submit: true})).says("Enter was not pressed").reported()
}

func TestASecretIsNeitherReadNorSearchedByEditing(t *testing.T) {
	f := open(t, `<input type=password aria-label=Pin value=4711><textarea aria-label=Env>KEY=hunter2-long</textarea>`,
		PageOptions{Secrets: []Secret{{Name: "KEY", Value: "hunter2-long", Hosts: []string{"127.0.0.1"}}}})
	holds(t, f.readRef("Pin")+f.readRef("Env"), "cannot be read", "KEY=${secret.KEY}", "!4711", "!hunter")
	for _, name := range []string{"Pin", "Env"} {
		f.refused(Refused, "replaced whole")(f.TypeWith(f.ctx, f.ref(name), "x", TypeOptions{Replace: "hun"}))
	}
}

func TestNarrowingAPieceGivesTheSameText(t *testing.T) {
	text := rapid.StringOf(rapid.SampledFrom([]rune("ab .\né😀😁\u0301")))
	rapid.Check(t, func(t *rapid.T) {
		before, piece, after, replacement := text.Draw(t, "before"), text.Draw(t, "piece"), text.Draw(t, "after"), text.Draw(t, "replacement")
		whole := before + piece + after
		at, put := narrowed(whole, span{len(before), len(before + piece)}, replacement)
		for _, part := range []string{whole[:at.from], put, whole[at.to:]} {
			if strings.ToValidUTF8(part, "") != part {
				t.Fatalf("%q is cut within a character", part)
			}
		}
		if got := whole[:at.from] + put + whole[at.to:]; got != before+replacement+after {
			t.Fatalf("got %q", got)
		}
		patched := whole
		for _, each := range patches(whole, span{len(before), len(before + piece)}, replacement) {
			patched = patched[:each.from] + each.text + patched[each.to:]
		}
		if patched != before+replacement+after {
			t.Fatalf("the patches gave %q", patched)
		}
		if found := occurrences(whole, piece); piece != "" && (len(found) == 0 || whole[found[0].from:found[0].to] != piece) {
			t.Fatalf("found %v", found)
		}
	})
}
