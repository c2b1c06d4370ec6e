package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"webagent/flow"
)

type flowInput struct {
	Path   string            `json:"path,omitempty" jsonschema:"A flow file, or a folder of them, inside the server's folder of flows."`
	Flow   string            `json:"flow,omitempty" jsonschema:"In place of path: a flow's YAML."`
	Vars   map[string]string `json:"vars,omitempty" jsonschema:"Variables, each a text, which win over the flow's own."`
	Frozen bool              `json:"frozen,omitempty" jsonschema:"Call no model and write no lock."`
}

type flowOutput struct {
	Summary string        `json:"summary"`
	Flows   []flow.Result `json:"flows"`
}

func (s *server) addRunFlow(offer *mcp.Server) {
	// Two runs of one file would both write its lock.
	var running sync.Mutex
	mcp.AddTool(offer, &mcp.Tool{
		Name: "run_flow",
		Description: "Run QA flows, each in a fresh browser context. A flow is YAML such as:\n" +
			"version: 2\nurl: localhost:3000\nsteps:\n  - fill: {label: Email, value: a@b.test}\n  - click: Save\n  - expect: Saved",
	}, func(ctx context.Context, request *mcp.CallToolRequest, in flowInput) (*mcp.CallToolResult, any, error) {
		running.Lock()
		defer running.Unlock()
		results, err := s.runFlow(ctx, in, progressOf(ctx, request))
		if err != nil {
			return nil, nil, err
		}
		failed := false
		for _, each := range results {
			failed = failed || !each.Status.OK()
		}
		return &mcp.CallToolResult{IsError: failed}, flowOutput{flow.Report{Results: results}.Summary(), results}, nil
	})
}

func (s *server) runFlow(ctx context.Context, in flowInput, progress func(string)) ([]flow.Result, error) {
	suite, err := s.suiteOf(in)
	if err != nil {
		return nil, err
	}
	options := flow.Options{
		Browser: s.Browser, Page: s.Options.PageOptions(), Models: s.Models, Settings: s.Options.Settings(), Vars: in.Vars, Frozen: in.Frozen,
		OnStep: func(name, step string) { progress(name + ": " + step) },
	}
	s.addOwnSettings(&options.Page)
	options.Page.AllowScript = false // A flow could not replay one, and may bring secrets.
	if options.State, err = s.Options.State(); err != nil {
		return nil, err
	}
	return suite.Run(ctx, options)
}

// suiteOf lets a text reach no file and no variable of the environment, since a page may have talked the client into sending it.
func (s *server) suiteOf(in flowInput) (*flow.Suite, error) {
	const name = "flow.yaml"
	if (strings.TrimSpace(in.Path) == "") == (strings.TrimSpace(in.Flow) == "") {
		return nil, errors.New("give either path or flow")
	} else if strings.TrimSpace(in.Flow) != "" {
		return flow.Texts{name: in.Flow}.Parse(name)
	}
	path := strings.TrimSpace(in.Path)
	if inside, err := filepath.Rel(s.Flows, path); err == nil && filepath.IsAbs(path) {
		path = inside
	}
	if !filepath.IsLocal(path) {
		return nil, fmt.Errorf("only flows inside %s can be run: start the server with --flows and another folder", s.Flows)
	}
	return flow.Load(filepath.Join(s.Flows, path))
}
