package guided

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"webagent/internal/text/phrases"

	"webagent/browser"
	"webagent/model"
)

// A small model presses a form's button and forgets its fields. So a click on such a button has to say what each
// field should hold, and becomes the typing followed by the click.

const (
	// maxFormFields keeps a reply short. A longer form is filled in field by field.
	maxFormFields = 4
	maxValueRunes = 60
	// leastStem keeps words such as "a" and "the" from vouching for a longer value.
	leastStem = 4
)

// form is a button that sends a form, with the fields before it that have not been typed into.
type form struct {
	button string // Its label.
	fields []formField
}

type formField struct {
	browser.Element
	key, label, value string
}

func (g *Guide) forms(s Scene) (forms []form) {
	label, open := s.labeller(), map[string][]formField{}
	// A page with a single button is a form, whatever its markup says.
	isOneForm := len(slices.DeleteFunc(slices.Clone(s.View.Elements), func(e browser.Element) bool { return e.Role != "button" })) == 1
	for _, e := range s.View.Elements {
		detail := s.View.Details[e.Ref]
		if isOneForm && detail.Form == "" {
			detail.Form, detail.Submits = "page", e.Role == "button"
		}
		fields := open[detail.Form]
		switch {
		case detail.Form == "" || detail.Disabled:
		case detail.Submits:
			if len(fields) > 0 && len(fields) <= maxFormFields {
				forms = append(forms, form{label(e), fields})
			}
			delete(open, detail.Form)
		case slices.Contains(textRoles, e.Role) && !detail.ReadOnly && !g.typed[e.Ref] && canBeRepeated(detail):
			key := strings.TrimSpace(notInLabel.ReplaceAllString(fmt.Sprintf("%.40s", e.Name), " "))
			if key == "" || slices.ContainsFunc(fields, func(other formField) bool { return other.key == key }) {
				key = label(e)
			}
			open[detail.Form] = append(fields, formField{e, key, label(e), detail.Value})
		}
	}
	return forms
}

// canBeRepeated reports whether the model could write the field's value out again, to leave it as it is.
func canBeRepeated(field browser.Detail) bool {
	return field.Value == "" || (!field.Password && utf8.RuneCountInString(field.Value) <= maxValueRunes)
}

// OfferForms changes the click tool, after Narrow, so that a click on a form's button gives the form's values too.
func (g *Guide) OfferForms(click *model.Tool, s Scene) {
	for _, f := range g.forms(s) {
		click.Choices["ref"] = slices.DeleteFunc(click.Choices["ref"], func(label string) bool { return label == f.button })
		var properties, keys []string
		for _, field := range f.fields {
			value := `{"type":"string"}`
			if field.Role == "spinbutton" {
				value = `{"type":"string","pattern":"^-?[0-9]{0,12}(\\.[0-9]{1,6})?$"}`
			}
			properties, keys = append(properties, asJSON(field.key)+":"+value), append(keys, field.key)
		}
		click.Alternatives = append(click.Alternatives, fmt.Appendf(nil,
			`{"properties":{"ref":{"const":%s},"with":{"type":"object","properties":{%s},"required":%s,"additionalProperties":false}},"required":["ref","with"]}`,
			asJSON(f.button), strings.Join(properties, ","), asJSON(keys)))
	}
}

// Expander returns a function that turns a click with a form's values into plain calls. It leaves any other call as it is.
func (g *Guide) Expander(s Scene) func(model.Call) []model.Call {
	forms, known := g.forms(s), strings.ToLower(strings.Join(append([]string{s.Task, s.View.Text}, s.Notes...), " "))
	return func(call model.Call) (calls []model.Call) {
		var click struct {
			Ref  string
			With map[string]string
		}
		if call.Name != "click" || json.Unmarshal([]byte(call.Arguments), &click) != nil || click.With == nil {
			return []model.Call{call}
		}
		if at := slices.IndexFunc(forms, func(f form) bool { return f.button == click.Ref }); at >= 0 {
			for _, field := range forms[at].fields {
				value := click.With[field.key]
				// The model had to write something for each field, so what it only made up is left out.
				needed := len(forms[at].fields) == 1 && field.value == ""
				if value != "" && value != field.value && (needed || field.Role == "spinbutton" || drawsOn(known, value)) {
					arguments := fmt.Sprintf(`{"ref": %s, "text": %s}`, asJSON(field.label), asJSON(value))
					calls = append(calls, model.Call{ID: rand.Text()[:9], Name: "type", Arguments: arguments})
				}
			}
		}
		call.Arguments = `{"ref": ` + asJSON(click.Ref) + "}"
		return append(calls, call)
	}
}

// drawsOn reports whether some word of the value is in the known text, give or take its ending.
func drawsOn(known, value string) bool {
	return strings.HasPrefix(value, "${secret.") || slices.ContainsFunc(strings.Fields(strings.ToLower(value)), func(word string) bool {
		letters := []rune(word)
		if len(letters) < leastStem {
			return phrases.Words{Text: value}.In(known)
		}
		return strings.Contains(known, string(letters[:max(leastStem, len(letters)-2)]))
	})
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
