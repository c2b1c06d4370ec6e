package report

import (
	"fmt"
	"slices"
	"strings"

	"webagent/internal/text/render"
	"webagent/loop"
)

// Shown returns the step for a report.
func (s Step) Shown() render.Step {
	shown := render.Step{At: fmt.Sprintf("Step %d · %d tokens", s.Number, s.Tokens), Title: s.Title(), Seconds: s.Seconds, Said: s.Said, Seen: s.Seen, Remarks: s.Remarks}
	shown.Unfinished = !s.replied || slices.ContainsFunc(s.Calls, func(c loop.ToolCall) bool { return c.State == loop.ToolPending || c.State == loop.ToolRunning })
	if s.Closing {
		shown.Label = "closing call"
	} else if s.Wasted() && s.judged {
		shown.Label = "no progress"
	}
	for _, call := range s.Calls {
		shown.Failed = shown.Failed || call.State == loop.ToolFailed
		if call.Result != "" {
			shown.Details = append(shown.Details, call.Result)
		}
	}
	for _, g := range s.Guidance {
		shown.Guidance = append(shown.Guidance, render.Guidance{Kind: strings.ReplaceAll(string(g.Kind), "_", " "), Text: g.Message})
	}
	return shown
}
