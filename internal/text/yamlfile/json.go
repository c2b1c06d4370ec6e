package yamlfile

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// JSON is a value that is written in YAML and used as JSON. Unlike a Raw, Rewrite reaches its texts.
type JSON struct{ node *yaml.Node }

var jsonType = reflect.TypeFor[JSON]()

// json copies a value with its aliases and merges written out.
func (d *decoder) json(node *yaml.Node, f field) (*yaml.Node, error) {
	node = resolved(node)
	copied := &yaml.Node{Kind: node.Kind, Style: yaml.FlowStyle}
	add := func(child *yaml.Node, f field) error {
		var inner JSON
		err := d.decode(child, reflect.ValueOf(&inner).Elem(), f)
		copied.Content = append(copied.Content, inner.node)
		return err
	}
	switch node.Kind {
	case yaml.MappingNode:
		return copied, d.eachPair(node, strings.Clone, func(key, value *yaml.Node) error {
			if key.Kind != yaml.ScalarNode {
				return d.at(key).Errorf("a name in %s must be a single value: put it in quotes", f.key)
			}
			copied.Content = append(copied.Content, textNode(key.Value))
			return add(value, field{key: key.Value})
		})
	case yaml.SequenceNode:
		for _, item := range node.Content {
			if err := add(item, f); err != nil {
				return nil, err
			}
		}
		return copied, nil
	}
	if node.Style == 0 {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: node.Value}, nil
	}
	return textNode(node.Value), nil
}

func (j JSON) rewritten(change func(string) string) JSON {
	copied := *j.node
	copied.Content = nil
	if copied.Kind == yaml.ScalarNode {
		copied.Value = change(copied.Value)
	}
	for _, child := range j.node.Content {
		copied.Content = append(copied.Content, JSON{child}.rewritten(change).node)
	}
	return JSON{&copied}
}

// Value returns maps, lists, texts, booleans, nil and json.Numbers. What has no quotes, and is a number,
// true, false or null by the rules of JSON, is that. All else is text, so 007 and no stay as they were typed.
func (j JSON) Value() any {
	switch text := j.node.Value; {
	case j.node.Kind == yaml.MappingNode:
		entries := map[string]any{}
		for pair := range slices.Chunk(j.node.Content, 2) {
			entries[pair[0].Value] = JSON{pair[1]}.Value()
		}
		return entries
	case j.node.Kind == yaml.SequenceNode:
		items := []any{}
		for _, item := range j.node.Content {
			items = append(items, JSON{item}.Value())
		}
		return items
	case j.node.Tag != "" || text != strings.TrimSpace(text) || !json.Valid([]byte(text)) || strings.ContainsAny(text[:1], `"{[`):
		return text
	case text == "true" || text == "false":
		return text == "true"
	case text == "null":
		return nil
	}
	return json.Number(j.node.Value)
}

// Text returns it as JSON.
func (j JSON) Text() string { return JSONText(j.Value()) }

// JSONText writes a value that has come from JSON, with <, > and & as they are.
func JSONText(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}
