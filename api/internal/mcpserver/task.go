package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"webagent/agent"
	"webagent/internal/text/optiontags"
	"webagent/internal/text/tokens"
	"webagent/loop"
)

// taskOptions are the options that a client may give. A page may have talked it into a call, so none of them loosens a guard.
var taskOptions = []string{"schema", "checks", "limits", "behaviour"}

type taskInput struct {
	Task string `json:"task"`
	URL  string `json:"url"`
	agent.Options
}

func taskSchema() map[string]any {
	property := func(kind, help string) map[string]any { return map[string]any{"type": kind, "description": help} }
	properties := map[string]any{
		"task": property("string", "What to do, with all that is needed to do it."),
		"url":  property("string", "The page to start on. Default: the current one."),
	}
	for _, option := range optiontags.Of(&agent.Options{}, taskOptions...) {
		kind := map[reflect.Type]string{reflect.TypeFor[bool](): "boolean", reflect.TypeFor[int](): "integer", reflect.TypeFor[json.RawMessage](): "object"}[option.Value.Type()]
		if option.Group == "limits" {
			option.Doc += " It can only lower the server's own."
		}
		properties[option.Name] = property(cmp.Or(kind, "string"), option.Doc)
	}
	return map[string]any{"type": "object", "properties": properties, "required": []string{"task"}, "additionalProperties": false}
}

func (s *server) addRunTask(offer *mcp.Server) {
	mcp.AddTool(offer, &mcp.Tool{
		Name:        "run_task",
		Description: "Have a browser agent carry out a whole task, in the same browser as the other tools. It returns a status and an answer, which may quote the website.",
		InputSchema: taskSchema(),
	}, func(ctx context.Context, request *mcp.CallToolRequest, in taskInput) (*mcp.CallToolResult, any, error) {
		result, err := s.runTask(ctx, in, progressOf(ctx, request))
		if err != nil {
			return nil, nil, err
		}
		return &mcp.CallToolResult{IsError: result.Status != loop.Succeeded}, result, nil
	})
}

// withClients returns the server's options with those that a client gave.
func withClients(own, given agent.Options) agent.Options {
	var blank string
	if len(given.Expect) == 1 && json.Unmarshal(given.Expect[0], &blank) == nil && strings.TrimSpace(blank) == "" {
		given.Expect = nil // Models fill in every argument.
	}
	own.MaxSteps = own.Settings().MaxSteps // Its default is a limit too.
	theirs := optiontags.Of(&given, taskOptions...)
	for i, option := range optiontags.Of(&own, taskOptions...) {
		value := theirs[i].Value
		raises := option.Group == "limits" && !option.Value.IsZero() && amount(value) > amount(option.Value)
		if !value.IsZero() && !raises {
			option.Value.Set(value)
		}
	}
	return own
}

func amount(limit reflect.Value) float64 { return limit.Convert(reflect.TypeFor[float64]()).Float() }

func (s *server) runTask(ctx context.Context, in taskInput, progress func(string)) (result loop.Result, err error) {
	options, start, err := withClients(s.Options, in.Options).Resolve(in.URL)
	if err != nil {
		return result, err
	}
	env := agent.Environment{Memory: s.Memory}
	if env.Model, env.Fallback, err = s.Models(ctx); err == nil && s.Rescue != nil {
		env.Rescue, err = s.Rescue(ctx)
	}
	if err != nil {
		return result, err
	}
	release, err := s.takePage(ctx)
	if err != nil {
		return result, err
	}
	defer release()
	s.driver.Reset()
	env.Page = s.page
	running, err := agent.Start(ctx, options, env)
	if err != nil {
		return result, err
	}
	listener := running.Listen()
	go func() {
		defer running.Close()
		result, err = running.Run(ctx, loop.Task{Text: in.Task, URL: start})
	}()
	for e := range listener.Events() {
		if news := newsOf(e); news != "" {
			progress(fmt.Sprintf("Step %d: %s", e.Step, tokens.Shorten(news, 60)))
		}
	}
	return result, err
}

func newsOf(e loop.Event) string {
	switch e.Kind {
	case loop.StepStarted:
		return "asking the model"
	case loop.ToolChanged:
		line, _, _ := strings.Cut(e.Tool.Result, "\n")
		return line
	case loop.GuidanceGiven:
		return strings.TrimSpace(string(e.Guidance.Kind) + " " + e.Guidance.Evidence)
	case loop.Retrying, loop.Remarked:
		return e.Text
	}
	return ""
}
