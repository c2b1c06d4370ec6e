package yamlfile

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Raw is a value in another reader's syntax, kept as it was written.
type Raw struct {
	At   Place
	node *yaml.Node
}

var rawType = reflect.TypeFor[Raw]()

// IsText reports whether it is a single value, and not a list or a map.
func (r Raw) IsText() bool { return r.node.Kind == yaml.ScalarNode }

// IsMap reports whether it has names with values.
func (r Raw) IsMap() bool { return r.node.Kind == yaml.MappingNode }

// IsBlank reports whether nothing follows its key, which only an entry of a map of Raws may be.
func (r Raw) IsBlank() bool { return isBlank(r.node) }

// Decode reads it into what into points to. key names it in errors.
func (r Raw) Decode(key string, into any) error {
	return (&decoder{file: r.At.File}).decode(r.node, reflect.ValueOf(into).Elem(), field{key: key})
}

// Line returns it as one line of YAML, with its aliases written out and each value as it was typed.
func (r Raw) Line() string { return oneLine(r.node) }

func oneLine(node *yaml.Node) string {
	var parts []string
	node = resolved(node)
	for i, child := range node.Content {
		parts = append(parts, oneLine(child))
		if node.Kind == yaml.MappingNode && i%2 == 1 {
			parts = append(parts[:i/2], parts[i/2]+": "+parts[i/2+1])
		}
	}
	switch {
	case node.Kind == yaml.MappingNode:
		return "{" + strings.Join(parts, ", ") + "}"
	case node.Kind == yaml.SequenceNode:
		return "[" + strings.Join(parts, ", ") + "]"
	case node.Tag == "!!merge":
		return node.Value
	}
	return strconv.Quote(node.Value) // YAML knows all of Go's escapes.
}

// JSON returns it with YAML's own types.
func (r Raw) JSON() (json.RawMessage, error) {
	var value any
	err := r.node.Decode(&value)
	text, unfit := json.Marshal(value)
	if err != nil || unfit != nil {
		return nil, r.At.Errorf("this cannot be written as JSON: put its keys in quotes")
	}
	return text, nil
}

// MarshalJSON gives Line, so that a value that holds a Raw can be hashed.
func (r Raw) MarshalJSON() ([]byte, error) { return json.Marshal(r.Line()) }
