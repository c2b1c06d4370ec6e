package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	thinking   = regexp.MustCompile(`(?s)<think>.*?(</think>|$)`)
	actionLine = regexp.MustCompile("(?im)^[ \t*#>-]*Action[ *]*:[ *`]*([\\w-]+)[ *`]*(?:\\s*[*>-]*\\s*Action[ _]?Input[ *]*:[ *]*|$)")
	// What follows is the model's own invention of a result.
	observationLine = regexp.MustCompile(`(?im)^[ *]*Observation[ *]*:`)
	callWrapping    = regexp.MustCompile("</?tool_call>|```(json)?")
)

// callsInText finds calls that a model wrote as text, and returns them with the text before them.
func callsInText(text string, tools []Tool) (before string, calls []Call) {
	spoken := thinking.ReplaceAllString(strings.ReplaceAll(text, "\r\n", "\n"), "")
	if end := observationLine.FindStringIndex(spoken); end != nil {
		spoken = spoken[:end[0]]
	}
	known := func(name string) bool { return slices.ContainsFunc(tools, func(t Tool) bool { return t.Name == name }) }
	first := len(spoken)
	actions := actionLine.FindAllStringSubmatchIndex(spoken, maxCalls)
	for i, match := range actions {
		name, input := spoken[match[2]:match[3]], spoken[match[1]:]
		if i+1 < len(actions) {
			input = spoken[match[1]:actions[i+1][0]]
		}
		if !strings.Contains(strings.ToLower(spoken[match[3]:match[1]]), "input") {
			input = ""
			if !known(name) {
				continue
			}
		}
		// An object that never closes may have been cut off, so it is not repaired.
		if start, end := nextObject(input, 0); start >= 0 {
			input = repairArguments(input[start:end])
		}
		first, calls = min(first, match[0]), append(calls, Call{newCallID(), name, cmp.Or(strings.TrimSpace(input), "{}")})
	}
	for start, end := nextObject(spoken, 0); len(actions) == 0 && start >= 0 && len(calls) < maxCalls; start, end = nextObject(spoken, end) {
		// One that a sentence runs on after is being quoted, perhaps from the page.
		rest, _, _ := strings.Cut(spoken[end:], "\n")
		rest = strings.Trim(callWrapping.ReplaceAllString(rest, ""), " ,.]`")
		if call, ok := callInObject(repairArguments(spoken[start:end])); ok && (rest == "" || rest[0] == '{') && (known(call.Name) || strings.HasSuffix(strings.TrimSpace(spoken[:start]), "<tool_call>")) {
			first, calls = min(first, start), append(calls, call)
		}
	}
	if calls == nil {
		return text, nil
	}
	return strings.TrimSuffix(strings.TrimSpace(callWrapping.ReplaceAllString(spoken[:first], "")), "["), calls
}

// nextObject finds the next balanced pair of braces. One that never closes is no object.
func nextObject(text string, from int) (start, end int) {
	start = strings.IndexByte(text[from:], '{')
	if start < 0 {
		return -1, 0
	}
	start += from
	depth, quote := 0, byte(0)
	for i := start; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '{':
			depth++
		case c == '}':
			depth--
			if depth == 0 {
				return start, i + 1
			}
		}
	}
	return -1, 0
}

func callInObject(object string) (Call, bool) {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(object), &fields) != nil {
		return Call{}, false
	}
	if inner := string(fields["function"]); isObject(inner) {
		return callInObject(inner)
	}
	for _, key := range []string{"name", "tool", "action", "function"} {
		var name string
		if json.Unmarshal(fields[key], &name) != nil || name == "" {
			continue
		}
		for _, key := range []string{"arguments", "args", "parameters", "input", "action_input"} {
			if arguments, ok := fields[key]; ok {
				return Call{newCallID(), name, repairArguments(string(arguments))}, true
			}
		}
		delete(fields, key)
		rest, _ := json.Marshal(fields)
		return Call{newCallID(), name, string(rest)}, true
	}
	return Call{}, false
}

// textMessages rewrites a request for a server that refuses tools, in the form that callsInText reads.
func textMessages(request Request) []Message {
	manual := "To call a tool, write these two lines and stop:\nAction: the tool's name\nAction Input: its arguments as a JSON object\n\nTools:"
	for _, tool := range request.Tools {
		manual += fmt.Sprintf("\n%s: %s Arguments: %s", tool.Name, tool.Description, cmp.Or(string(tool.Schema), "{}"))
	}
	if len(request.Tools) == 0 {
		manual = ""
	}
	return rewriteCalls(request.Messages, manual, "Observation: ", func(m Message) string {
		for _, call := range m.Calls {
			m.Text += fmt.Sprintf("\nAction: %s\nAction Input: %s", call.Name, call.Arguments)
		}
		return strings.TrimSpace(m.Text)
	})
}

// rewriteCalls turns calls and results into plain messages, and adds manual to the system message.
func rewriteCalls(messages []Message, manual, resultLabel string, write func(Message) string) (plain []Message) {
	if len(messages) == 0 || messages[0].Role != System {
		messages = append([]Message{{Role: System}}, messages...)
	}
	for i, m := range messages {
		switch {
		case i == 0:
			m.Text = strings.TrimSpace(m.Text + "\n\n" + manual)
		case len(m.Calls) > 0:
			m.Text = write(m)
		case m.Role == ToolResult:
			m.Role, m.Text = User, resultLabel+m.Text
		}
		m.Calls, m.CallID = nil, ""
		if i > 0 || m.Text != "" {
			plain = append(plain, m)
		}
	}
	return plain
}
