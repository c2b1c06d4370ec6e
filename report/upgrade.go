package report

import (
	"regexp"
	"strings"

	"webagent/internal/safety/untrusted"
	"webagent/loop"
)

var titleInView = regexp.MustCompile(`^<page url=".*?" title="(.+)">`)

// upgrade fills in the fields that the first release did not store. Its events had those facts only in their sentences,
// whose form can no longer change.
func upgrade(e loop.Event) loop.Event {
	switch {
	case e.Kind == loop.StepStarted && e.Title == "":
		if title := titleInView.FindStringSubmatch(e.Text); title != nil {
			e.Title = untrusted.Plain(title[1])
		}
	case e.Kind == loop.ToolChanged && e.Tool.State == loop.ToolFailed && e.Tool.Failure == nil:
		call := *e.Tool
		if message, failed := strings.CutPrefix(call.Result, "Error: "); failed {
			call.Failure = &loop.ToolFailure{Message: message, Refused: strings.HasPrefix(message, "Refused")}
		}
		e.Tool = &call
	}
	return e
}
