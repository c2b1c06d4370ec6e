package api

import (
	"context"
	"errors"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"webagent/agent"
	"webagent/api/internal/mcpserver"
	"webagent/browser"
	"webagent/model"
)

// MCPConfig is what an MCP server is made of. Nothing is started before a tool needs it.
type MCPConfig struct {
	// Version is told to the client.
	Version string
	// Options apply to the browser's tools, to tasks and to flows. A client can lower their limits, but not raise them.
	Options agent.Options
	// Files may be uploaded, and Downloads is the folder for downloads.
	Files     []string
	Downloads string
	// Flows is the folder whose flow files may be run.
	Flows string
	// Browser returns a Chrome that lives. Required.
	Browser func(context.Context) (*browser.Browser, error)
	// Models is nil without a model, and then run_task is not offered.
	Models func(context.Context) (main, fallback model.Model, err error)
	// Memory is needed for Options.Memory.
	Memory *agent.Memory
	// Rescue gives the model that Options.RescueModel names. It may be nil, as agent.Environment.Rescue may.
	Rescue func(context.Context) (model.Model, error)
}

// ServeMCP serves one client on stdin and stdout, until it leaves or ctx ends.
func ServeMCP(ctx context.Context, config MCPConfig) error {
	server := mcpserver.New(mcpserver.Config(config))
	// The SDK waits for the calls that are under way, so the end of ctx has to end them.
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(call context.Context, method string, request mcp.Request) (mcp.Result, error) {
			call, cancel := context.WithCancel(call)
			defer cancel()
			defer context.AfterFunc(ctx, cancel)()
			return next(call, method, request)
		}
	})
	if err := server.Run(ctx, &mcp.StdioTransport{}); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}
