package model

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// adapt returns the request in a form that the server takes. It leaves the caller's messages alone,
// and treats a message the same way however many follow it, so that the server's cache stays valid.
func adapt(request Request, known quirk) Request {
	request.Messages = mend(request.Messages)
	if known&guided != 0 {
		request.Messages, request.Tools = guidedMessages(request), nil
	} else if known&noTools != 0 {
		request.Messages, request.Tools = textMessages(request), nil
	}
	var messages []Message
	for _, m := range request.Messages {
		if m.Role == System && known&noSystemRole != 0 {
			m.Role = User
		}
		var previous *Message
		if len(messages) > 0 {
			previous = &messages[len(messages)-1]
		}
		switch {
		case previous == nil || m.Role != User:
		case previous.Role == User:
			// Many chat templates refuse two user messages in a row.
			previous.Text, previous.Images = previous.Text+"\n\n"+m.Text, slices.Concat(previous.Images, m.Images)
			continue
		case previous.Role == ToolResult && known&strictTurns != 0:
			messages = append(messages, Message{Role: Assistant, Text: "Noted."})
		}
		messages = append(messages, m)
	}
	request.Messages = messages
	return request
}

var notInToolName = regexp.MustCompile(`[^\w-]`)

// mend removes what any server refuses: empty messages, invalid arguments, and calls and results without each other.
func mend(messages []Message) (mended []Message) {
	for i, m := range messages {
		if m.Role == ToolResult || (strings.TrimSpace(m.Text) == "" && len(m.Calls) == 0 && len(m.Images) == 0) {
			continue
		}
		results := messages[i+1:]
		if end := slices.IndexFunc(results, func(r Message) bool { return r.Role != ToolResult }); end >= 0 {
			results = results[:end]
		}
		m.Calls = slices.Clone(m.Calls)
		mended = append(mended, m)
		for n := range m.Calls {
			call := &m.Calls[n]
			call.Arguments = repairArguments(call.Arguments)
			if !isObject(call.Arguments) {
				call.Arguments = "{}"
			}
			call.Name = cmp.Or(notInToolName.ReplaceAllString(call.Name[:min(len(call.Name), 64)], "_"), "unnamed")
			result := Message{Role: ToolResult, CallID: call.ID, Text: "No result was recorded."}
			if at := slices.IndexFunc(results, func(r Message) bool { return r.CallID == call.ID }); at >= 0 {
				result.Text = cmp.Or(results[at].Text, "Done.")
			}
			mended = append(mended, result)
		}
	}
	return mended
}
