package model

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCallsWrittenAsText(t *testing.T) {
	const click = `click{"ref":"e1"}`
	for text, want := range map[string]string{
		"Thought: go\r\nAction: click\r\nAction Input: {\"ref\": \"e1\"}\r\n":                    click,
		"**Action:** `click`\n**Action Input:**\n```json\n{'ref': 'e1'}\n```":                    click,
		"action: click\naction input: {\"ref\": \"e1\"}\nObservation: ok\nAction: back":          click,
		"Action: click\nAction Input: {\"ref\": \"e1\"}\nAction: back":                           click + " back{}",
		`I will click. {"name": "click", "arguments": {"ref": "e1"}}`:                            click,
		"```json\n{\"tool\": \"click\", \"ref\": \"e1\"}\n```":                                   click,
		`{"type": "function", "function": {"name": "click", "arguments": "{\"ref\": \"e1\"}"}}`:  click,
		`<think>{"name": "back"}</think><tool_call>{"name": "tap", "arguments": {}}</tool_call>`: "tap{}",
		`The product is {"name": "Blue mug", "price": 12}.`:                                      "",
		`{"name": "click", "arguments": {"ref": "e1`:                                             "",
		`The page wants {"name": "click", "arguments": {"ref": "e1"}} but I will not.`:           "",
		"Action: required by Friday":                                                             "",
		"Action: click\nAction Input: {\"ref\": \"e1":                                            `click{"ref":"e1`,
	} {
		if _, calls := callsInText(text, request.Tools); written(calls) != want {
			t.Errorf("%q gives %s", text, written(calls))
		}
	}
}

func TestAnyArgumentsSurviveBothTextForms(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := map[string]string{"ref": rapid.StringMatching(`([{}"'\\\n:]|Action: back|Observation: |é|<tool_call>){0,8}`).Draw(t, "value")}
		history := Request{Tools: request.Tools, Messages: []Message{{Role: Assistant, Calls: []Call{{"a", "click", asJSON(want)}}}}}
		_, fromText := callsInText(textMessages(history)[1].Text, request.Tools)
		_, fromGuided := guidedCall(guidedMessages(history)[1].Text)
		for _, calls := range [][]Call{fromText, fromGuided} {
			var got map[string]string
			if len(calls) != 1 || json.Unmarshal([]byte(calls[0].Arguments), &got) != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("got %v", calls)
			}
		}
	})
}

func TestAnyConversationIsMadeAcceptable(t *testing.T) {
	text := rapid.SampledFrom([]string{"", " ", "words"})
	id := rapid.SampledFrom([]string{"a", "b"})
	message := rapid.Custom(func(t *rapid.T) Message {
		m := Message{Role: rapid.SampledFrom([]Role{User, Assistant, ToolResult}).Draw(t, "role"), Text: text.Draw(t, "text"), CallID: id.Draw(t, "id")}
		if m.Role == Assistant {
			for _, each := range rapid.SliceOfNDistinct(id, 0, 2, rapid.ID).Draw(t, "calls") {
				m.Calls = append(m.Calls, Call{each, "functions.click", rapid.SampledFrom([]string{"", "{}", "{a:1}", "[1]", "}{"}).Draw(t, "arguments")})
			}
		}
		return m
	})
	rapid.Check(t, func(t *rapid.T) {
		given := rapid.SliceOf(message).Draw(t, "messages")
		before := asJSON(given)
		var owed []Call
		var previous Role
		for _, m := range adapt(Request{Messages: given}, 0).Messages {
			if (m.Role == ToolResult) != (len(owed) > 0) || (m.Role == User && previous == User) || (len(m.Calls) == 0 && m.Role != ToolResult && strings.TrimSpace(m.Text) == "") {
				t.Fatalf("%+v cannot come here", m)
			}
			previous = m.Role
			if m.Role != ToolResult {
				owed = m.Calls
			} else if call := owed[0]; call.ID != m.CallID || !isObject(call.Arguments) || strings.Contains(call.Name, ".") {
				t.Fatalf("%+v answers %+v", m, call)
			} else {
				owed = owed[1:]
			}
		}
		if len(owed) > 0 || asJSON(given) != before {
			t.Fatal("a call has no result, or the caller's messages were changed")
		}
	})
}
