package viewer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

type section struct {
	Name   string
	Routes []route
}

type route struct {
	*huma.Operation
	Parameters, Bodies, Replies []field
	Problems                    []string
	// Example is one of its body.
	Example string
}

// field is a parameter, a property, a body or a reply.
type field struct {
	Name, Kind string
	// Schema is the name of the schema that follows Kind.
	Schema   string
	Required bool
	About    string
	Limits   []string
}

// Reference returns the API's routes and schemas.
func Reference(api *huma.OpenAPI) ([]byte, error) {
	examples := examplesOf(api)
	sections := []section{{Name: "Runs"}, {Name: "Sessions"}, {Name: "Files"}, {Name: "Memory"}, {Name: "Teams"}, {Name: "Server"}}
	for _, address := range slices.Sorted(maps.Keys(api.Paths)) {
		item := api.Paths[address]
		for _, op := range []*huma.Operation{item.Post, item.Get, item.Delete} {
			if op != nil {
				at := slices.IndexFunc(sections, func(s section) bool { return slices.Contains(op.Tags, s.Name) || s.Name == "Server" })
				sections[at].Routes = append(sections[at].Routes, routeOf(op, examples))
			}
		}
	}
	hooks := section{Name: "Webhooks"}
	for _, name := range slices.Sorted(maps.Keys(api.Webhooks)) {
		hooks.Routes = append(hooks.Routes, routeOf(api.Webhooks[name].Post, examples))
	}
	schemas := map[string][]field{}
	for name, schema := range api.Components.Schemas.Map() {
		schemas[name] = propertiesOf(schema)
	}
	return renderPage("reference.html", map[string]any{"Sections": append(sections, hooks), "Examples": examples, "Schemas": schemas, "Token": api.Security != nil})
}

// examplesOf returns them as JSON, by the names of their schemas.
func examplesOf(api *huma.OpenAPI) map[string]string {
	examples := map[string]string{}
	for name, schema := range api.Components.Schemas.Map() {
		if len(schema.Examples) > 0 {
			text, _ := json.MarshalIndent(schema.Examples[0], "", "  ")
			examples[name] = string(text)
		}
	}
	return examples
}

func routeOf(op *huma.Operation, examples map[string]string) route {
	r := route{Operation: op}
	for _, p := range op.Parameters {
		f := fieldOf(p.Name, p.Schema)
		f.Required, f.About, f.Limits = p.Required, cmp.Or(p.Description, f.About), append([]string{"in the " + p.In}, f.Limits...)
		r.Parameters = append(r.Parameters, f)
	}
	if op.RequestBody != nil {
		r.Bodies = contentOf("Body", "", op.RequestBody.Content)
		r.Example = examples[r.Bodies[0].Schema]
	}
	for _, status := range slices.Sorted(maps.Keys(op.Responses)) {
		if reply := op.Responses[status]; status >= "400" && op.Path != "" { // A webhook has no path, and its errors are the receiver's.
			r.Problems = append(r.Problems, status)
		} else if reply.Content == nil {
			r.Replies = append(r.Replies, field{Name: status, About: reply.Description})
		} else {
			r.Replies = append(r.Replies, contentOf(status, reply.Description, reply.Content)...)
		}
	}
	return r
}

func contentOf(name, about string, content map[string]*huma.MediaType) (fields []field) {
	for _, kind := range slices.Sorted(maps.Keys(content)) {
		f := fieldOf(name, content[kind].Schema)
		f.About = about
		if f.Schema == "" {
			f.Kind, f.Limits = kind, slices.Sorted(maps.Keys(content[kind].Schema.Properties))
		}
		fields = append(fields, f)
	}
	return fields
}

func propertiesOf(schema *huma.Schema) (fields []field) {
	var optional []field
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		f := fieldOf(name, schema.Properties[name])
		f.Required = slices.Contains(schema.Required, name)
		if f.Required {
			fields = append(fields, f)
		} else {
			optional = append(optional, f)
		}
	}
	return append(fields, optional...)
}

func fieldOf(name string, s *huma.Schema) field {
	f := field{Name: name, About: s.Description}
	f.Kind, f.Schema = kindOf(s)
	if values := cmp.Or(s.Items, s).Enum; values != nil {
		f.Limits = append(f.Limits, "one of "+strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ", "))
	}
	f.Limits = slices.Concat(f.Limits, limit("from %.0f", s.Minimum), limit("up to %.0f", s.Maximum), limit("up to %d characters", s.MaxLength),
		limit("up to %d", cmp.Or(s.MaxItems, s.MaxProperties)))
	if s.Default != nil {
		f.Limits = append(f.Limits, fmt.Sprint("default ", s.Default))
	}
	return f
}

func limit[T any](format string, value *T) []string {
	if value == nil {
		return nil
	}
	return []string{fmt.Sprintf(format, *value)}
}

func kindOf(s *huma.Schema) (kind, schema string) {
	values, isMap := s.AdditionalProperties.(*huma.Schema)
	switch {
	case s.Ref != "":
		return "", path.Base(s.Ref)
	case s.Items != nil:
		kind, schema = kindOf(s.Items)
		return "list of " + kind, schema
	case isMap:
		kind, schema = kindOf(values)
		return "map of " + kind, schema
	case s.OneOf != nil:
		var kinds []string
		for _, each := range s.OneOf {
			kind, schema := kindOf(each)
			kinds = append(kinds, kind+schema)
		}
		return strings.Join(kinds, " or "), ""
	case s.Format == "date-time":
		return "time", ""
	}
	return cmp.Or(s.Type, "any"), ""
}
