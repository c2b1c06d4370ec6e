//go:build frontends

package providers

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

type object = map[string]any

// requestSchemas compiles some schemas of the OpenAPI document whose path is in the variable, so that they refuse unknown properties.
func requestSchemas(t *testing.T, variable string, names ...string) (compiled []*jsonschema.Schema) {
	text, err := os.ReadFile(os.Getenv(variable))
	if err != nil {
		t.Fatalf("%s: %v", variable, err)
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		t.Fatalf("%s: %v", variable, err)
	}
	schemas := components(document.(object)["components"].(object)["schemas"].(object))
	for _, schema := range schemas {
		schemas.tighten(schema)
	}
	roots := object{}
	for _, name := range names {
		roots[name] = object{"$ref": componentPrefix + name, "unevaluatedProperties": false}
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("openapi.json", object{"$defs": roots, "components": object{"schemas": object(schemas)}}); err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		schema, err := compiler.Compile("openapi.json#/$defs/" + name)
		if err != nil {
			t.Fatal(err)
		}
		compiled = append(compiled, schema)
	}
	return compiled
}

const componentPrefix = "#/components/schemas/"

var javaScriptEscape = regexp.MustCompile(`\\u([0-9a-fA-F]{4})`)

type components object

// tighten closes objects where they are used, not where they are defined, since one definition may extend another.
func (c components) tighten(node any) {
	schema, ok := node.(object)
	if !ok {
		return
	}
	// OpenAI's alternatives overlap, and its document keeps some keywords of earlier drafts.
	if schema["oneOf"] != nil && schema["anyOf"] == nil {
		schema["anyOf"] = schema["oneOf"]
		delete(schema, "oneOf")
	}
	delete(schema, "$recursiveAnchor")
	delete(schema, "$recursiveRef")
	if pattern, ok := schema["pattern"].(string); ok {
		schema["pattern"] = javaScriptEscape.ReplaceAllString(pattern, `\x{$1}`)
	}
	for _, branch := range branches(schema) {
		c.tighten(branch)
	}
	properties, _ := schema["properties"].(object)
	for _, value := range append(slices.Collect(maps.Values(properties)), schema["items"]) {
		c.tighten(value)
		if c.namesProperties(value) {
			value.(object)["unevaluatedProperties"] = false
		}
	}
}

func branches(schema object) (all []any) {
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		some, _ := schema[keyword].([]any)
		all = append(all, some...)
	}
	return all
}

// namesProperties is false for an object that may hold anything, such as a call's arguments.
func (c components) namesProperties(node any) bool {
	schema, _ := node.(object)
	if ref, ok := schema["$ref"].(string); ok && c.namesProperties(c[strings.TrimPrefix(ref, componentPrefix)]) {
		return true
	}
	return schema["properties"] != nil || slices.ContainsFunc(branches(schema), c.namesProperties)
}

// complaints keeps the deepest ones, because each alternative that does not apply complains too.
func complaints(err error) string {
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err.Error()
	}
	var leaves []*jsonschema.ValidationError
	for queue := []*jsonschema.ValidationError{failure}; len(queue) > 0; queue = append(queue[1:], queue[0].Causes...) {
		if len(queue[0].Causes) == 0 {
			leaves = append(leaves, queue[0])
		}
	}
	slices.SortStableFunc(leaves, func(a, b *jsonschema.ValidationError) int { return len(b.InstanceLocation) - len(a.InstanceLocation) })
	var lines []string
	for _, leaf := range leaves {
		if line := leaf.Error(); len(lines) < 12 && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
