package loop

import (
	"context"
	"slices"
	"testing"
)

type pageWithScripts struct {
	page
	scriptRunner
}

func (pageWithScripts) Files() []string      { return nil }
func (pageWithScripts) KeepsDownloads() bool { return false }
func (pageWithScripts) AllowsScript() bool   { return true }

func TestACallersOwnExtractStays(t *testing.T) {
	own := []Tool{ownTool("extract", true, func(context.Context) (string, error) { return "", nil })}
	if err := checkTools(own); err != nil {
		t.Error(err)
	}
}

func TestWhenTheScriptToolIsOffered(t *testing.T) {
	offered := func(settings Settings, own ...Tool) []tool {
		tools := toolsFor(settings, &Session{page: pageWithScripts{}, config: Config{Tools: own}})
		return slices.DeleteFunc(tools, func(each tool) bool { return each.Name != scriptTool })
	}
	if len(offered(Settings{})) != 1 || len(offered(Settings{LookOnly: true})) != 0 {
		t.Error("it is for turns that may act, and no others")
	}
	if tools := offered(Settings{}, Tool{Name: scriptTool, Description: "Mine"}); len(tools) != 1 || tools[0].Description != "Mine" {
		t.Errorf("beside a caller's own, there are %v", tools)
	}
}
