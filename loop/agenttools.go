package loop

import (
	"context"
	"encoding/json"
	"strings"

	"webagent/fingerprint"
	"webagent/internal/safety/untrusted"
	"webagent/planner"
)

const maxNoteBytes = 2000

// agentTools are the tools that touch no page.
func agentTools(settings Settings) []tool {
	tools := []tool{define("note", "Save a fact that you will need after leaving this page.", required("text", aString)).does("", note)}
	if settings.Ask {
		tools = append(tools, define("ask", "Ask the user for something that only they know.", required("question", aString)).does(fingerprint.Act, askUser))
	}
	if !settings.Flash {
		item := `{"type":"object","properties":{"text":` + aString + `,"status":` + oneOf("todo", "doing", "done", "skipped") + `},"required":["text","status"]}`
		tools = append(tools, define("plan_update", "Replace the plan. Only for long tasks.", required("steps", `{"type":"array","items":`+item+`}`)).does("", updatePlan))
	}
	return append(tools, doneTool(settings.Schema))
}

func note(_ context.Context, t *turn, a arguments) (effect, error) {
	text := strings.TrimSpace(a.text("text"))
	if text == "" || len(text) > maxNoteBytes {
		return effect{}, mistake("A note has 1 to %d characters. Split a longer one.", maxNoteBytes)
	}
	t.session.conversation.addNote(text)
	return effect{text: "Noted."}, nil
}

func askUser(ctx context.Context, t *turn, a arguments) (effect, error) {
	answer, err := t.ask(ctx, a.text("question"), false)
	if err != nil {
		return effect{}, err
	}
	if strings.TrimSpace(answer.Text) == "" {
		return effect{}, mistake("The user gave no answer. Go on without it, or call done with success false.")
	}
	t.session.conversation.addNote("Asked " + untrusted.Quote(a.text("question")) + ", the user answered: " + answer.Text)
	return effect{text: "The user answers: " + answer.Text, step: fingerprint.Step{Progress: true}}, nil
}

func updatePlan(_ context.Context, t *turn, a arguments) (effect, error) {
	var written []json.RawMessage
	if json.Unmarshal([]byte(a.text("steps")), &written) != nil {
		return effect{}, mistake(`steps is a list such as [{"text": "Open the basket", "status": "todo"}].`)
	}
	items := make([]planner.Item, len(written))
	for i, each := range written {
		if json.Unmarshal(each, &items[i]) != nil {
			_ = json.Unmarshal(each, &items[i].Text) // A bare text will do.
		}
	}
	if err := t.setPlan(items); err != nil {
		return effect{}, mistake("The plan was not changed: %v.", err)
	}
	return effect{text: "Plan updated."}, nil
}
