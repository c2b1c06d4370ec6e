package terminal

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"webagent/flow"
	"webagent/internal/safety/untrusted"
)

// FlowScreen prints each flow as it ends, under a status line for those that run.
type FlowScreen struct {
	*Screen
	mu           sync.Mutex
	ended, total int
	verbose      bool
	stop         func()
}

// NewFlowScreen returns a screen for that many flows. With verbose it shows every step.
func NewFlowScreen(out *os.File, total int, verbose bool) *FlowScreen {
	screen := &FlowScreen{Screen: NewScreen(out, false), total: total, verbose: verbose}
	screen.stop = func() {}
	if CanRedraw(out) { // A log of flows has their results only.
		screen.stop = screen.status.During("")
	}
	return screen
}

// Say prints a remark.
func (screen *FlowScreen) Say(text string) {
	screen.mu.Lock()
	defer screen.mu.Unlock()
	screen.Print(Faint, "%s", text)
}

// Step shows the step that a flow has begun.
func (screen *FlowScreen) Step(name, step string) {
	screen.mu.Lock()
	defer screen.mu.Unlock()
	// A status line that wraps could not be erased.
	screen.status.Begin(fmt.Sprintf("%.62s", untrusted.Printable(fmt.Sprintf("%d/%d %.20s: %s", screen.ended+1, screen.total, name, step))))
}

var flowStyles = map[flow.Status]Style{flow.Passed: Good, flow.Healed: Warning, flow.Flaky: Warning, flow.Skipped: Faint, flow.Failed: Bad, flow.Errored: Bad}

// Result prints a flow that has ended.
func (screen *FlowScreen) Result(r flow.Result) {
	screen.mu.Lock()
	defer screen.mu.Unlock()
	screen.ended++
	screen.status.Begin("")
	screen.Print(flowStyles[r.Status], "%-7s  %s  (%s, %.1f s)", r.Status, r.Name, r.File, r.Seconds)
	for _, s := range r.Steps {
		screen.showStep(s, r.Status)
	}
	for _, text := range r.Warnings {
		screen.Print(Warning, "  %s", text)
	}
	for i, earlier := range r.Earlier {
		screen.Print(Faint, "  Try %d: %s %s", i+1, earlier.Failures[0].At, earlier.Failures[0].Message)
	}
	for _, f := range r.Failures {
		screen.showFailure(f)
	}
	if !r.Status.OK() {
		screen.showProblems(r)
	}
}

// showStep is silent about a step that the model had no part in, unless all are asked for.
func (screen *FlowScreen) showStep(s flow.StepResult, status flow.Status) {
	if !screen.verbose && (s.Mode == "" || s.Mode == flow.ModeReplayed || s.Status != flow.Passed) {
		return
	}
	indent, mode := strings.Repeat("  ", s.Depth+1), s.Label(status)
	screen.Print(Normal, "%s%s  %s", indent, s.At, strings.TrimSuffix(fmt.Sprintf("%s  [%s]", s.Step, mode), "  []"))
	for _, line := range s.Old {
		screen.Print(Bad, "%s  - %s", indent, line)
	}
	for _, line := range s.New {
		screen.Print(Good, "%s  + %s", indent, line)
	}
	if screen.verbose {
		for _, line := range s.Details {
			screen.Print(Faint, "%s  %s", indent, line)
		}
	}
}

func (screen *FlowScreen) showFailure(f *flow.Failure) {
	if f.At != "" {
		screen.Print(Normal, "  %s  %s", f.At, f.Step)
	}
	screen.Print(Bad, "    %s", f.Message)
	for _, line := range f.Details {
		screen.Print(Normal, "    %s", line)
	}
}

// showProblems gives the last few that are no warning already, such as console errors. They may be the cause.
func (screen *FlowScreen) showProblems(r flow.Result) {
	var problems []string
	for _, s := range r.Steps {
		for _, problem := range s.Problems {
			if !slices.ContainsFunc(r.Warnings, func(warning string) bool { return strings.HasSuffix(warning, problem) }) {
				problems = append(problems, fmt.Sprintf("At %s: %s", s.At, problem))
			}
		}
	}
	for _, line := range problems[max(0, len(problems)-3):] {
		screen.Print(Warning, "    %s", line)
	}
}

// Finish ends the status line, and prints the summary.
func (screen *FlowScreen) Finish(report flow.Report) {
	screen.stop()
	used := 0
	for _, r := range report.Results {
		used += r.Usage.InputTokens + r.Usage.OutputTokens
	}
	screen.Print(Normal, "")
	summary := fmt.Sprintf("%s in %.1f s", report.Summary(), report.Took.Seconds())
	if used > 0 {
		summary += fmt.Sprintf(", %d tokens", used)
	}
	screen.Print(Normal, "%s", summary)
}
