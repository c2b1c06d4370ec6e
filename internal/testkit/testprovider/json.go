package testprovider

import (
	"encoding/json"
	"strings"
)

// object is JSON that is read without types, since a client's types would hide what it really sends.
type object map[string]any

func (o object) text(key string) string {
	text, _ := o[key].(string)
	return text
}

func (o object) child(key string) object {
	child, _ := o[key].(map[string]any)
	return child
}

// list returns the objects under key. A string there is short for one part of text.
func (o object) list(key string) (objects []object) {
	if text, ok := o[key].(string); ok {
		return []object{{"type": "text", "text": text}}
	}
	items, _ := o[key].([]any)
	for _, item := range items {
		child, _ := item.(map[string]any)
		objects = append(objects, child)
	}
	return objects
}

func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}
