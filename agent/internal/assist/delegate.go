package assist

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"strings"
	"sync"

	"webagent/browser"
	"webagent/internal/safety/untrusted"
	"webagent/internal/text/tokens"
	"webagent/loop"
	"webagent/model"
)

const (
	childSteps = 20
	// reportTokens is shared among the subtasks, and is under the loop's limit on a result.
	reportTokens = 3000

	delegateSchema = `{"type":"object","properties":{"subtasks":{"type":"array","minItems":1,"maxItems":5,"items":` +
		`{"type":"object","properties":{"task":{"type":"string","minLength":1},"url":{"type":"string"}},"required":["task"]}}},"required":["subtasks"]}`
)

type subtask struct{ Task, URL string }

func delegateTool(parent loop.Config, beforeAction func(context.Context)) loop.Tool {
	return loop.Tool{
		Name: "delegate",
		Description: "Hand up to 5 subtasks that do not depend on each other to helpers, who work at once and report back. " +
			"Each gets a new tab at url (default: this page) and knows only its task, so put in it all that it needs and what to report.",
		Schema: json.RawMessage(delegateSchema),
		Run: func(ctx context.Context, arguments json.RawMessage) (string, error) {
			var given struct{ Subtasks []subtask }
			_ = json.Unmarshal(arguments, &given) // The loop has checked them against the schema.
			c := &delegation{parent: parent, turn: loop.CurrentTurn(ctx), beforeAction: beforeAction}
			return c.run(ctx, given.Subtasks)
		},
	}
}

// delegation is the children of one call.
type delegation struct {
	parent       loop.Config
	turn         loop.Turn
	beforeAction func(context.Context)
	stop         context.CancelCauseFunc
	asking       sync.Mutex
}

// run waits for all children, so their results stand in the conversation before any input that came meanwhile.
func (c *delegation) run(parent context.Context, subtasks []subtask) (string, error) {
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	c.stop = stop
	state := c.turn.State()
	results := make([]loop.Result, len(subtasks))
	var children sync.WaitGroup
	for i, each := range subtasks {
		children.Go(func() {
			name, task := fmt.Sprint("Subtask ", i+1), loop.Task{Text: each.Task, URL: startOf(state.URL, each.URL)}
			c.turn.Remark(name+" begins: "+line(each.Task), model.Usage{})
			var err error
			if results[i], err = c.child(ctx, name, task, c.settings(state, len(subtasks))); err != nil {
				results[i] = loop.Result{Status: loop.Errored, Reason: err.Error()}
			}
			c.turn.Remark(name+" "+outcomeOf(results[i], lineTokens), results[i].Usage)
		})
	}
	children.Wait()
	var report []string
	for i, result := range results {
		c.turn.AddDownloads(result.Downloads)
		report = append(report, fmt.Sprintf("Subtask %d %s", i+1, outcomeOf(result, reportTokens/len(results))))
	}
	// At the parent's time limit, its closing call can still use what the children found.
	if refusal := context.Cause(ctx); refusal != nil && parent.Err() == nil {
		return "", refusal
	}
	return strings.Join(report, "\n"), nil
}

func startOf(current, given string) string {
	if base, err := url.Parse(current); err == nil && strings.HasPrefix(given, "/") {
		if whole, err := base.Parse(given); err == nil {
			return whole.String()
		}
	}
	return cmp.Or(strings.TrimSpace(given), strings.TrimPrefix(current, "about:blank"))
}

// settings leave time and approvals to the parent's context, and share out its tokens and money.
func (c *delegation) settings(state loop.TurnState, children int) loop.Settings {
	s := c.parent.Settings
	s.MaxSteps, s.MaxTokens = min(childSteps, state.StepsLeft), (state.TokensLeft+children-1)/children
	s.MaxCost = state.CostLeft / float64(children)
	s.MaxTime, s.ApprovalTimeout, s.Ask, s.AskToRetry, s.Schema = 0, math.MaxInt64, false, false, nil
	if s.Verify == loop.VerifyJudge {
		s.Verify = loop.VerifyRules // The judge is for the whole task.
	}
	return s
}

func (c *delegation) child(ctx context.Context, name string, task loop.Task, settings loop.Settings) (result loop.Result, err error) {
	page, err := c.parent.Page.Fork(ctx)
	if err != nil {
		return result, err
	}
	defer page.Close()
	config := loop.Config{Model: c.parent.Model, Fallback: c.parent.Fallback, Rescue: c.parent.Rescue, Instructions: c.parent.Instructions, Page: page, Settings: settings}
	if c.beforeAction != nil {
		config.Hooks.BeforeAction = func(ctx context.Context, _ string, _ map[string]string) func(browser.Outcome, error) {
			c.beforeAction(ctx)
			return nil
		}
	}
	session, err := loop.NewSession(config)
	if err != nil {
		return result, err
	}
	listener := session.Listen()
	go func() {
		defer session.Close()
		result, err = session.Run(ctx, task)
	}()
	for e := range listener.Events() {
		switch {
		case e.Kind == loop.QuestionPut:
			c.passUp(ctx, name, session, e.Pending)
		case e.Kind == loop.ToolChanged && e.Tool.Result != "" && e.Tool.Name != "done":
			c.turn.Remark(name+": "+line(e.Tool.Result), model.Usage{})
		case e.Kind == loop.GuidanceGiven && e.Guidance.Evidence != "":
			c.turn.Remark(fmt.Sprintf("%s: %s: %s", name, e.Guidance.Kind, e.Guidance.Evidence), model.Usage{})
		}
	}
	return result, err
}

// passUp puts a child's approval to the parent's user. A no ends the parent, as it would for its own action.
func (c *delegation) passUp(ctx context.Context, name string, child *loop.Session, pending *loop.Pending) {
	c.asking.Lock()
	defer c.asking.Unlock()
	if ctx.Err() != nil {
		return
	}
	if err := c.turn.Approve(ctx, name+": "+pending.Question); err != nil {
		c.stop(err)
		return
	}
	_ = child.Submit(loop.Answer{ID: pending.ID, Approve: true})
}

func outcomeOf(r loop.Result, limit int) string {
	text := "ended as " + string(r.Status)
	if r.Reason != "" {
		text += " (" + line(r.Reason) + ")"
	}
	if r.Answer != "" {
		text += ": " + untrusted.Quote(tokens.Shorten(r.Answer, limit))
	}
	return text
}
