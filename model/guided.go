package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// In guided mode the server holds each reply to a JSON Schema: what it sees, what is missing, then one call.
// Left free, a model of a few billion parameters calls many tools blindly, or copies the page.

const (
	guidedManual = `Reply with one JSON object: {"page_shows": "what the current page shows that matters, in one short sentence", ` +
		`"still_needed": "the first thing that the task still needs, or nothing", "call": {"tool": NAME, ARGUMENTS}}` +
		"\n\nTools (? marks an optional argument):"
	// A sentence, which rules out a copy of the page's markup.
	thoughtSchema = `{"type":"string","pattern":"^[A-Z][^\"<\\\\\\x00-\\x1f]{0,160}$"}`
)

type property struct {
	name     string
	schema   json.RawMessage
	required bool
}

// propertiesOf lists a tool's arguments in their written order.
func propertiesOf(tool Tool) (properties []property) {
	var schema struct {
		Properties json.RawMessage
		Required   []string
	}
	_ = json.Unmarshal(tool.Schema, &schema)
	decoder := json.NewDecoder(bytes.NewReader(schema.Properties))
	for _, err := decoder.Token(); err == nil && decoder.More(); {
		var p property
		token, _ := decoder.Token()
		p.name, _ = token.(string)
		p.required = slices.Contains(schema.Required, p.name)
		if err = decoder.Decode(&p.schema); err == nil {
			properties = append(properties, p)
		}
	}
	return properties
}

func asJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}

// guidedMessages describes the tools in the system message, and rewrites past calls in the form that replies take.
func guidedMessages(request Request) []Message {
	manual := guidedManual
	for _, tool := range request.Tools {
		var names []string
		for _, p := range propertiesOf(tool) {
			names = append(names, p.name+map[bool]string{false: "?"}[p.required])
		}
		manual += fmt.Sprintf("\n%s(%s): %s", tool.Name, strings.Join(names, ", "), tool.Description)
	}
	return rewriteCalls(request.Messages, manual, "Result: ", func(m Message) string {
		var objects []string
		shows, needed, _ := strings.Cut(m.Text, "\n")
		for _, call := range m.Calls {
			arguments := strings.TrimSpace(call.Arguments[1:])
			if arguments != "}" {
				arguments = ", " + arguments
			}
			objects = append(objects, fmt.Sprintf(`{"page_shows": %s, "still_needed": %s, "call": {"tool": %s%s}`, asJSON(shows), asJSON(needed), asJSON(call.Name), arguments))
		}
		return strings.Join(objects, "\n")
	})
}

func guidedSchema(tools []Tool) json.RawMessage {
	var calls []string
	for _, tool := range tools {
		fields, needed, usable := []string{`"tool":{"const":` + asJSON(tool.Name) + "}"}, []string{"tool"}, true
		for _, p := range propertiesOf(tool) {
			schema := string(p.schema)
			if choices, limited := tool.Choices[p.name]; limited && len(choices) == 0 {
				usable = usable && !p.required
				continue
			} else if limited {
				schema = `{"enum":` + asJSON(choices) + "}"
			}
			if fields = append(fields, asJSON(p.name)+":"+schema); p.required {
				needed = append(needed, p.name)
			}
		}
		if usable {
			calls = append(calls, fmt.Sprintf(`{"type":"object","properties":{%s},"required":%s,"additionalProperties":false}`, strings.Join(fields, ","), asJSON(needed)))
		}
	}
	return fmt.Appendf(nil, `{"type":"object","properties":{"page_shows":%[1]s,"still_needed":%[1]s,"call":{"anyOf":[%s]}},`+
		`"required":["page_shows","still_needed","call"],"additionalProperties":false}`,
		thoughtSchema, strings.Join(calls, ","))
}

// guidedCall reads a guided reply. Anything else is left to callsInText.
func guidedCall(text string) (thought string, calls []Call) {
	var reply struct {
		Shows  string `json:"page_shows"`
		Needed string `json:"still_needed"`
		Call   json.RawMessage
	}
	if json.Unmarshal([]byte(text), &reply) != nil {
		return text, nil
	}
	call := Call{ID: newCallID()}
	var fields []string
	for _, p := range propertiesOf(Tool{Schema: fmt.Appendf(nil, `{"properties":%s}`, cmp.Or(string(reply.Call), "{}"))}) {
		if p.name == "tool" {
			_ = json.Unmarshal(p.schema, &call.Name)
		} else {
			fields = append(fields, asJSON(p.name)+": "+string(p.schema))
		}
	}
	if call.Arguments = "{" + strings.Join(fields, ", ") + "}"; call.Name == "" {
		return text, nil
	}
	return strings.ReplaceAll(reply.Shows, "\n", " ") + "\n" + reply.Needed, []Call{call}
}
