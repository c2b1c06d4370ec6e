package guided

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"webagent/model"
)

// exampleText has a paragraph for each example, whose last line is the reply.
//
//go:embed examples.txt
var exampleText string

var examples = sync.OnceValue(func() (messages []model.Message) {
	for example := range strings.SplitSeq(strings.TrimSpace(strings.ReplaceAll(exampleText, "\r\n", "\n")), "\n\n") {
		last := strings.LastIndexByte(example, '\n')
		messages = append(messages, model.Message{Role: model.User, Text: example[:last]}, model.Message{Role: model.Assistant, Text: example[last+1:]})
	}
	return messages
})

// Messages rewrites a conversation, which begins with its system message, as examples and then one message in their form.
// The model's earlier thoughts and calls are left out, because a small one repeats them in place of looking at the page.
// withExamples is false where the context has no room for them.
func Messages(conversation []model.Message, withExamples bool) []model.Message {
	var lines []string
	calls := map[string]model.Call{}
	for _, m := range conversation[1:] {
		switch m.Role {
		case model.Assistant:
			for _, call := range m.Calls {
				calls[call.ID] = call
			}
		case model.ToolResult:
			lines = append(lines, "Step: "+mention(calls[m.CallID])+m.Text)
		default:
			lines = append(lines, m.Text)
		}
	}
	messages := slices.Clone(conversation[:1])
	if withExamples {
		messages = append(messages, examples()...)
	}
	return append(messages, model.Message{Role: model.User, Text: strings.Join(lines, "\n"), Images: conversation[len(conversation)-1].Images})
}

// mention names a call, unless it is on an element. Its result then says what was done.
func mention(call model.Call) string {
	var arguments struct{ Ref string }
	if json.Unmarshal([]byte(call.Arguments), &arguments) == nil && arguments.Ref != "" {
		return ""
	}
	return call.Name + " " + call.Arguments + " "
}
