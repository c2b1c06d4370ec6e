package guided

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"webagent/browser"
	"webagent/internal/testkit/testsite"
	"webagent/model"
)

var holds = testsite.Holds

type control struct {
	role, name string
	browser.Detail
}

func field(role, name, value string) control {
	return control{role, name, browser.Detail{Form: "f", Value: value}}
}

func submit(name string) control {
	return control{"button", name, browser.Detail{Form: "f", Submits: true}}
}

// scene gives the controls the refs e1, e2 and so on.
func scene(task string, controls ...control) Scene {
	s := Scene{Task: task, View: browser.View{Details: map[string]browser.Detail{}}}
	for i, c := range controls {
		ref := fmt.Sprint("e", i+1)
		s.View.Elements, s.View.Details[ref] = append(s.View.Elements, browser.Element{Ref: ref, Role: c.role, Name: c.name}), c.Detail
	}
	return s
}

func clickIn(g *Guide, s Scene) model.Tool {
	click := model.Tool{Name: "click"}
	Narrow(&click, s)
	g.OfferForms(&click, s)
	return click
}

func expanded(s Scene, arguments string) string {
	var written []string
	for _, call := range new(Guide).Expander(s)(model.Call{ID: "abcdefghi", Name: "click", Arguments: arguments}) {
		written = append(written, call.Name+call.Arguments)
	}
	return strings.Join(written, " ")
}

func TestAFormsButtonHasToGiveItsFields(t *testing.T) {
	var g Guide
	s := scene("", field("spinbutton", "Guests", "1"), field("textbox", "Name", ""), submit("Book"), control{role: "link", name: "Help"})
	click := clickIn(&g, s)
	holds(t, click.Choices["ref"], "[Help [e4]]")
	holds(t, string(click.Alternatives[0]), `{"const":"Book [e3]"}`, `"required":["Guests","Name"]`)

	g.Record(Action{Tool: "type", Target: s.View.Elements[0]}, s.View)
	holds(t, string(clickIn(&g, s).Alternatives[0]), `"required":["Name"]`)
	g.Record(Action{Tool: "type", Target: s.View.Elements[1]}, s.View)
	click = clickIn(&g, s)
	if click.Alternatives != nil {
		t.Errorf("a filled form still asks for %s", click.Alternatives)
	}
	holds(t, click.Choices["ref"], "Book [e3]")
}

func TestWhatCannotBeRepeatedIsNotAskedFor(t *testing.T) {
	name := field("textbox", "Name", "")
	for what, controls := range map[string][]control{
		"a password":   {{"textbox", "Password", browser.Detail{Form: "f", Value: "••••••••", Password: true}}},
		"a long value": {field("textbox", "Letter", strings.Repeat("word ", 20))},
		"another form": {{"textbox", "Search", browser.Detail{Form: "g"}}},
		"a long form":  {name, name, name, name, name},
	} {
		if click := clickIn(&Guide{}, scene("", append(controls, submit("Send"))...)); click.Alternatives != nil {
			t.Errorf("%s: asked for %s", what, click.Alternatives)
		}
	}
}

func TestOnlyValuesThatWereAskedForAreTyped(t *testing.T) {
	s := scene("Book three rooms for the Larsens.", field("spinbutton", "Rooms", "1"), field("textbox", "Name", ""), field("textbox", "Coupon", ""), field("textbox", "City", "Oslo"), submit("Book"))
	got := expanded(s, `{"ref": "Book [e5]", "with": {"Rooms": "3", "Name": "Larsen", "Coupon": "SAVE10", "City": ""}}`)
	if want := `type{"ref": "Rooms [e1]", "text": "3"} type{"ref": "Name [e2]", "text": "Larsen"} click{"ref": "Book [e5]"}`; got != want {
		t.Errorf("got %s", got)
	}
	holds(t, expanded(s, `{"ref": "Book [e5]", "with": {"Rooms": "1", "City": "Rome"}}`), "!type")
	holds(t, expanded(s, `{"ref": "Book [e5]", "with": {"Coupon": "a gift for the day"}}`), "!type")
	s.View.Text = "Use the code SAVE10"
	holds(t, expanded(s, `{"ref": "Book [e5]", "with": {"Coupon": "SAVE10"}}`), `"text": "SAVE10"`)
	holds(t, expanded(scene("Find a settee.", field("searchbox", "Find", ""), submit("Go")), `{"ref": "Go [e2]", "with": {"Find": "sofa"}}`), `"text": "sofa"`)
	holds(t, expanded(s, `{"ref":"e1","count":2}`), `click{"ref":"e1","count":2}`)
}

func TestAnyNamesGiveAValidSchemaAndDistinctCalls(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`(a|é|"|\\|\[|<| |\n){0,4}`)
		s := scene("", field("spinbutton", name.Draw(t, "first"), ""), field("spinbutton", name.Draw(t, "second"), ""), submit(name.Draw(t, "button")))
		var schema struct {
			Properties struct {
				Ref  struct{ Const string }
				With struct{ Required []string }
			}
		}
		if err := json.Unmarshal(clickIn(&Guide{}, s).Alternatives[0], &schema); err != nil {
			t.Fatal(err)
		}
		keys := schema.Properties.With.Required
		arguments := asJSON(map[string]any{"ref": schema.Properties.Ref.Const, "with": map[string]string{keys[0]: "1", keys[1]: "2"}})
		calls := new(Guide).Expander(s)(model.Call{ID: "1bcdefghi", Name: "click", Arguments: arguments})
		if len(calls) != 3 || calls[0].ID == calls[1].ID {
			t.Fatalf("%s gave %v", arguments, calls)
		}
	})
}

func TestHints(t *testing.T) {
	s := scene("", field("searchbox", "Find", ""), submit("Go"))
	var g Guide
	for _, step := range []struct {
		Action
		hint string
	}{
		{Action{Tool: "type", Target: s.View.Elements[0], Text: "owl"}, `What you typed into searchbox "Find" has not been sent yet. button "Go" sends it.`},
		{Action{Tool: "type", Target: s.View.Elements[0], Text: "owl", Enter: true}, `You have searched for "owl". This page is the result.`},
		{Action{Tool: "back"}, ""},
	} {
		g.Record(step.Action, s.View)
		if g.Hint(s) != step.hint {
			t.Errorf("after %+v: %q", step.Action, g.Hint(s))
		}
	}
}

func TestAButtonThatTheTaskNamesIsPointedOutUntilItIsUsed(t *testing.T) {
	for task, want := range map[string]string{`Tick Large and press "Save".`: "[false true false]", "Tick Large, and don't press Save.": "[false false false]"} {
		s := scene(task, control{role: "checkbox", name: "Large"}, control{role: "button", name: "Save"}, control{role: "button", name: "Sav"})
		var g Guide
		var reminded []bool
		for _, e := range s.View.Elements {
			reminded = append(reminded, g.Hint(s) == `You have not clicked button "Save" yet.`)
			g.Record(Action{Tool: "click", Target: e}, s.View)
		}
		holds(t, reminded, want)
	}
}

func TestAnEmailAddressIsNoPlaceToGo(t *testing.T) {
	task := `Remove sales.desk@team.test and "a+b@mail.test" at admin.test/team, then see https://blog.test/@news.`
	holds(t, addressesIn(task), "[admin.test/team https://blog.test/@news]")
}

func TestEachExampleEndsInAReply(t *testing.T) {
	for i, m := range examples() {
		if isReply := json.Valid([]byte(m.Text)); isReply != (i%2 == 1) {
			t.Errorf("message %d is\n%s", i, m.Text)
		}
	}
}

func TestAGuessAndAnEarlySurrenderAreSentBackOnce(t *testing.T) {
	var g Guide
	g.Read(`[e5] link "Lamp" €13.00, 2 left`)
	if reason := g.Doubt(true, "It costs 13, and there are 2.", true); reason != "" {
		t.Errorf("what a page showed is doubted: %s", reason)
	}
	holds(t, g.Doubt(true, "It comes in 5 days.", false), "No page has shown 5.")
	holds(t, g.Doubt(true, "It comes in 5 days.", false), "!shown")
	holds(t, new(Guide).Doubt(false, "There is none.", true), "not tried anything")
	holds(t, new(Guide).Doubt(false, "There is none.", false), "!tried")
}

func TestABoxThatWasJustTickedIsNotOfferedAgain(t *testing.T) {
	var g Guide
	s := scene("", control{role: "checkbox", name: "Ham"}, control{role: "checkbox", name: "Egg"}, control{role: "button", name: "Next"})
	for i, want := range []string{"[Egg [e2] Next [e3]]", "[Next [e3]]", "[Ham [e1] Egg [e2] Next [e3]]"} {
		g.Record(Action{Tool: "click", Target: s.View.Elements[i]}, s.View)
		click := clickIn(&g, s)
		g.BarUndoing(&click)
		holds(t, click.Choices["ref"], want)
	}
}

func TestAQuotedLinkThatIsNotShownIsPointedOut(t *testing.T) {
	var g Guide
	closed := browser.Detail{Closed: true}
	s := scene(`Click on the link "Fees".`, control{"tab", "Rules", closed}, control{"tab", "Costs", closed})
	g.Record(Action{Tool: "click", Target: s.View.Elements[0]}, s.View)
	holds(t, g.Hint(s), `Nothing here is named "Fees"`, `not opened tab "Costs"`)
	holds(t, g.Hint(scene(s.Task, control{role: "link", name: "Fees"})), `This page has link "Fees"`)
}

func TestAPageWithOneButtonIsAForm(t *testing.T) {
	fields := []control{{role: "textbox", name: "User"}, {role: "button", name: "Log in"}}
	holds(t, string(clickIn(new(Guide), scene("", fields...)).Alternatives[0]), `"User"`)
	holds(t, clickIn(new(Guide), scene("", append(fields, control{role: "button", name: "Help"})...)).Choices["ref"], "Log in")
}
