package mcpserver

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"webagent/loop"
	"webagent/model"
)

// newTaskAfter is the pause that is taken for the end of a task, which a client has no way to announce.
const newTaskAfter = 2 * time.Minute

func (s *server) addBrowserTools(offer *mcp.Server) {
	var files []string
	for _, path := range s.Files {
		files = append(files, filepath.Base(path))
	}
	tools := loop.DriverTools()
	if s.Options.AllowScript {
		tools = append(tools, loop.ScriptTool())
	}
	for _, each := range tools {
		if (each.Name == "upload" && files == nil) || (each.Name == "extract" && s.Downloads == "") {
			continue
		} else if each.Name == "upload" {
			each.Description += " The files: " + strings.Join(files, ", ") + "."
		}
		tool := &mcp.Tool{Name: each.Name, Description: each.Description, InputSchema: each.Schema, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: each.ReadOnly}}
		offer.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			response, err := s.drive(ctx, model.Call{Name: each.Name, Arguments: cmp.Or(string(request.Params.Arguments), "{}")})
			if err != nil {
				return textResult("Error: "+err.Error()+". If the browser was closed, the next call starts a new one.", true), nil
			}
			result := textResult(cmp.Or(response.Text, "The page is as last shown."), response.Failed)
			if response.Image != nil {
				result.Content = append(result.Content, &mcp.ImageContent{Data: response.Image, MIMEType: "image/jpeg"})
			}
			return result, nil
		})
	}
}

func (s *server) drive(ctx context.Context, call model.Call) (loop.Response, error) {
	release, err := s.takePage(ctx)
	if err != nil {
		return loop.Response{}, err
	}
	defer release()
	if time.Since(s.lastCall) > newTaskAfter {
		s.driver.Reset()
	}
	defer func() { s.lastCall = time.Now() }()
	response, err := s.driver.Call(ctx, call)
	if s.replaced && err == nil {
		s.replaced, response.Text = false, "The browser had closed, and this is a new one.\n"+response.Text
	}
	return response, err
}
