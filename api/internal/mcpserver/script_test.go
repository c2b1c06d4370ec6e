package mcpserver

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"webagent/agent"
	"webagent/internal/testkit/testmodel"
)

func TestOnlyTheServerCanAllowScripts(t *testing.T) {
	allowed := connect(t, Config{Options: agent.Options{AllowScript: true}})
	holds(t, allowed.call("script", fields{"code": "6 * 7"}), "It returned: 42")

	usual := connect(t, Config{}, testmodel.Done)
	for name, arguments := range map[string]fields{"script": {"code": "1"}, "run_task": {"task": "Count.", "allow_script": true}} {
		if result, err := usual.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments}); err == nil && !result.IsError {
			t.Errorf("%s was accepted", name)
		}
	}
}
