// Package schemas compiles the JSON Schemas that users give, and says how a value falls short of one.
package schemas

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"webagent/internal/text/tokens"
)

const (
	maxSchemaBytes = 64 << 10
	// Compiling takes time that grows faster than the depth.
	maxDepth = 64
)

func depthOf(value any) (depth int) {
	inner, _ := value.([]any)
	if object, ok := value.(map[string]any); ok {
		inner = slices.Collect(maps.Values(object))
	}
	for _, each := range inner {
		depth = max(depth, 1+depthOf(each))
	}
	return depth
}

// Compile returns nil for an empty source.
func Compile(source json.RawMessage) (*jsonschema.Schema, error) {
	if len(source) == 0 {
		return nil, nil
	}
	if len(source) > maxSchemaBytes {
		return nil, errors.New("the schema is over 64 KiB: leave out what the answer does not need")
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(source))
	if err != nil {
		return nil, fmt.Errorf("the schema is not JSON: %w", err)
	}
	if depthOf(document) > maxDepth {
		return nil, fmt.Errorf("the schema is nested over %d levels deep: flatten it", maxDepth)
	}
	const name = "schema:///output"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // The default one would follow $ref into this machine's files.
	if err := compiler.AddResource(name, document); err != nil {
		return nil, err
	}
	schema, err := compiler.Compile(name)
	if outside, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, fmt.Errorf("the schema refers to %s: copy that into the schema itself", outside.URL)
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		return nil, fmt.Errorf("the schema is not a valid JSON Schema: %s", schemaFaults(invalid.Err))
	}
	return schema, err
}

// Mismatch says how value falls short of schema, or returns "".
func Mismatch(schema *jsonschema.Schema, value json.RawMessage) string {
	if schema == nil {
		return ""
	}
	parsed, err := jsonschema.UnmarshalJSON(strings.NewReader(cmp.Or(string(value), "null")))
	if err == nil {
		err = schema.Validate(parsed)
	}
	if err == nil {
		return ""
	}
	return schemaFaults(err)
}

// schemaFaults lists the innermost causes, which are the ones that say what to change.
func schemaFaults(err error) string {
	invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err.Error()
	}
	var faults []string
	var gather func(*jsonschema.ValidationError)
	gather = func(e *jsonschema.ValidationError) {
		if len(e.Causes) == 0 && len(faults) < 8 {
			faults = append(faults, strings.TrimPrefix(e.Error(), "at '': "))
		}
		for _, cause := range e.Causes {
			gather(cause)
		}
	}
	gather(invalid)
	return tokens.Shorten(strings.Join(faults, "; "), 300)
}
