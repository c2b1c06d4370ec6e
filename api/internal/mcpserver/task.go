package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"webagent/browser"
	"webagent/flow"
	"webagent/internal/text/tokens"
	"webagent/loop"
)

type taskInput struct {
	Task     string         `json:"task" jsonschema:"What to do, with all that is needed to do it."`
	URL      string         `json:"url,omitempty" jsonschema:"The page to start on. Default: the current one."`
	Expect   string         `json:"expect,omitempty" jsonschema:"A text that the page must show for a success, or a flow's checks such as {text: [Paid, Thanks], url: /done}."`
	Schema   map[string]any `json:"schema,omitempty" jsonschema:"A JSON Schema for the output."`
	MaxSteps int            `json:"max_steps,omitempty" jsonschema:"A limit below the server's own."`
}

func (s *server) addRunTask(offer *mcp.Server) {
	mcp.AddTool(offer, &mcp.Tool{
		Name:        "run_task",
		Description: "Have a browser agent carry out a whole task, in the same browser as the other tools. It returns a status and an answer, which may quote the website.",
	}, func(ctx context.Context, request *mcp.CallToolRequest, in taskInput) (*mcp.CallToolResult, any, error) {
		result, err := s.runTask(ctx, in, progressOf(ctx, request))
		if err != nil {
			return nil, nil, err
		}
		return &mcp.CallToolResult{IsError: result.Status != loop.Succeeded}, result, nil
	})
}

func (s *server) runTask(ctx context.Context, in taskInput, progress func(string)) (result loop.Result, err error) {
	config := loop.Config{Settings: s.Settings}
	config.Settings.MaxSteps = min(cmp.Or(in.MaxSteps, s.Settings.MaxSteps), s.Settings.MaxSteps)
	if in.Schema != nil {
		config.Settings.Schema, _ = json.Marshal(in.Schema)
	}
	task, checks, err := in.read()
	if err = cmp.Or(err, config.Settings.Validate()); err != nil {
		return result, err
	}
	if config.Model, config.Fallback, err = s.Models(ctx); err != nil {
		return result, err
	}
	release, err := s.takePage(ctx)
	if err != nil {
		return result, err
	}
	defer release()
	s.driver.Reset()
	config.Page, task.Verify = s.page, flow.Verify(s.page, config.Model, checks...)
	s.Aids.Attach(&config, s.Host)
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
		if news := newsOf(e); news != "" {
			progress(fmt.Sprintf("Step %d: %s", e.Step, tokens.Shorten(news, 60)))
		}
	}
	return result, err
}

func (in taskInput) read() (task loop.Task, checks []flow.Check, err error) {
	if task.Text = in.Task; strings.TrimSpace(in.URL) != "" {
		if task.URL, err = browser.ParseURL(in.URL); err != nil {
			return task, nil, err
		}
	}
	if strings.TrimSpace(in.Expect) == "" {
		return task, nil, nil
	}
	check, err := flow.ParseCheck("expect", in.Expect)
	return task, []flow.Check{check}, err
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
