package terminal

import (
	"fmt"
	"os"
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
	p := &FlowScreen{Screen: NewScreen(out, false), total: total, verbose: verbose}
	p.stop = func() {}
	if CanRedraw(out) { // A log of flows has their results only.
		p.stop = p.status.During("")
	}
	return p
}

// Say prints a remark.
func (p *FlowScreen) Say(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.Print(Faint, "%s", text)
}

// Step shows the step that a flow has begun.
func (p *FlowScreen) Step(name, step string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	// A status line that wraps could not be erased.
	p.status.Begin(fmt.Sprintf("%.62s", untrusted.Printable(fmt.Sprintf("%d/%d %.20s: %s", p.ended+1, p.total, name, step))))
}

var flowStyles = map[flow.Status]Style{flow.Passed: Good, flow.Healed: Warning, flow.Flaky: Warning, flow.Skipped: Faint, flow.Failed: Bad, flow.Errored: Bad}

// Result prints a flow that has ended.
func (p *FlowScreen) Result(r flow.Result) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ended++
	p.status.Begin("")
	p.Print(flowStyles[r.Status], "%-7s  %s  (%s, %.1f s)", r.Status, r.Name, r.File, r.Seconds)
	for _, s := range r.Steps {
		p.showStep(s, r.Status.OK())
	}
	for _, text := range r.Warnings {
		p.Print(Warning, "  %s", text)
	}
	for i, earlier := range r.Earlier {
		p.Print(Faint, "  Try %d: %s %s", i+1, earlier.Failures[0].At, earlier.Failures[0].Message)
	}
	for _, f := range r.Failures {
		p.showFailure(f)
	}
	if !r.Status.OK() {
		p.showProblems(r.Steps)
	}
}

// showStep is silent about a step that the model had no part in, unless all are asked for.
func (p *FlowScreen) showStep(s flow.StepResult, passed bool) {
	if !p.verbose && (s.Mode == "" || s.Mode == flow.ModeReplayed || s.Status != flow.Passed) {
		return
	}
	indent, mode := strings.Repeat("  ", s.Depth+1), string(s.Mode)
	if !passed && (s.Mode == flow.ModeRecorded || s.Mode == flow.ModeHealed) {
		mode = "done by the model, and not saved"
	}
	p.Print(Normal, "%s%s  %s", indent, s.At, strings.TrimSuffix(fmt.Sprintf("%s  [%s]", s.Step, mode), "  []"))
	for _, line := range s.Old {
		p.Print(Bad, "%s  - %s", indent, line)
	}
	for _, line := range s.New {
		p.Print(Good, "%s  + %s", indent, line)
	}
	if p.verbose {
		for _, line := range s.Details {
			p.Print(Faint, "%s  %s", indent, line)
		}
	}
}

func (p *FlowScreen) showFailure(f *flow.Failure) {
	if f.At != "" {
		p.Print(Normal, "  %s  %s", f.At, f.Step)
	}
	p.Print(Bad, "    %s", f.Message)
	for _, line := range f.Details {
		p.Print(Normal, "    %s", line)
	}
}

// showProblems gives the last few, which are the likeliest causes.
func (p *FlowScreen) showProblems(steps []flow.StepResult) {
	var problems []string
	for _, s := range steps {
		for _, problem := range s.Problems {
			problems = append(problems, fmt.Sprintf("At %s: %s", s.At, problem))
		}
	}
	for _, line := range problems[max(0, len(problems)-3):] {
		p.Print(Warning, "    %s", line)
	}
}

// Finish ends the status line, and prints the summary.
func (p *FlowScreen) Finish(report flow.Report) {
	p.stop()
	used := 0
	for _, r := range report.Results {
		used += r.Usage.InputTokens + r.Usage.OutputTokens
	}
	p.Print(Normal, "")
	summary := fmt.Sprintf("%s in %.1f s", report.Summary(), report.Took.Seconds())
	if used > 0 {
		summary += fmt.Sprintf(", %d tokens", used)
	}
	p.Print(Normal, "%s", summary)
}
