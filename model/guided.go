package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// In guided mode the server holds each reply to a JSON Schema: what it sees, what it will do, then one call.
// Left free, a model of a few billion parameters calls many tools blindly, or copies the page.

const (
	guidedManual = `Reply with one JSON object: {"see": "I see (what on the current page matters for the task, with the values of its fields)", ` +
		`"next": "I will (the one next action)", "call": {"tool": NAME, ARGUMENTS}}` +
		`
A button only sends what the fields hold, so type into the fields first. Examples:
Task: Find a hotel in Rome. Page: [e1] searchbox "Where" [e2] button "Go"
{"see": "I see that the field Where is empty, and the task needs Rome", "next": "I will type Rome into Where", "call": {"tool": "type", "ref": "Where [e1]", "text": "Rome", "submit": true}}
Task: Book 4 seats. Page: [e8] spinbutton "Seats" value="1" [e9] button "Book"
{"see": "I see that the field Seats holds 1, and the task needs 4", "next": "I will type 4 into Seats", "call": {"tool": "type", "ref": "Seats [e8]", "text": "4"}}
Task: Book 4 seats. Page: [e8] spinbutton "Seats" value="4" [e9] button "Book"
{"see": "I see that the field Seats holds 4, as the task needs", "next": "I will click Book", "call": {"tool": "click", "ref": "Book [e9]"}}
Task: Choose Large and press Save. Page: [e4] radio "Large" checked [e5] button "Save"
{"see": "I see that Large is checked, and I have not pressed Save yet", "next": "I will click Save", "call": {"tool": "click", "ref": "Save [e5]"}}` +
		"\n\nTools (? marks an optional argument):"
	// One sentence with a set opening, which rules out a copy of the task, the guidance or the page's markup.
	thoughtSchema = `{"type":"string","pattern":"^%s [^\"<\\\\\\x00-\\x1f]{1,160}$"}`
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
// Past thoughts are left out, because a small model repeats them in place of looking at the page.
func guidedMessages(request Request) []Message {
	manual := guidedManual
	for _, tool := range request.Tools {
		var names []string
		for _, p := range propertiesOf(tool) {
			if !p.required {
				p.name += "?"
			}
			names = append(names, p.name)
		}
		manual += fmt.Sprintf("\n%s(%s): %s", tool.Name, strings.Join(names, ", "), tool.Description)
	}
	return rewriteCalls(request.Messages, manual, "Result: ", func(m Message) string {
		var objects []string
		for _, call := range m.Calls {
			arguments := strings.TrimSpace(call.Arguments[1:])
			if arguments != "}" {
				arguments = ", " + arguments
			}
			objects = append(objects, fmt.Sprintf(`{"call": {"tool": %s%s}`, asJSON(call.Name), arguments))
		}
		return strings.Join(objects, "\n")
	})
}

func guidedSchema(tools []Tool) json.RawMessage {
	var calls []string
	for _, tool := range tools {
		fields, needed, usable := []string{`"tool":{"const":` + asJSON(tool.Name) + "}"}, []string{"tool"}, !tool.Pointless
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
	return fmt.Appendf(nil, `{"type":"object","properties":{"see":%s,"next":%s,"call":{"anyOf":[%s]}},`+
		`"required":["see","next","call"],"additionalProperties":false}`,
		fmt.Sprintf(thoughtSchema, "I see"), fmt.Sprintf(thoughtSchema, "I will"), strings.Join(calls, ","))
}

// guidedCall reads a guided reply. Anything else is left to callsInText.
func guidedCall(text string) (thought string, calls []Call) {
	var reply struct {
		See, Next string
		Call      json.RawMessage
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
	return reply.See + "\n" + reply.Next, []Call{call}
}
