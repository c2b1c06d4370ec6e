package yamlfile

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Marshal writes a struct the way a person would: a line for each list item's key, and shorthand where it fits.
func Marshal(value any) []byte {
	node := nodeOf(reflect.ValueOf(value), false)
	node.Style = 0
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(node) // Nodes made here are always valid.
	return text.Bytes()
}

// Inline writes a struct on one line, without the outer braces.
func Inline(value any) string {
	return strings.Join(strings.Split(strings.TrimSpace(string(Marshal(value))), "\n"), ", ")
}

func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\ufffd")}
	if strings.ContainsAny(text, "\n\u0085\u2028\u2029${:") || text == "<<" {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func nodeOf(v reflect.Value, inList bool) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
	v = reflect.Indirect(v)
	if v.Type() == jsonType {
		return v.Interface().(JSON).node
	}
	switch v.Kind() {
	case reflect.String:
		return textNode(v.String())
	case reflect.Slice:
		node.Kind = yaml.SequenceNode
		for _, item := range v.Seq2() {
			node.Content = append(node.Content, nodeOf(item, true))
		}
		if len(node.Content) == 1 && node.Content[0].Kind == yaml.ScalarNode {
			return node.Content[0]
		}
	case reflect.Map:
		for _, key := range slices.SortedFunc(v.Seq(), func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) }) {
			node.Content = append(node.Content, textNode(key.String()), nodeOf(v.MapIndex(key), false))
		}
	case reflect.Struct:
		all, given := fieldsOf(v.Type()), Given(v.Interface())
		if short, ok := all.shorthand(); ok && slices.Equal(given, []string{short.key}) {
			return nodeOf(v.FieldByIndex(short.index), false)
		}
		for _, f := range all {
			if value := v.FieldByIndex(f.index); f.required || !value.IsZero() {
				node.Content = append(node.Content, textNode(f.key), nodeOf(value, false))
			}
		}
		if _, ok := all.shorthand(); inList && !ok {
			node.Style = 0
		}
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(v.Interface())}
	}
	if slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return child.Kind != yaml.ScalarNode && child.Style == 0 }) {
		node.Style = 0
	}
	return node
}
