package loop

import (
	"context"
	"slices"

	"webagent/browser"
)

const scriptTool = "script"

// scriptRunner is what the script tool needs of a *browser.Page.
type scriptRunner interface {
	AllowsScript() bool
	RunScript(ctx context.Context, code string) (browser.Outcome, error)
}

// withScript adds the script tool if the page allows it. A caller's own tool of that name is older, and stays.
func withScript(tools []tool, p page) []tool {
	runner, ok := p.(scriptRunner)
	if !ok || !runner.AllowsScript() || slices.ContainsFunc(tools, func(each tool) bool { return each.Name == scriptTool }) {
		return tools
	}
	return append(tools, defineScript())
}

func defineScript() tool {
	action := acts(
		define(scriptTool, "Run JavaScript in the page, where no other tool will do. code is an expression, or statements with return. The value is awaited, and comes back as JSON.", required("code", aString)),
		func(ctx context.Context, p page, a arguments) (browser.Outcome, error) {
			return p.(scriptRunner).RunScript(ctx, a.text("code"))
		})
	return action.does(action.kind, func(ctx context.Context, t *turn, args arguments) (effect, error) {
		e, err := action.run(ctx, t, args)
		if err == nil {
			e.step.Result += e.outcome.Summary // A new value is progress, even on a page that stays the same.
			e.shows = e.outcome.Summary
		}
		return e, err
	})
}

// ScriptTool returns the tool that a Driver offers beside DriverTools if its page has AllowScript.
func ScriptTool() DriverTool { return DriverTool{Tool: defineScript().Tool} }
