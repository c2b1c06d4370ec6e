//go:build frontends

package browser

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"webagent/internal/testkit/apps"
)

func openApp(t *testing.T, name, path string) *fixture {
	t.Helper()
	all := apps.All()
	site, err := all[slices.IndexFunc(all, func(a apps.App) bool { return a.Name == name })].Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(site.Stop)
	f := blank(t, chrome, PageOptions{Downloads: t.TempDir()})
	return f.ok(f.Navigate(f.ctx, site.URL+"/"+path))
}

func (f *fixture) first(role string) string {
	f.t.Helper()
	at := slices.IndexFunc(f.last.View.Elements, func(e Element) bool { return e.Role == role })
	if at < 0 {
		f.t.Fatalf("no %s in\n%s", role, f.last.View.Text)
	}
	return f.last.View.Elements[at].Ref
}

func (f *fixture) editorText() (text string) {
	_ = json.Unmarshal([]byte(f.evaluate("held()")), &text)
	return text
}

// editing holds an editor to what its own model says, after each change.
type editing struct {
	*fixture
	editor, want string
}

func openEditor(t *testing.T, name, text string) *editing {
	f := openApp(t, "editors", name)
	f.ok(f.Wait(f.ctx, startLimit, text))
	return &editing{f, f.first("textbox"), f.editorText()}
}

func (e *editing) changed(old, now string) {
	e.t.Helper()
	at := strings.LastIndex(e.want, old)
	e.want = e.want[:at] + now + e.want[at+len(old):]
	sameLines(e.t, strings.Split(strings.TrimSpace(strings.ReplaceAll(e.editorText(), "><", ">\n<")), "\n"), strings.ReplaceAll(e.want, "><", ">\n<"))
	e.says("!But ")
}

func (e *editing) replace(piece, text string) *editing {
	e.t.Helper()
	e.ok(e.TypeWith(e.ctx, e.editor, text, TypeOptions{Replace: piece, Append: piece == ""}))
	return e
}

func TestFrontendCodeEditorsAreEditedInPlace(t *testing.T) {
	for _, name := range []string{"monaco-0.52", "monaco-0.54", "codemirror-5", "codemirror-6"} {
		t.Run(name, func(t *testing.T) {
			e := openEditor(t, name, "Harbour dues")
			if text, err := e.ReadWith(e.ctx, ReadOptions{Ref: e.editor}); err != nil || text != strings.TrimSpace(e.want) {
				t.Errorf("read gave %v and\n%s", err, text)
			}
			const block = "if (late) {\n    total *= f(\"x\", [2]);\n  }\n  let total = 210;"
			e.replace("let total = 210;", block).changed("let total = 210;", block)
			e.replace("", "export default {\n\tname: 'dues',\n};").changed("", "export default {\n\tname: 'dues',\n};")
			e.ok(e.Select(e.ctx, e.editor, "weight > 24")).ok(e.Press(e.ctx, "x", ""))
			e.changed("weight > 24", "x")
			e.ok(e.Type(e.ctx, e.editor, "f({\n  a: [1],\n});", false)).says("in 86 lines")
			e.changed(e.want, "f({\n  a: [1],\n});")
		})
	}
}

func TestFrontendRichEditorsAreEditedInPlace(t *testing.T) {
	for name, bold := range map[string]string{"quill": "bold", "prosemirror": "Toggle strong style"} {
		t.Run(name, func(t *testing.T) {
			e := openEditor(t, name, "Ships dock")
			button := e.ref(bold)
			e.replace("berth 12", "quay (12)").changed("berth 12", "quay (12)")
			e.replace("(12). The gate closes at 17:00; see the timetable.", "(12). The gate closes at 17:00; see the plan.").changed("timetable", "plan")
			e.replace("Storage is free for 11", "Storage is free for 30").changed("free for 11", "free for 30")
			e.ok(e.Select(e.ctx, e.editor, "30 days")).ok(e.Click(e.ctx, button, ClickOptions{}))
			e.changed("30 days", "<strong>30 days</strong>")
			e.replace("", " Ask first.").changed("</strong>.", "</strong>. Ask first.")
			e.replace("", "\nOne\nTwo").says("!But ")
			got := e.editorText()
			holds(t, got, e.want[:strings.LastIndex(e.want, "Ask first.")]+"Ask first.</", ">One</", ">Two</")
		})
	}
}

func TestFrontendGridsAreCollectedWhole(t *testing.T) {
	for _, c := range []struct {
		app, path, tab, next string
		rows                 int
	}{
		{"ag-grid", "", "", "", 500},
		{"mui", "?page=orders", "", "Go to next page", 60},
		{"mui", "?page=orders", "Archive", "Go to next page", 100},
		{"element-chinese", "?page=orders", "", "下一页", 60},
		{"gentelella", "1/production/tables_dynamic", "", "Next", 57},
	} {
		t.Run(c.app+c.tab, func(t *testing.T) {
			f := openApp(t, c.app, c.path)
			if c.tab != "" {
				f.click(c.tab)
			}
			lines := f.extract("", c.next)
			if distinct := len(slices.Compact(slices.Sorted(slices.Values(lines)))); len(lines) != c.rows+1 || distinct != len(lines) {
				t.Errorf("got %d lines, %d of them distinct", len(lines), distinct)
			}
			f.says("!missing", "!early", "!The grid says")
		})
	}
}

func TestFrontendWidgetsTakeAnyValue(t *testing.T) {
	f := openApp(t, "widgets", "")
	const chosen = "[...document.querySelector('#products').selectedOptions].map(option => option.text).join()"
	f.ok(f.Type(f.ctx, f.first("slider"), "-17", false)).says("!But ").shows("Temperature: -17")
	products, port := f.ref("Hex bolts Oak planks"), f.ref("Select a port")
	f.ok(f.Select(f.ctx, products, "Hex bolts")).says("selected already").evaluates(chosen, `"Hex bolts,Oak planks"`)
	f.ok(f.Deselect(f.ctx, products, "Oak planks")).says("Deselected", "!But ").evaluates(chosen, `"Hex bolts"`)
	f.ok(f.Select(f.ctx, products, "Oak planks")).says("!already", "!But ").evaluates(chosen, `"Hex bolts,Oak planks"`)
	f.ok(f.Click(f.ctx, port, ClickOptions{})).ok(f.Select(f.ctx, port, "Genoa")).evaluates("port.value", `"Genoa"`)
}
