//go:build frontends

package browser

// These tests work front ends that others wrote. scripts/frontends installs them and runs this file.

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"webagent/internal/testkit/testsite"
)

const tools = "../.tools"

// flow is a fixture that logs each step, so that -v shows what a model would read.
type flow struct {
	*fixture
	since time.Time
}

func (f *flow) step(outcome Outcome, err error) *flow {
	f.t.Helper()
	f.t.Logf("%s (%d ms)\n%s", outcome.Summary, time.Since(f.since).Milliseconds(), outcome.View.Text)
	f.ok(outcome, err).says("!But ", "!came and went", "!outside the view", "!Problems")
	f.since = time.Now()
	return f
}

func (f *flow) click(name string) *flow {
	f.t.Helper()
	return f.step(f.Click(f.ctx, f.ref(name), ClickOptions{}))
}

func (f *flow) fill(name, text string) *flow {
	f.t.Helper()
	return f.step(f.Type(f.ctx, f.ref(name), text, false))
}

func (f *flow) choose(name, option string) *flow {
	f.t.Helper()
	return f.step(f.Select(f.ctx, f.ref(name), option))
}

func (f *flow) press(key string) *flow {
	f.t.Helper()
	return f.step(f.Press(f.ctx, key, ""))
}

// ref takes a whole name, or else the start of one, or else a role.
func (f *flow) ref(name string) string {
	f.t.Helper()
	elements := f.last.View.Elements
	if !slices.ContainsFunc(elements, func(e Element) bool { return e.Name == name }) {
		if i := slices.IndexFunc(elements, func(e Element) bool { return strings.HasPrefix(e.Name, name) || e.Role == name }); i >= 0 {
			return elements[i].Ref
		}
	}
	return f.fixture.ref(name)
}

func openBundle(t *testing.T, name string) *flow {
	bundles := http.FileServer(http.Dir(tools + "/frontends/dist"))
	html := `<main></main><script src=/` + name + `.js></script>`
	if name == "quill" {
		html = `<link rel=stylesheet href=/quill.css>` + html
	}
	f := &flow{open(t, pages{"/": html, "/" + name + ".js": bundles, "/quill.css": bundles}), time.Now()}
	return f.step(f.last, nil)
}

func TestFrontendDjangoAdmin(t *testing.T) {
	site := testsite.Django(t)
	hasGroups := func(want string) {
		t.Helper()
		answer, err := http.Get(site + "/groups")
		if err != nil {
			t.Fatal(err)
		}
		defer answer.Body.Close()
		if got, err := io.ReadAll(answer.Body); string(got) != want {
			t.Errorf("the database holds %s (%v), want %s", got, err, want)
		}
	}
	f := &flow{blank(t, chrome, PageOptions{}), time.Now()}
	f.step(f.Navigate(f.ctx, site+"/admin/"))
	f.fill("Username:", "ada").fill("Password:", "test-password").click("Log in")
	f.click("Groups").click("Add group").shows("!clickable", "Can change log entry")
	f.fill("Name:", "Editors").choose("Available permissions", "Can view log entry").click("Choose selected")
	f.fill("Type into this box", "user").choose("Available permissions", "Can add user").choose("Available permissions", "Can change user")
	f.click("Choose selected").click("Save").shows("was added successfully")
	hasGroups(`{"Auditors": [], "Editors": ["add_user", "change_user", "view_logentry"], "Interns": []}`)

	f.step(f.Type(f.ctx, f.ref("Search"), "intern", true)).click("Select this object").says("now checked")
	f.choose("Action:", "Delete selected groups").click("Go").says(`Now on "Delete multiple objects`)
	f.click("Yes, I").shows("Successfully deleted 1 group")
	hasGroups(`{"Auditors": [], "Editors": ["add_user", "change_user", "view_logentry"]}`)
}

func TestFrontendMUI(t *testing.T) {
	f := openBundle(t, "booking")
	f.shows("!clickable", `!textbox ""`, `textbox "Arrival" format="MM/DD/YYYY"`)
	f.fill("Guest", "Ada").click("Room").click("Suite").choose("Room", "Double").choose("City", "Lisbon")
	f.choose("Extras", "Cot").choose("Extras", "Sauna").fill("Extras", "pa").click("Parking").click("delete")
	f.click("Breakfast").click("Newsletter").fill("Budget", "65").shows(`!clickable "65"`)
	f.fill("Arrival", "11/25/2031").fill("Arrival", "").fill("Arrival", "12/31/2029").fill("Arrival", "02/04/2030")
	f.refused(Invalid, "Month Day Year")(f.Type(f.ctx, f.ref("Arrival"), "2030-03-04", false))
	f.click("Choose date").click("Next month").click("12")
	f.click("Book").shows("Double in Lisbon", "!Guest", "!clickable")
	f.click("Confirm").shows("Room booked").reported("Ada; Double; Lisbon; Sauna,Parking; true; false; 65; 2030-02-04; 2030-04-12")
}

func TestFrontendEditors(t *testing.T) {
	const rest = "<p>Two &lt;fish&gt;</p><p></p><p><strong>Red fish</strong></p>"
	for _, c := range []struct{ name, bold, want string }{
		{"quill", "bold", "<p>One fish</p>" + rest},
		{"tiptap", "Bold", "<h2>One fish</h2>" + rest}, // It keeps the style of the first line that was replaced.
	} {
		t.Run(c.name, func(t *testing.T) {
			f := openBundle(t, c.name)
			f.fill("textbox", "One fish\nTwo <fish>\n\nRed fish").press("Shift+Home").says(`selected text is "Red fish"`)
			f.click(c.bold).says("now pressed")
			f.click("Save").reported(c.want)
			f.fill("textbox", "").fill("textbox", "a\n  b").shows(`value="a\n  b"`)
		})
	}
}
