package yamlfile

import (
	"encoding/json"
	"reflect"
)

type schema = map[string]any

// Schema describes the files that a T can be read from, as a JSON Schema for editors.
func Schema[T any](title string) []byte {
	definitions := schema{}
	root := schemaOf(reflect.TypeFor[T](), field{}, definitions)
	text, _ := json.MarshalIndent(schema{
		"$schema": "http://json-schema.org/draft-07/schema#", "title": title, "allOf": []any{root}, "definitions": definitions,
	}, "", "  ")
	return append(text, '\n')
}

func schemaOf(t reflect.Type, f field, definitions schema) schema {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return schemaOf(t.Elem(), f, definitions)
	case t == jsonType:
		return schema{}
	case kind == reflect.Slice:
		item := schemaOf(t.Elem(), f, definitions)
		return schema{"anyOf": []any{schema{"type": "array", "items": item}, item}}
	case kind == reflect.Map:
		return schema{"type": "object", "additionalProperties": schemaOf(t.Elem(), field{}, definitions)}
	case kind == reflect.Struct:
		if definitions[t.Name()] == nil {
			definitions[t.Name()] = schema{} // A step holds steps.
			definitions[t.Name()] = recordSchema(t, definitions)
		}
		return schema{"$ref": "#/definitions/" + t.Name()}
	case t == durationType:
		return schema{"type": []string{"string", "integer"}, "pattern": `^([\d.]+ ?(ms|s|m|h) ?)+$`, "maximum": 0}
	case kind == reflect.Int:
		return schema{"type": "integer", "minimum": 0}
	case kind == reflect.Float64:
		return schema{"type": "number"}
	case kind == reflect.Bool:
		return schema{"enum": []any{true, false, "yes", "no", nil}}
	case len(f.enum) > 0:
		return schema{"enum": f.enum}
	}
	return schema{"type": []string{"string", "number", "boolean"}}
}

func recordSchema(t reflect.Type, definitions schema) schema {
	all, properties, required, flags := fieldsOf(t), schema{}, []string{}, []string{}
	for _, f := range all {
		if f.key != "" {
			properties[f.key] = schema{"description": f.doc, "allOf": []any{schemaOf(f.typ, f, definitions)}}
		}
		if f.required {
			required = append(required, f.key)
		}
		if f.isFlag() {
			flags = append(flags, f.key)
		}
	}
	record := schema{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
	if short, ok := all.shorthand(); ok && (len(required) == 0 || short.required) {
		return schema{"anyOf": []any{record, schemaOf(short.typ, short, definitions)}}
	} else if !ok && len(flags) > 0 && len(required) == 0 {
		return schema{"anyOf": []any{record, schema{"enum": flags}}}
	}
	return record
}
