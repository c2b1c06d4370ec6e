package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// In guided mode the server holds each reply to a JSON Schema: what it sees, what it will do, then one call.
// Left free, a model of a few billion parameters calls many tools blindly, or copies the page.

const (
	guidedManual = `Reply with one JSON object: {"see": what the page shows that matters most, "next": the one next action, or "nothing", "call": {"tool": NAME, ARGUMENTS}}
Only what the steps and the page show has happened. Never guess an answer. Do nothing that the task does not ask for: a question needs only an answer.

Tools (? marks an optional argument):`
	// A few words, which rules out a copy of the guidance or of the page's markup.
	thoughtSchema = `{"type":"string","pattern":"^[^\"<\\\\\\x00-\\x1f]{1,160}$"}`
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
		if call, usable := callSchema(tool); usable && !tool.Pointless {
			calls = append(calls, call)
		}
		for _, schema := range tool.Alternatives {
			call, _ := callSchema(Tool{Name: tool.Name, Schema: schema})
			calls = append(calls, call)
		}
	}
	return fmt.Appendf(nil, `{"type":"object","properties":{"see":%[1]s,"next":%[1]s,"call":{"anyOf":[%s]}},`+
		`"required":["see","next","call"],"additionalProperties":false}`, thoughtSchema, strings.Join(calls, ","))
}

// callSchema describes one call of the tool. There is none if a required argument has no choice.
func callSchema(tool Tool) (schema string, usable bool) {
	fields, needed := []string{`"tool":{"const":` + asJSON(tool.Name) + "}"}, []string{"tool"}
	for _, p := range propertiesOf(tool) {
		choices, limited := tool.Choices[p.name]
		switch {
		case limited && len(choices) == 0 && p.required:
			return "", false
		case limited && len(choices) == 0:
			continue
		case limited:
			p.schema = json.RawMessage(`{"enum":` + asJSON(choices) + "}")
		}
		fields = append(fields, asJSON(p.name)+":"+string(p.schema))
		if p.required {
			needed = append(needed, p.name)
		}
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":%s,"additionalProperties":false}`, strings.Join(fields, ","), asJSON(needed)), true
}

// thoughtSoFar matches the start of a guided reply, whose two thoughts hold no escapes.
var thoughtSoFar = regexp.MustCompile(`^\s*\{\s*"see"\s*:\s*"([^"\\]*)(?:"\s*,\s*"next"\s*:\s*"([^"\\]+))?`)

// guidedThought returns what an unfinished guided reply has said so far, for people to read.
func guidedThought(text string) string {
	match := thoughtSoFar.FindStringSubmatch(text[:min(len(text), 2000)])
	if match == nil {
		return ""
	}
	return joinThoughts(match[1], match[2])
}

func joinThoughts(see, next string) string {
	if next == "" {
		return see
	}
	return see + "\nNext: " + next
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
	call.Arguments = "{" + strings.Join(fields, ", ") + "}"
	if call.Name == "" {
		return text, nil
	}
	return joinThoughts(reply.See, reply.Next), []Call{call}
}
