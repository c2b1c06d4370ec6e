package loop

import (
	"path/filepath"
	"slices"

	"webagent/browser"
	"webagent/fingerprint"
	"webagent/loop/internal/guided"
	"webagent/model"
	"webagent/planner"
)

// leastWindowForExamples keeps the examples, about 1,000 tokens, from crowding out the page.
const leastWindowForExamples = 8000

// scene gathers what the guide needs to know of the turn.
func (t *turn) scene() guided.Scene {
	conversation := &t.session.conversation
	s := guided.Scene{
		Task: t.wholeTask(), Amended: len(t.inputs) > 0, StartURL: t.job.task.URL, View: t.view, Files: t.page.Files(), Notes: conversation.notes,
		JustThought: conversation.justThought(), MayPlan: len(t.planner.Plan()) > 0 || len(t.due) > 0,
		MayRepeat: slices.ContainsFunc(t.result.Guidance, func(g planner.Guidance) bool { return g.Pattern == fingerprint.SameWrite }),
	}
	s.Circling = t.circling != ""
	if t.planner.Refusing() {
		s.WayBack = t.wayBack()
	}
	for _, path := range t.result.Downloads {
		s.Downloads = append(s.Downloads, filepath.Base(path))
	}
	listed := map[string]bool{}
	for _, e := range t.view.Elements {
		listed[e.Ref] = true
	}
	for _, found := range t.found {
		if _, ok := t.page.Element(found.Ref); ok && !listed[found.Ref] {
			s.Found, listed[found.Ref] = append(s.Found, found), true
		}
	}
	return s
}

// offer lists the tools for a request, each with the values that it can take now.
func (t *turn) offer(offered []tool) (tools []model.Tool) {
	scene := t.scene()
	// The tools' descriptions open a guided prompt. Without them, a local model would read it all anew for the closing call.
	if model.IsGuided(t.model) && t.isClosing() {
		for _, each := range t.tools {
			each.Pointless = each.Name != "done"
			tools = append(tools, each.Tool)
		}
		return tools
	}
	for _, each := range offered {
		guided.Narrow(&each.Tool, scene)
		if each.Name == "click" && model.IsGuided(t.model) {
			t.guide.BarUndoing(&each.Tool)
			t.guide.OfferForms(&each.Tool, scene)
			guided.Bar(&each.Tool, t.fruitless(each))
		}
		tools = append(tools, each.Tool)
	}
	return tools
}

// fruitless lists the elements on which a click is known to lead nowhere, once the model has been warned.
func (t *turn) fruitless(click tool) (refs []string) {
	if t.circling == "" {
		return nil
	}
	state := fingerprint.Of(pageOf(t.view))
	for _, e := range t.view.Elements {
		args, _ := click.read(`{"ref":"` + e.Ref + `"}`)
		if t.detector.Fruitless(state, click.stepFor(t.page, args)) != "" {
			refs = append(refs, e.Ref)
		}
	}
	return refs
}

// inModelsForm returns the messages in the form that suits the turn's model.
func (t *turn) inModelsForm(messages []model.Message) []model.Message {
	if !model.IsGuided(t.model) {
		return messages
	}
	return guided.Messages(messages, t.settings.ContextWindow >= leastWindowForExamples)
}

// recordForGuide runs before the view is replaced by the action's.
func (t *turn) recordForGuide(tool string, args arguments, target browser.Element) {
	enter := pressesEnter(args.flag("submit"), args.text("key"))
	t.guide.Record(guided.Action{Tool: tool, Target: target, Text: args.text("text"), Enter: enter}, t.view)
}

// showGuide tells the guide what a request holds.
func (t *turn) showGuide(request model.Request) {
	if model.IsGuided(t.model) {
		for _, m := range request.Messages {
			if m.Role == model.User || m.Role == model.ToolResult {
				t.guide.Read(m.Text)
			}
		}
	}
}

// doubt returns why a guided model should look again before it ends the run, or "".
func (t *turn) doubt(c *claim) string {
	if !model.IsGuided(t.model) || t.settings.LookOnly || t.isClosing() {
		return ""
	}
	return t.guide.Doubt(c.success, c.answer, t.step == 1)
}
